"""Level files. The schema is `Level` itself."""

from pathlib import Path

from msgspec.structs import replace

from nero.arena.level import LEVEL_FORMAT, Level
from nero.arena.rulebook import rules_named
from nero.errors import blaming
from nero.files.documents import read_toml, write_toml
from nero.files.schema import fold


def read_level(path: Path) -> Level:
    level = read_toml(path, Level, LEVEL_FORMAT)
    with blaming(path):
        return replace(level, rules=rules_named(fold(level.rules)).name)


def write_level(level: Level, path: Path) -> None:
    write_toml(path, level, LEVEL_FORMAT)
