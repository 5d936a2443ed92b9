"""The settings of the window and its sound."""

from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from nero.files.documents import read_toml, write_toml
from nero.files.home import home_folder

PREFERENCES_FORMAT = 1
FILE_NAME = "preferences.toml"


class Preferences(msgspec.Struct, frozen=True):
    full_screen: bool = False
    scale: Annotated[float, Meta(ge=0.5, le=4)] = 1.0  # Of text and widgets.
    volume: Annotated[float, Meta(ge=0, le=1)] = 0.6
    muted: bool = False


def read_preferences(home: Path | None = None) -> Preferences:
    """The defaults if none were ever saved; NeroError if the file is damaged."""
    path = (home or home_folder()) / FILE_NAME
    return read_toml(path, Preferences, PREFERENCES_FORMAT) if path.exists() else Preferences()


def write_preferences(preferences: Preferences, home: Path | None = None) -> None:
    write_toml((home or home_folder()) / FILE_NAME, preferences, PREFERENCES_FORMAT)
