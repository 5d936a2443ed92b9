"""The two yardsticks that speeds are quoted against, and a stopwatch.

peer_us   a tick of the game written with neat-python and a Python loop over the robots
floor_us  pymunk alone on the same scene

They come from a script that is not part of this repository: give it with --baseline or NERO_BASELINE.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

DEFAULT_SCRIPT = Path(__file__).resolve().parents[2] / "shared" / "peer" / "baseline.py"
RUNS = 3


def add_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baseline", metavar="SCRIPT", help="the yardstick script; or set NERO_BASELINE")


def measure(robots: int = 50, baseline: str | Path | None = None) -> dict[str, float]:
    """`peer_us` and `floor_us`, each the best of a few runs."""
    script = Path(baseline or os.environ.get("NERO_BASELINE") or DEFAULT_SCRIPT)
    if not script.is_file():
        sys.exit(f"There is no yardstick script at {script}. Name it with --baseline or NERO_BASELINE.")
    runs = []
    for _ in range(RUNS):
        done = subprocess.run([sys.executable, script, "--robots", str(robots)], stdout=subprocess.PIPE)
        if done.returncode:
            sys.exit(f'{script} failed. It needs neat-python: pip install ".[bench]"')
        runs.append(json.loads(done.stdout))
    return {key: min(run[key] for run in runs) for key in ("peer_us", "floor_us")}


def best_of(repeats: int, work: Callable[[], object]) -> float:
    """The seconds taken by the fastest of several calls, which is the one that was disturbed least."""
    timings = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        timings.append(time.perf_counter() - started)
    return min(timings)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--robots", type=int, default=50)
    add_option(parser)
    print(json.dumps(measure(**vars(parser.parse_args()))))
