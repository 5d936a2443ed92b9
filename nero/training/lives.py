"""The course of trainees' lives: scoring each tick, meeting the goal, and starting again."""

import math

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.spawning import restart
from nero.arena.state import FAR, one_record
from nero.arena.terrain import BOUNDARY_WALLS
from nero.arena.world import World
from nero.jit import Floats, Record, Records, int64, kernel
from nero.neat.chance import Rng
from nero.training import rewards
from nero.training.goals import GOAL, achieved, asks_to_reach, mark_arrival, pack_goal, unblemished
from nero.training.paths import free_cells, path_cell, spread_distances
from nero.training.scorebook import PAGE, STRETCHES, clear_page, record

LIFE = np.dtype(
    [
        ("tally", rewards.TALLY),
        ("stretch", np.int64),
        ("passed", np.bool_),
        ("whole", np.bool_),  # No edit came during it.
        ("scored", np.bool_),  # Some of it went into the scorebook, so it counts as an evaluation.
    ],
    align=True,
)
DRILL = np.dtype(
    [
        ("goal", GOAL),
        ("preferred", rewards.PREFERENCES),
        ("lifetime", np.int64),  # Ticks.
        ("forgetting", np.float64),
        ("path_cell", np.float64),
        ("flags", np.int64),  # The first rows of `targets` are flags and the rest enemies.
        ("tick", np.int64),
        ("evaluations", np.int64),
    ],
    align=True,
)
FLAG_WALKS, ENEMY_WALKS = 0, 1
TURNING_TIME = TICKS_PER_SECOND  # Progress in it is mostly the luck of the first heading, and is not counted.
STALE_WALK = 3  # Cells that an enemy may move before the walks to it are worked out again.


class Course:
    """What the kernels need to score a level: its goal and preferences, and the way to each target."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.drill = one_record(DRILL)
        self.follow_level()

    def follow_level(self) -> None:
        """Take in the world's level, at the start and after an edit."""
        world, level, drill = self.world, self.world.level, self.drill
        cell = path_cell(level.size, world.rules.robot_radius)
        drill["goal"], drill["preferred"] = pack_goal(level), rewards.pack_preferences(level)
        drill["lifetime"] = round(level.lifetime * TICKS_PER_SECOND)
        drill["path_cell"], drill["flags"] = cell, len(level.flags)
        flags = np.array([flag.at for flag in level.flags], dtype=np.float64).reshape(-1, 2)
        self.targets = np.concatenate([flags, self._enemy_places()])
        shape = math.ceil(level.size[1] / cell), math.ceil(level.size[0] / cell)
        self.walks = np.full((2, *shape), np.inf)
        self._free = free_cells(world.terrain.walls, *shape, cell)
        self._walked_to = self._enemy_places()
        self._find_walks(FLAG_WALKS, flags)
        self._find_walks(ENEMY_WALKS, self._walked_to)

    def follow_enemies(self) -> None:
        """Call now and then, so that walking distances keep up with enemies that move."""
        if len(self.world.terrain.walls) > BOUNDARY_WALLS and len(self._walked_to):
            places = self.targets[self.drill["flags"][0] :]
            if np.abs(places - self._walked_to).max() > STALE_WALK * self.drill["path_cell"][0]:
                self._walked_to = places.copy()
                self._find_walks(ENEMY_WALKS, places)

    def _enemy_places(self) -> Floats:
        enemies = self.world.robots[self.world.crew_size :]
        return np.stack([enemies["x"], enemies["y"]], axis=1)

    def _find_walks(self, kind: int, targets: Floats) -> None:
        walls = self.world.terrain.walls
        if len(walls) > BOUNDARY_WALLS:
            spread_distances(self.walks[kind], self._free, walls, targets, self.drill["path_cell"][0])


class Lives(Course):
    def __init__(self, world: World, brains: int, forgetting: float) -> None:
        self.pages = np.zeros(brains, PAGE)
        self.pages["on_field"][: world.crew_size] = True
        self._lives = np.zeros(world.crew_size, LIFE)
        super().__init__(world)
        self.drill["forgetting"] = forgetting
        self.restart_all()

    @property
    def evaluations(self) -> int:
        return int(self.drill["evaluations"][0])

    def follow_level(self) -> None:
        """Lives under way are scored afresh from here on."""
        super().follow_level()
        _interrupt(self.drill, self._lives, self.world.robots)

    def restart_all(self) -> None:
        self.world.robots["active"][: self.world.crew_size] = False  # Clears the factory.
        for body in range(self.world.crew_size):
            self._restart(-1, body)

    def welcome(self, brain: int) -> None:
        """A newborn has taken this slot. If a body was running the old brain, it starts again."""
        self._restart(brain, -1)

    def step(self) -> None:
        world = self.world
        _live(
            self.drill, self._lives, self.pages, self.targets, self.walks,
            world.arena, world.robots, world.terrain.walls, world.networks.values, world.rng,
        )  # fmt: skip

    def _restart(self, newborn: int, body: int) -> None:
        world = self.world
        _begin_anew(
            newborn, body, self.drill, self._lives, self.pages,
            world.arena, world.robots, world.terrain.walls, world.networks.values, world.rng,
        )  # fmt: skip


