"""Recording files, and the player's folder of them. Columns are translated by name, as in team files."""

import itertools
import os
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from nero.arena.level import Name, Part, Slider
from nero.arena.rulebook import rules_named
from nero.errors import NeroError, blaming
from nero.files.documents import read_json, write_json
from nero.files.library import Entry, Library, NameTaken, free_path
from nero.files.schema import fold, suggestion
from nero.files.shipped import data_folder
from nero.files.teams import Names, places_of
from nero.training.demonstration.recording import ACTIONS, MAX_TICKS, Recording, check_teachable

RECORDING_FORMAT = 1


class RecordingFile(Part, frozen=True, kw_only=True):
    name: Name
    rules: Name
    mirror: bool
    inputs: Names  # Those left out read 0 throughout.
    lives: Annotated[list[Annotated[list[list[Slider]], Meta(min_length=1)]], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if sum(map(len, self.lives)) > MAX_TICKS:
            raise ValueError(f"it is longer than the limit of {MAX_TICKS} ticks")
        if any(len(row) != len(self.inputs) + ACTIONS for life in self.lives for row in life):
            raise ValueError("every tick must hold one number for each input, then drive, turn and fire")


def read_recording(path: Path) -> Recording:
    contents = read_json(path, RecordingFile, RECORDING_FORMAT)
    with blaming(path):
        check_teachable(contents.rules)
        known = rules_named(contents.rules).input_names
        columns = [*places_of("input", contents.inputs, known), *range(-ACTIONS, 0)]
    lives = tuple(np.zeros((len(life), len(known) + ACTIONS)) for life in contents.lives)
    for life, rows in zip(lives, contents.lives, strict=True):
        life[:, columns] = rows
    return Recording(contents.name.strip() or path.stem, contents.rules, lives, contents.mirror)


def write_recording(recording: Recording, path: Path) -> None:
    used = np.count_nonzero(np.concatenate(recording.lives), axis=0) > 0
    used[-ACTIONS:] = True
    names = rules_named(recording.rules).input_names
    contents = RecordingFile(
        name=recording.name,
        rules=recording.rules,
        mirror=recording.mirror,
        inputs=tuple(name for name, kept in zip(names, used, strict=False) if kept),
        lives=[life[:, used].tolist() for life in recording.lives],
    )
    write_json(path, contents, RECORDING_FORMAT)


def list_recordings(library: Library) -> list[Entry]:
    """The player's, then the shipped ones. An entry's `trained_seconds` is the recording's length."""
    shipped = library.describe(data_folder("levels") / "recordings", _entry, shipped=True)
    return library.describe(library.home / "recordings", _entry) + shipped


def free_recording_name(stem: str, library: Library) -> str:
    names = (f"{stem[:60]} {number}" for number in itertools.count(1))
    return next(name for name in names if not _named(name, library))


def save_recording(recording: Recording, library: Library, overwrite: bool = False) -> Path:
    name = recording.name
    if not name.strip():
        raise NeroError("The recording needs a name.")
    holder = next((entry for entry in _named(name, library) if not entry.problem), None)
    if holder and holder.shipped:
        raise NameTaken(f'"{name}" is a recording that comes with the game; choose another name.', True)
    if holder and not overwrite:
        raise NameTaken(f'There is already a recording called "{holder.name}".')
    path = holder.path if holder else free_path(library.home / "recordings", name, ".json")
    write_recording(recording, path)
    return path


def find_recording(ref: str, rules_name: str, library: Library) -> Recording:
    """`ref` is a path, or the name of a saved or shipped recording."""
    check_teachable(rules_name)
    paths = [Path(ref)] if os.path.isfile(ref) else [entry.path for entry in _named(ref, library)]  # noqa: PTH113
    if not paths:
        known = [entry.name for entry in list_recordings(library)]
        hint = f"; {suggestion(ref, known)}" if known else ""
        raise NeroError(f"{ref[:200]}: there is no such file, and no recording has this name{hint}")
    recording = read_recording(paths[0])
    if recording.rules != rules_name:
        raise NeroError(f'{paths[0]}: it was made under the "{recording.rules}" rules, not "{rules_name}"')
    return recording


def _named(name: str, library: Library) -> list[Entry]:
    entries = sorted(list_recordings(library), key=lambda entry: bool(entry.problem))
    return [entry for entry in entries if fold(entry.name) == fold(name)]


def _entry(path: Path) -> Entry:
    try:
        recording = read_recording(path)
    except NeroError as error:
        return Entry(path.stem, path, problem=str(error))
    return Entry(recording.name, path, rules=recording.rules, trained_seconds=recording.seconds)
