"""The win matrix of docs/teams.md: the shipped teams, an untrained one and three trivial tactics.

With --retrain, first makes each shipped team again from its plan.
"""

import argparse
import itertools

from nero.arena.rulebook import STANDARD
from nero.arena.team import Team
from nero.battle.match import play_series
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.files.library import Library
from nero.files.shipped import data_folder
from nero.files.teams import write_team
from nero.training.plan import read_plan
from nero.training.plan_run import PlanRun
from nero.training.trainer import Trainer
from nero.workers import map_jobs

SHIPPED = (
    "rookies",
    "chargers",
    "snipers",
    "veterans",
    "champions",
    "longbows",
    "outriders",
    "cowards",
    "pathfinders",
)  # Later ones spar with earlier.
_AIM = {
    (f"enemy_{slice_name}{side}", "turn"): sign * weight
    for side, sign in (("left", 1), ("right", -1))
    for slice_name, weight in (("just_", 0.5), ("front_", 2.0), ("", 4.0), ("back_", 4.0))
}
# Wired by hand, as yardsticks. They are not shipped.
TRIVIAL = {
    "spin": {("bias", "turn"): 1.0, ("on_target", "fire"): 1.0},
    "rush": _AIM | {("bias", "drive"): 3.0, ("on_target", "fire"): 1.0},
    "stand": _AIM | {("on_target", "fire"): 1.0},
}


def team(name: str) -> Team:
    if name == "untrained":
        return Trainer(Library().level("range")).team(name)
    if name not in TRIVIAL:
        return Library().team(name)
    inputs, outputs = STANDARD.input_names, STANDARD.output_names
    links = [
        (inputs.index(source), FIRST_OUTPUT + outputs.index(target), weight, False, True)
        for (source, target), weight in TRIVIAL[name].items()
    ]
    return Team(name, (make_genome(links),))


def series(job: tuple[str, str, str, int, int]) -> tuple[int, int]:
    first, second, level, rounds, seed = job
    return play_series((team(first), team(second)), Library().level(level), rounds, seed).wins


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--retrain", nargs="*", choices=SHIPPED, help="these teams, or all")
    parser.add_argument("--teams", default=",".join([*SHIPPED[:-1], "untrained", *TRIVIAL]))
    parser.add_argument("--level", default="open")
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    for name in () if args.retrain is None else args.retrain or SHIPPED:
        run = PlanRun(read_plan(name))
        run.finish()
        write_team(run.trainer.team(name), data_folder("teams") / f"{name}.json")

    names = args.teams.split(",")
    pairs = list(itertools.combinations(names, 2))
    jobs = [(*pair, args.level, args.rounds, args.seed) for pair in pairs]
    wins = {}
    for (first, second), result in zip(pairs, map_jobs(series, jobs, workers=args.workers), strict=True):
        wins[first, second], wins[second, first] = result
    print("| Wins of row over column |", " | ".join(names), "|")
    print("|---|" + "--:|" * len(names))
    for row in names:
        print(f"| {row} |", " | ".join(str(wins.get((row, column), "")) for column in names), "|")


if __name__ == "__main__":
    main()
