"""Training plans: stages that a trainer goes through by itself. Also the schema of plan files."""

import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.garrison import GARRISON
from nero.arena.level import Level, Name, Part, Rewards, Seconds, Variation
from nero.errors import NeroError
from nero.evolution.settings import PRESETS, RETIRED, Settings, methods_reading
from nero.files.documents import read_toml, write_toml
from nero.files.naming import files_beside, find_file, name_from_file
from nero.files.schema import conform, fold, suggestion
from nero.files.shipped import data_folder
from nero.teaching.lessons import MAX_RECORDINGS, Lesson
from nero.training.sparring.terms import MAX_ARENAS, MAX_BATTLES, MAX_OPPONENTS
from nero.training.trainer import MAX_ROBOTS, MIN_ROBOTS, USUAL_ROBOTS

PLAN_FORMAT = 1
MAX_STAGES = 2000
MAX_SECONDS = 1e7
_OF_DRILLS = "seconds", "level", "lifetime", "vary", "pass_rate"

Reference = Annotated[str, Meta(max_length=4096)]


class Stage(Part, frozen=True):
    seconds: Annotated[float, Meta(ge=0, le=MAX_SECONDS)] | None = None  # At most.
    level: Reference | Level | None = None  # A name, a path or a table. The stage before's if absent.
    rewards: Rewards | None = None  # In place of all the level's.
    lifetime: Seconds | None = None
    vary: Variation | None = None
    pass_rate: Annotated[float, Meta(gt=0, le=1)] | None = None  # End as soon as the live rate reaches it.
    milestone: bool = False  # Set one at the end.
    keep_as: Name = ""  # Later rivals can name the team, as it is at the end, by this.
    repeat: Annotated[int, Meta(ge=1, le=1000)] = 1  # Each time, "self" rivals are brought up to date.
    sharpening: bool = True  # In Garrison: moves are drawn by their chances.
    # Given as the stage begins:
    resume: Name = ""  # Go on from the team that an earlier stage kept under this name.
    advice: str | Annotated[tuple[str, ...], Meta(max_length=20)] = ()  # Paths, ready-made names or rules.
    start_over: bool | None = (
        None  # With advice or sparring, a new team. If absent: only where there is none.
    )
    recordings: Reference | Annotated[tuple[Reference, ...], Meta(max_length=MAX_RECORDINGS)] | None = None
    imitation: Annotated[float, Meta(ge=0, le=1)] | None = None
    # Sparring, in place of a drill. Its style is `rewards`.
    battles: Annotated[int, Meta(ge=1, le=MAX_BATTLES)] | None = None
    against: Annotated[tuple[Reference, ...], Meta(max_length=MAX_OPPONENTS)] = ()
    arenas: Annotated[
        tuple[Reference | Level, ...], Meta(max_length=MAX_ARENAS)
    ] = ()  # The usual one if none.

    def __post_init__(self) -> None:
        if not (self.battles or self.against or self.arenas):
            if self.seconds is None:
                raise ValueError("a stage needs seconds or, to spar, battles")
        elif not (self.battles and self.against):
            raise ValueError('to spar, a stage needs battles and opponents, such as against = ["rookies"]')
        elif drill := [key for key in _OF_DRILLS if getattr(self, key) is not None]:
            raise ValueError(f'a stage that spars has no "{drill[0]}": it has battles and arenas')

    @property
    def lesson(self) -> Lesson:
        advice = (self.advice,) if isinstance(self.advice, str) else self.advice
        recordings = (self.recordings,) if isinstance(self.recordings, str) else self.recordings
        return Lesson(advice, self.start_over, recordings, self.imitation)

    @property
    def ticks(self) -> int:
        return round((self.seconds or 0) * TICKS_PER_SECOND)

    def located(self, locate: Callable[[str], str]) -> "Stage":
        """With each name that may be a file's passed through `locate`."""
        level = locate(self.level) if isinstance(self.level, str) else self.level
        arenas = tuple(locate(arena) if isinstance(arena, str) else arena for arena in self.arenas)
        against = tuple(map(locate, self.against))
        return replace(
            self, level=level, arenas=arenas, against=against, **self.lesson.located(locate)._asdict()
        )


