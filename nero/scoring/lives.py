"""Trainees' lives: scoring each tick, meeting the goal, and starting again."""

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.spawning import free_spot, restart
from nero.arena.state import FAR
from nero.arena.terrain import Terrain
from nero.arena.world import World
from nero.chance import Rng
from nero.jit import Floats, Record, Records, kernel, pinned
from nero.scoring import rewards
from nero.scoring.course import FLAG_WALKS, Course, flag_detour, settle_tally, track_enemies
from nero.scoring.goals import achieved, asks_to_reach, mark_arrival, unblemished
from nero.scoring.scorebook import PAGE, STRETCHES, clear_page, record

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
TURNING_TIME = TICKS_PER_SECOND  # Progress in it is mostly the luck of the first heading, and is not counted.


class Lives(Course):
    def __init__(self, world: World, brains: int, forgetting: float) -> None:
        self.pages = np.zeros(brains, PAGE)
        self.pages["on_field"][: world.crew_size] = True
        self._lives = np.zeros(world.crew_size, LIFE)
        super().__init__(world, with_detours=True)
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
            self._restart(body)

    def welcome(self, brain: int) -> None:
        """A newborn has taken this slot. If a body was running the old brain, it starts again."""
        clear_page(self.pages, brain)
        if (body := _body_of(self._lives, self.world.robots, brain)) is not None:
            self._restart(body)

    def step(self) -> None:
        world = self.world
        _live(
            self.drill, self._lives, self.pages, self.targets, self.walks,
            world.arena, world.robots, world.terrain, world.networks.values, world.rng,
        )  # fmt: skip

    def _restart(self, body: int) -> None:
        world = self.world
        _pinned_begin_anew(
            self.drill, self._lives, body, self.targets, self.walks,
            world.arena, world.robots, world.terrain, world.networks.values, world.rng,
        )  # fmt: skip


@pinned
@kernel
def _live(
    drills: Records,
    lives: Records,
    pages: Records,
    targets: Floats,
    walks: Floats,
    arenas: Records,
    robots: Records,
    terrain: Terrain,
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
        _score_stretch(drill, life, page, robot, arena, targets, walks, terrain, arrived)
        if arrived or robot.age >= drill.lifetime:
            if arrived:
                mark_arrival(robot)
            elif not asks_to_reach(drill.goal) and drill.goal.hits == 0 and drill.lifetime < drill.goal.ticks:
                life.passed = drill.goal.exists and unblemished(drill.goal, robot)
            if life.whole:
                page.lives, page.passed, page.unhit = page.lives + 1, life.passed, robot.hits_taken == 0
            _take_turns(drill, pages, robot)
            _begin_anew(drills, lives, body, targets, walks, arenas, robots, terrain, values, rng)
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
    terrain: Terrain,
    arrived: bool,
) -> None:
    tally = life.tally
    if not arrived and 2 * tally.ticks * STRETCHES < drill.lifetime:
        return  # An edit left too little of this stretch to judge by.
    settle_tally(drill, tally, robot, arena, targets, walks, terrain)
    life.scored = True
    for stretch in range(life.stretch, STRETCHES if arrived else life.stretch + 1):
        record(page, stretch, tally.sums, drill.forgetting)
        if arrived:
            rewards.credit_arrival(tally, robot, arena, drill.goal, drill.preferred)


@kernel
def _take_turns(drill: Record, pages: Records, robot: Record) -> None:
    """Hand the body to the brain that has waited longest on the shelf, if there is one."""
    pages[robot.brain].on_field, pages[robot.brain].shelved_at = False, drill.tick
    for brain in range(len(pages)):
        if not pages[brain].on_field and pages[brain].shelved_at < pages[robot.brain].shelved_at:
            robot.brain = brain
    pages[robot.brain].on_field = True


@pinned
@kernel
def _body_of(lives: Records, robots: Records, brain: int) -> int | None:
    for body in range(len(lives)):
        if robots[body].brain == brain:
            return body
    return None


@kernel
def _begin_anew(
    drills: Records,
    lives: Records,
    body: int,
    targets: Floats,
    walks: Floats,
    arenas: Records,
    robots: Records,
    terrain: Terrain,
    values: Floats,
    rng: Rng,
) -> None:
    drill, life, robot = drills[0], lives[body], robots[body]
    drill.evaluations += life.scored
    life.stretch, life.passed, life.whole, life.scored = 0, False, True, False
    restart(arenas, robots, body, terrain, values, rng)
    if drill.detour[FLAG_WALKS]:
        # The harder of two starts. From an easy one, driving straight is safe by luck, and breeds.
        x, y = free_spot(arenas[0], robots, robot, terrain, rng)
        first = flag_detour(drill, targets, walks, terrain, robot.x, robot.y)
        if flag_detour(drill, targets, walks, terrain, x, y) > first:
            robot.x, robot.y = x, y
    rewards.open_tally(life.tally, robot)


_pinned_begin_anew = pinned(_begin_anew)  # Kernels can only call the plain one.


@kernel
def _interrupt(drills: Records, lives: Records, robots: Records) -> None:
    for body in range(len(lives)):
        life, robot = lives[body], robots[body]
        life.whole, life.passed = robot.age == 0, False
        robot.closest_enemy = robot.closest_flag = FAR  # They may have been moved.
        life.stretch = min(robot.age * STRETCHES // drills[0].lifetime, STRETCHES - 1)
        rewards.open_tally(life.tally, robot)
