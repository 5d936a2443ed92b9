"""Scripted drivers, which steer by true places, as a player does. Run it to remake the shipped recordings."""

import cmath
import math
from collections import deque

from nero.arena.level import Level
from nero.arena.motion import wrap
from nero.campaign.mission import read_mission
from nero.files.library import Library
from nero.files.shipped import data_folder
from nero.teaching.demonstration.files import write_recording
from nero.teaching.demonstration.recording import DRIVER, Recorder, Recording

ORBIT, BERTH = 14.0, 36.0  # Units from the target.
REACTION = 4  # Ticks.


def pose(recorder: Recorder) -> tuple[complex, float]:
    robot = recorder.world.robots[DRIVER]
    return complex(robot["x"], robot["y"]), float(robot["heading"])


def circle_target(level: Level, seconds: float, seed: int) -> Recording:
    """Charge the target firing, then circle it clockwise."""
    recorder = Recorder(level, seed=seed)
    while recorder.seconds < seconds:
        place, heading = pose(recorder)
        distance, bearing = cmath.polar(complex(*level.enemies[0].at) - place)
        error = wrap(bearing + math.pi / 2 - math.atan((distance - ORBIT) / 6) - heading)
        recorder.step(1.0, min(max(error, -1.0), 1.0), distance > 2 * ORBIT)
    return recorder.recording("circle")


def skirt_target(level: Level, seconds: float, seed: int) -> Recording:
    """Go round the left of the target to the flag, with keys and a player's delay."""
    recorder, keys = Recorder(level, seed=seed), deque([0.0] * REACTION)
    target, flag = complex(*level.enemies[0].at), complex(*level.flags[0].at)
    while recorder.seconds < seconds:
        place, heading = pose(recorder)
        distance, bearing = cmath.polar(target - place)
        course = cmath.phase(flag - place)
        clear = math.asin(min(BERTH / distance, 1))
        if wrap(course - bearing) < clear and abs(flag - place) > distance:
            course = bearing + clear
        error = wrap(course - heading)
        keys.append(math.copysign(abs(error) > 0.35, error))
        recorder.step(1.0, keys.popleft(), False)
    return recorder.recording("wide berth")


if __name__ == "__main__":
    folder = data_folder("levels")
    write_recording(circle_target(Library().level("seek"), 40, 0), folder / "recordings" / "circle.json")
    level = read_mission(folder / "campaign" / "140-showing.toml").level
    write_recording(skirt_target(level, 48, 0), folder / "campaign" / "wide-berth.json")
