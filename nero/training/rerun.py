"""Checking a team by running its history again."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from nero import __version__
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.garrison import GARRISON
from nero.arena.provenance import Run, fingerprint
from nero.arena.team import Team
from nero.battle.squad import pick_squad
from nero.errors import NeroError
from nero.files.library import Library
from nero.teaching.lessons import Lesson
from nero.training.journal import COMPUTER, Step, read_journals
from nero.training.sparring.terms import by_name
from nero.training.trainer import USUAL_ROBOTS, Snapshot, Trainer
from nero.workers import Pool

MAX_RERUN_HOURS = 24  # Of game time with the usual number of robots, going back included.
_USUAL_BATTLE = 20 * TICKS_PER_SECOND
_STRIDE = 60 * TICKS_PER_SECOND  # Between reports of the progress.


class Verdict(NamedTuple):
    # "inexact" is a difference that another version or kind of computer accounts for.
    outcome: Literal["confirmed", "differs", "inexact", "unchecked"]
    text: str


class Rerun:
    """Iterating does the work, and yields the share that is done. `verdict` then holds."""

    def __init__(self, team: Team, library: Library, partners: Mapping[str, Team] | None = None) -> None:
        """`partners` are rivals that the library lacks, such as an assignment's."""
        self._team, self._library, partners = team, library, partners or {}
        self._partners = {**by_name(partners.values()), **partners}  # A debrief's drill uses their own names.
        self.verdict = Verdict("unchecked", "Its history has not been run again.")

    def __iter__(self) -> Iterator[float]:
        try:
            yield from self._run_all()
        except (NeroError, ValueError) as error:
            self.verdict = Verdict("unchecked", f"It cannot be trained again: {str(error).rstrip('.')}.")

    def finish(self) -> Verdict:
        for _ in self:
            pass
        return self.verdict

    def _run_all(self) -> Iterator[float]:
        if self._team.rules == GARRISON:
            raise ValueError("training in Garrison keeps no journal")
        if not (runs := self._team.history.runs):
            raise ValueError("it has no history")
        built_in = [self._library.team(entry.path) for entry in self._library.teams() if entry.shipped]
        made = {_key(team): team for team in built_in}
        trusted = {run for team in built_in for run in team.history.runs} - {runs[-1]}
        own = [run for run in runs if run not in trusted]
        journals = dict(zip(own, read_journals(own), strict=True))
        total = sum(
            _work(steps) * max(steps[0].robot / USUAL_ROBOTS, 1) for steps in journals.values() if steps
        )
        if total > MAX_RERUN_HOURS * 3600 * TICKS_PER_SECOND:
            raise ValueError(f"its history is longer than the limit of {MAX_RERUN_HOURS} hours")
        done = 0
        for run, steps in journals.items():
            parents = []
            for ancestor in run.ancestors:
                if (parent := made.get((ancestor.fingerprint, round(ancestor.seconds)))) is None:
                    raise ValueError(f'it began from "{ancestor.name}", whose history it does not hold')
                parents.append(parent)
            if run.picks:
                team = _picked(run, parents)
            else:
                trainer = self._start(run, steps[0], parents)
                for work in _follow(trainer, steps):
                    yield (done + work) / max(total, 1)
                team, done = trainer.team(""), done + _work(steps)
            if fingerprint(team.brains) != run.fingerprint:
                self.verdict = self._mismatch(run, steps, set() if run.picks else set(trainer.sparring))
                return
            made[_key(team)] = team
        self.verdict = self._compare(team)

    def _start(self, run: Run, start: Step, parents: Sequence[Team]) -> Trainer:
        if start.level is None or start.settings is None:
            raise ValueError("its journal is damaged")
        return Trainer(
            start.level,
            next(iter(parents), None),
            seed=run.seed,
            robots=start.robot,
            settings=start.settings,
            library=self._library,
            sparring=self._partners,
            chassis=start.build.chassis,
            manoeuvres=start.build.manoeuvres,
        )

    def _mismatch(self, run: Run, steps: Sequence[Step], at_hand: set[str]) -> Verdict:
        if not run.picks and (run.version, run.computer) != (__version__, COMPUTER):
            return Verdict(
                "inexact",
                f"It was trained with NERO {run.version} on {run.computer}, and this is {__version__} on "
                f"{COMPUTER}. Training again gives other brains here, which is to be expected and says "
                "nothing about the team. To check it, use the same version on that kind of computer.",
            )
        for name, brains in {rival for step in steps for rival in step.rivals.items()}:
            if name not in at_hand and fingerprint(self._library.team(name).brains) != brains:
                raise ValueError(f'it trained against "{name}", and the team of that name here is another')
        return Verdict(
            "differs",
            "Training again gives other brains. An edited history does that, but so does a computer whose "
            "processor or libraries round differently, so it is no proof: check it where it was trained.",
        )

    def _compare(self, again: Team) -> Verdict:
        team = self._team
        if [brain.tolist() for brain in again.brains] != [brain.tolist() for brain in team.brains]:
            return Verdict("differs", "Its history runs as recorded, but the file holds other brains.")
        if again.builds != team.builds:
            return Verdict("differs", "Training again gives these brains, but in another chassis.")
        if abs(again.trained_seconds - team.trained_seconds) > 1:
            times = f"{again.trained_seconds:,.0f} s, not {team.trained_seconds:,.0f}"
            return Verdict("differs", f"Training again gives these brains in {times}.")
        return Verdict("confirmed", "Training again by its history gives exactly these brains.")


