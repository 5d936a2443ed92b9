"""A learner is told score records, and asked for brains to try. It never sees where they are tried."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nero.chance import Rng
from nero.evolution import election, scoreboard
from nero.evolution.genome import Genome
from nero.evolution.luck import ease_of_starts
from nero.evolution.methods import METHODS
from nero.evolution.modules import module_modes
from nero.evolution.population import Population, Scores
from nero.evolution.scoreboard import Scoreboard
from nero.evolution.settings import Settings
from nero.evolution.wiring import Wiring
from nero.jit import Floats, Ints, Records

# What is left after a lifetime: of a component's remembered spread, and of the weight of a life on duty.
SPREAD_KEPT, DUTY_KEPT = 0.95, 0.7
SLOWEST_PACE = 0.05  # Of the law of eligibility's.
TENURE = 12.0  # Lifetimes of success after a change, until the team is as hard to join as it can be.
FOUNDERS_TRIAL = 0.3  # Lifetimes of success.
UNGRADED_SUCCESS = 0.5  # Where nothing says whether a life passed.
# Lifetimes after a change until a team that fails begins to count as stuck, unless the task is known to turn
# on a cue; and from then until it fully does. Most tasks need no module, and are learned sooner without.
PATIENCE, ONSET = 30.0, 4.0
MODULE_COST = 0.25  # In deviations. One that does nothing would spread by chance, and soak up mutations.
SMITE_KIN_SHARE = 0.2
SMITE_HANDICAP = 2.0  # In deviations, for the closest relative.


@dataclass(frozen=True, eq=False)
class Task:
    """All that a learner knows of what its brains are for."""

    wiring: Wiring
    weights: Floats  # Of each component of the scores.
    graded: bool  # Whether the lives that pass are those that do what the weights ask.
    steady: bool = False  # Whether every new start is as hard as the last.


@dataclass(frozen=True, eq=False)
class BrainReport:
    serial: int
    rank: int | None  # 1 is the best; None while too young to judge.
    species: int
    lives: int
    genome: Genome
    contributions: tuple[float, ...]  # To its fitness, by component.
    in_team: bool


@dataclass(frozen=True, eq=False)
class Memento:
    genomes: tuple[Genome, ...]
    milestones: tuple[Genome, ...]
    board: Scoreboard
    team: Ints
    success_time: float
    founding: bool


class Learner:
    """Times are in lifetimes."""

    def __init__(
        self, size: int, task: Task, settings: Settings, rng: Rng, founders: Sequence[Genome] = ()
    ) -> None:
        """The `founders` are the team until others have proved better. Without any, brains are random."""
        first = founders or METHODS[settings.method].founders(size, task.wiring, settings, rng)
        self.population = Population(size, task.wiring, settings, rng, first)
        self.task, self.births = task, 0
        self._board = scoreboard.make_scoreboard(size)
        self._charge_for_modules(range(size))
        self._team = np.arange(size)  # The slot that holds each place.
        self._due = self._room = 0.0  # Births.
        self._founding = bool(founders)  # They have tenure, until a change in mid-training.
        self._success_time = self._task_time = self._since_judging = self._since_election = 0.0
        if founders:  # Of those that are alike, one stands for all, and the others are free to be replaced.
            slots: dict[object, int] = {}
            holders = [slots.setdefault(tuple(brain.tolist()), slot) for slot, brain in enumerate(founders)]
            self._seat(np.resize(holders, size))

    @property
    def team(self) -> tuple[Genome, ...]:
        """The proven brains, best first, repeated until there are as many as in the population."""
        return tuple(self.population.genomes[slot] for slot in self._team.tolist())

    @property
    def members(self) -> int:
        """The different brains in the team."""
        return int(np.count_nonzero(self._board.scores["places"]))

    @property
    def pass_rate(self) -> float:
        return election.pass_rate(self._board)

    @property
    def settled(self) -> bool:
        """Whether the team has been passing for long, or is one that came ready-made and passes."""
        return self.task.graded and self._success_time >= (FOUNDERS_TRIAL if self._founding else TENURE)

    def start_ease(self) -> Floats:
        """What each feature of a start adds to fitness, for an evaluator to pick hard starts by."""
        return ease_of_starts(self._board.luck, self._board.gauges[0]["worths"])

    def worths_by(self, weights: Floats) -> Floats:
        """Fitness per unit of each raw score under these weights, by the spreads of the last judging."""
        spreads = self._board.gauges[0]["spreads"][: len(weights)]
        return weights / np.where(spreads > 0, spreads, np.inf)

    def most_telling(self, count: int, afield: Mapping[int, int]) -> list[int]:
        """The slots to try next: the untried, and then those that may yet prove best.

        `afield` counts the lives of each that are under way.
        """
        scores, coming = self._board.scores, np.zeros(len(self._team))
        coming[list(afield)] = list(afield.values())
        lives = scores["lives"] + coming
        hope = np.nan_to_num(self._board.fitness, nan=-1.0) + 1 / np.sqrt(lives + 1)
        return list(map(int, np.lexsort((-hope, lives > 0))[:count]))

    def tell(self, records: Records, elapsed: float) -> None:
        """Take in the records of the time that has `elapsed` since the last call."""
        settings = self.population.settings
        scoreboard.enter(self._board, records, len(self.task.weights), self.population.packed)
        self._since_judging += elapsed
        self._since_election += elapsed
        pace = max((1 + self._success_time / settings.settling) ** -2, SLOWEST_PACE)
        self._due += elapsed * pace * len(self._team) * settings.young_share / settings.minimum_age

    def ask(self, room: float | None = None) -> list[int]:
        """Breed the children that are due, and return their slots. None, while nothing ranks the brains.

        An evaluator that hears whole lives in batches sets the pace itself, by the `room` that it has.
        """
        method, size, scores = METHODS[self.population.settings.method], len(self._team), self._board.scores
        if room is not None:
            self._room = self._room % 1 + room
            self._due = size if method.turnover else int(self._room)
        if self._due < max(method.turnover * size, 1):
            return []
        if method.turnover:
            if not scores["lives"].all():
                return []
            self.hold_election()
        due, self._due = int(self._due), self._due % 1
        if self._judge() < (size if method.turnover else max(2, size // 4)):
            return []
        # A new module may not act until late in a life, so no forecast does it justice.
        unheard = self.population.novel & (scores["lives"] == 0)
        protected = scores["on_duty"] | (scores["places"] > 0) | unheard
        slots = method.breed(self.population, Scores(self._board.fitness, scores["parts"], protected), due)
        for slot in slots:
            scoreboard.clear(self._board, slot)
        self._charge_for_modules(slots)
        self.births += len(slots)
        return slots

    def hold_election(self) -> None:
        """Call often, such as every tenth of a lifetime."""
        elapsed, self._since_election = self._since_election, 0.0
        election.fade(self._board, DUTY_KEPT**elapsed)
        success = self.pass_rate**3 if self.task.graded else UNGRADED_SUCCESS
        self._success_time += success * elapsed
        self._task_time += elapsed
        wait = 0.0 if self.task.wiring.keenest_cue == 1 else PATIENCE if self.task.graded else np.inf
        self.population.explore((1 - success) * min(max(self._task_time - wait, 0.0) / ONSET, 1.0))
        scores = self._board.scores
        unheard = self._founding and not scores["lives"][scores["places"] > 0].all()
        if self._judge() and not unheard:
            tenure = 1.0 if self._founding else min(self._success_time / TENURE, 1.0)
            election.elect(self._board, self._team, success * tenure)

    def new_start(self) -> None:
        """From here on everybody is tried from another start, which may be easier or harder."""
        self._judge()
        scoreboard.bank(self._board, self.population.settings.forgetting, self.task.steady)

    def follow(self, task: Task, forget: bool = False) -> None:
        """Take in any change by the player. With `forget`, the scores so far no longer hold."""
        self.task, self.population.wiring, self._success_time = task, task.wiring, 0.0
        self._task_time = 0.0
        self._founding &= not self._board.scores["evidence"].any()
        places = self._board.scores["places"].copy()
        if forget:
            self._board = scoreboard.make_scoreboard(len(self._team))
            self._board.scores["places"] = places
            self._charge_for_modules(range(len(self._team)))
        self.hold_election()
        election.fade(self._board, float(np.minimum(places, self._board.scores["places"]).mean()))

    def put(self, newborns: Mapping[int, Genome]) -> None:
        """Brains that did not come from breeding. Each takes over its slot's places in the team."""
        for slot, genome in newborns.items():
            self.population.put(slot, genome)
        self._clear(list(newborns))
        self.population.settle_species()

    def found(self, brains: Sequence[Genome]) -> None:
        """Begin again from these, repeated to fill the population, as if they were the founders."""
        population, size = self.population, len(self._team)
        founders = [brains[place % len(brains)] for place in range(size)]
        fresh = Learner(size, self.task, population.settings, population.rng, founders)
        self.restore(replace(fresh.memento(), milestones=population.milestones))

    def revise(self, slot: int, genome: Genome) -> None:
        """A brain has learned in life, so its record no longer holds."""
        self.population.revise(slot, genome)
        self._clear([slot])

    def smite(self, slot: int) -> Genome:
        """Dismiss a brain and mark down its close kin. Returns a mutant of the best other, to put there."""
        kin = self.population.nearest(slot, max(1, round(SMITE_KIN_SHARE * len(self._team))))
        self._board.scores["handicap"][kin] += SMITE_HANDICAP * np.linspace(1, 0.5, len(kin))
        links = self.population.genomes[slot].tolist()
        copies = [other for other, genome in enumerate(self.population.genomes) if genome.tolist() == links]
        ranking = sorted(self.ranking(), key=lambda other: (other == slot, other in copies, other in kin))
        parent = ranking[0]
        if self._board.scores["places"][copies].any():
            others = self._team[~np.isin(self._team, copies)]
            self._seat(np.resize(others if len(others) else parent, len(self._team)))
        return self.population.mutant(self.population.genomes[parent])

    def converge(self, slot: int) -> dict[int, Genome]:
        """Make one brain the team. Returns close mutants of it, to put in the other slots."""
        self._seat(np.full(len(self._team), slot))
        others = (other for other in range(len(self._team)) if other != slot)
        return {other: self.population.mutant(self.population.genomes[slot], gently=True) for other in others}

    def ranking(self) -> list[int]:
        """Slots: the team's in its order, and then the others by fitness."""
        members = self._team[self._board.scores["places"][self._team] > 0].tolist()
        return list(dict.fromkeys(members + np.argsort(-self._preview().fitness, kind="stable").tolist()))

    def report(self, slot: int) -> BrainReport:
        board, member = self._preview(), self.population.members[slot]
        score, young = board.scores[slot], np.isnan(board.fitness[slot])
        return BrainReport(
            serial=int(member["serial"]),
            rank=None if young else 1 + int((board.fitness > board.fitness[slot]).sum()),
            species=int(member["species"]),
            lives=int(score["lives"]),
            genome=self.population.genomes[slot],
            contributions=tuple((score["parts"][: len(self.task.weights)] * (not young)).tolist()),
            in_team=bool(score["places"]),
        )

    def memento(self) -> Memento:
        population = self.population
        return Memento(
            tuple(population.genomes),
            population.milestones,
            copy.deepcopy(self._board),
            self._team.copy(),
            self._success_time,
            self._founding,
        )

    def restore(self, memento: Memento) -> None:
        self.put(dict(enumerate(memento.genomes)))
        self.population.milestones = memento.milestones
        self._board, self._team = copy.deepcopy(memento.board), memento.team.copy()
        self._success_time, self._founding = memento.success_time, memento.founding
        self._board.scores["stretch"] = self._board.scores["on_duty"] = 0

    def _clear(self, slots: list[int]) -> None:
        election.fade(self._board, 1 - int(self._board.scores["places"][slots].sum()) / len(self._team))
        for slot in slots:
            scoreboard.clear(self._board, slot)
        self._charge_for_modules(slots)

    def _charge_for_modules(self, slots: Iterable[int]) -> None:
        for slot in slots:
            if modes := module_modes(self.population.genomes[slot]):
                self._board.scores["handicap"][slot] = MODULE_COST * len(modes)

    def _seat(self, team: Ints) -> None:
        self._team, self._board.scores["places"] = team, np.bincount(team, minlength=len(team))

    def _judge(self) -> int:
        kept, self._since_judging = SPREAD_KEPT**self._since_judging, 0.0
        return scoreboard.judge(self._board, self.task.weights, self.population.packed, kept)

    def _preview(self) -> Scoreboard:
        """A judged copy. Judging updates the spreads, and looking must never change a result."""
        board = copy.deepcopy(self._board)
        scoreboard.judge(board, self.task.weights, self.population.packed, 1.0)
        return board
