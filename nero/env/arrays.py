"""The environment in array form: one row for each agent, and no dictionaries."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nero.api import LevelLike, TeamLike, load_level, load_team
from nero.arena.chassis import USUAL_CHASSIS, Build
from nero.arena.state import HUMAN
from nero.arena.team import MAX_BRAINS
from nero.arguments import whole_number
from nero.env.episodes import BattleEpisode, DrillEpisode
from nero.errors import NeroError
from nero.files.schema import fold
from nero.jit import Bools, Floats, Records, kernel
from nero.scoring.rivals import load_rivals
from nero.training.trainer import USUAL_ROBOTS

if TYPE_CHECKING:
    from nero.ui.viewer import Viewer

Observations: TypeAlias = NDArray[np.float32]
RenderMode: TypeAlias = Literal["human", "rgb_array"]
RENDER_MODES = ("human", "rgb_array")


class Step(NamedTuple):
    """Rows of agents that had already finished hold their last observation, no reward and two False."""

    observations: Observations  # (agents, inputs)
    rewards: Floats
    terminated: Bools
    truncated: Bools


class ArrayEnv:
    """Make one with `array_env`. The arrays that it returns are the caller's to keep."""

    def __init__(
        self, begin: Callable[[int], DrillEpisode | BattleEpisode], render_mode: RenderMode | None
    ) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise NeroError(f'render_mode is "human", "rgb_array" or None, not {render_mode!r}.')
        self.render_mode = render_mode
        self._begin, self._seeds = begin, np.random.default_rng()
        self._viewer: Viewer | None = None
        self._episode = begin(0)
        self.agents = len(self._episode.passed)
        self.input_names = self._episode.world.rules.input_names
        self.output_names = self._episode.world.rules.output_names
        self.alive: Bools = np.zeros(self.agents, np.bool_)  # Agents that have not finished.
        self.done = True  # Whether all have.

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, such as another process gets, has the same options and no episode under way."""
        return ArrayEnv, (self._begin, self.render_mode)

    @property
    def passed(self) -> Bools:
        """Agents that have met the drill's goal, or were there when their side won."""
        return self._episode.passed.copy()

    @property
    def names(self) -> list[str]:
        if isinstance(self._episode, DrillEpisode):
            return [f"robot_{row}" for row in range(self.agents)]
        size = self._episode.world.rules.squad_size
        return [f"side{row // size}_{row % size}" for row in range(self.agents)]

    def reset(self, seed: int | None = None) -> Observations:
        """A seed fixes this episode, and those that later resets with no seed begin."""
        if seed is None:
            seed = int(self._seeds.integers(2**63))
        else:
            seed = whole_number("seed", seed)
            self._seeds = np.random.default_rng(seed % 2**64)
        self._episode = self._begin(seed)
        self._episode.world.robots["controller"][: self.agents] = HUMAN
        self.alive, self.done = np.ones(self.agents, np.bool_), False
        return self._observe()

    def step(self, actions: ArrayLike) -> Step:
        """Run one tick. `actions` is (agents, outputs), clipped to -1..1; fire and gate act above 0."""
        if self.done:
            raise NeroError("No episode is under way. Call reset() first.")
        world, shape = self._episode.world, (self.agents, len(self.output_names))
        try:
            orders = np.ascontiguousarray(actions, np.float64)
        except (TypeError, ValueError):
            raise NeroError(f"Actions must be numbers, in the shape {shape}.") from None
        if orders.shape != shape:
            raise NeroError(f"Actions need the shape {shape}, not {orders.shape}.")
        if (row := _steer(world.robots, orders, self.alive)) >= 0:
            raise NeroError(f"The action of {self.names[row]} holds a NaN.")
        world.act()
        earned, terminated = np.zeros(self.agents), np.zeros(self.agents, np.bool_)
        over = self._episode.settle(self.alive, earned, terminated)
        remaining, nobody = self.alive ^ terminated, np.zeros(self.agents, np.bool_)
        self.alive, truncated = (nobody, remaining) if over else (remaining, nobody)
        self.done = not np.count_nonzero(self.alive)
        return Step(self._observe(), earned, terminated, truncated)

    def render(self) -> NDArray[np.uint8] | None:
        """A (height, width, 3) picture in "rgb_array" mode. In "human" mode every step draws by itself."""
        if self.render_mode is None:
            raise NeroError('To render, make the environment with render_mode="human" or "rgb_array".')
        if self._viewer is None:
            from nero.ui.viewer import Viewer

            self._viewer = Viewer(in_window=self.render_mode == "human")
        episode = self._episode
        return self._viewer.show(episode.world, episode.match if isinstance(episode, BattleEpisode) else None)

    def close(self) -> None:
        if self._viewer:
            self._viewer.close()
        self._viewer = None

    def _observe(self) -> Observations:
        world = self._episode.world
        world.sense()
        if self.render_mode == "human":
            self.render()
        return world.networks.values[: self.agents, : len(self.input_names)].astype(np.float32)


def array_env(
    level: LevelLike = "seek",
    *,
    robots: int | None = None,
    battle: bool | None = None,
    opponent: TeamLike | None = None,
    chassis: str = USUAL_CHASSIS,
    render_mode: RenderMode | None = None,
) -> ArrayEnv:
    """A drill of `robots` agents (50), or a battle if the level is an arena or `battle` says so.

    With an `opponent`, that team's brains run the second side of a battle, and the agents are the first.
    """
    field, rival = load_level(level), None if opponent is None else load_team(opponent)
    build = Build(fold(str(chassis)))
    if battle is None:
        battle = field.battle is not None or rival is not None
    if battle:
        if robots is not None:
            raise NeroError("The rules fix the size of a battle's squads, so leave out robots.")
        return ArrayEnv(partial(BattleEpisode, field, rival, build), render_mode)
    if rival:
        raise NeroError("Only a battle has an opponent. A drill takes rivals from its level.")
    count = whole_number("robots", USUAL_ROBOTS if robots is None else robots, 1, MAX_BRAINS)
    return ArrayEnv(partial(DrillEpisode, field, count, load_rivals(field, None), build), render_mode)


@kernel
def _steer(robots: Records, actions: Floats, alive: Bools) -> int:
    """Fill in the action records. Returns the row of an action that is not a number, or -1."""
    outputs = actions.shape[1]
    for i in range(len(actions)):
        if not alive[i]:
            continue
        for output in range(outputs):
            if math.isnan(actions[i, output]):
                return i
        robot = robots[i]
        robot.drive, robot.turn = min(max(actions[i, 0], -1.0), 1.0), min(max(actions[i, 1], -1.0), 1.0)
        robot.fire = outputs < 3 or actions[i, 2] > 0
        robot.gate = outputs > 3 and actions[i, 3] > 0
    return -1
