"""A seeded generator of drills such as players build. Tune on the TUNING families, and report on the others.

Each drill is drawn running left to right, with one to three sliders of a plausible size and a lifetime that
leaves a robot time to go the long way round. It is then mirrored at random.
"""

import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Goal, Level, Point, Rewards, Wall

WIDTH, HEIGHT = Level().size


class Draw:
    def __init__(self, family: str, seed: int) -> None:
        self.rng = np.random.default_rng([seed, *family.encode()])

    def __call__(self, low: float, high: float) -> float:
        return round(float(self.rng.uniform(low, high)), 1)

    def pick(self, *choices):
        return choices[self.rng.integers(len(choices))]

    def spot(self, low: float, high: float, aside: float = 10) -> Point:
        return self(low, high), self(60 - aside, 60 + aside)

    def slider(self) -> float:
        return self.pick(0.3, 0.5, 0.7, 1.0)

    def wall(self, x: float, y: float, shortest: float, longest: float) -> Wall:
        half, lean = self(shortest, longest) / 2, self(-5, 5)
        return Wall((x - lean, y - half), (x + lean, y + half))

    def errand(self, lifetime: float, **more) -> Level:
        """A flag on the far side of the field."""
        usual = {"rewards": Rewards(approach_flag=1), "goal": Goal(reach="flag")}
        flags = (Flag(self.spot(115, 140)),)
        return Level(factory=self.spot(16, 30), lifetime=round(lifetime), flags=flags, **usual | more)


def trap(draw: Draw) -> Level:
    (x, y), half, deep = draw.spot(75, 90, 6), draw(14, 24), draw(12, 24)
    corners = [(x - deep, y - half), (x, y - half), (x, y + half), (x - deep, y + half)]
    return draw.errand(draw(20, 28), walls=tuple(map(Wall, corners, corners[1:])))


def switchback(draw: Draw) -> Level:
    first, second = draw(48, 58), draw(82, 98)
    walls = Wall((first, 0), (first, draw(70, 88))), Wall((second, HEIGHT), (second, draw(32, 50)))
    return draw.errand(draw(30, 36), walls=walls)


def guard(draw: Draw) -> Level:
    return draw.errand(
        draw(16, 22),
        rewards=Rewards(approach_flag=1, approach_enemy=-draw.slider()),
        goal=Goal(reach="flag", keep_away=draw(10, 20)),
        enemies=(Enemy("target", draw.spot(65, 85, 6)),),
    )


def gauntlet(draw: Draw) -> Level:
    """A flag beyond a sweeping turret."""
    return draw.errand(
        draw(20, 28),
        rewards=Rewards(approach_flag=1, avoid_fire=draw.slider()),
        goal=Goal(reach="flag", max_hits_taken=0),
        enemies=(Enemy("turret", draw.spot(85, 100), draw(160, 200), sweep=draw.pick("narrow", "wide")),),
    )


def hideout(draw: Draw) -> Level:
    """A target behind a wall."""
    x, y = draw.spot(70, 90)
    return Level(
        factory=draw.spot(20, 35),
        lifetime=round(draw(16, 24)),
        rewards=Rewards(approach_enemy=draw.slider(), hit_target=1),
        goal=Goal(hits=draw.pick(2, 3, 4)),
        walls=(draw.wall(x, y, 30, 55),),
        enemies=(Enemy("target", (x + draw(12, 25), y)),),
    )


def kite(draw: Draw) -> Level:
    """Shoot a chaser, and never let it come near."""
    pull = draw.pick({"approach_enemy": 0.5, "enemy_distance": draw(22, 32)}, {"approach_enemy": -0.4})
    return Level(
        factory=draw.spot(55, 75),
        lifetime=round(draw(12, 18)),
        rewards=Rewards(hit_target=1, **pull),
        goal=Goal(hits=draw.pick(3, 4, 5), keep_away=draw(8, 14)),
        enemies=(Enemy("rover", draw.spot(115, 130), route="chase", speed=draw(3, 5), armed=False),),
    )


def flank(draw: Draw) -> Level:
    """Hit a sweeping turret without being hit."""
    return Level(
        factory=draw.spot(18, 28),
        lifetime=round(draw(20, 28)),
        rewards=Rewards(approach_enemy=draw.slider(), hit_target=1, avoid_fire=draw.slider()),
        goal=Goal(hits=draw.pick(2, 3), max_hits_taken=0),
        enemies=(Enemy("turret", draw.spot(88, 105), draw(165, 195), sweep=draw.pick("narrow", "wide")),),
    )


def quarry(draw: Draw) -> Level:
    """Catch a rover that patrols behind a wall."""
    x = draw(100, 125)
    return Level(
        factory=draw.spot(20, 35),
        lifetime=round(draw(18, 24)),
        rewards=Rewards(approach_enemy=1),
        goal=Goal(reach="enemy"),
        walls=(draw.wall(*draw.spot(60, 80), 25, 45),),
        enemies=(Enemy("rover", (x, draw(20, 40)), path=((x, draw(80, 100)),), armed=False),),
    )


