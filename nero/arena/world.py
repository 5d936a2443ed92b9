"""The world and its tick, shared by training, exams and battles."""

from collections.abc import Mapping, Sequence

import numpy as np

from nero.arena import state
from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.control import decide
from nero.arena.enemies import fit_out, muster, new_robots
from nero.arena.frame import FIGURE, TICKS_PER_SECOND, Frame
from nero.arena.garrison import GARRISON, ONLY_GARRISON
from nero.arena.level import Level
from nero.arena.physics import Physics
from nero.arena.rulebook import rules_for, rules_named
from nero.arena.situation import Situation, flags_of, has_situations, situation_in, take_stock
from nero.arena.spawning import restart
from nero.arena.team import Team
from nero.arena.terrain import Terrain, brush_of, make_terrain
from nero.chance import make_rng
from nero.errors import NeroError
from nero.evolution.genome import Genome
from nero.evolution.network import Networks
from nero.jit import Floats

# What an enemy keeps when an edit elsewhere in the level rebuilds it.
_PROGRESS = ["x", "y", "heading", "facing_x", "facing_y", "active", "health", "life", "age", "waypoint"]
_PROGRESS += ["controller", "drive", "turn", "fire", "shot_age", "hurt_age", "reloading"]


def check_rules(team: Team, level: Level) -> None:
    if team.rules == GARRISON:
        raise NeroError(f'"{team.name}": {ONLY_GARRISON}')
    if team.rules != level.rules:
        raise NeroError(
            f'The team "{team.name}" was trained under the "{team.rules}" rules, but the level '
            f'"{level.name}" uses the "{level.rules}" rules. Choose a level with the same rules, such as '
            f'"{rules_named(team.rules).arena}".'
        )
    if not level.manoeuvres and any(build.manoeuvres for build in team.builds):
        raise NeroError(f'The team "{team.name}" uses manoeuvres, which the level "{level.name}" forbids.')


