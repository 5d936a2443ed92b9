"""A tournament's record, which is enough to resume it, rank its teams and fight any of its battles again."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeAlias

import msgspec
import numpy as np
from msgspec import Meta

from nero.arena.level import Level, Name
from nero.battle.match import Result
from nero.battle.ratings import rate, tied_groups
from nero.files.documents import read_json, write_json
from nero.jit import Floats, Ints

RESULTS_FORMAT = 1
RESULTS_FILE = "tournament.json"
LEFT_OUT = "it was left out"  # The reason for a file that was skipped on request.
MAX_ENTRANTS = 300
MAX_BATTLES = 100_000

Outcome: TypeAlias = Literal["won", "drew", "lost"]


class Entrant(msgspec.Struct, frozen=True, omit_defaults=True):
    file: str
    name: Name
    squad: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]  # A digest, which names its copy in squads/.
    fighters: Name = ""  # A digest that is the same for squads which differ only in names and order.


class Skipped(msgspec.Struct, frozen=True):
    file: str
    reason: str


class Battle(msgspec.Struct, frozen=True, array_like=True):
    first: int  # The entrant that started on side 0.
    second: int
    round: int  # From 1.
    seed: Annotated[int, Meta(ge=0, lt=2**32)]
    result: Result | None = None  # None until it is fought.


class Bout(NamedTuple):
    """A battle from one entrant's side. A score is the robots left standing, or else the points."""

    number: int  # From 1.
    side: int
    opponent: int
    outcome: Outcome
    score: int
    conceded: int


@dataclass(frozen=True)
class Standing:
    rank: int  # Shared by teams that cannot be told apart.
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
    ties: bool = False  # Without it, as in results published by 0.1, only equal records share a rank.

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
        ranks = (
            self._tied_ranks(wins + draws / 2)
            if self.ties
            else [1 + sum(o > m for o in merits) for m in merits]
        )
        standings = [
            Standing(
                rank=ranks[i],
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
        return sorted(standings, key=lambda team: (team.rank, -team.points, -team.wins))

    def _tied_ranks(self, points: Floats) -> list[int]:
        """Identical squads count with the mean of their points."""
        _, kinds = np.unique(
            [entrant.fighters or entrant.file for entrant in self.entrants], return_inverse=True
        )
        merits = (np.bincount(kinds, points.sum(axis=1)) / np.bincount(kinds))[kinds]
        ranks: dict[int, int] = {}
        for group in tied_groups(points, merits):
            ranks |= dict.fromkeys(group, len(ranks) + 1)
        return [ranks[entrant] for entrant in range(len(self.entrants))]

    def battles_of(self, entrant: int) -> list["Bout"]:
        """Those that are fought, as this entrant saw them."""
        bouts = []
        for number, battle in enumerate(self.battles, 1):
            if (result := battle.result) and entrant in (pair := (battle.first, battle.second)):
                side, scores = pair.index(entrant), result.score or result.standing
                outcome: Outcome = (
                    "drew" if result.winner is None else "won" if result.winner == side else "lost"
                )
                bouts.append(Bout(number, side, pair[1 - side], outcome, scores[side], scores[1 - side]))
        return bouts

    def labels(self) -> list[str]:
        """Each entrant's name, with its file if the name is shared, as it often is in a class."""
        names = [entrant.name for entrant in self.entrants]
        return [e.name if names.count(e.name) == 1 else f"{e.name} ({e.file})" for e in self.entrants]


def places(standings: Sequence[Standing]) -> dict[int, str]:
    """Each entrant's place in words: "3", or "3–5" for three that are tied."""
    sizes = Counter(team.rank for team in standings)
    last = {rank: f"–{rank + size - 1}" if size > 1 else "" for rank, size in sizes.items()}
    return {team.entrant: f"{team.rank}{last[team.rank]}" for team in standings}


def read_results(folder: Path) -> Results:
    return read_json(folder / RESULTS_FILE, Results, RESULTS_FORMAT)


def write_results(results: Results, folder: Path) -> None:
    write_json(folder / RESULTS_FILE, results, RESULTS_FORMAT)
