"""What classic robots do in a tick: fire by themselves, then turn and step, with no inertia."""

from nero.arena.classic.walls import slide
from nero.arena.motion import face
from nero.arena.physics import Bodies
from nero.arena.terrain import Terrain, length
from nero.arena.weapons import age_robots, record_hit, record_shot
from nero.chance import Rng, uniform
from nero.jit import Records, allocating_kernel, kernel, pinned

SURE_DISTANCE = 600.0  # Every shot from this far hits.


@kernel
def hit_chance(distance: float) -> float:
    """It rises with distance. That was a bug in OpenNERO, but the 2011 teams were bred for it."""
    return min(1.0, 0.5 + 0.5 * distance / SURE_DISTANCE) ** 2


@pinned
@allocating_kernel
def resolve(arenas: Records, robots: Records, bodies: Bodies, terrain: Terrain, rng: Rng) -> None:
    arena = arenas[0]
    age_robots(robots)
    # A robot that was fatally hit on the tick before leaves now, but still takes one last shot.
    acting = robots["active"] & (robots["age"] > 1)  # The action of a life's first tick is discarded.
    for i in range(len(robots)):
        robots[i].active &= robots[i].health > 0
    for i in range(len(robots)):
        robot = robots[i]
        if acting[i] and robot.armed and robot.on_target:
            enemy = robots[robot.target]
            record_shot(robot, enemy.x, enemy.y)
            if uniform(rng) < hit_chance(length(enemy.x - robot.x, enemy.y - robot.y)):
                record_hit(arena, robot, enemy)
    for i in range(len(robots)):
        robot = robots[i]
        if acting[i]:
            robot.turning = robot.turn
            face(robot, robot.heading + robot.turn * robot.top_turn)
            step = robot.drive * robot.top_speed
            x, y = robot.x + step * robot.facing_x, robot.y + step * robot.facing_y
            if step:  # Targets and turrets stay where they were put.
                x, y = slide(arena, terrain.walls, x, y)
            robot.speed = length(x - robot.x, y - robot.y)
            robot.x, robot.y = x, y
