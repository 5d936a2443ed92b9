"""A squad's form: what some battles say of its strength, and how surely."""

import math
from dataclasses import astuple, dataclass

from nero.battle.match import Result

_SPREAD = 1.645  # Standard errors to each end of a 90% interval.


@dataclass(frozen=True)
class Form:
    """Sums over battles. A margin is the lead as a share of a squad or, with scores, of both scores."""

    battles: int = 0
    wins: float = 0.0  # A draw is half of one.
    margins: float = 0.0
    squared_margins: float = 0.0

    def __add__(self, other: "Form") -> "Form":
        return Form(*(mine + its for mine, its in zip(astuple(self), astuple(other), strict=True)))

    @property
    def win_rate(self) -> float:
        return self.wins / self.battles

    @property
    def margin(self) -> float:
        return self.margins / self.battles

    @property
    def margin_error(self) -> float:
        return math.sqrt(max(self.squared_margins / self.battles - self.margin**2, 0) / self.battles)

    @property
    def win_range(self) -> tuple[float, float]:
        """Wilson's interval, which keeps a width when every battle goes one way."""
        rate, prior = self.win_rate, _SPREAD**2 / self.battles
        middle, half = rate + prior / 2, math.sqrt(prior * (rate * (1 - rate) + prior / 4))
        return (middle - half) / (1 + prior), (middle + half) / (1 + prior)

    @property
    def margin_range(self) -> tuple[float, float]:
        half = _SPREAD * self.margin_error
        return max(self.margin - half, -1), min(self.margin + half, 1)

    def beats(self, other: "Form") -> bool:
        """By a standard error of the margin, which tells apart even two squads that always lose."""
        return self.margin - other.margin > math.hypot(self.margin_error, other.margin_error)


def form_of(result: Result, side: int, squad_size: int) -> Form:
    counts = result.score or result.standing
    whole = max(sum(counts), 1) if result.score else squad_size
    margin = (counts[side] - counts[1 - side]) / whole
    return Form(1, 0.5 if result.winner is None else float(result.winner == side), margin, margin**2)