def rubble(draw: Draw) -> Level:
    """Loose walls, one behind another."""
    return draw.errand(draw(22, 28), walls=tuple(draw.wall(x, draw(42, 78), 25, 45) for x in (52, 76, 100)))


def doorway(draw: Draw) -> Level:
    """A wall right across the field, with a door well to one side."""
    x, door, half = draw(60, 90), draw(20, 36), draw(6, 9)
    return draw.errand(
        draw(22, 28), walls=(Wall((x, 0), (x, door - half)), Wall((x, door + half), (x, HEIGHT)))
    )


def tracker(draw: Draw) -> Level:
    """A flag beyond a turret that follows the nearest robot."""
    level = draw.errand(
        draw(26, 32),
        rewards=Rewards(approach_flag=1, avoid_fire=draw.slider()),
        goal=Goal(reach="flag", max_hits_taken=draw.pick(0, 1)),
        enemies=(Enemy("turret", draw.spot(78, 84), sweep="tracking"),),
    )
    return replace(level, factory=draw.spot(14, 20), flags=(Flag(draw.spot(138, 148)),))


def crossing(draw: Draw) -> Level:
    """A flag beyond a rover's beat."""
    x = draw(65, 90)
    return draw.errand(
        draw(18, 24),
        rewards=Rewards(approach_flag=1, approach_enemy=-draw.slider()),
        goal=Goal(reach="flag", keep_away=draw(8, 14)),
        enemies=(
            Enemy("rover", (x, draw(35, 50)), path=((x, draw(70, 85)),), speed=draw(3, 6), armed=False),
        ),
    )


def sentry(draw: Draw) -> Level:
    """Go to a flag, and shoot what circles it."""
    x, y = draw.spot(70, 90)
    rover = Enemy(
        "rover", (x + draw(18, 30), y), route="circle", centre=(x, y), speed=draw(3, 6), armed=False
    )
    return Level(
        factory=draw.spot(25, 40),
        lifetime=round(draw(15, 20)),
        rewards=Rewards(approach_flag=1, hit_target=draw.slider()),
        goal=Goal(hits=draw.pick(3, 4, 5)),
        flags=(Flag((x, y)),),
        enemies=(rover,),
    )


def standoff(draw: Draw) -> Level:
    """Hit a target from afar."""
    distance = draw(15, 25)
    return Level(
        factory=draw.spot(20, 35, 25),
        lifetime=round(draw(14, 20)),
        rewards=Rewards(
            approach_enemy=draw.slider(), hit_target=1, enemy_distance=draw.pick(0, distance + 8)
        ),
        goal=Goal(hits=draw.pick(4, 6), keep_away=distance),
        enemies=(Enemy("target", draw.spot(95, 120, 25)),),
    )


def raid(draw: Draw) -> Level:
    """Hit a target on the way to a flag."""
    return draw.errand(
        draw(20, 26),
        rewards=Rewards(approach_flag=1, hit_target=draw.slider()),
        goal=Goal(reach="flag", hits=draw.pick(1, 2)),
        enemies=(Enemy("target", (draw(70, 90), draw(72, 85))),),
    )


def ambush(draw: Draw) -> Level:
    """A wall across the way, and a turret that covers one way round it."""
    x, y = draw.spot(65, 80, 5)
    return draw.errand(
        draw(22, 28),
        rewards=Rewards(approach_flag=1, avoid_fire=draw.slider()),
        goal=Goal(reach="flag", max_hits_taken=0),
        walls=(draw.wall(x, y, 30, 44),),
        enemies=(Enemy("turret", (x + draw(18, 26), y + draw(24, 30)), draw(175, 195)),),
    )


Family = Callable[[Draw], Level]
TUNING: tuple[Family, ...] = (trap, switchback, guard, gauntlet, hideout, kite, flank, quarry)
REPORTED: tuple[Family, ...] = (rubble, doorway, tracker, crossing, sentry, standoff, raid, ambush)
FAMILIES = {family.__name__: family for family in TUNING + REPORTED}


def generate(family: str, seed: int) -> Level:
    draw = Draw(family, seed)
    level = replace(FAMILIES[family](draw), name=f"{family} {seed}")
    return mirrored(level, draw.pick(False, True), draw.pick(False, True))


def mirrored(level: Level, across: bool, upside_down: bool) -> Level:
    def place(point: Point) -> Point:
        x, y = point
        return float(WIDTH - x if across else x), float(HEIGHT - y if upside_down else y)

    def heading(degrees: float) -> float:
        x, y = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        return math.degrees(math.atan2(-y if upside_down else y, -x if across else x))

    enemies = tuple(
        replace(
            enemy,
            at=place(enemy.at),
            heading=heading(enemy.heading),
            path=tuple(map(place, enemy.path)),
            centre=enemy.centre and place(enemy.centre),
        )
        for enemy in level.enemies
    )
    return replace(
        level,
        factory=place(level.factory_centre),
        walls=tuple(Wall(place(wall.start), place(wall.end)) for wall in level.walls),
        flags=tuple(Flag(place(flag.at)) for flag in level.flags),
        enemies=enemies,
    )
