"""An assignment: a brief, what a student may train with and for how long, and what is marked.

Also the schema of assignment files. The students' copy holds all that it needs, and nothing that is hidden.
"""

from pathlib import Path
from typing import Annotated, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from nero.arena.level import Level, Name, Part
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.squad import field_squad
from nero.campaign.terms import Freedom, Terms
from nero.errors import blaming
from nero.files.documents import read_toml, write_toml
from nero.files.library import TEAMS, Library
from nero.files.naming import files_beside, find_file
from nero.files.shipped import data_folder
from nero.files.teams import decode_team, encode_team
from nero.scoring.rivals import SELF, rival_names
from nero.training.plan import Reference

ASSIGNMENT_FORMAT = 1
USUAL_SEEDS = 5
MAX_LISTED = 12  # Levels, exams or opponents.

_Levels: TypeAlias = Annotated[tuple[Reference | Level, ...], Meta(max_length=MAX_LISTED)]
_Opponents: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=MAX_LISTED)]


class _Hidden(Part, frozen=True):
    exams: _Levels = ()
    opponents: _Opponents = ()


class _File(Part, frozen=True):
    name: Annotated[Name, Meta(min_length=1)]
    brief: Annotated[str, Meta(max_length=4000)]
    minutes: Annotated[float, Meta(gt=0, le=1440)]  # Of game time, that the team which is handed in may have.
    allows: tuple[Freedom, ...] = ()
    levels: _Levels = ()
    exams: _Levels = ()
    opponents: _Opponents = ()
    arena: Reference | Level | None = None
    seeds: Annotated[int, Meta(ge=1, le=50)] = USUAL_SEEDS
    hidden: _Hidden = _Hidden()
    teams: dict[Name, str] = {}  # noqa: RUF012 (msgspec copies it). The text of team files, by their names here.


class Assignment(Terms, frozen=True):
    name: str
    brief: str
    budget: float  # Game seconds.
    levels: tuple[Level, ...]  # To practise in, besides the exams.
    exams: tuple[Level, ...]
    opponents: tuple[str, ...]  # Keys of `teams`.
    arena: Level
    seeds: int  # For each exam. Each opponent is fought twice as often.
    hidden_exams: tuple[Level, ...]
    hidden_opponents: tuple[str, ...]
    teams: dict[str, Team]  # The squads of the opponents, and of the levels' rivals.

    @property
    def own_fields(self) -> tuple[Level, ...]:
        return tuple(dict.fromkeys(self.levels + self.exams))

    @property
    def partners(self) -> dict[str, Team]:
        """The teams that a student may meet."""
        return {name: self.teams[name] for name in _teams_named(self.opponents, self.own_fields)}


def shipped_assignments() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("levels") / "assignments").glob("*.toml"))}


def find_assignment(ref: str, library: Library) -> Assignment:
    """`ref` is a path or the name of a shipped assignment."""
    return read_assignment(find_file(ref, shipped_assignments(), "built-in assignment"), library)


def read_assignment(path: Path, library: Library) -> Assignment:
    """Levels and teams that it names are files beside it, or else in the library."""
    file, beside = read_toml(path, _File, ASSIGNMENT_FORMAT), files_beside(path)

    def loaded(*refs: str | Level) -> tuple[Level, ...]:
        return tuple(library.level(beside(ref)) if isinstance(ref, str) else ref for ref in refs)

    def squad(name: str) -> Team:
        text = file.teams.get(name)
        team = (
            library.team(beside(name)) if text is None else decode_team(text.encode(), f'the team "{name}"')
        )
        check_rules(team, arena)
        return field_squad(team, rules_named(team.rules).squad_size)

    with blaming(path):
        levels, exams, hidden = loaded(*file.levels), loaded(*file.exams), loaded(*file.hidden.exams)
        if not levels + exams:
            raise ValueError('it needs "levels" or "exams" for the students to train in')
        (arena,) = loaded(file.arena or rules_named((levels + exams)[0].rules).arena)
        _check_levels(levels + exams + hidden, exams + hidden, arena)
        names = _teams_named(file.opponents + file.hidden.opponents, levels + exams + hidden)
        teams = {name: squad(name) for name in names}
    return Assignment(
        file.name, file.brief, 60 * file.minutes, levels, exams, file.opponents, arena, file.seeds,
        hidden, file.hidden.opponents, teams, allows=file.allows,
    )  # fmt: skip


def students_copy(assignment: Assignment) -> Assignment:
    return replace(assignment, hidden_exams=(), hidden_opponents=(), teams=assignment.partners)


def write_students_copy(assignment: Assignment, path: Path) -> None:
    built_in = {path.stem for path in TEAMS.shipped.glob(f"*{TEAMS.suffix}")}
    teams = {name: team for name, team in assignment.partners.items() if name not in built_in}
    file = _File(
        assignment.name, assignment.brief, assignment.budget / 60, assignment.allows, assignment.levels,
        assignment.exams, assignment.opponents, assignment.arena, assignment.seeds,
    )  # fmt: skip
    texts = {name: encode_team(team, name).decode() for name, team in teams.items()}
    write_toml(path, replace(file, teams=texts), ASSIGNMENT_FORMAT)


def _teams_named(opponents: tuple[str, ...], levels: tuple[Level, ...]) -> list[str]:
    rivals = (name for level in levels for name in rival_names(level) if name != SELF)
    return list(dict.fromkeys([*opponents, *rivals]))


def _check_levels(levels: tuple[Level, ...], exams: tuple[Level, ...], arena: Level) -> None:
    named: dict[str, Level] = {}
    for level in levels:
        if not level.name.strip():
            raise ValueError("each of its levels and exams needs a name")
        if named.setdefault(level.name, level) != level:
            raise ValueError(f'two of its levels are called "{level.name}"')
        if level.rules != arena.rules:
            raise ValueError(f'the level "{level.name}" uses the "{level.rules}" rules, unlike its arena')
        if level in exams and level.goal is None:
            raise ValueError(f'the exam "{level.name}" has no goal')
