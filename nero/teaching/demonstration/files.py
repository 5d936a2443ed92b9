"""Recording files, and the player's folder of them. Columns are translated by name, as in team files."""

from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from nero.arena.level import Name, Part, Slider
from nero.arena.rulebook import rules_named
from nero.errors import NeroError, blaming
from nero.files.documents import read_json, write_json
from nero.files.library import Entry, Library, Shelf, damaged_entry
from nero.files.naming import name_from_file
from nero.files.schema import fold
from nero.files.shipped import data_folder
from nero.files.team_nodes import places_of
from nero.files.team_schema import Names
from nero.teaching.demonstration.recording import ACTIONS, MAX_TICKS, Recording, check_teachable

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
        rules = rules_named(fold(contents.rules))
        check_teachable(rules.name)
        known = rules.input_names
        columns = [*places_of("input", contents.inputs, known), *range(-ACTIONS, 0)]
    lives = tuple(np.zeros((len(life), len(known) + ACTIONS)) for life in contents.lives)
    for life, rows in zip(lives, contents.lives, strict=True):
        life[:, columns] = rows
    return Recording(contents.name.strip() or name_from_file(path), rules.name, lives, contents.mirror)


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


def _entry(path: Path) -> Entry:
    try:
        recording = read_recording(path)
    except NeroError as error:
        return damaged_entry(path, error)
    return Entry(recording.name, path, rules=recording.rules, trained_seconds=recording.seconds)


RECORDINGS = Shelf("recording", ".json", data_folder("levels") / "recordings", _entry)


def save_recording(recording: Recording, library: Library, overwrite: bool = False) -> Path:
    return library.save(RECORDINGS, recording.name, partial(write_recording, recording), overwrite)


def find_recording(ref: str, rules_name: str, library: Library) -> Recording:
    """`ref` is a path, or the name of a saved or shipped recording."""
    check_teachable(rules_name)
    recording = read_recording(path := library.locate(RECORDINGS, ref))
    if recording.rules != rules_name:
        raise NeroError(f'{path}: it was made under the "{recording.rules}" rules, not "{rules_name}"')
    return recording
