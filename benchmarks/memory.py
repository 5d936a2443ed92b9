"""Drills that need a memory, with and without structural mutation, for docs/learning.md.

Besides the shipped drills, it generates families of them. Tune on TUNING with seeds below 1000, and report on
the others.
"""

import argparse
import math

import numpy as np
from msgspec.structs import replace

import nero
from benchmarks.drills import Draw
from nero.arena.level import Enemy, Flag, Goal, Level, Point, Rewards, Variation, Wall, Zone
from nero.evolution.modes import modes_of
from nero.workers import map_jobs

EXAMS = (150, 300, 600, 900, 1200, 1800)  # Game seconds.
MIDDLE = (80.0, 60.0)
FIXED_SHAPE = {"add_node": 0, "add_link": 0}


def spot(degrees: float, distance: float) -> Point:
    angle = math.radians(degrees)
    return MIDDLE[0] + distance * math.cos(angle), MIDDLE[1] + distance * math.sin(angle)


def errand(draw: Draw) -> Level:
    """Touch a flag, come home and stay."""
    stay = round(draw(8, 12))
    return Level(
        factory=MIDDLE,
        lifetime=stay + round(draw(15, 18)),
        rewards=Rewards(
            approach_flag=draw.slider(),
            approach_flag_when="before_flag",
            green_zone=1,
            green_zone_when="after_flag",
        ),
        goal=Goal(reach="green_zone", when="after_flag", stay=stay, within=draw(8, 14)),
        flags=(Flag(spot(draw(0, 360), draw(45, 55))),),
        zones=(Zone(MIDDLE, draw(16, 22)),),
    )


def fork(draw: Draw) -> Level:
    """Go to the zone of the signal's colour."""
    green, pull = draw(0, 360), draw.slider()
    return Level(
        factory=MIDDLE,
        lifetime=round(draw(8, 14)),
        rewards=Rewards(
            green_zone=pull, green_zone_when="green_signal", red_zone=pull, red_zone_when="red_signal"
        ),
        goal=Goal(reach="signalled_zone"),
        zones=(
            Zone(spot(green, draw(35, 48)), draw(6, 12)),
            Zone(spot(green + draw(70, 290), draw(35, 48)), draw(6, 12), "red"),
        ),
    )


def relay(draw: Draw) -> Level:
    """Two flags in order, and then home to a red zone."""
    level, bearing = errand(draw), draw(0, 360)
    return replace(
        level,
        lifetime=level.lifetime + 4,
        rewards=Rewards(
            approach_flag=1, approach_flag_when="before_flag", red_zone=1, red_zone_when="after_flag"
        ),
        goal=replace(level.goal, reach="red_zone"),
        flags=(Flag(spot(bearing, draw(40, 50))), Flag(spot(bearing + draw(40, 70), draw(40, 50)))),
        flags_in_order=True,
        zones=(replace(level.zones[0], colour="red"),),
    )


def walled_fork(draw: Draw) -> Level:
    """A wall stands before the green zone."""
    level = fork(draw)
    bearing = math.degrees(math.atan2(*np.subtract(level.zones[0].at, MIDDLE)[::-1]))
    half = draw(15, 25)
    return replace(level, lifetime=15, walls=(Wall(spot(bearing - half, 22), spot(bearing + half, 22)),))


def shuffled_fork(draw: Draw) -> Level:
    """Nothing stays where it was, and the goal alone teaches."""
    return replace(fork(draw), rewards=Rewards(), vary=Variation(places=True))


def strike(draw: Draw) -> Level:
    """Score hits on a target beyond a flag, touch the flag, and come home."""
    level = errand(draw)
    bearing = math.degrees(math.atan2(*np.subtract(level.flags[0].at, MIDDLE)[::-1]))
    return replace(
        level,
        rewards=replace(level.rewards, hit_target=draw.slider(), hit_target_when="before_flag"),
        goal=replace(level.goal, hits=1),
        enemies=(Enemy("target", spot(bearing, 59)),),
    )


def courier(draw: Draw) -> Level:
    """Touch a flag, and only then go to the zone of the signal's colour: two things to remember."""
    level, bearing = fork(draw), draw(0, 360)
    return replace(
        level,
        lifetime=20,
        rewards=replace(level.rewards, approach_flag=1, approach_flag_when="before_flag"),
        goal=replace(level.goal, when="after_flag"),
        flags=(Flag(spot(bearing, draw(18, 24))),),
    )


TUNING, REPORTED = (errand, fork), (relay, walled_fork, shuffled_fork, strike, courier)
FAMILIES = {family.__name__: family for family in (*TUNING, *REPORTED)}


def generate(family: str, seed: int) -> Level:
    return replace(FAMILIES[family](Draw(family, seed)), name=f"{family} {seed}")


def curve(job: tuple[str, int, dict[str, float]]) -> list[int]:
    """The robots that pass each exam, and then the modules of the best brain."""
    drill, seed, settings = job
    level = generate(drill, seed) if drill in FAMILIES else nero.load_level(drill)
    training, passed = nero.Training(level, seed=seed, settings=settings), []
    for exam in EXAMS:
        training.run(exam - training.trainer.seconds)
        passed.append(nero.examine(training.team(), level, seed=10**9 + exam).passed)
    return [*passed, len(modes_of(training.team().brains[0])) - 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    shipped = ["fetch", "signal", "peek", "two-tasks"]
    parser.add_argument("drills", nargs="*", default=shipped + [family.__name__ for family in REPORTED])
    parser.add_argument("--fixed-shape", action="store_true", help="set add_node and add_link to zero")
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    seeds, settings = (
        range(args.first_seed, args.first_seed + args.seeds),
        FIXED_SHAPE if args.fixed_shape else {},
    )
    print("Percentage passing at", *EXAMS, "s | robots at the end, by seed | modules of the best brain")
    for drill in args.drills:
        rows = np.array(map_jobs(curve, [(drill, seed, settings) for seed in seeds], workers=args.workers))
        print(
            f"{drill:14}",
            *(2 * rows[:, :-1].mean(axis=0)).round().astype(int),
            "|",
            *rows[:, -2],
            "|",
            *rows[:, -1],
            flush=True,
        )


if __name__ == "__main__":
    main()
