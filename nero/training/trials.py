"""An experiment: one plan, run over many seeds under each combination of some settings."""

import itertools
import math
import statistics
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from nero.arena.level import Level
from nero.arena.team import Team
from nero.errors import NeroError, blaming
from nero.files.library import Library
from nero.files.saver import Saver
from nero.files.schema import fold
from nero.files.spreadsheet import write_spreadsheet
from nero.training.curves import EXAM_INTERVAL, LEARNED_SHARE, Mark, learning_curve
from nero.training.plan import Plan, change_settings, check_read, preset_named
from nero.training.plan_run import PlanRun
from nero.workers import run_jobs

MAX_RUNS = 100_000
MAX_EXAMS = 5_000_000

Value: TypeAlias = bool | int | float | str


class Job(NamedTuple):
    plan: Plan
    seed: int
    every: float
    team: Team | None
    choices: dict[str, Value]
    draft: Path | None  # Holds its exams so far, until it ends.


class Over(float):
    """A figure that is only known to be more than this, because a run was cut off before it had learned."""

    def __format__(self, spec: str) -> str:
        return f"over {float(self):{spec or '.10g'}}"

    def __repr__(self) -> str:
        return format(self)


class Summary(NamedTuple):
    """Of one variant, over its seeds. A figure that rests on a run that never learned is an `Over`."""

    runs: int
    learned: int  # Runs in which LEARNED_SHARE of the team passed an exam.
    mean_seconds: float  # Until then.
    median_seconds: float
    worst_seconds: float
    mean_evaluations: float
    mean_final: float  # Robots that passed the last exam.
    worst_final: int
    robots: int

    def shown(self) -> dict[str, float | str]:
        """For JSON and CSV, where a cut-off is text so that nothing takes it for a measurement."""
        return {
            name: str(Over(round(figure, 2))) if isinstance(figure, Over) else figure
            for name, figure in self._asdict().items()
        }


@dataclass(frozen=True)
class Variant:
    choices: dict[str, Value]  # Its value of each setting that varies.
    plan: Plan
    curves: dict[int, list[Mark]]  # By seed, for the runs that have finished.

    @property
    def label(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.choices.items()) or "as planned"

    def summary(self) -> Summary:
        curves = self.curves.values()
        ends = [next((mark for mark in curve if mark.share >= LEARNED_SHARE), curve[-1]) for curve in curves]
        seconds, finals = [mark.seconds for mark in ends], [curve[-1].passed for curve in curves]
        learned = sum(mark.share >= LEARNED_SHARE for mark in ends)
        of_all = float if learned == len(ends) else Over
        of_middle = float if 2 * learned > len(ends) else Over
        return Summary(
            len(ends),
            learned,
            of_all(statistics.fmean(seconds)),
            of_middle(statistics.median(seconds)),
            of_all(max(seconds)),
            of_all(statistics.fmean(mark.evaluations for mark in ends)),
            statistics.fmean(finals),
            min(finals),
            ends[0].robots,
        )


class Experiment:
    """Everything is checked before the first run starts. The plan's last stage always takes its full time."""

    def __init__(
        self,
        plan: Plan,
        seeds: Sequence[int],
        vary: Mapping[str, Sequence[Value]] | None = None,
        every: float = EXAM_INTERVAL,
    ) -> None:
        """`vary` lists the values to try of some settings, or of "preset". Exams are `every` game seconds."""
        vary, last = vary or {}, plan.stages[-1]
        runs = len(seeds) * math.prod(map(len, vary.values()))
        if not every >= 1 or math.isinf(every):
            raise NeroError(f"Exams must be at least one game second apart, not {every:g}.")
        if not 0 < runs <= MAX_RUNS or runs * (last.seconds or 0) * last.repeat / every > MAX_EXAMS:
            raise NeroError(f"An experiment takes 1 to {MAX_RUNS:,} runs and at most {MAX_EXAMS:,} exams.")
        self.name, self.seeds, self.every, self.varied = plan.name, seeds, every, list(vary)
        self._team = Library().team(plan.team) if plan.team else None
        self.levels = PlanRun(plan, team=self._team).levels
        plan = _self_contained(plan, self.levels)
        combinations = itertools.product(*vary.values())
        variants = (_variant(plan, dict(zip(vary, values, strict=True))) for values in combinations)
        self.variants = list({variant.label: variant for variant in variants}.values())

    @property
    def runs(self) -> int:
        return len(self.variants) * len(self.seeds)

    @property
    def finished(self) -> int:
        return sum(len(variant.curves) for variant in self.variants)

    def play(
        self, workers: int | None = None, scheduler: str | None = None, drafts: Path | None = None
    ) -> Generator[None, None, None]:
        """Yields as each run finishes, having added its curve to its variant.

        A long run keeps its exams so far in the folder `drafts`, unless it is on a cluster's computer.
        """
        places = [(variant, seed) for seed in self.seeds for variant in self.variants]
        jobs = []
        for number, (variant, seed) in enumerate(places, 1):
            draft = drafts / f"run {number}.csv" if drafts and not scheduler else None
            jobs.append(Job(variant.plan, seed, self.every, self._team, variant.choices, draft))
        with closing(run_jobs(_run, jobs, workers=workers, scheduler=scheduler)) as curves:
            for index, curve in curves:
                variant, seed = places[index]
                variant.curves[seed] = curve
                yield

    def run(self, workers: int | None = None, scheduler: str | None = None) -> list[Variant]:
        for _ in self.play(workers, scheduler):
            pass
        return self.variants


def _run(job: Job) -> list[Mark]:
    exams: list[Mark] = []

    def save() -> None:
        if job.draft:
            rows = ([*job.choices.values(), job.seed, *mark] for mark in exams)
            with suppress(NeroError):  # The run goes on, and the disk may have room again by its end.
                write_spreadsheet(job.draft, [*job.choices, "seed", *Mark._fields], rows)

    def note(mark: Mark) -> None:
        exams.append(mark)
        saver.step()

    saver = Saver(save)
    curve = learning_curve(job.plan, job.seed, every=job.every, team=job.team, on_exam=note)
    if job.draft:
        with suppress(OSError):
            job.draft.unlink()
    return curve


def _self_contained(plan: Plan, levels: Sequence[Level]) -> Plan:
    """With its levels and advice written out, so that a worker on another computer needs no such files."""
    if plan.stages[-1].battles:
        raise NeroError(f'The last stage of "{plan.name}" spars. End it with a drill to examine.')
    if levels[-1].goal is None:
        raise NeroError(f'The last level of "{plan.name}" has no [goal], so there is nothing to examine.')
    stages = [
        replace(stage, level=None if stage.battles else level, advice=stage.lesson.text(level.rules) or ())
        for stage, level in zip(plan.stages, levels, strict=True)
    ]
    return replace(plan, stages=(*stages[:-1], replace(stages[-1], pass_rate=None)))


def _variant(plan: Plan, choices: dict[str, Value]) -> Variant:
    changes = dict(choices)
    preset = fold(str(changes.pop("preset", plan.preset)))
    with blaming("What is varied"):
        settings = change_settings(preset_named(preset), plan.settings | changes)
        check_read(changes, settings.method)
    plan = replace(plan, preset=preset, settings=plan.settings | changes)
    # Read back, so that "1.0" is the whole number that it stands for and "ESP" is "esp".
    return Variant({name: getattr(settings, fold(name), preset) for name in choices}, plan, {})
