"""Level files. The schema is `Level` itself."""

from pathlib import Path

from nero.arena.level import LEVEL_FORMAT, Level
from nero.arena.rulebook import rules_named
from nero.files.documents import blaming, read_toml, write_toml


def read_level(path: Path) -> Level:
    level = read_toml(path, Level, LEVEL_FORMAT)
    with blaming(path):
        rules_named(level.rules)
    return level


def write_level(level: Level, path: Path) -> None:
    write_toml(path, level, LEVEL_FORMAT)
