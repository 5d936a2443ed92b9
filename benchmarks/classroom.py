"""Marking a class: its time and memory, and how well likeness tells copies from honest work.

Every team is trained afresh, each from its own seed. Timings are of the whole command, as a teacher runs it.
"""

import argparse
import dataclasses
import itertools
import json
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
from msgspec.structs import replace

from nero.arena.level import Rewards
from nero.arena.provenance import Provenance
from nero.arena.team import Team
from nero.classroom.assignment import find_assignment
from nero.classroom.audit import history_gaps
from nero.classroom.likeness import KIN_BITS, Profile, built_in_profiles, compare, kinship_bits
from nero.classroom.stock_plans import plans_followed
from nero.files.disk import MEGABYTE
from nero.files.library import Library
from nero.files.teams import encode_team
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun
from nero.workers import map_jobs

DRILLS = ("seek", "range", "rover", "wall", "dodge", "chase", "mazes", "signal", "fetch", "peek")
SECONDS = (2, 10, 30, 60, 120, 300, 900)


def train(job: tuple[Plan, Team | None]) -> Team:
    return PlanRun(job[0], team=job[1]).finish()


def honest_plan(seed: int) -> Plan:
    """Most are one drill, which is what makes teams converge. Some have other training."""
    chance = random.Random(seed)
    stage, settings = Stage(chance.choice(SECONDS), chance.choice(DRILLS)), {}
    match seed % 10:
        case 0:
            stage = Stage(chance.choice(SECONDS[:4]), "seek", advice="approach")
        case 1:
            stage = Stage(chance.choice(SECONDS[1:4]), "seek", recordings="circle")
        case 2:
            stage, settings = Stage(60, "seek"), {"method": chance.choice(("neat", "esp", "pareto"))}
        case 3:
            sparring = Stage(battles=chance.choice((20, 60)), against=("chargers",))
            return Plan((Stage(30, "range"), sparring), f"Team {seed}", seed=seed)
    return Plan((stage,), f"Team {seed}", seed=seed, settings=settings)


def disguised(team: Team, change: Callable[[np.ndarray], np.ndarray] = lambda weights: weights) -> Profile:
    """Renamed, in another order, and with no history to give it away."""
    brains = [brain.copy() for brain in reversed(team.brains)]
    for brain in brains:
        brain["weight"] = change(brain["weight"])
    return Profile(dataclasses.replace(team, name="Mine", brains=tuple(brains), history=Provenance()))


