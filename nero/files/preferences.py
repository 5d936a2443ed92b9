"""The settings of the window and its sound, and the last choices for a battle."""

from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from nero.errors import NeroError
from nero.files.disk import is_file
from nero.files.documents import read_toml, write_toml
from nero.files.home import home_folder, locked

PREFERENCES_FORMAT = 1
FILE_NAME = "preferences.toml"
MAX_RING_SECONDS = 60


_Share: TypeAlias = Annotated[float, Meta(ge=-1, le=1)]
Role: TypeAlias = Literal["watch", "drive", "two players"]


class BattleChoices(msgspec.Struct, frozen=True, omit_defaults=True):
    """Teams and arenas go by name. One that is no longer there gives way to the default."""

    team: str = ""
    opponent: str = ""
    arena: str = ""
    territory: bool | None = None  # As the arena has it, if absent.
    ring_seconds: Annotated[int, Meta(ge=0, le=MAX_RING_SECONDS)] | None = None  # Likewise; 0 is no ring.
    rounds: Literal[1, 3, 5, 9] = 1
    role: Role = "watch"
    posts: dict[str, tuple[_Share, _Share]] = {}


class Preferences(msgspec.Struct, frozen=True):
    full_screen: bool = False
    scale: Annotated[float, Meta(ge=0.5, le=4)] = 1.0  # Of text and widgets.
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.6
    muted: bool = False
    battle: BattleChoices = msgspec.field(default_factory=BattleChoices)


def read_preferences(home: Path | None = None) -> Preferences:
    """The defaults if none were ever saved; NeroError if the file is damaged."""
    path = (home or home_folder()) / FILE_NAME
    return read_toml(path, Preferences, PREFERENCES_FORMAT) if is_file(path) else Preferences()


def change_preferences(home: Path | None = None, /, **changes: float | BattleChoices) -> None:
    """Store these alone, since another copy of the game may have changed the rest. A damaged file goes."""
    home = home or home_folder()
    with locked(home):
        try:
            stored = read_preferences(home)
        except NeroError:
            stored = Preferences()
        write_toml(home / FILE_NAME, replace(stored, **changes), PREFERENCES_FORMAT)
