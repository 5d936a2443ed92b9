"""Whose each file is, going by how course websites name what they deliver."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import TypeAlias

from nero.battle.entries import EMPTY_FOLDER, Submission
from nero.files.naming import caseless, name_from_file, plain

MOST_ATTEMPTS = 5  # A folder with more teams, and a name that no site gave it, is a group of students.

_SITES = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_.*",  # Moodle.
        r"(?P<id>\d+)-\d+ - (?P<name>.+) - (?P<date>\w+\.? \d+, \d{4} \d+ [AP]M).*",  # Brightspace.
        r".+_(?P<id>(?P<name>[^_]+))_attempt_(?P<date>\d{4}(-\d\d){5}).*",  # Blackboard.
        r"(?P<name>[^\W_A-Z][^_ ]*)_(LATE_)?(?P<id>\d{3,})_(?P<serial>\d{4,})_.+",  # Canvas.
    )
]
_DATE_FORMS = ("%b %d, %Y %I%M %p", "%Y-%m-%d-%H-%M-%S")
_ZIP = re.compile(r"(?i)\.zip$")

_Folder: TypeAlias = tuple[str, ...]
_Moment: TypeAlias = tuple[datetime, str, float, str]


@dataclass(frozen=True)
class Student:
    name: str  # With what tells it apart, if another has the same.
    files: tuple[Submission, ...]  # Oldest first.


def latest_attempts(files: Sequence[Submission]) -> list[Submission]:
    """The same files, with a reason in the place of each team that its student handed in again."""
    earlier: dict[str, Submission] = {}
    for student in students_of(files):
        attempts = [file.file for file in student.files if file.team]
        for file in attempts[:-1]:
            earlier[file] = Submission(file, reason=f"it is an earlier attempt, and {attempts[-1]} counts")
    return [earlier.get(file.file, file) for file in files]


def students_of(files: Sequence[Submission]) -> list[Student]:
    """By name. A loose file that is no team, such as a site's index, is nobody's."""
    signers: dict[_Folder, list[str]] = defaultdict(list)
    for file in files:
        if file.team:
            for end in range(len(parts := _parts(file))):
                signers[parts[:end]].append(caseless(file.team.history.student))
    owned: dict[tuple[str, str], list[tuple[_Moment, Submission]]] = defaultdict(list)
    for file in files:
        parts = _parts(file)
        shared = sum(len(signers[parts[:end]]) == len(signers[()]) for end in range(1, len(parts)))
        matches = (site.fullmatch(part) for part in parts[shared:] for site in _SITES)
        stamps = next((match.groupdict() for match in matches if match), {})
        if owner := (plain(stamps["name"]), stamps["id"]) if stamps else _owner(file, shared, signers):
            owned[owner].append((_when(file, stamps), file))
    students, names = [], Counter(caseless(name) for name, _ in owned)
    for (name, mark), own in owned.items():
        label = name if names[caseless(name)] == 1 else f"{name} ({mark})"
        students.append(Student(label, tuple(file for _, file in sorted(own, key=lambda dated: dated[0]))))
    return sorted(students, key=lambda student: caseless(student.name))


def _parts(file: Submission) -> _Folder:
    return PurePosixPath(file.file).parts or (file.file,)


def _owner(file: Submission, shared: int, signers: Mapping[_Folder, list[str]]) -> tuple[str, str] | None:
    """A name, and what tells it from an equal one. The first so many folders are `shared` by the class.

    `signers` has a name, or an empty one, for each team in a folder.
    """
    parts = _parts(file)
    for end in range(shared + 1, len(parts)):
        names = signers[parts[:end]]
        if len(names) <= MOST_ATTEMPTS and len(set(names) - {""}) <= 1:
            return plain(_ZIP.sub("", parts[end - 1])), "/".join(parts[:end])
    if file.team and (student := plain(file.team.history.student)):
        return student, file.file
    is_work = file.team or file.reason == EMPTY_FOLDER or file.file.lower().endswith((".json", ".zip"))
    return (_ZIP.sub("", name_from_file(Path(parts[-1]))), file.file) if is_work else None


def _when(file: Submission, stamps: Mapping[str, str]) -> _Moment:
    """By what the site says, then by the file's own minute, then by the numbers in its name."""
    date = datetime.min
    for form in _DATE_FORMS:
        with suppress(ValueError):
            date = datetime.strptime(stamps.get("date", ""), form)
    name = re.sub(r"\d+", lambda number: number[0].zfill(20), file.file.casefold().removesuffix(".json"))
    return date, stamps.get("serial", "").zfill(20), file.modified // 60, name
