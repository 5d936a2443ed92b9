"""A best-of-N series played one match at a time, and each team's figures in it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.match import Match, Result, round_match


@dataclass(frozen=True)
class Tally:
    """Counts for some robots. A robot that fights three rounds counts as three."""

    robots: int = 0
    survivors: int = 0
    shots: int = 0
    hits: int = 0
    hits_taken: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def accuracy(self) -> float:
        return self.hits / max(self.shots, 1)


class Report:
    """The figures of a best-of-N series. `wins` and `platoons` go by team, never by side."""

    def __init__(self, names: tuple[str, str], level: Level, rounds: int) -> None:
        self.names, self.level, self.rounds = names, level, rounds
        self.wins = [0, 0]
        self.played = 0
        self.survivors: tuple[list[int], list[int]] = [], []  # Of each team, in each round.
        self.result: Result | None = None  # Of the last round played.
        self.round_winner: int | None = None  # The team that won it.
        self.platoons: list[dict[str, Tally]] = [defaultdict(Tally), defaultdict(Tally)]  # By source team.

    @property
    def over(self) -> bool:
        left = self.rounds - self.played
        return left == 0 or abs(self.wins[0] - self.wins[1]) > left

    @property
    def leader(self) -> int | None:
        return None if self.wins[0] == self.wins[1] else int(self.wins[1] > self.wins[0])

    def count(
        self, result: Result, origins: Sequence[Sequence[str]], counts: Sequence[Sequence[int]], swapped: bool
    ) -> None:
        """Add a round. `origins` goes by side, `counts` is as `Match.counts`, `swapped` as in `Series`."""
        self.result = result
        self.round_winner = None if result.winner is None else result.winner ^ swapped
        if self.round_winner is not None:
            self.wins[self.round_winner] += 1
        for side, standing in enumerate(result.standing):
            self.survivors[side ^ swapped].append(standing)
        robots = [(side ^ swapped, origin) for side in range(2) for origin in origins[side]]
        for (team, origin), row in zip(robots, counts, strict=True):
            self.platoons[team][origin] += Tally(1, *map(int, row))
        self.played += 1

    def total(self, team: int) -> Tally:
        return sum(self.platoons[team].values(), Tally())


class Series(Report):
    """Plays the rounds that it reports. The teams swap sides after each."""

    def __init__(self, teams: tuple[Team, Team], level: Level, rounds: int, seed: int) -> None:
        super().__init__((teams[0].name, teams[1].name), level, rounds)
        self.teams, self.seed = teams, seed

    @property
    def swapped(self) -> bool:
        """Whether the first team takes the second side in the next round."""
        return self.played % 2 == 1

    def next_match(self) -> Match:
        return round_match(self.teams, self.level, self.seed, self.played)

    def record(self, match: Match) -> None:
        """Count the match that `next_match` gave, first playing whatever is left of it."""
        self.count(match.finish(), [squad.origins for squad in match.squads], match.counts, self.swapped)
