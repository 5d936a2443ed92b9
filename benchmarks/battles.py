"""Battle speed, tournaments on one core and on two, the fairness of the sides, and the size of replays.

The class of 30 is trained afresh, for different lengths of time, so it holds weak teams and strong ones.
No battle is shortened.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from benchmarks import yardstick
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Rewards
from nero.battle.match import Match
from nero.battle.replay import record, write_replay
from nero.battle.results import read_results
from nero.files.library import Library
from nero.files.teams import write_team
from nero.training.trainer import Trainer
from nero.workers import map_jobs

CLASS_SIZE = 30
MIRROR_BATTLES = 1000


def tick(peer_us: float) -> None:
    """Only ticks with all 40 robots standing count, since later ones are cheaper."""
    library = Library()
    teams = library.team("chargers"), library.team("chargers")
    for arena in ("open", "orchard", "outposts"):
        level, lengths = library.level(arena), []
        for seed in range(30):
            match = Match(teams, level, seed=seed)
            while match.standing == (20, 20) and match.result is None:
                match.run(1)
            lengths.append(match.world.tick)
        seconds = []
        for _ in range(5):
            matches = [Match(teams, level, seed=seed) for seed in range(len(lengths))]
            started = time.perf_counter()
            for match, ticks in zip(matches, lengths, strict=True):
                match.run(ticks)
            seconds.append(time.perf_counter() - started)
        tick_us = min(seconds) / sum(lengths) * 1e6
        print(f"20 against 20 on {arena}: {tick_us:.1f} µs a tick, {peer_us / tick_us:.1f}x the peer")


def train_pupil(job: tuple[int, Path]) -> None:
    number, folder = job
    level = Library().level(("range", "rover", "range")[number % 3])
    level = replace(level, rewards=Rewards(approach_enemy=1.0, hit_target=number % 5 / 4))
    trainer = Trainer(level, seed=number)
    trainer.run(20 * number * TICKS_PER_SECOND)
    write_team(trainer.team(f"Pupil {number + 1}"), folder / f"pupil-{number + 1:02}.json")


def tournament(scratch: Path) -> None:
    """Timed as a teacher would time it: the whole command, from start-up to the written page."""
    map_jobs(train_pupil, [(number, scratch / "class") for number in range(CLASS_SIZE)])

    def command(workers: int) -> float:
        options = [
            "--out",
            scratch / f"results-{workers}",
            "--workers",
            str(workers),
            "--rounds",
            "1",
            "--replays",
            "0",
        ]
        started = time.perf_counter()
        nero = [sys.executable, "-m", "nero"]
        subprocess.run([*nero, "tournament", scratch / "class", *options], check=True, capture_output=True)
        return time.perf_counter() - started

    one, two = command(1), command(2)
    fixed = command(2)  # Nothing is left to fight: this is starting, reading the teams and writing the page.
    results = read_results(scratch / "results-1")
    assert results == read_results(scratch / "results-2")
    count = len(results.battles)
    length = sum(battle.result.ticks for battle in results.battles) / count / TICKS_PER_SECOND
    print(f"A class of {CLASS_SIZE}: {count} battles, of {length:.0f} game seconds on average")
    for label, seconds in (("One core", one), ("Two cores", two)):
        print(f"{label}: {seconds:.1f} s, {count / seconds:.1f} battles a second")
    print(f"Speed-up: {one / two:.2f}x; {(one - fixed) / (two - fixed):.2f}x after {fixed:.1f} s of set-up")


def mirror_winners(job: tuple[str, str, range]) -> list[int | None]:
    team, level, seeds = Library().team(job[0]), Library().level(job[1]), job[2]
    return [Match((team, team), level, seed=seed).finish().winner for seed in seeds]


def fairness() -> None:
    for team, arena in (("chargers", "open"), ("rookies", "open"), ("wardens", "outposts")):
        jobs = [(team, arena, range(first, MIRROR_BATTLES, 10)) for first in range(10)]
        winners = [winner for batch in map_jobs(mirror_winners, jobs) for winner in batch]
        first, decided = winners.count(0), len(winners) - winners.count(None)
        print(f"{team} against itself on {arena}: side 0 won {first} of {decided}, {first / decided:.1%}")


def replays(scratch: Path) -> None:
    library = Library()
    for team, arena in (("chargers", "open"), ("wardens", "outposts")):
        match = Match((library.team(team), library.team(team)), library.level(arena))
        replay = record(match)
        seconds = match.finish().ticks / TICKS_PER_SECOND
        write_replay(replay, scratch / "replay")
        print(f"A replay of {seconds:.0f} s on {arena}: {(scratch / 'replay').stat().st_size / 1000:.0f} kB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("tick", "tournament", "fairness", "replays"))
    yardstick.add_option(parser)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        parts = {
            "tick": lambda: tick(yardstick.measure(baseline=arguments.baseline)["peer_us"]),
            "tournament": lambda: tournament(Path(scratch)),
            "fairness": fairness,
            "replays": lambda: replays(Path(scratch)),
        }
        for name, part in parts.items():
            if arguments.only in (name, None):
                part()


if __name__ == "__main__":
    main()
