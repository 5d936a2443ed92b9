"""Plays the whole campaign by its stored solutions, and by doing nothing, with the team carrying over.

A mission is proven if its solution wins on 8 seeds in 10 and doing nothing never does. Seeds below 7000 are
for tuning; the table in docs/campaign.md uses those from 7000.
"""

import argparse
import sys
from statistics import median

from nero.campaign.mission import shipped_missions
from nero.campaign.proof import play_through

PROVEN_SHARE = 0.8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=7000)
    parser.add_argument("--stars", type=int, choices=(1, 2, 3), default=1, help="train on until so many")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    runs = [list(play_through(shipped_missions(), seed, options.stars)) for seed in seeds]
    print(
        "| Mission | Score needed | Solution wins | Median training | Doing nothing wins | Its best score |"
    )
    print("|---|---|---|---|---|---|")
    proven = True
    for number, results in enumerate(zip(*runs, strict=True), 1):
        (mission, *_), idle, solved = zip(*results, strict=True)
        needed = mission.stars[options.stars - 1]
        wins, idle_wins = (sum(outcome.score >= needed for outcome in side) for side in (solved, idle))
        proven &= wins >= PROVEN_SHARE * len(seeds) and idle_wins == 0
        print(
            f"| {number}. {mission.name} | {needed} | {wins} of {len(seeds)} "
            f"| {median(outcome.seconds for outcome in solved):.0f} s | {idle_wins} "
            f"| {max(outcome.score for outcome in idle)} |"
        )
    sys.exit(not proven)


if __name__ == "__main__":
    main()
