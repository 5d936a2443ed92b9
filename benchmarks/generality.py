"""Learning on drills that the defaults were not tuned to, beside CMA-ES, for docs/learning.md.

Seeds below 1000 are for tuning. The CMA-ES peer is a script that is not part of this repository. It has a
function learning_curve(level path, seed, exam times), and is named with --peer.
"""

import argparse
import math
import runpy
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

import nero
from benchmarks.drills import FAMILIES, REPORTED, generate
from nero.arena.level import Level
from nero.files.levels import write_level
from nero.workers import map_jobs

EXAMS = (60, 120, 180, 300, 450, 600, 900, 1200, 1800)  # Game seconds.
ENOUGH, NEVER = 40, 3600  # Robots of 50; and the time of a run in which so many never pass.


class Run(NamedTuple):
    drill: str  # A family, or a level's path.
    seed: int
    learner: str  # A preset, or the peer's path.

    @property
    def level(self) -> Level:
        return generate(self.drill, self.seed) if self.drill in FAMILIES else nero.load_level(self.drill)


def curve(run: Run) -> list[tuple[int, float]]:
    """At each exam: the robots that pass, and the live count."""
    if run.learner.endswith(".py"):
        with tempfile.TemporaryDirectory() as folder:
            write_level(run.level, path := Path(folder, "level.toml"))
            passed = runpy.run_path(run.learner)["learning_curve"](str(path), run.seed, EXAMS)
        return [(passed[exam], math.nan) for exam in EXAMS]
    training, marks = nero.Training(run.level, seed=run.seed, preset=run.learner), []
    for exam in EXAMS:
        training.run(exam - training.trainer.seconds)
        marks.append((nero.examine(training.team(), run.level, seed=10**9 + exam).passed, training.passing))
    return marks


def figures(passed: np.ndarray) -> str:
    """Of (runs, exams): the percentages at 300 s and at the end, and the geometric mean time to ENOUGH."""
    times = [
        next((t for t, count in zip(EXAMS, row, strict=True) if count >= ENOUGH), NEVER) for row in passed
    ]
    early, late = (2 * passed[:, EXAMS.index(exam)].mean() for exam in (300, EXAMS[-1]))
    return f"{early:.0f}% / {late:.0f}% / {math.exp(np.log(times).mean()):.0f} s"


def worst_loss(run: Run) -> float:
    """Train a team, save it, and train it on: its largest fall in percentage points, by five exams a time."""

    def rate(team: nero.Team) -> float:
        return 2 * float(np.mean([nero.examine(team, run.level, seed=seed).passed for seed in range(5)]))

    first = nero.Training(run.level, seed=run.seed, preset=run.learner)
    first.run(600)
    again, rates = nero.Training(run.level, first.team(), seed=run.seed + 1, preset=run.learner), []
    for seconds in (15, 15, 30, 60, 60, 120):
        again.run(seconds)
        rates.append(rate(again.team()))
    return max(rate(first.team()) - min(rates), 0.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("drills", nargs="*", default=[family.__name__ for family in REPORTED])
    parser.add_argument("--presets", default="default,plain")
    parser.add_argument("--peer", metavar="SCRIPT")
    parser.add_argument("--train-on", action="store_true", help="measure what training a saved team on costs")
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    for learner in filter(None, [*args.presets.split(","), args.peer]):
        runs = [Run(drill, seed, learner) for drill in args.drills for seed in seeds]
        if args.train_on:
            losses = np.array(map_jobs(worst_loss, runs, workers=args.workers))
            print(f"{learner}: mean {losses.mean():.1f}, worst {losses.max():.1f} points lost")
            print(
                f"  over 5 in {(losses > 5).sum()} of {len(runs)}:",
                [run[:2] for run, loss in zip(runs, losses, strict=True) if loss > 5],
            )
            continue
        passed, live = np.moveaxis(np.array(map_jobs(curve, runs, workers=args.workers)), 2, 0)
        print(f"{Path(learner).name}: passing at 300 s / at {EXAMS[-1]} s / time until {ENOUGH} pass")
        for drill, rows in zip(args.drills, np.split(passed, len(args.drills)), strict=True):
            print(f"  {Path(drill).stem:20} {figures(rows)}")
        print(f"  {'all':20} {figures(passed)}")
        gap = (live - passed)[:, EXAMS.index(300) :]
        if learner != args.peer:
            print(f"  live count less exam: {gap.mean():+.1f}, off by {abs(gap).mean():.1f}", flush=True)


if __name__ == "__main__":
    main()
