"""The tables of docs/methods.md.

`compare` trains every method on Seek, Wall and the two-task drill, by the code of `nero experiment`. Seeds
below 1000 are for tuning. `settings` rewrites the page's table of settings from their declarations.
"""

import argparse
import re
import statistics
from pathlib import Path

from nero.evolution.methods import METHODS
from nero.evolution.settings import PRESETS, declarations
from nero.training.findings import write_findings
from nero.training.plan import Plan, Stage, read_plan
from nero.training.trials import Experiment

PAGE = Path(__file__).parents[1] / "docs" / "methods.md"
SECONDS, EVERY = 600, 15


def settings_table() -> str:
    rows, section = ["| Setting | Default | `plain` | `paper` | Range | Meaning |", "|---" * 6 + "|"], ""
    for setting in declarations():
        if setting.section != section:
            section = setting.section
            rows.append(f"| **{section}** | | | | | |")
        values = " | ".join(f"{getattr(preset, setting.name):g}" for preset in PRESETS.values())
        rows.append(f"| `{setting.name}` | {values} | {setting.span} | {setting.meaning} |")
    return "\n".join(rows) + "\n"


def compare(args: argparse.Namespace) -> None:
    seeds, methods = range(args.first_seed, args.first_seed + args.seeds), {"method": list(METHODS)}
    studies = {name: (Plan((Stage(SECONDS, name),), name.title()), methods) for name in ("seek", "wall")}
    studies["two-tasks"] = read_plan("two-tasks"), methods
    studies["one-mode"] = read_plan("two-tasks"), {"max_modes": [1]}
    print("| Drill | Method | Runs that reach 45 | Median time to 45 | Pass at 10 minutes | Worst |")
    print("|---|---|---|---|---|---|")
    for name, (plan, vary) in studies.items():
        experiment = Experiment(plan, seeds, vary, EVERY)
        for variant in experiment.run(args.workers, args.scheduler):
            summary = variant.summary()
            error = statistics.stdev(c[-1].passed for c in variant.curves.values()) / summary.runs**0.5
            method = f"`{variant.plan.all_settings().method}`" + ", one mode" * (name == "one-mode")
            print(
                f"| {plan.name} | {method} | {summary.learned} | {summary.median_seconds:g} s "
                f"| {summary.mean_final:.1f} ± {error:.1f} | {summary.worst_final} |",
                flush=True,
            )
        if args.out:
            write_findings(experiment, args.out / name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=("compare", "settings"))
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--out", type=Path, metavar="FOLDER", help="for the CSV files and plots")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    args = parser.parse_args()
    if args.table == "compare":
        compare(args)
    else:
        page = re.sub(r"\| Setting \|.*\n(\|.*\n)+", lambda _: settings_table(), PAGE.read_text("utf-8"))
        PAGE.write_text(page, "utf-8")


if __name__ == "__main__":
    main()