def _work(steps: Sequence[Step]) -> int:
    """In ticks."""
    return steps[-1].tick + sum(step.battles for step in steps) * _USUAL_BATTLE


def _key(team: Team) -> tuple[str, int]:
    """A little more training can leave the same brains in the team."""
    return fingerprint(team.brains), round(team.trained_seconds)


def _picked(run: Run, parents: Sequence[Team]) -> Team:
    try:
        return pick_squad("", [(parents[parent], brain) for parent, brain in run.picks])
    except IndexError:
        raise ValueError("its history is damaged") from None


def _follow(trainer: Trainer, steps: Sequence[Step]) -> Iterator[int]:
    """Give the trainer each command at its tick, and now and then yield the `_work` that is done."""
    world = trainer.world
    returns = sorted({step.back_to for step in steps if step.command == "restore"}, reverse=True)
    snapshots: dict[tuple[int, int], Snapshot] = {}
    battles = 0

    def run_to(tick: int) -> Iterator[int]:
        while world.tick < tick:
            trainer.run(min(tick - world.tick, _STRIDE))
            yield world.tick + battles * _USUAL_BATTLE

    for number, step in enumerate(steps[1:], 1):
        while returns and returns[-1] <= (number, step.tick):
            yield from run_to(min(returns[-1][1], step.tick))
            snapshots[returns.pop()] = trainer.snapshot()
        yield from run_to(step.tick)
        if step.command == "spar" and step.terms:
            sparring = trainer.begin_sparring(step.terms)
            while sparring.advance(Pool(1), step.battles):
                yield world.tick + (battles + len(sparring.battles)) * _USUAL_BATTLE
            trainer.end_sparring()
            battles += step.battles
        else:
            _obey(trainer, step, snapshots)


def _obey(trainer: Trainer, step: Step, snapshots: Mapping[tuple[int, int], Snapshot]) -> None:
    match step.command:
        case "edit" if step.level:
            trainer.edit(step.level, restart=step.restart)
        case "configure" if step.settings:
            trainer.configure(step.settings)
        case "smite":
            trainer.smite(step.robot)
        case "converge":
            trainer.converge(step.robot)
        case "milestone":
            trainer.milestone()
        case "keep_as":
            trainer.keep_as(step.name)
        case "resume" if step.name in trainer.sparring:
            trainer.resume(step.name)
        case "drive" if trainer.world.crew_size <= step.robot < len(trainer.world.robots):
            trainer.drive(step.robot, step.action)
        case "restore" if step.back_to in snapshots:
            trainer.restore(snapshots[step.back_to])
        case "teach":
            _teach(trainer, step)
        case "end":
            pass
        case _:
            raise ValueError("its journal is damaged")


def _teach(trainer: Trainer, step: Step) -> None:
    with tempfile.TemporaryDirectory() as folder:  # A lesson takes its recordings from files.
        paths = [Path(folder, f"recording {number}.json") for number in range(len(step.recordings or ()))]
        for path, data in zip(paths, step.recordings or (), strict=True):
            path.write_bytes(data)
        recordings = None if step.recordings is None else tuple(map(str, paths))
        trainer.teach(
            Lesson((step.advice,) if step.advice else (), step.start_over, recordings, step.imitation)
        )
