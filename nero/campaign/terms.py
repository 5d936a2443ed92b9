"""What a player may change while training, in a mission or an assignment."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from nero.arena.level import Level, Part

# Beyond the lifetime and the sliders other than Meet goal, which are always the player's.
Freedom: TypeAlias = Literal[
    "field", "milestone", "advice", "showing", "squad", "meet_goal", "sparring", "chassis", "manoeuvres"
]


class Terms(Part, frozen=True, kw_only=True):
    allows: tuple[Freedom, ...] = ()

    @property
    def own_fields(self) -> tuple[Level, ...]:
        """Those that the player can always train in. Training starts in the first."""
        raise NotImplementedError

    def is_own_field(self, level: Level) -> bool:
        return any(
            replace(level, rewards=own.rewards, lifetime=own.lifetime) == own for own in self.own_fields
        )

    def admitted(self, level: Level) -> Level:
        """The level as the player may have it: Meet goal is locked at zero unless it is allowed."""
        return level if "meet_goal" in self.allows else goal_untaught(level)

    def permits(self, level: Level) -> bool:
        """Whether the player may train in this level."""
        return level.rules == self.own_fields[0].rules and (
            "field" in self.allows or self.is_own_field(level)
        )


def goal_untaught(level: Level) -> Level:
    return replace(level, rewards=replace(level.rewards, meet_goal=0.0))
