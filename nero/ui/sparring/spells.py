"""One visit to the sparring screen: its spells, its allowance of battles, and its results."""

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from msgspec.structs import replace

from nero.arena.level import Level, Rewards
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.battle.match import Match, round_match
from nero.errors import NeroError
from nero.scoring.rivals import SELF
from nero.training.form import Form
from nero.training.history import describe_edit
from nero.training.sparring.terms import Terms
from nero.training.trainer import Trainer
from nero.ui.app import App
from nero.ui.pool import close_pool, open_pool

_FRAME_SHARE = 0.003  # Seconds. No more results are heard in a frame after this long.
_FIRST_BIN, _MOST_BINS = 8, 80  # Battles to a point of the curve, and points before they merge in pairs.


class Sitting(Protocol):
    """All that sparring knows of the training that it interrupts."""

    app: App
    trainer: Trainer
    name: str

    @property
    def seconds_left(self) -> float: ...

    def team(self) -> Team: ...

    def act(self, text: str, change: Callable[[], object]) -> None:
        """It ends any spell first."""

    def touch(self) -> None: ...

    def keep_safe(self) -> None: ...

    def end_sparring(self) -> None: ...


class Spells:
    """A spell keeps one style, so a change of the sliders begins another from the squad that was kept."""

    def __init__(
        self, sitting: Sitting, opponents: Mapping[str, Team], itself: bool, arenas: Sequence[Level]
    ) -> None:
        self.sitting, self._opponents = sitting, opponents
        self.allowed = self.fought = 0  # Battles.
        self.bins, self.bin_size = [Form()], _FIRST_BIN  # Every battle, in order.
        self.promotions: list[int] = []  # The battles fought at each.
        self.changes: list[tuple[int, str]] = []
        self.seconds = 0.0
        rules = rules_named(arenas[0].rules)
        self._longest = max(
            (arena.battle and arena.battle.seconds) or rules.battle_seconds for arena in arenas
        )
        self._begin(Terms((*opponents, *[SELF] * itself), tuple(arenas)))
        self._pool = open_pool()

    @property
    def affordable(self) -> bool:
        """Whether a limit on training time leaves room for one more battle, however long."""
        return self.sitting.seconds_left >= self._longest

    @property
    def running(self) -> bool:
        return self.fought < self.allowed and self.affordable

    def restyle(self, rewards: Rewards) -> None:
        terms = self.spell.terms
        self.changes.append(
            (self.fought, describe_edit(Level(rewards=terms.rewards), Level(rewards=rewards))[1])
        )
        self._begin(replace(terms, rewards=rewards))

    def advance(self) -> None:
        """Hear the results that are in. It never waits."""
        spell, end = self.spell, time.perf_counter() + _FRAME_SHARE
        while self.running and time.perf_counter() < end:
            seconds, promotions = spell.seconds, len(spell.promotions)
            try:
                if not spell.advance(self._pool, len(spell.battles) + self.allowed - self.fought, wait=False):
                    return
            except NeroError:  # Workers were lost. Others are ready for when the player goes on.
                close_pool(self.sitting.app, self._pool)
                self.allowed, self._pool = self.fought, open_pool()
                raise
            self.fought, self.seconds = self.fought + 1, self.seconds + spell.seconds - seconds
            self.promotions += [self.fought] * (len(spell.promotions) - promotions)
            self._plot(spell.battles[-1].form)
            self.sitting.touch()

    def match_to_show(self, number: int) -> tuple[Match, int]:
        """And the team's side in it: one of the spell's battles or, at rest, one of the kept squad's."""
        bout = self.spell.showpiece()
        if self.running:
            return bout.match(), bout.side
        arenas, opponents = self.spell.terms.arenas, list(self._opponents.values()) or [bout.opponent]
        teams = self.sitting.team(), opponents[number // len(arenas) % len(opponents)]
        return round_match(teams, arenas[number % len(arenas)], bout.seed, number), number % 2

    def close(self) -> None:
        close_pool(self.sitting.app, self._pool)
        self.sitting.end_sparring()

    def _begin(self, terms: Terms) -> None:
        def begin() -> None:
            self.spell = self.sitting.trainer.begin_sparring(terms, self._opponents)

        self.sitting.act("sparring", begin)

    def _plot(self, form: Form) -> None:
        bins = self.bins
        if bins[-1].battles == self.bin_size:
            if len(bins) == _MOST_BINS:
                bins[:] = [first + second for first, second in zip(bins[::2], bins[1::2], strict=True)]
                self.bin_size *= 2
            bins.append(Form())
        bins[-1] += form
