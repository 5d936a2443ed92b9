"""The figures of docs/sparring.md. RIVALS holds first-veterans.json and the counter-N.json files."""

import argparse
import importlib.util
import itertools
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import nero
from benchmarks import yardstick
from nero.training.sparring.bouts import Bout
from nero.training.sparring.terms import Terms
from nero.workers import Pool, map_jobs

EXAMS = 16, 32, 48, 96, 144, 192, 288, 384, 576, 768  # Battles fought. From 48, those of the yardstick.
BEATEN = 18  # Of 20.
FIGHTERS = "rookies", "chargers", "snipers", "veterans", "champions", "longbows", "outriders"
ARENAS = "open", "orchard", "pass", "maze", "hallways", "trenches", "thicket", "farmyard", "outposts"
RATE_BATTLES = 400


def sparring_curve(opponent: str, exams: tuple[int, ...], seed: int) -> dict[int, int]:
    """Wins of 20, by the battles fought."""
    trainer, curve = nero.Training("sandbox", seed=seed).trainer, {}
    sparring = trainer.begin_sparring(
        Terms(("it",), (nero.load_level("open"),)), {"it": nero.load_team(opponent)}
    )
    for exam in exams:
        while sparring.advance(Pool(1), exam):
            pass
        curve[exam] = nero.fight(trainer.team("a"), opponent, rounds=20, seed=10**6 + exam).wins[0]
    return curve


def cma_curve(script: Path, opponent: str, exams: tuple[int, ...], seed: int) -> dict[int, int]:
    spec = importlib.util.spec_from_file_location("cma_battle", script)
    assert spec and spec.loader
    spec.loader.exec_module(peer := importlib.util.module_from_spec(spec))
    peer.EXAMS = exams
    with tempfile.TemporaryDirectory() as folder:
        return peer.find_counter(opponent, "open", seed, Path(folder, "counter.json"))


def show(label: str, curves: list[dict[int, int]]) -> None:
    needed = [next((n for n, wins in curve.items() if wins >= BEATEN), float("inf")) for curve in curves]
    print(f"{label}: battles to {BEATEN} of 20, by seed: {needed}; median {statistics.median(needed)}")
    print("  mean wins:", {n: round(statistics.fmean(curve[n] for curve in curves), 1) for n in curves[0]})
    print("  fewest:", {n: min(curve[n] for curve in curves) for n in curves[0]}, flush=True)


def learning(options: argparse.Namespace) -> None:
    opponent, exams = (
        str(options.rivals / "first-veterans.json"),
        tuple(n for n in EXAMS if n <= options.most),
    )
    show("Sparring", map_jobs(partial(sparring_curve, opponent, exams), options.seeds))
    show("CMA-ES", map_jobs(partial(cma_curve, options.peer, opponent, exams), options.seeds))


def champions(options: argparse.Namespace) -> None:
    for arena in ("open", "orchard", "hallways"):
        counters = sorted(options.rivals.glob("counter-*.json"))
        wins = [
            nero.fight(options.team, each, arena, rounds=40, seed=options.seed, workers=None)
            for each in counters
        ]
        print(f"{options.team} in {arena}, wins of 40:", [result.wins[0] for result in wins], flush=True)


def exploit(options: argparse.Namespace) -> None:
    exams = tuple(n for n in EXAMS if 48 <= n <= options.most)
    show(
        f"CMA-ES on {options.team}",
        map_jobs(partial(cma_curve, options.peer, options.team, exams), options.seeds),
    )


def timeouts(options: argparse.Namespace) -> None:
    pairs = list(itertools.combinations(FIGHTERS, 2))
    for arena in ARENAS:
        results = map_jobs(partial(_series, arena, options.seed), pairs)
        print(f"{arena}: {sum(each.timeouts for each in results)} of {6 * len(pairs)} timed out", flush=True)


def _series(arena: str, seed: int, pair: tuple[str, str]) -> nero.SeriesResult:
    return nero.fight(*pair, arena, rounds=6, seed=seed)


def rate(options: argparse.Namespace) -> None:
    """Against the very same battles, fought bare."""

    def spar(workers: int, bouts: list[Bout]) -> float:
        trainer = nero.Training("sandbox", seed=options.seed).trainer
        started = time.perf_counter()
        with Pool(workers) as pool:
            sparring = trainer.begin_sparring(Terms(("veterans",), (nero.load_level("open"),)))
            while bouts.append(sparring.showpiece()) or sparring.advance(pool, RATE_BATTLES):
                pass
        return time.perf_counter() - started

    spar(1, bouts := [])
    one, two = (min(spar(workers, []) for _ in range(2)) for workers in (1, 2))
    bare = yardstick.best_of(2, lambda: [bout.match().finish() for bout in bouts[:RATE_BATTLES]])
    print(f"{RATE_BATTLES / one:.0f} battles a second on one core: {bare / one:.0%} of the bare rate")
    print(f"Two cores: {one / two:.2f}x one")


def main() -> None:
    parts = {part.__name__: part for part in (learning, champions, exploit, timeouts, rate)}
    shared = yardstick.DEFAULT_SCRIPT.parents[1]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rivals", metavar="RIVALS", type=Path, nargs="?", default=shared / "rivals")
    parser.add_argument(
        "--peer", type=Path, default=shared / "peer" / "cma_battle.py", help="the CMA-ES script"
    )
    parser.add_argument("--only", choices=parts, nargs="+", default=list(parts))
    parser.add_argument("--team", default="champions")
    parser.add_argument("--seed", type=int, default=5000, help="the first; tuning used those below 2000")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--most", type=int, default=768, help="battles in a run")
    options = parser.parse_args()
    options.seeds = range(options.seed, options.seed + options.runs)
    for name in options.only:
        parts[name](options)


if __name__ == "__main__":
    main()