class Plan(Part, frozen=True):
    stages: Annotated[tuple[Stage, ...], Meta(min_length=1, max_length=MAX_STAGES)]
    name: Name = ""
    team: Reference = ""  # To start from; random brains if absent.
    seed: Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | None = None  # Any integer of TOML's.
    robots: Annotated[int, Meta(ge=MIN_ROBOTS, le=MAX_ROBOTS)] = USUAL_ROBOTS
    preset: Literal["default", "plain", "paper"] = "default"
    settings: dict[str, bool | int | float | str] = {}  # noqa: RUF012 (msgspec copies it). Over the preset.
    # Those of the team that it starts from, if absent.
    chassis: Name | None = None
    manoeuvres: bool | None = None

    def __post_init__(self) -> None:
        first_drill = next((stage for stage in self.stages if not stage.battles), None)
        if first_drill and first_drill.level is None:
            raise ValueError(
                "the first stage needs a level"
                if first_drill is self.stages[0]
                else "the first drill needs a level"
            )
        self.all_settings()

    def all_settings(self) -> Settings:
        kept = {name: value for name, value in self.settings.items() if fold(name) not in RETIRED}
        return change_settings(PRESETS[self.preset], kept)

    @property
    def migration_note(self) -> str:
        """What `all_settings` leaves out of a plan for an earlier version, if anything."""
        dropped = ", ".join(name for name in self.settings if fold(name) in RETIRED)
        return dropped and f'The plan "{self.name}" runs without settings that are now retired: {dropped}.'


def preset_named(name: str) -> Settings:
    if fold(name) not in PRESETS:
        raise ValueError(f'there is no preset "{name}"; {suggestion(name, PRESETS)}')
    return PRESETS[fold(name)]


def change_settings(settings: Settings, changes: dict[str, bool | int | float | str]) -> Settings:
    if retired := [name for name in changes if fold(name) in RETIRED]:
        raise ValueError(f'the setting "{retired[0]}" is retired; leave it out')
    try:
        return conform(msgspec.structs.asdict(settings) | {fold(k): v for k, v in changes.items()}, Settings)
    except (ValueError, NeroError) as error:
        raise ValueError(f"in the settings, {error}") from None


def unread_settings(names: Iterable[str], method: str) -> list[str]:
    """A sentence on each of these settings that would make no difference under `method`."""
    return [
        f'the method {method} does not read "{name}", which is for {", ".join(methods_reading(name))}'
        for name in map(fold, names)
        if method not in methods_reading(name)
    ]


def check_read(names: Iterable[str], method: str) -> None:
    """For settings that were just typed. A plan's file may hold any, as those saved from the window do."""
    if unread := unread_settings(names, method):
        raise ValueError("; ".join(unread))


def with_seed(plan: Plan) -> Plan:
    """With one drawn for it if it has none, so that two players do not get the same team."""
    return replace(plan, seed=secrets.randbelow(2**31)) if plan.seed is None else plan


def shipped_plans(mode: str = "") -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("levels") / "plans" / mode).glob("*.toml"))}


def read_plan(ref: str | Path) -> Plan:
    """`ref` is a path or the name of a shipped plan."""
    shipped = shipped_plans() | shipped_plans(GARRISON)
    path = Path(ref) if isinstance(ref, Path) else find_file(ref, shipped, "built-in plan")
    plan, beside = read_toml(path, Plan, PLAN_FORMAT), files_beside(path)
    stages = tuple(stage.located(beside) for stage in plan.stages)
    return replace(plan, name=plan.name or name_from_file(path), team=beside(plan.team), stages=stages)


def write_plan(plan: Plan, path: Path) -> None:
    write_toml(path, plan, PLAN_FORMAT)
