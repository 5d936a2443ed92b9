"""A tournament's record, which is enough to resume it, rank its teams and fight any of its battles again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta

from nero.arena.level import Level, Name
from nero.battle.match import Result
from nero.battle.ratings import rate
from nero.files.documents import read_json, write_json
from nero.jit import Ints

RESULTS_FORMAT = 1
RESULTS_FILE = "tournament.json"
MAX_ENTRANTS = 300
MAX_BATTLES = 100_000


class Entrant(msgspec.Struct, frozen=True):
    file: str
    name: Name
    squad: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]  # A digest, which names its copy in squads/.


class Skipped(msgspec.Struct, frozen=True):
    file: str
    reason: str


class Battle(msgspec.Struct, frozen=True, array_like=True):
    first: int  # The entrant that started on side 0.
    second: int
    round: int  # From 1.
    seed: Annotated[int, Meta(ge=0, lt=2**32)]
    result: Result | None = None  # None until it is fought.


@dataclass(frozen=True)
class Standing:
    rank: int  # Shared by teams with the same points and wins.
    entrant: int
    file: str
    name: str
    points: float  # 1 for a win and a half for a draw.
    wins: int
    draws: int
    losses: int
    rating: int
    uncertainty: int  # Half the width of the rating's 95% interval.


class Results(msgspec.Struct):
    version: Name  # Of the game that fought the battles.
    level: Level
    entrants: Annotated[list[Entrant], Meta(min_length=2, max_length=MAX_ENTRANTS)]
    skipped: list[Skipped]
    battles: Annotated[list[Battle], Meta(max_length=MAX_BATTLES)]

    def __post_init__(self) -> None:
        known = range(len(self.entrants))
        if not all(battle.first in known and battle.second in known for battle in self.battles):
            raise ValueError("a battle names a team that is not among the entrants")

    @property
    def fought(self) -> int:
        return sum(battle.result is not None for battle in self.battles)

    def matrix(self) -> tuple[Ints, Ints]:
        """Wins and draws: [i, j] counts those of entrant i against entrant j."""
        wins, draws = np.zeros((2, len(self.entrants), len(self.entrants)), np.int64)
        for battle in self.battles:
            pair = battle.first, battle.second
            if battle.result is None:
                continue
            if battle.result.winner is None:
                draws[pair] += 1
            else:
                wins[pair[::-1] if battle.result.winner else pair] += 1
        return wins, draws + draws.T

    def standings(self) -> list[Standing]:
        """Best first."""
        wins, draws = self.matrix()
        ratings, uncertainties = rate(wins + draws / 2)
        won, drawn, lost = wins.sum(axis=1).tolist(), draws.sum(axis=1).tolist(), wins.sum(axis=0).tolist()
        merits = [(won[i] + drawn[i] / 2, won[i]) for i in range(len(self.entrants))]
        standings = [
            Standing(
                rank=1 + sum(other > merits[i] for other in merits),
                entrant=i,
                file=entrant.file,
                name=entrant.name,
                points=merits[i][0],
                wins=won[i],
                draws=drawn[i],
                losses=lost[i],
                rating=round(ratings[i]),
                uncertainty=round(uncertainties[i]),
            )
            for i, entrant in enumerate(self.entrants)
        ]
        return sorted(standings, key=lambda standing: standing.rank)

    def labels(self) -> list[str]:
        """Each entrant's name, with its file if the name is shared, as it often is in a class."""
        names = [entrant.name for entrant in self.entrants]
        return [e.name if names.count(e.name) == 1 else f"{e.name} ({e.file})" for e in self.entrants]


def read_results(folder: Path) -> Results:
    return read_json(folder / RESULTS_FILE, Results, RESULTS_FORMAT)


def write_results(results: Results, folder: Path) -> None:
    write_json(folder / RESULTS_FILE, results, RESULTS_FORMAT)
