"""How long saving and loading each kind of file, listing a large library and starting a command take."""

import dataclasses
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from benchmarks.yardstick import best_of
from nero.arena.level import MAX_LIFETIME, MAX_WALLS, BattleSetup, Wall
from nero.arena.team import MAX_BRAINS
from nero.battle.match import Match
from nero.battle.replay import Replay, read_replay, record, write_replay
from nero.files.levels import read_level, write_level
from nero.files.library import Library
from nero.files.teams import encode_team, read_team, write_team
from nero.teaching.demonstration.files import find_recording, read_recording, write_recording
from nero.teaching.demonstration.recording import MAX_TICKS
from nero.training.plan import MAX_STAGES, read_plan, write_plan

LIBRARY_SIZE = 500


def fought(match: Match) -> Replay:
    replay = record(match)
    match.finish()
    return replay


def formats(library: Library) -> Iterator[tuple[str, Callable[..., None], Callable[..., Any], Any, Any]]:
    """Each with its writer and reader, an everyday example and one at a limit."""
    team = library.team("veterans")
    crowd = dataclasses.replace(team, brains=team.brains * (MAX_BRAINS // len(team.brains)))
    yield "Team", write_team, read_team, team, crowd

    level, ends = library.level("maze"), np.random.default_rng(0).uniform(0, 100, (MAX_WALLS, 2, 2))
    walls = tuple(Wall(tuple(start), tuple(end)) for start, end in ends.round(1).tolist())
    yield "Level", write_level, read_level, level, replace(level, walls=walls)

    plan = read_plan("veterans")
    yield "Plan", write_plan, read_plan, plan, replace(plan, stages=plan.stages[:1] * MAX_STAGES)

    recording = find_recording("circle", "nero", library)
    life = np.resize(recording.lives[0], (MAX_TICKS, recording.lives[0].shape[1]))
    longest = dataclasses.replace(recording, lives=(life,))
    yield "Recording", write_recording, read_recording, recording, longest

    endless = BattleSetup(seconds=MAX_LIFETIME, points=((400, 300),), winning_score=10_000)
    siege = Match((library.team("challenger"),) * 2, replace(library.level("classic"), battle=endless))
    skirmish = Match((team, team), library.level("open"))
    yield "Replay", write_replay, read_replay, fought(skirmish), fought(siege)


def nero(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "nero", *arguments], check=True, capture_output=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Path(scratch))
        team = dataclasses.replace(library.team("chargers"), name="Mine")
        path = library.save_team(team)
        for number in range(1, LIBRARY_SIZE):
            path.with_stem(str(number)).write_bytes(
                encode_team(dataclasses.replace(team, name=str(number)), "")
            )
        print(f"A team of {len(team.brains)} takes {path.stat().st_size / 1000:.0f} kB")
        for label, work in {
            f"Open a library of {LIBRARY_SIZE}": lambda: Library(library.home).teams(),
            "Save a team in it": lambda: library.save_team(team, overwrite=True),
            "Load a team from it by name": lambda: library.team("Mine"),
            "nero --help": lambda: nero("--help"),
            "nero battle chargers rookies": lambda: nero("battle", "chargers", "rookies"),
        }.items():
            print(f"{label}: {best_of(5, work) * 1000:.0f} ms")
        for kind, write, read, *examples in formats(library):
            for size, example in zip(("everyday", "at a limit"), examples, strict=True):
                saving, loading = best_of(3, partial(write, example, path)), best_of(3, partial(read, path))
                print(f"{kind}, {size}: saved in {saving * 1000:.0f} ms, loaded in {loading * 1000:.0f} ms")


if __name__ == "__main__":
    main()