@kernel
def _live(
    drills: Records,
    lives: Records,
    pages: Records,
    targets: Floats,
    walks: Floats,
    arenas: Records,
    robots: Records,
    walls: Floats,
    values: Floats,
    rng: Rng,
) -> None:
    drill, arena = drills[0], arenas[0]
    drill.tick += 1
    track_enemies(drill, targets, robots, len(lives))
    for body in range(len(lives)):
        robot, life = robots[body], lives[body]
        rewards.tally_tick(life.tally, robot, arena, drill.preferred)
        if robot.age <= min(TURNING_TIME, drill.lifetime // 5):
            life.tally.start_x, life.tally.start_y = robot.x, robot.y
        done = robot.active and achieved(drill.goal, robot)
        life.passed |= done and unblemished(drill.goal, robot)
        arrived = done and asks_to_reach(drill.goal)
        if not arrived and robot.age * STRETCHES < (life.stretch + 1) * drill.lifetime:
            continue

        page = pages[robot.brain]
        _score_stretch(drill, life, page, robot, arena, targets, walks, walls, arrived)
        if arrived or robot.age >= drill.lifetime:
            if arrived:
                mark_arrival(robot)
            elif not asks_to_reach(drill.goal) and drill.goal.hits == 0 and drill.lifetime < drill.goal.ticks:
                life.passed = drill.goal.exists and unblemished(drill.goal, robot)
            if life.whole:
                page.lives, page.passed = page.lives + 1, life.passed
            _take_turns(drill, pages, robot)
            _begin_anew(int64(-1), body, drills, lives, pages, arenas, robots, walls, values, rng)
        else:
            life.stretch += 1
            rewards.open_tally(life.tally, robot)


@kernel
def _score_stretch(
    drill: Record,
    life: Record,
    page: Record,
    robot: Record,
    arena: Record,
    targets: Floats,
    walks: Floats,
    walls: Floats,
    arrived: bool,
) -> None:
    tally = life.tally
    if not arrived and 2 * tally.ticks * STRETCHES < drill.lifetime:
        return  # An edit left too little of this stretch to judge by.
    settle_tally(drill, tally, robot, arena, targets, walks, walls)
    life.scored = True
    for stretch in range(life.stretch, STRETCHES if arrived else life.stretch + 1):
        record(page, stretch, tally.sums, drill.forgetting)
        if arrived:
            rewards.credit_arrival(tally, robot, arena, drill.goal, drill.preferred)


@kernel
def track_enemies(drill: Record, targets: Floats, robots: Records, crew: int) -> None:
    for i in range(crew, len(robots)):
        targets[drill.flags + i - crew, 0] = robots[i].x
        targets[drill.flags + i - crew, 1] = robots[i].y


@kernel
def settle_tally(
    drill: Record, tally: Record, robot: Record, arena: Record, targets: Floats, walks: Floats, walls: Floats
) -> None:
    """Close a tally, with the progress that the robot has made since it was opened."""
    preferred, cell = drill.preferred, drill.path_cell
    flags, enemies, band = (
        targets[: drill.flags],
        targets[drill.flags :],
        rewards.CLOSE_ENOUGH * arena.robot_radius,
    )
    to_enemy = rewards.progress(tally, robot, enemies, walls, walks[ENEMY_WALKS], cell, preferred.enemy, band)
    to_flag = rewards.progress(tally, robot, flags, walls, walks[FLAG_WALKS], cell, preferred.flag, band)
    rewards.close_tally(tally, robot, arena, to_enemy, to_flag)


@kernel
def _take_turns(drill: Record, pages: Records, robot: Record) -> None:
    """Hand the body to the brain that has waited longest on the shelf, if there is one."""
    pages[robot.brain].on_field, pages[robot.brain].shelved_at = False, drill.tick
    for brain in range(len(pages)):
        if not pages[brain].on_field and pages[brain].shelved_at < pages[robot.brain].shelved_at:
            robot.brain = brain
    pages[robot.brain].on_field = True


@kernel
def _begin_anew(
    newborn: int,
    body: int,
    drills: Records,
    lives: Records,
    pages: Records,
    arenas: Records,
    robots: Records,
    walls: Floats,
    values: Floats,
    rng: Rng,
) -> None:
    """Restart `body`; or, if that is -1, give the brain `newborn` a clean page and restart its body."""
    if body < 0:
        clear_page(pages[newborn])
        for i in range(len(lives)):
            if robots[i].brain == newborn:
                body = i
        if body < 0:
            return
    life = lives[body]
    drills[0].evaluations += life.scored
    life.stretch, life.passed, life.whole, life.scored = 0, False, True, False
    restart(arenas, robots, body, walls, values, rng)
    rewards.open_tally(life.tally, robots[body])


@kernel
def _interrupt(drills: Records, lives: Records, robots: Records) -> None:
    for body in range(len(lives)):
        life, robot = lives[body], robots[body]
        life.whole, life.passed = robot.age == 0, False
        robot.closest_enemy = robot.closest_flag = FAR  # They may have been moved.
        life.stretch = min(robot.age * STRETCHES // drills[0].lifetime, STRETCHES - 1)
        rewards.open_tally(life.tally, robot)