def likeness(count: int, first_seed: int, workers: int | None) -> None:
    library, rng = Library(), np.random.default_rng(first_seed)
    teams = map_jobs(train, [(honest_plan(first_seed + n), None) for n in range(count)], workers=workers)
    profiles, built_in = list(map(Profile, teams)), [profile for _, profile in built_in_profiles(library)]
    pairs = [*itertools.permutations(profiles, 2), *itertools.product(profiles, built_in)]
    flagged = {id(team) for team, other in pairs if compare(team, other)[1]}
    noted = sum(bool(history_gaps(team) + plans_followed(team)) for team in teams)
    most = max(
        kinship_bits(a, b).max() for a, b in pairs if a.rules == b.rules and not (a.imitates and b.imitates)
    )
    imitators = max(kinship_bits(a, b).max() for a, b in pairs if a.imitates and b.imitates)
    print(f"{count} independent teams: {len(flagged)} flagged as alike, {noted} with a note (target 0)")
    print(
        f"Most evidence between strangers: {most:.0f} bits of {KIN_BITS}; between imitators: {imitators:.0f}"
    )

    shipped = [
        library.team(entry.path) for entry in library.teams() if entry.shipped and entry.rules == "nero"
    ]
    originals = shipped + teams[: count // 3]

    def found(label: str, copies: list[Profile]) -> None:
        hits = sum(
            bool(compare(copy, Profile(team))[1]) for copy, team in zip(copies, originals, strict=True)
        )
        print(f"{label}: {hits} of {len(originals)} found")

    found("Renamed and reordered", [disguised(team) for team in originals])
    for noise in (0.01, 0.1):
        added = [disguised(t, lambda w, noise=noise: w + rng.normal(0, noise, len(w))) for t in originals]
        scaled = [disguised(t, lambda w, noise=noise: w * rng.normal(1, noise, len(w))) for t in originals]
        found(f"Weights ± {noise}", added)
        found(f"Weights ± {noise:.0%}", scaled)
    for seconds in (2, 10, 30, 120):
        jobs = [(Plan((Stage(seconds, team.level or "range"),), seed=1), team) for team in originals]
        heirs = map_jobs(train, jobs, workers=workers)
        found(f"Trained on for {seconds} s, history removed", list(map(disguised, heirs)))
        found(f"Trained on for {seconds} s, history kept", list(map(Profile, heirs)))


def student_plan(seed: int) -> Plan:
    """Three lessons of the lab, with up to its whole budget, so that the class has weak teams and strong."""
    chance, lab = random.Random(seed), find_assignment("lab", Library())
    stages = []
    for level in chance.sample(lab.own_fields, 3):
        sliders = Rewards(chance.uniform(0.2, 1), chance.uniform(0, 1), approach_flag=1, meet_goal=0)
        stages.append(Stage(round(chance.uniform(0.1, 1) * lab.budget / 3), replace(level, rewards=sliders)))
    return Plan(tuple(stages), f"Team {seed}", seed=seed)


def marking(size: int, first_seed: int, workers: int | None, options: list[str]) -> None:
    teams = map_jobs(train, [(student_plan(first_seed + n), None) for n in range(size)], workers=workers)
    with tempfile.TemporaryDirectory() as scratch:
        with zipfile.ZipFile(source := Path(scratch, "class.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for n, team in enumerate(teams):
                archive.writestr(f"Student {n}_{n}_assignsubmission_file_/team.json", encode_team(team, ""))
        line = [
            "tournament",
            source,
            "--out",
            Path(scratch, "out"),
            "--assignment",
            "lab",
            "--json",
            *options,
        ]
        line += ["--workers", str(workers)] if workers else []
        started, before, peak = time.perf_counter(), psutil.Process().cpu_times(), 0
        with Path(scratch, "facts").open("w+") as output:
            command = psutil.Popen(
                [sys.executable, "-m", "nero", *line], stdout=output, stderr=subprocess.DEVNULL
            )
            while command.poll() is None:
                peak = max(peak, command.memory_info().rss)
                time.sleep(0.1)
            output.seek(0)
            facts = json.load(output)
        seconds, after = time.perf_counter() - started, psutil.Process().cpu_times()
        written = sum(path.stat().st_size for path in Path(scratch, "out").rglob("*"))
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    groups, noted = (
        {team["rank"] for team in facts["standings"]},
        sum(bool(g["notes"]) for g in facts["grades"]),
    )
    print(
        f"{size} students {' '.join(options)}: {facts['battles']:,} battles, {len(groups)} groups of places"
    )
    print(f"  {seconds:.0f} s (target 120 for 30 students on two cores), {processor:.0f} s of processor time")
    print(
        f"  {peak / MEGABYTE:.0f} MB in the main process, {written / MEGABYTE:.0f} MB written, {noted} noted"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("likeness", "marking"))
    parser.add_argument("--students", type=int, nargs="+", default=[30])
    parser.add_argument("--teams", type=int, default=150, help="for likeness")
    parser.add_argument("--seed", type=int, default=1000, help="the first team's")
    parser.add_argument("--workers", type=int)
    arguments, options = parser.parse_known_args()  # The rest, such as --verify, go to the command.
    if arguments.only != "marking":
        likeness(arguments.teams, arguments.seed, arguments.workers)
    if arguments.only != "likeness":
        for size in arguments.students:
            marking(size, arguments.seed, arguments.workers, options)


if __name__ == "__main__":
    main()
