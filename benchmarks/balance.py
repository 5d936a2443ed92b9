"""Is there one best chassis? Rounds of adding counters, by sparring, to the best mixture of the teams so far.

This is the method of policy-space response oracles. Each round breeds a counter in every chassis.
"""

import argparse
import dataclasses
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np

import nero
from nero.arena.chassis import CHASSIS
from nero.workers import map_jobs

ARENAS = "open", "pass", "thicket", "trenches"
MET = 4  # Opponents that stand for the mixture, each as often as its share allows.


def best_mixture(payoffs: np.ndarray) -> np.ndarray:
    """Of a symmetric game, by fictitious play."""
    played = np.full(len(payoffs), 1e-9)
    for _ in range(20_000):
        played[(payoffs @ played).argmax()] += 1
    return played / played.sum()


def counter(opponents: list[nero.Team], battles: int, job: tuple[str, int]) -> nero.Team:
    chassis, seed = job
    training = nero.Training("sandbox", seed=seed, chassis=chassis)
    training.spar(opponents, battles, ARENAS)
    return training.team(f"{chassis}-{seed}")


def payoff(seed: int, pair: tuple[nero.Team, nero.Team]) -> float:
    """From -1 to 1."""
    wins = np.sum([nero.fight(*pair, arena, rounds=2, seed=seed).wins for arena in ARENAS], axis=0)
    return float(wins[0] - wins[1]) / (2 * len(ARENAS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--start", nargs="+", default=["veterans", "champions"], help="the first teams")
    parser.add_argument("--rounds", type=int, default=8)
    parser.add_argument("--battles", type=int, default=100, help="for each counter")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--out", type=Path, help="a folder for the teams")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    teams: list[nero.Team] = []
    payoffs, newcomers = np.zeros((0, 0)), list(map(nero.load_team, args.start))
    for number in range(args.rounds + 1):
        teams += newcomers
        new = [(i, j) for i in range(len(payoffs), len(teams)) for j in range(i)]
        payoffs = np.pad(payoffs, (0, len(newcomers)))
        pairs = [(teams[i], teams[j]) for i, j in new]
        for (i, j), value in zip(
            new, map_jobs(partial(payoff, args.seed), pairs, workers=args.workers), strict=True
        ):
            payoffs[i, j], payoffs[j, i] = value, -value
        shares = best_mixture(payoffs)
        by_chassis: Counter[str] = Counter()
        for team, share in zip(teams, shares, strict=True):
            by_chassis[team.builds[0].chassis] += share
        members = {
            team.name: f"{share:.0%}" for team, share in zip(teams, shares, strict=True) if share > 0.01
        }
        print(
            f"Round {number}:",
            {name: f"{share:.0%}" for name, share in by_chassis.items()},
            members,
            flush=True,
        )
        if number == args.rounds:
            break
        met = np.searchsorted(shares.cumsum(), (np.arange(MET) + 0.5) / MET)
        opponents = [dataclasses.replace(teams[index], name=str(place)) for place, index in enumerate(met)]
        jobs = [(chassis.name, args.seed + number) for chassis in CHASSIS]
        newcomers = map_jobs(partial(counter, opponents, args.battles), jobs, workers=args.workers)
        for team in newcomers if args.out else ():
            nero.save_team(team, args.out / f"{team.name}.json")


if __name__ == "__main__":
    main()
