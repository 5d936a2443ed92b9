"""Every feature through Python and through the command line, on small inputs and large.

Python    a call, once the engine is loaded, on one core
Ticks     the part of that spent in the world's ticks, which is what the bare simulation costs
Command   the whole process, from start-up, on all cores where the command uses them
"""

import argparse
import dataclasses
import io
import itertools
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace

import nero
from benchmarks.environment import array_steps, dictionary_steps
from benchmarks.yardstick import best_of
from nero.arena.level import MAX_ENEMIES, MAX_FIELD, MAX_WALLS, BattleSetup, Enemy, Wall
from nero.arena.team import MAX_BRAINS
from nero.arena.world import World
from nero.cli.main import main as nero_command
from nero.env import parallel_env
from nero.evolution.methods import METHODS
from nero.files.levels import write_level
from nero.training.plan import Plan, Stage, write_plan
from nero.training.warmup import warm_up

ROOT = Path(__file__).resolve().parents[1]
PATIENCE = 1.5  # Seconds. What takes less is timed again, and the best time counts.
CLASS_SIZE, LIBRARY_SIZE = 60, 500

Case = tuple[str, Callable[[], object] | None, str | None]  # Its label, its call and its command.


def write_inputs() -> None:
    rng, seek = np.random.default_rng(0), nero.load_level("seek")

    def walled(size: tuple[float, float], count: int, reach: float) -> nero.Level:
        starts = rng.uniform(reach, np.subtract(size, reach), (count, 2))
        ends = np.stack([starts, starts + rng.uniform(-reach, reach, (count, 2))], axis=1).tolist()
        return replace(seek, size=size, walls=tuple(Wall(tuple(start), tuple(end)) for start, end in ends))

    kinds = itertools.cycle(("turret", "rover", "target"))
    places = rng.uniform((60, 10), (150, 110), (MAX_ENEMIES, 2)).tolist()
    enemies = tuple(Enemy(next(kinds), tuple(place), route="chase") for place in places)
    write_level(walled((500, 400), MAX_WALLS, 6), Path("walls"))
    write_level(walled((MAX_FIELD, MAX_FIELD), 12, 100), Path("wide"))
    write_level(replace(walled(seek.size, 12, 10), enemies=enemies), Path("enemies"))
    write_level(nero.Level(size=(70, 50), battle=BattleSetup(seconds=4)), Path("pit"))
    drills = ("seek", "wall", "range", "mazes") * 50
    write_plan(Plan(tuple(Stage(2, drill) for drill in drills)), Path("long"))

    teams = [nero.load_team(name) for name in ("veterans", "chargers", "snipers", "rookies")]
    crowd = itertools.islice(itertools.cycle(teams[0].brains), MAX_BRAINS)
    nero.save_team(dataclasses.replace(teams[0], brains=tuple(crowd)), "crowd")
    for number in range(LIBRARY_SIZE):
        team, skipped = teams[number % 4], number // 4 % 25
        team = dataclasses.replace(team, name=f"Team {number}", brains=team.brains[skipped:])
        for folder, size in (("four", 4), ("class", CLASS_SIZE), ("home/teams", LIBRARY_SIZE)):
            if number < size:
                nero.save_team(team, Path(folder, f"{number}.json"))
    in_process("tournament four --out played")
    in_process("replay played --match 1 --out saved.replay")


def training(label: str, level: str, seconds: int = 120, **options: object) -> Case:
    flags = "".join(f" --{name} {value}" for name, value in options.items())
    command = f"train {level} --seconds {seconds} --seed 0 --out team{flags}"
    return f"Train: {label}", lambda: nero.Training(level, **options).run(seconds), command


def exam(label: str, team: str, level: str) -> Case:
    return f"Exam: {label}", partial(nero.examine, team, level), f"exam {team} {level}"


def battle(label: str, team: str, level: str, rounds: int = 1) -> Case:
    call = partial(nero.fight, team, team, level, rounds=rounds)
    return f"Battle: {label}", call, f"battle {team} {team} --level {level} --rounds {rounds}"


def command_only(label: str, command: str) -> Case:
    return label, partial(in_process, command), command


def environment(label: str, steps: Iterator[int], count: int = 3000) -> Case:
    next(steps)  # Makes the environment and the random actions.
    return f"{label}, {count:,} steps", lambda: sum(itertools.islice(steps, count)), None


