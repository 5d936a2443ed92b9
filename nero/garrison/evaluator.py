"""The Garrison evaluator: every brain plays the same map, and its five robots are scored as a whole."""

from collections.abc import Sequence

import numpy as np

from nero.arena.garrison import INPUT_NAMES, OUTPUT_NAMES, THINGS
from nero.chance import make_rng
from nero.evolution.genome import Genome
from nero.evolution.learner import Task
from nero.evolution.records import RECORD, STRETCHES
from nero.evolution.wiring import make_wiring
from nero.garrison.exam import idle_pillage
from nero.garrison.play import Table
from nero.jit import Records

_TRAINING_STREAM = 1

# Weights over the six sides, each with its odds of being drawn. Left and right are alike.
_ALL_ROUND = (0.4,) * 6
_TOWARD = {(1, 0, 0, 0, 0, 0): 1.0, (0, 1, 0, 0, 0, 1): 0.4, (0, 0, 1, 0, 1, 0): 0.4, (0, 0, 0, 1, 0, 0): 0.4}


def garrison_task() -> Task:
    column, (stay, step) = INPUT_NAMES.index, range(len(OUTPUT_NAMES))
    patterns: list[tuple[int, int, float, bool, Sequence[float]]] = [
        (column("town_here"), stay, 1.0, False, (1.0,)),
        (column("bias"), stay, 1.0, False, (1.0,)),
        (column("bias"), step, 0.3, False, (1.0,)),
    ]
    for first in (column(f"{thing}_{sense}") for thing in THINGS for sense in ("next_ahead", "ahead")):
        patterns.append((first, stay, 1.0, False, _ALL_ROUND))
        patterns += [(first, step, odds, False, weights) for weights, odds in _TOWARD.items()]
    live = (column(name) for name in INPUT_NAMES if name not in ("raider_here", "robot_here"))
    return Task(make_wiring(live, len(OUTPUT_NAMES), patterns), np.ones(1), graded=False)


class Evaluator:
    """A round is one game for each brain. A game is one stretch of a life."""

    def __init__(self, brains: Sequence[Genome], seed: int) -> None:
        self.sharpening = True  # Whether moves are drawn by their chances.
        self.games = 0
        self.pillage = np.zeros(len(brains))  # In each brain's latest game, as a percentage of the idle.
        self._seed, self._table = seed, Table(brains, seed)
        self._records = np.zeros(len(brains), RECORD)
        self._records["brain"] = range(len(brains))

    def step(self) -> bool:
        """Play one game. True if that ended a round, and `collect` must be called."""
        number, brain = divmod(self.games, len(self.pillage))
        if brain == 0:
            self._layout = make_rng(self._seed, _TRAINING_STREAM, number)
            self._idle = idle_pillage(self._layout)
        self._table.begin(self._layout)
        self.pillage[brain] = 100 * self._table.play(brain, self.sharpening) / self._idle
        self.games += 1
        return brain + 1 == len(self.pillage)

    def collect(self) -> Records:
        # In logarithms, so that hopeless brains do not hide the differences between good ones.
        scores = -np.log(self.pillage)
        records = self._records
        records["stretch"] = records["stretch"] % STRETCHES + 1
        records["scores"][:, 0] += (scores - records["scores"][:, 0]) / records["stretch"]
        records["lasted"] = records["stretch"] / STRETCHES
        return records.copy()

    def send_out(self, slot: int, genome: Genome) -> None:
        self._table.networks.put(slot, genome)
        self._records["stretch"][slot] = 0
