"""Training for Garrison: the learner joined to its evaluator, by hand or by a plan."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from nero import __version__
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.garrison import GARRISON
from nero.arena.provenance import Activity, Run, descended, fingerprint
from nero.arena.team import Team, as_ancestor
from nero.chance import make_rng
from nero.errors import NeroError
from nero.evolution.learner import Learner
from nero.evolution.records import STRETCHES
from nero.evolution.settings import PRESETS, Settings
from nero.files.library import LEVELS, Library
from nero.files.schema import fold
from nero.files.spreadsheet import write_spreadsheet
from nero.garrison.evaluator import Evaluator, garrison_task
from nero.garrison.exam import check_garrison
from nero.garrison.game import TURNS
from nero.training.journal import COMPUTER
from nero.training.plan import Plan, Stage
from nero.training.trainer import USUAL_ROBOTS
from nero.workers import Pool

ROUND_SECONDS = TURNS / TICKS_PER_SECOND  # Game time: all the brains play at once, a turn to a tick.


class Reading(NamedTuple):
    """After a round."""

    seconds: float
    games: int
    births: int
    pillage: float  # Of the brain that was the best before it.


class GarrisonTrainer:
    def __init__(
        self,
        team: Team | None = None,
        *,
        seed: int = 0,
        brains: int = USUAL_ROBOTS,
        settings: Settings = PRESETS["default"],
    ) -> None:
        if team:
            check_garrison(team)
        founders = team.brains if team else ()
        self.seed, self.origin, self._parent = seed, team.name if team else "", team
        self.learner = Learner(
            max(brains, len(founders)), garrison_task(), settings, make_rng(seed), founders
        )
        self.evaluator = Evaluator(self.learner.population.genomes, seed)
        self.readings: list[Reading] = []

    @property
    def seconds(self) -> float:
        return len(self.readings) * ROUND_SECONDS

    @property
    def trained_seconds(self) -> float:
        return self.seconds + (self._parent.trained_seconds if self._parent else 0.0)

    @property
    def pillage(self) -> float | None:
        """Over the latest rounds."""
        latest = [reading.pillage for reading in self.readings[-2 * STRETCHES :]]
        return sum(latest) / len(latest) if latest else None

    def step(self) -> None:
        """Play one game, and breed if it ends a round."""
        evaluator, learner = self.evaluator, self.learner
        if not evaluator.step():
            return
        pillage = round(float(evaluator.pillage[learner.ranking()[0]]), 2)
        learner.tell(evaluator.collect(), 1 / STRETCHES)
        learner.hold_election()
        for slot in learner.ask():
            evaluator.send_out(slot, learner.population.genomes[slot])
        seconds = round(self.seconds + ROUND_SECONDS, 1)
        self.readings.append(Reading(seconds, evaluator.games, learner.births, pillage))

    def team(self, name: str) -> Team:
        """The proven brains, best first."""
        brains, parents = self.learner.team, [self._parent] if self._parent else []
        run = Run(
            fingerprint(brains),
            tuple(map(as_ancestor, parents)),
            version=__version__,
            computer=COMPUTER,
            seed=self.seed,
            seconds=self.seconds,
            activities=(Activity("drill", "Garrison", seconds=self.seconds),),
        )
        history = descended([parent.history for parent in parents], run)
        return Team(name, brains, GARRISON, self.trained_seconds, seed=self.seed, history=history)

    def write_log(self, path: Path) -> None:
        write_spreadsheet(path, list(Reading._fields), [list(reading) for reading in self.readings])


def names_garrison(level: object, library: Library) -> bool:
    """A level that the player has called so comes first."""
    if not isinstance(level, str) or fold(level) != GARRISON:
        return False
    try:
        library.locate(LEVELS, level)
    except NeroError:
        return True
    return False


class GarrisonRun:
    """A trainer that follows a plan, each of whose stages is a spell of Garrison."""

    # As a `PlanRun` that never spars.
    battles = total_battles = 0
    pool: Pool

    def __init__(self, plan: Plan, team: Team | None = None) -> None:
        if plan.chassis or plan.manoeuvres:
            raise NeroError("Garrison has no choice of chassis or manoeuvres.")
        self.plan = plan
        self._ends: list[tuple[float, bool]] = []  # Of each stage, with whether it sharpens.
        self.total_seconds = 0.0
        for number, stage in enumerate(plan.stages, 1):
            elsewhere = stage.level is not None and fold(str(stage.level)) != GARRISON
            if elsewhere or replace(stage, level=None, sharpening=True) != Stage(stage.seconds):
                raise NeroError(
                    f'Stage {number} of the plan "{plan.name}": Garrison takes only seconds and sharpening, '
                    "and shares no plan with a level."
                )
            self.total_seconds += stage.seconds or 0
            self._ends.append((self.total_seconds, stage.sharpening))
        settings = plan.all_settings()
        self.trainer = GarrisonTrainer(team, seed=plan.seed or 0, brains=plan.robots, settings=settings)

    @property
    def done(self) -> bool:
        return self.trainer.seconds >= self.total_seconds

    def run(self, ticks: int) -> None:
        """In whole rounds, and so for longer if need be."""
        trainer = self.trainer
        until = trainer.seconds + ticks / TICKS_PER_SECOND
        while trainer.seconds < until and not self.done:
            trainer.evaluator.sharpening = next(
                sharpens for end, sharpens in self._ends if trainer.seconds < end
            )
            trainer.step()

    def finish(self) -> Team:
        while not self.done:
            self.run(TURNS)
        return self.trainer.team(self.plan.name)