class World:
    """Robots with brains take the first rows, side 0 before side 1. The level's enemies follow, on side 1.

    In training and exams there is one crew, which starts at the factory. In a battle there are two, which
    start at the level's starts, and hits do damage.
    """

    def __init__(
        self,
        level: Level,
        brains: Sequence[Genome],
        crews: Sequence[int],
        seed: int,
        rivals: Mapping[str, Team] | None = None,
        builds: Sequence[Build] = (USUAL_BUILD,),
    ) -> None:
        """`crews` counts the robots of each side. Robot i starts with brain i; there may be more brains.

        `builds` holds one for all those robots, or one for each.
        """
        self.rules = rules = rules_for(level.rules, builds[0] if len(builds) == 1 else USUAL_BUILD)
        self.tick = 0
        self.rng = make_rng(seed, 1)
        self.crew_size = sum(crews)
        self._brains, self._battle = list(brains), len(crews) == 2
        self.arena = state.one_record(
            state.ARENA,
            split=crews[0],
            robot_radius=rules.robot_radius,
            wall_radius=rules.wall_radius,
            top_speed=rules.top_speed / TICKS_PER_SECOND,
            robots_collide=rules.move is not None,
            hit_points=rules.hit_points,
        )
        sides = [new_robots(count, rules, side, level.starts[side]) for side, count in enumerate(crews)]
        self.robots = np.concatenate(sides, dtype=state.ROBOT)
        self.robots["brain"] = range(self.crew_size)
        for build in set(builds) - {USUAL_BUILD}:
            rows = [row for row in range(self.crew_size) if builds[row % len(builds)] == build]
            fitted = self.robots[rows]
            fit_out(fitted, rules, build)
            self.robots[rows] = fitted
        self.networks = self._compile([], self.crew_size)
        self._enemy_rows: list[range] = []
        self._rivals: dict[str, Team] = {}
        self._masses: list[float] | None = None
        self._seed = seed
        self._situation: Situation | None = None
        self.level = level
        self._build(level, rivals or {}, None)
        for row in range(self.crew_size):
            self.restart(row)

    def step(self) -> None:
        """One tick: sense, think, act, move the bodies, resolve the shots."""
        self.sense()
        self.act()

    def sense(self) -> None:
        if self._situation:
            take_stock(self._situation, self.robots, self.flags, self.terrain, self.networks.values)
        self.rules.sense(self.arena, self.robots, self.flags, self.terrain, self.networks.values)

    def act(self) -> None:
        """The rest of a tick, for callers that choose actions after seeing what the robots sense."""
        arena, robots, terrain, networks = self.arena, self.robots, self.terrain, self.networks
        shapes, neurons, links = networks.shapes, networks.neurons, networks.links
        decide(arena, robots, terrain, self._waypoints, shapes, neurons, links, networks.values)
        if self.rules.move:
            self.rules.move(robots, self._physics.bodies)
            self._physics.step()
        self.rules.resolve(arena, robots, self._physics.bodies, terrain, self.rng)
        self.tick += 1

    def restart(self, robot: int) -> None:
        restart(self.arena, self.robots, robot, self.terrain, self.networks.values, self.rng)

    def put_brain(self, slot: int, genome: Genome) -> None:
        self._brains[slot] = genome
        self.networks.put(slot, genome)

    def restart_enemies(self) -> None:
        """All but the one that a player is driving."""
        for row in range(self.crew_size, len(self.robots)):
            if self.robots["controller"][row] != state.HUMAN:
                self.restart(row)

    def set_level(self, level: Level, rivals: Mapping[str, Team]) -> None:
        """Change the field under the robots' feet. Whatever the edit did not touch carries on."""
        self._build(level, rivals, self.level)

    def frame(self) -> Frame:
        return Frame(self.tick, self.robots[list(FIGURE.names or ())].astype(FIGURE))

    def inputs(self, robot: int) -> Floats:
        return self.networks.values[robot, : len(self.rules.input_names)].copy()

    def activity(self, robot: int) -> dict[int, float]:
        if self.robots["script"][robot] != state.BRAIN:
            return {}
        return self.networks.activity(int(self.robots["brain"][robot]), robot)

    def robots_of(self, enemy_index: int) -> list[int]:
        return list(self._enemy_rows[enemy_index])

    def take_control(self, robot: int) -> None:
        self.robots["controller"][robot] = state.HUMAN
        self.steer(robot, 0.0, 0.0, False)

    def release(self, robot: int) -> None:
        self.robots["controller"][robot] = self.robots["script"][robot]
        self.steer(robot, 0.0, 0.0, False)

    def steer(self, robot: int, drive: float, turn: float, fire: bool) -> None:
        record = self.robots[robot]
        record["drive"], record["turn"] = np.clip(np.nan_to_num([drive, turn]), -1, 1)
        record["fire"] = fire

    def _compile(self, brains: Sequence[Genome], bodies: int) -> Networks:
        rules = self.rules
        # Outputs that a brain has no use for have no links either, and do nothing.
        outputs = rules.manoeuvres if self.robots["manoeuvring"].any() else rules.output_names
        return Networks(brains, bodies, len(rules.input_names), len(outputs), rules.arithmetic)

    def _build(self, level: Level, rivals: Mapping[str, Team], old: Level | None) -> None:
        for team in rivals.values():
            check_rules(team, level)
        self.level = level
        self.arena["width"], self.arena["height"] = level.size
        self.arena["friendly_fire"] = level.friendly_fire
        self.flags = flags_of(level)
        # Once in use it stays so, which clears what it left in the robots.
        if self._situation or (has_situations(level) and not self._battle):
            self._situation = situation_in(level, self.rules, self._seed)
        self.arena["lethal"] = self._battle or level.live_fire
        if not self._battle:
            crew = self.robots[: self.crew_size]
            crew["home_x"], crew["home_y"] = level.factory_centre
        new_walls = old is None or (old.walls, old.cover, old.size) != (level.walls, level.cover, level.size)
        if new_walls:
            self.terrain: Terrain = make_terrain(level, self.rules.ray_reach)
        self.terrain = self.terrain._replace(brush=brush_of(level))
        self.arena["first_cover"] = len(self.terrain.walls) - len(level.cover)
        # A tick spends no time on sensing what the level lacks.
        self.networks.values[:, self.rules.input_names.index("bias") + 1 : len(self.rules.input_names)] = 0.0
        self.robots["sheltered"] = self.robots["concealed"] = False
        if old is None or (old.enemies, old.factory, self._rivals) != (level.enemies, level.factory, rivals):
            self._rivals = dict(rivals)
            self._place_enemies(rivals, old)
        masses = self.robots["mass"].tolist()
        if masses != self._masses:
            rules, self._masses, new_walls = self.rules, masses, True
            self._physics = Physics(masses, rules.robot_radius, rules.speed_kept)
            self.robots["teleported"] = True
        if new_walls:
            self._physics.set_walls(self.terrain.walls, self.rules.wall_radius)
            self.robots["leeway"] = 0.0

    def _place_enemies(self, rivals: Mapping[str, Team], old: Level | None) -> None:
        opposition = muster(self.level, self.rules, rivals, len(self._brains))
        before = list(zip(old.enemies if old else (), self._enemy_rows, strict=True))
        self._enemy_rows, row = [], self.crew_size
        for enemy, robots in zip(self.level.enemies, opposition.robots, strict=True):
            same = next((pair for pair in before if pair[0] == enemy and enemy.kind != "rival"), None)
            if same:
                before.remove(same)
                robots[_PROGRESS] = self.robots[same[1]][_PROGRESS]
            self._enemy_rows.append(range(row, row + len(robots)))
            row += len(robots)
        self.robots = np.concatenate([self.robots[: self.crew_size], *opposition.robots], dtype=state.ROBOT)
        self._waypoints = np.array(opposition.waypoints, dtype=np.float64).reshape(-1, 2)

        memories = self.networks.values[: self.crew_size]
        self.networks = self._compile(self._brains + opposition.brains, row)
        width = min(memories.shape[1], self.networks.values.shape[1])
        self.networks.values[: self.crew_size, :width] = memories[:, :width]
        for row in range(self.crew_size, len(self.robots)):
            if not self.robots["active"][row]:
                self.restart(row)
