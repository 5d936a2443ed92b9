"""The cost of a whole training tick, shooting and breeding included, and how it scales."""

import argparse
import math
import random
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks import yardstick
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Enemy, Level, Rewards, Wall
from nero.files.teams import read_team, write_team
from nero.training.trainer import Trainer
from nero.training.warmup import warm_up

MINUTE, HOUR = 60 * TICKS_PER_SECOND, 3600 * TICKS_PER_SECOND
SEEDS = range(3)
REPEATS = 3
USUAL_WALLS, WALL_LENGTH, FACTORY_ROOM = 12, 15, 25
TURRETS = (((50, 0), "narrow"), ((-50, 30), "wide"), ((0, -45), "tracking"), ((40, 40), "wide"))


def scene(robots: int = 50, walls: int = USUAL_WALLS) -> Level:
    """The yardstick's field and walls, with turrets where it has enemies. The area grows with the robots."""
    rng, scale = random.Random(0), math.sqrt(robots / 50)
    right, top = 80 * scale, 60 * scale  # From the centre.
    inner, factory = [], Level(size=(2 * right, 2 * top)).factory_centre
    while len(inner) < walls:
        x, y = right + rng.uniform(-right, right) * 0.7, top + rng.uniform(-top, top) * 0.7
        angle = rng.uniform(0, math.tau)
        if len(inner) >= USUAL_WALLS and math.dist((x, y), factory) < FACTORY_ROOM:
            continue  # So many walls would pen the team in, and the scene would time a crush.
        inner.append(Wall((x, y), (x + WALL_LENGTH * math.cos(angle), y + WALL_LENGTH * math.sin(angle))))
    turrets = (
        Enemy("turret", (right + x * scale, top + y * scale), math.degrees(math.atan2(-y, -x)), sweep=sweep)
        for (x, y), sweep in TURRETS
    )
    return Level(
        size=(2 * right, 2 * top),
        rewards=Rewards(approach_enemy=0.5, hit_target=1.0, avoid_fire=0.5),
        walls=tuple(inner),
        enemies=tuple(turrets),
    )


def time_ticks(trainer: Trainer, ticks: int) -> float:
    """Microseconds per tick."""
    return yardstick.best_of(1, lambda: trainer.run(ticks)) / ticks * 1e6


def tick_us(robots: int = 50, walls: int = USUAL_WALLS) -> float:
    """The first four game minutes, when breeding is fastest: the mean over seeds of each one's best run."""
    level = scene(robots, walls)
    return sum(
        min(time_ticks(Trainer(level, seed=seed, robots=robots), 4 * MINUTE) for _ in range(REPEATS))
        for seed in SEEDS
    ) / len(SEEDS)


def speed(options: argparse.Namespace) -> None:
    marks, ours = yardstick.measure(baseline=options.baseline), tick_us()
    print(f"A tick: {ours:.1f} µs, {1e6 / TICKS_PER_SECOND / ours:.0f} times real time")
    print(f"  {marks['peer_us'] / ours:.1f} times faster than peer_us ({marks['peer_us']:g})")
    print(f"  {ours / marks['floor_us']:.1f} times floor_us ({marks['floor_us']:g})")


def scaling(options: argparse.Namespace) -> None:
    usual, walled, crowded = tick_us(), tick_us(walls=200), tick_us(robots=500)
    print(f"200 walls: {walled:.1f} µs, {walled / usual:.2f} times the tick with 12")
    print(f"500 robots on ten times the area: {crowded:.0f} µs, {crowded / usual:.1f} times the tick of 50")


def ageing(options: argparse.Namespace) -> None:
    trainer = Trainer(scene())
    first = time_ticks(trainer, 4 * MINUTE)
    links = trainer.history.samples[-1].mean_links
    trainer.run(HOUR - 4 * MINUTE)
    later = time_ticks(trainer, 4 * MINUTE)
    print(f"After a game hour: {later:.1f} µs, {later / first:.2f} times the first four minutes")
    print(f"  links per brain went from {links:.0f} to {trainer.history.samples[-1].mean_links:.0f}")
    team = trainer.team("Benchmark")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "team.json")
        saving = yardstick.best_of(5, lambda: write_team(team, path))
        loading = yardstick.best_of(5, lambda: read_team(path))
    print(f"That team saves in {saving * 1e3:.1f} ms and loads in {loading * 1e3:.1f} ms")


def memory(options: argparse.Namespace) -> None:
    trainer = Trainer(scene())
    for hour in range(1, options.hours + 1):
        tick, megabytes = time_ticks(trainer, HOUR), psutil.Process().memory_info().rss / 1e6
        links = trainer.history.samples[-1].mean_links
        print(f"Game hour {hour}: {megabytes:.0f} MB, {tick:.1f} µs a tick, {links:.0f} links per brain")


def main() -> None:
    parts = {part.__name__: part for part in (speed, scaling, ageing, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--hours", type=int, default=2, help="game hours over which to watch memory")
    yardstick.add_option(parser)
    options = parser.parse_args()
    started = time.perf_counter()
    warm_up()
    print(f"Kernels compiled or loaded in {time.perf_counter() - started:.1f} s")
    for name in [options.only] if options.only else parts:
        parts[name](options)


if __name__ == "__main__":
    main()
