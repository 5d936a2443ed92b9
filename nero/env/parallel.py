"""The array environment behind PettingZoo's parallel interface."""

from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import ArrayLike, NDArray
from pettingzoo import ParallelEnv

from nero.arena.frame import TICKS_PER_SECOND
from nero.env.arrays import RENDER_MODES, ArrayEnv, Observations
from nero.errors import NeroError

T = TypeVar("T")
ByAgent: TypeAlias = dict[str, T]
Infos: TypeAlias = ByAgent[dict[str, Any]]


class NeroParallelEnv(ParallelEnv):  # type: ignore[misc]
    metadata = {  # noqa: RUF012 (PettingZoo's own attribute)
        "name": "nero_v0",
        "render_modes": list(RENDER_MODES),
        "render_fps": TICKS_PER_SECOND,
        "is_parallelizable": True,
    }

    def __init__(self, arrays: ArrayEnv) -> None:
        self.arrays, self.render_mode = arrays, arrays.render_mode
        self.possible_agents = arrays.names
        self.agents: list[str] = []
        self._rows = {name: row for row, name in enumerate(self.possible_agents)}
        self.observation_spaces = {name: Box(-1, 1, (len(arrays.input_names),)) for name in self._rows}
        self.action_spaces = {name: Box(-1, 1, (len(arrays.output_names),)) for name in self._rows}

    def __reduce__(self) -> tuple[Any, ...]:
        return NeroParallelEnv, (self.arrays,)

    def observation_space(self, agent: str) -> Box:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Box:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent[Observations], Infos]:
        observations = dict(zip(self.possible_agents, self.arrays.reset(seed), strict=True))
        self.agents = list(self.possible_agents)
        return observations, {name: {} for name in self.agents}

    def step(
        self, actions: Mapping[str, ArrayLike]
    ) -> tuple[ByAgent[Observations], ByAgent[float], ByAgent[bool], ByAgent[bool], Infos]:
        """An agent with no action stands still. The info of one that finishes says whether it `passed`."""
        arrays, names, alive = self.arrays, self.agents, self.arrays.alive
        step = arrays.step(self._table(actions))
        terminated = dict.fromkeys(names, False)
        truncated = terminated.copy()
        infos: Infos = {name: {} for name in names}
        if finished := (alive ^ arrays.alive).nonzero()[0].tolist():
            for row, passed in zip(finished, arrays.passed[finished].tolist(), strict=True):
                name = self.possible_agents[row]
                terminated[name], truncated[name] = bool(step.terminated[row]), bool(step.truncated[row])
                infos[name]["passed"] = passed
            self.agents = [name for name in names if not infos[name]]
        observations = dict(zip(names, step.observations[alive], strict=True))
        rewards = dict(zip(names, step.rewards[alive].tolist(), strict=True))
        return observations, rewards, terminated, truncated, infos

    def render(self) -> NDArray[np.uint8] | None:
        return self.arrays.render()

    def close(self) -> None:
        self.arrays.close()

    def _table(self, actions: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
        outputs = self.arrays.output_names
        if not isinstance(actions, Mapping):
            raise NeroError("Actions go by the agent's name here. array_env takes an array.")
        table = np.zeros((len(self._rows), len(outputs)))
        try:
            rows = np.fromiter(map(self._rows.__getitem__, actions), np.intp, len(actions))
            table[rows] = np.array(list(actions.values()), np.float64).reshape(len(rows), len(outputs))
        except KeyError as error:
            raise NeroError(f"There is no agent named {error}.") from None
        except (TypeError, ValueError):
            raise NeroError(f"An action is {len(outputs)} numbers: {', '.join(outputs)}.") from None
        return table
