"""Filling in every robot's action record, from its brain or its script."""

import math

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.manoeuvres import MANOEUVRES, PICK_TICKS, perform, strongest
from nero.arena.motion import wrap
from nero.arena.shelter import is_spotted
from nero.arena.state import BRAIN, CHASE, CIRCLE, HUMAN, ORDERED, STILL, SWEEP, TRACK
from nero.arena.terrain import Terrain, clear_shot, length
from nero.arena.weapons import opponents
from nero.evolution.network import activate
from nero.jit import Floats, Record, Records, kernel, pinned

SWEEP_RATE = math.radians(30) / TICKS_PER_SECOND
TRACKING_RATE = math.radians(60) / TICKS_PER_SECOND
FIRING_CONE = math.radians(8)  # Trackers and rovers fire at what is this close to their heading.
_MANOEUVRE_COUNT = len(MANOEUVRES)


@pinned
@kernel
def decide(
    arenas: Records,
    robots: Records,
    terrain: Terrain,
    waypoints: Floats,
    shapes: Records,
    neurons: Records,
    links: Records,
    values: Floats,
) -> None:
    arena = arenas[0]
    for i in range(len(robots)):
        robot = robots[i]
        if not robot.active:
            continue
        robot.closest_enemy = min(robot.closest_enemy, robot.enemy_distance)
        if robot.controller == BRAIN:
            activate(shapes, neurons, links, robot.brain, values, i)
            shape = shapes[robot.brain]
            drive, turn = values[i, shape.inputs], values[i, shape.inputs + 1]
            # Logistic outputs lie in 0..1.
            robot.drive, robot.turn = (2 * drive - 1, 2 * turn - 1) if shape.synchronous else (drive, turn)
            robot.fire = shape.outputs < 3 or values[i, shape.inputs + 2] > 0
            robot.gate = shape.outputs > 3 and values[i, shape.inputs + 3] > 0
            if robot.manoeuvring and robot.age % PICK_TICKS == 0:
                robot.manoeuvre = strongest(values, i, shape.inputs, _MANOEUVRE_COUNT)
        elif robot.controller not in (HUMAN, STILL, ORDERED):
            follow_script(arena, robots, robot, terrain, waypoints)
        if robot.controller == ORDERED or (robot.controller == BRAIN and robot.manoeuvring):
            perform(robot, values, i)


@kernel
def follow_script(arena: Record, robots: Records, robot: Record, terrain: Terrain, waypoints: Floats) -> None:
    if robot.controller == SWEEP:
        # A triangle wave that starts in the middle of the arc.
        travelled = (robot.age * SWEEP_RATE / robot.sweep + 1) % 4
        turn_toward(robot, robot.base_heading + robot.sweep * (1 - abs(travelled - 2)), robot.top_turn)
        robot.fire = True
        return

    prey, prey_distance = -1, math.inf
    first, last = opponents(arena, len(robots), int(robot.side))
    for i in range(first, last):
        distance = length(robots[i].x - robot.x, robots[i].y - robot.y)
        if robots[i].active and distance < prey_distance and is_spotted(robots[i], distance):
            hidden = robot.controller == TRACK and not clear_shot(
                terrain, robot.x, robot.y, robots[i].x, robots[i].y
            )
            if not hidden:
                prey, prey_distance = i, distance
    bearing = robot.heading if prey < 0 else math.atan2(robots[prey].y - robot.y, robots[prey].x - robot.x)
    robot.fire = prey_distance <= robot.gun_range and abs(wrap(bearing - robot.heading)) < FIRING_CONE

    if robot.controller == TRACK:
        turn_toward(robot, bearing, TRACKING_RATE)
        return
    if robot.controller == CHASE:
        moving = prey >= 0
    elif robot.controller == CIRCLE:
        bearing, moving = circle_bearing(arena, robot, waypoints), True
    else:
        bearing, moving = patrol_bearing(arena, robot, waypoints), robot.waypoints > 1
    error = turn_toward(robot, bearing, robot.top_turn) if moving else 0.0
    # Nothing that it pushes can slow it, so a chaser would otherwise sweep its prey round the field.
    caught = robot.controller == CHASE and arena.robots_collide and prey_distance <= 2 * arena.robot_radius
    robot.drive = robot.pace * max(math.cos(error), 0.0) if moving and not caught else 0.0


@kernel
def turn_toward(robot: Record, heading: float, fastest: float) -> float:
    """Returns the angle that is left to turn."""
    error = wrap(heading - robot.heading)
    robot.turn = min(max(error / 2, -fastest), fastest) / robot.top_turn
    return error


@kernel
def circle_bearing(arena: Record, robot: Record, waypoints: Floats) -> float:
    """Anticlockwise along the circle through its home, leaning back onto it when pushed off."""
    centre_x, centre_y = waypoints[robot.first_waypoint, 0], waypoints[robot.first_waypoint, 1]
    x, y = robot.x - centre_x, robot.y - centre_y
    outside = length(x, y) - length(robot.home_x - centre_x, robot.home_y - centre_y)
    return math.atan2(y, x) + math.pi / 2 + math.atan(outside / (4 * arena.robot_radius))


@kernel
def patrol_bearing(arena: Record, robot: Record, waypoints: Floats) -> float:
    x = waypoints[robot.first_waypoint + robot.waypoint, 0] - robot.x
    y = waypoints[robot.first_waypoint + robot.waypoint, 1] - robot.y
    if length(x, y) < 2 * arena.robot_radius:
        robot.waypoint = (robot.waypoint + 1) % robot.waypoints
    return math.atan2(y, x)
