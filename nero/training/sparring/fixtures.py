"""Whom a sparring team meets, and where: the chosen opponents and its own earlier selves, in each arena."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from nero.arena.team import Team
from nero.jit import Floats
from nero.scoring.rivals import SELF
from nero.training.sparring.contest import Contender, Pairing

MOST_SELVES = 10
EASE_MEMORY = 10  # Battles of each pairing.


class Fixtures:
    def __init__(self, squads: Mapping[str, Team], arenas: int, dice: np.random.Generator) -> None:
        self.squads, self._arenas, self._dice = dict(squads), range(arenas), dice
        self.pairings: list[Pairing] = []
        self._chosen, self._selves = list(squads), list[str]()
        self._usual: dict[Pairing | None, tuple[int, Floats]] = {}  # Battles, and the mean of their scores.
        self.shuffle()

    def add_self(self, squad: Team, kept: Contender) -> None:
        """Once there are enough of them, the one that the kept squad beats most easily leaves."""
        if len(self._selves) == MOST_SELVES:
            self._selves.remove(
                max(
                    self._selves,
                    key=lambda name: sum(kept.win_rate(Pairing(name, at)) for at in self._arenas),
                )
            )
        self._selves.append(name := f"{SELF} {len(self.squads) - len(self._chosen) + 1}")
        self.squads[name] = replace(squad, name=name)
        self.shuffle()

    def shuffle(self) -> None:
        pairings = [Pairing(name, arena) for name in self._chosen + self._selves for arena in self._arenas]
        self.pairings = [pairings[index] for index in self._dice.permutation(len(pairings))]

    def draw(self, kept: Contender) -> Pairing:
        """Most often one of those that the kept squad finds hardest."""
        odds = np.array([kept.hardness(pairing) for pairing in self.pairings])
        return self.pairings[int(self._dice.choice(len(odds), p=odds / odds.sum()))]

    def ease(self, pairing: Pairing, scores: Floats) -> Floats:
        """Take in a battle's mean scores. Returns how much more robots score there than elsewhere."""
        for key, memory in ((pairing, EASE_MEMORY), (None, EASE_MEMORY * len(self.pairings))):
            count, mean = self._usual.get(key, (0, scores))
            count = min(count + 1, memory)
            self._usual[key] = count, mean + (scores - mean) / count
        return self._usual[pairing][1] - self._usual[None][1]
