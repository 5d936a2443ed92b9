"""Level files. The schema is `Level` itself."""

from pathlib import Path

from nero.arena.level import Level
from nero.files.documents import read_toml, write_toml

LEVEL_FORMAT = 1


def read_level(path: Path) -> Level:
    return read_toml(path, Level, LEVEL_FORMAT)


def write_level(level: Level, path: Path) -> None:
    write_toml(path, level, LEVEL_FORMAT)
