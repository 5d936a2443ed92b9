"""What each of the learner's mechanisms is worth: the defaults, with one of them left out at a time.

It runs on the tuning families, from seeds that were not used for tuning, and on Detour, where a trained team
has to change its ways.
"""

import argparse
import contextlib
import math
from collections.abc import Iterator
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

import nero
from benchmarks.drills import TUNING, generate
from benchmarks.learning import Trial, detour
from nero.evolution.learner import Learner
from nero.evolution.records import START_FEATURES
from nero.scoring import drill, tasks, weights
from nero.scoring.routes import NO_HAZARDS
from nero.workers import map_jobs

EXAMS = (60, 120, 300, 600)  # Game seconds.


class Without(NamedTuple):
    settings: dict[str, float] = {}  # noqa: RUF012 (never changed)
    patched: tuple[object, str, object] | None = None  # For what no setting switches off.


MECHANISMS = {
    "Nothing": Without(),
    "The elected team": Without(
        patched=(Learner, "team", property(lambda self: tuple(self.population.genomes)))
    ),
    "The goal's reward": Without(patched=(weights, "GOAL_WEIGHT", 0.0)),
    "Judging by forecast": Without({"minimum_age": 1}),
    "Shrinkage": Without({"shrinkage": 0}),
    "Hard starts": Without(patched=(Learner, "start_ease", lambda self: np.zeros(START_FEATURES))),
    "Hard starts, and removing luck": Without({"luck_memory": 0}),
    "Settling": Without({"settling": 1e6}),
    "Rehearsing": Without(patched=(Learner, "settled", False)),
    "Tolls": Without(patched=(drill, "hazards_in", lambda level: NO_HAZARDS)),
    "Weight patterns": Without({"start_patterns": 0, "pattern_mutation": 0, "weight_power": 0.5}),
    "Attention": Without(patched=(tasks, "IDLE_ODDS", 1.0)),
    "Rescaling": Without({"rescale": 0}),
    "Extrapolation": Without({"extrapolation": 0}),
    "Species": Without({"target_species": 1}),
    "Modules": Without({"add_module": 0}),
    "New neurons and links": Without({"add_node": 0, "add_link": 0}),
}


@contextlib.contextmanager
def leaving_out(mechanism: str) -> Iterator[dict[str, float]]:
    settings, patched = MECHANISMS[mechanism]
    tasks._wiring.cache_clear()
    with patch.object(*patched) if patched else contextlib.nullcontext():
        yield settings


def percentages(job: tuple[str, str, int]) -> list[float]:
    mechanism, family, seed = job
    with leaving_out(mechanism) as settings:
        training, passed = nero.Training(generate(family, seed), seed=seed, settings=settings), []
        for exam in EXAMS:
            training.run(exam - training.trainer.seconds)
            passed.append(2.0 * nero.examine(training.team(), training.level, seed=exam).passed)
    return passed


def detour_seconds(job: tuple[str, int]) -> float:
    with leaving_out(job[0]) as settings:
        return detour(Trial("detour", job[1], "default", settings))["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mechanisms", nargs="*", default=list(MECHANISMS))
    parser.add_argument("--seeds", type=int, default=6, help="for each family; Detour has four times as many")
    parser.add_argument("--first-seed", type=int, default=800)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    seeds, more_seeds = (range(args.first_seed, args.first_seed + n * args.seeds) for n in (1, 4))
    print(
        "| Left out |",
        *(f"{exam} s |" for exam in EXAMS),
        "Mean | Detour |\n|---|" + "--:|" * (len(EXAMS) + 2),
    )
    for mechanism in args.mechanisms:
        jobs = [(mechanism, family.__name__, seed) for family in TUNING for seed in seeds]
        passed = np.array(map_jobs(percentages, jobs, workers=args.workers))
        within = passed.mean(axis=1).reshape(len(TUNING), -1).var(axis=1, ddof=1).mean()
        times = np.array(
            map_jobs(detour_seconds, [(mechanism, seed) for seed in more_seeds], workers=args.workers)
        )
        print(
            f"| {mechanism} |",
            *(f"{share:.0f} |" for share in passed.mean(axis=0)),
            f"{passed.mean():.1f} ± {math.sqrt(within / len(jobs)):.1f} |",
            f"{times.mean():.0f} ± {times.std(ddof=1) / math.sqrt(len(times)):.0f} s |",
            flush=True,
        )


if __name__ == "__main__":
    main()
