"""Garrison, trained with and without stochastic sharpening, and examined both ways on unseen maps."""

import argparse
from dataclasses import astuple

import numpy as np

import nero
from nero.garrison.exam import examine_garrison
from nero.training.plan import Plan, Stage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2000)
    options = parser.parse_args()
    seeds, legion = range(100, 100 + options.seeds), nero.load_team("legion")
    teams = {"`legion`": [legion] * len(seeds)}
    for name, sharpening in (("With sharpening", True), ("Without", False)):
        plan = Plan((Stage(options.seconds, "garrison", sharpening=sharpening),))
        teams[name] = [nero.run_plan(plan, seed=seed) for seed in seeds]
    print("| | Strongest move | By chance | Surprise moves |")
    for name, row in teams.items():
        results = [astuple(examine_garrison(team, seed=seed)) for team, seed in zip(row, seeds, strict=True)]
        print(f"| {name} |", " | ".join(f"{mean:.1f}%" for mean in np.mean(results, axis=0)[:3]), "|")


if __name__ == "__main__":
    main()
