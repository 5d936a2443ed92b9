"""Agent-steps per CPU second of both forms of the environment, beside MAgent2's battle.

Agents act at random, from a table drawn beforehand. Resets are included, and only agents that are still in
their episode count.
"""

import argparse
import itertools
import time
from collections.abc import Callable, Iterator

import numpy as np

from nero.env import array_env, parallel_env

TABLES = 64
PEER_MAP = 25  # It then has 2 x 20 agents.


def array_steps(level: str, robots: int | None = None) -> Iterator[int]:
    """Yields the number of agents that each step moved."""
    env = array_env(level, robots=robots)
    tables = np.random.default_rng(0).uniform(-1, 1, (TABLES, env.agents, len(env.output_names)))
    env.reset(seed=0)
    for actions in itertools.cycle(tables):
        if env.done:
            env.reset()
        agents = np.count_nonzero(env.alive)
        env.step(actions)
        yield agents


def dictionary_steps(env) -> Iterator[int]:
    env.reset(seed=0)
    tables = [{name: env.action_space(name).sample() for name in env.agents} for _ in range(TABLES)]
    for actions in itertools.cycle(tables):
        if not env.agents:
            env.reset()
        agents = len(env.agents)
        env.step({name: actions[name] for name in env.agents})
        yield agents


def peer_steps() -> Iterator[int]:
    from magent2.environments import battle_v4  # The other benchmarks that step environments do without it.

    return dictionary_steps(battle_v4.parallel_env(map_size=PEER_MAP))


CASES: dict[str, Callable[[], Iterator[int]]] = {
    "array_env seek": lambda: array_steps("seek"),
    "array_env wall": lambda: array_steps("wall"),
    "array_env open (battle)": lambda: array_steps("open"),
    "parallel_env seek": lambda: dictionary_steps(parallel_env("seek")),
    "parallel_env open (battle)": lambda: dictionary_steps(parallel_env("open")),
    "MAgent2 battle_v4": peer_steps,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3.0, help="CPU time for each case")
    seconds = parser.parse_args().seconds
    rates = {}
    for name, case in CASES.items():
        steps = case()
        agents = next(steps)  # Compiles.
        start, total = time.process_time(), 0
        while (spent := time.process_time() - start) < seconds:
            total += sum(itertools.islice(steps, 100))
        rates[name] = agents, total / spent
    peer = rates["MAgent2 battle_v4"][1]
    for name, (agents, rate) in rates.items():
        print(f"{name:28} {agents:3} agents {rate:12,.0f} agent-steps/s {rate / peer:6.1f} x MAgent2")


if __name__ == "__main__":
    main()