def cases() -> Iterator[Case]:
    yield "Help", None, "--help"
    yield "Load a team", partial(nero.load_team, "veterans"), "info veterans"
    yield "Load a team: 2,000 brains", partial(nero.load_team, "crowd"), "info crowd"
    yield "Load a team: by name among 500", partial(nero.load_team, "Team 77"), "info 'Team 77'"
    for method in METHODS:
        yield training(f"2 minutes by {method}", "range", method=method)
    yield training("classic rules", "classic")
    yield training("mazes", "mazes")
    yield training("1,000 walls", "walls")
    yield training("a 2,000-unit field", "wide")
    yield training("100 enemies", "enemies")
    yield training("1,000 robots for 20 s", "range", 20, robots=1000)
    yield command_only(
        "Train: with advice", "train wall --seconds 120 --advice around-wall --seed 0 --out team"
    )
    yield command_only(
        "Train: with a recording", "train sandbox --seconds 120 --show circle --seed 0 --out team"
    )
    yield (
        "Train: a plan of 200 stages",
        partial(nero.run_plan, "long"),
        "train --plan long --seed 0 --out team",
    )
    yield exam("50 brains", "veterans", "rover")
    yield exam("1,000 walls", "veterans", "walls")
    yield exam("2,000 brains", "crowd", "rover")
    yield battle("one", "chargers", "open")
    yield battle("200 rounds", "chargers", "open", 200)
    yield battle("territory", "wardens", "outposts")
    yield battle("classic rules", "challenger", "classic")
    yield battle("1,000 walls", "chargers", "walls")
    yield command_only("Tournament: 4 teams", "tournament four --rounds 1 --replays 0 --out results")
    yield command_only(
        "Tournament: 60 teams, 4 s battles",
        "tournament class --level pit --rounds 1 --replays 0 --out results",
    )
    yield command_only("Replay: a tournament's match", "replay played --match 1 --out again.replay")
    yield command_only("Replay: a 10 s GIF", "replay saved.replay --gif clip.gif")
    for seeds in (2, 50):
        experiment = f"experiment --level seek --seconds 30 --seeds {seeds} --out results"
        yield command_only(f"Experiment: {seeds} seeds", experiment)
    yield environment("array_env: a drill", array_steps("seek"))
    yield environment("array_env: a battle", array_steps("open"))
    yield environment("array_env: 1,000 walls", array_steps("walls"))
    yield environment("array_env: 2,000 agents", array_steps("seek", robots=MAX_BRAINS), 300)
    yield environment("parallel_env: a drill", dictionary_steps(parallel_env("seek")))


def in_process(command: str) -> None:
    with (
        patch("nero.workers.cores", lambda: 1),
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
    ):
        nero_command(shlex.split(command), standalone_mode=False)


def time_call(call: Callable[[], object]) -> tuple[float, float]:
    """Its seconds, and those of them that the world's ticks took."""
    ticking = 0.0

    def timed(half: Callable[[World], None]) -> Callable[[World], None]:
        def wrapper(world: World) -> None:
            nonlocal ticking
            began = time.perf_counter()
            half(world)
            ticking += time.perf_counter() - began

        return wrapper

    shutil.rmtree("results", ignore_errors=True)  # Or a tournament would resume.
    with patch.multiple(World, sense=timed(World.sense), act=timed(World.act)):
        return best_of(1, call), ticking


def time_command(command: str) -> tuple[float, float]:
    line = [sys.executable, "-m", "nero", *shlex.split(command)]
    return time_call(partial(subprocess.run, line, check=True, capture_output=True))


def best(measure: Callable[[], tuple[float, float]]) -> tuple[float, float]:
    first = measure()
    return min(first, measure()) if first[0] < PATIENCE else first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", metavar="WORD", help="only the rows whose labels hold it")
    only = parser.parse_args().only.casefold()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        # An installed game has its bytecode, however this Python is set up.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {"NERO_HOME": "home", "PYTHONPATH": str(ROOT), "PYTHONPYCACHEPREFIX": f"{scratch}/pyc"}
        warm_up()
        write_inputs()
        time_command("experiment --level seek --seconds 0 --seeds 1 --out results")
        print("| Feature | Python, ms | Ticks, ms | Python ÷ ticks | Command, s |\n|---|--:|--:|--:|--:|")
        for label, call, command in cases():
            if only in label.casefold():
                seconds, ticking = best(partial(time_call, call)) if call else (0, 0)
                cells = [
                    label,
                    f"{seconds * 1000:,.0f}" if call else "",
                    f"{ticking * 1000:,.0f}" if ticking else "",
                    f"{seconds / ticking:.1f}" if ticking else "",
                    f"{best(partial(time_command, command))[0]:.2f}" if command else "",
                ]
                print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
