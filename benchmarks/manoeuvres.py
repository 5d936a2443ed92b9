"""Teams with manoeuvres against ordinary ones: in drills, and in battle after the same sparring."""

import argparse
import itertools
from statistics import fmean

import nero
from nero.arena.team import Team

KINDS = {"Ordinary": False, "Manoeuvres": True}
DRILLS = ("range", "dodge", "chase", "wall", "mazes")
DRILL_SECONDS = (20, 480)
PARTNERS = ("chargers", "snipers", "self")
BATTLES = (50, 600)
ROUNDS = 6  # For each pair of teams.


def drills(seeds: range) -> None:
    print(f"| Passed of 50, after {' and '.join(map(str, DRILL_SECONDS))} s | {' | '.join(KINDS)} |")
    for drill in DRILLS:
        cells = []
        for manoeuvres in KINDS.values():
            passed = zip(*(_passed(drill, manoeuvres, seed) for seed in seeds), strict=True)
            cells.append(", ".join(f"{fmean(counts):.0f}" for counts in passed))
        print(f"| `{drill}` | {' | '.join(cells)} |", flush=True)


def battles(seeds: range, arena: str) -> None:
    ordinary, scripted = ([_sparred(arena, kind, seed) for seed in seeds] for kind in KINDS.values())
    shares = []
    for stage in range(len(BATTLES)):
        pairs = itertools.product(scripted, ordinary)
        wins = [
            nero.fight(ours[stage], theirs[stage], arena, rounds=ROUNDS).wins[0] for ours, theirs in pairs
        ]
        shares.append(f"{fmean(wins) / ROUNDS:.0%} after {BATTLES[stage]} battles")
    print(f"Teams with manoeuvres win on {arena}: {', '.join(shares)}", flush=True)


def _passed(drill: str, manoeuvres: bool, seed: int) -> list[int]:
    training, counts = nero.Training(drill, seed=seed, manoeuvres=manoeuvres), []
    for before, seconds in itertools.pairwise((0, *DRILL_SECONDS)):
        training.run(seconds - before)
        counts.append(nero.examine(training.team(), drill, seed=1000 + seed).passed)
    return counts


def _sparred(arena: str, manoeuvres: bool, seed: int) -> list[Team]:
    training, teams = nero.Training("range", seed=seed, manoeuvres=manoeuvres), []
    training.run(60)
    for before, count in itertools.pairwise((0, *BATTLES)):
        training.spar(PARTNERS, count - before, arena)
        teams.append(training.team())
    return teams


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--arenas", nargs="*", default=["open", "trenches"])
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    drills(seeds)
    for arena in options.arenas:
        battles(seeds, arena)


if __name__ == "__main__":
    main()
