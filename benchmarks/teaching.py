"""The Seeded, Advised and Shown rows of the table in docs/teaching.md.

Each seed draws its own layout. Seeds below 3000 are for tuning; the table uses those from 3000.
"""

import argparse
import itertools
import math
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.drivers import ORBIT, circle_target
from benchmarks.learning import (
    CUT_OFF,
    Figures,
    Trial,
    mastered,
    mean_exam,
    rover_level,
    summary,
    wall_levels,
)
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Flag, Level, Rewards
from nero.arena.team import Team
from nero.arena.world import World
from nero.evolution.network import Networks
from nero.scoring.exam import examine
from nero.teaching.demonstration.examples import matches
from nero.teaching.demonstration.files import write_recording
from nero.teaching.demonstration.recording import ACTIONS, Recording
from nero.teaching.lessons import Lesson
from nero.training.curves import EXAM_INTERVAL, LEARNED_SHARE
from nero.training.plan import Stage
from nero.training.plan_run import PlanRun
from nero.training.trainer import Trainer
from nero.workers import map_jobs


def seeded(trial: Trial) -> Figures:
    level = rover_level(trial)
    first, last = (trial.train(Stage(seconds, level, advice="approach")) for seconds in (0, 300))
    return {
        "at 0 s %": mean_exam(first, level, trial.seed, 1)[0],
        "after 300 s %": mean_exam(last, level, trial.seed, 1)[0],
    }


def seconds_to_learn(trainer: Trainer, seed: int) -> tuple[float, float]:
    """Also the percentage that passed the first exam."""
    shares = []
    for exam in itertools.count():
        result = examine(trainer.team(""), trainer.level, seed=seed * 100_003 + exam)
        shares.append(result.passed / result.robots)
        if shares[-1] >= LEARNED_SHARE or exam * EXAM_INTERVAL >= CUT_OFF:
            break
        trainer.run(round(EXAM_INTERVAL * TICKS_PER_SECOND))
    return exam * EXAM_INTERVAL, 100 * shares[0]


def three_phases(trial: Trial) -> tuple[Level, Level, Level]:
    """The levels of the Wall drill, then one with the flag far behind the wall's left end.

    That is 75 units away by the left and 92 by the right, which leaves a robot no time to turn.
    """
    for seed in itertools.count(trial.seed, 10_000):
        in_the_open, walled = wall_levels(trial._replace(seed=seed))
        factory, flag = np.array(walled.factory_centre), np.array(walled.flags[0].at)
        ahead = (flag - factory) / 50
        at = factory + 70 * ahead + 25 * np.array([-ahead[1], ahead[0]])
        if (at > 5).all() and (at < np.array(walled.size) - 5).all():
            break
    return in_the_open, walled, replace(walled, flags=(Flag(tuple(at.tolist())),))


def advised(trial: Trial, advice: tuple[str, ...] = ("around-wall",)) -> Figures:
    in_the_open, walled, moved = three_phases(trial)
    run = PlanRun(trial.plan(mastered(in_the_open)))
    run.finish()
    run.trainer.edit(walled)
    run.trainer.teach(Lesson(advice))
    seconds, _ = seconds_to_learn(run.trainer, trial.seed)
    run.trainer.edit(moved)
    recovery, at_first = seconds_to_learn(run.trainer, trial.seed)
    return {"seconds": seconds, "recovery seconds": recovery, "just after the move %": at_first}


def unadvised(trial: Trial) -> Figures:
    return advised(trial, ())


def matched(team: Team, recording: Recording, world: World) -> float:
    """The mean over the team of the percentage of the recording's actions that a brain matches."""
    rules, shares = world.rules, []
    for brain in team.brains:
        networks = Networks([brain], 1, len(rules.input_names), len(rules.output_names), rules.arithmetic)
        outputs = []
        for life in recording.lives:
            networks.values[:] = 0
            outputs += [networks.step(0, 0, row[:-ACTIONS])[:ACTIONS] for row in life]
        shares.append(matches(np.array(outputs), np.concatenate(recording.lives)[:, -ACTIONS:]))
    return 100 * float(np.mean(shares))


def circling(world: World) -> float:
    """The percentage that goes half way round the target clockwise in 10 s, within two orbits of it."""
    crew, (x, y) = world.robots[: world.crew_size], world.level.enemies[0].at
    swept = np.zeros(len(crew))
    for _ in range(10 * TICKS_PER_SECOND):
        before = crew["x"] - x + 1j * (crew["y"] - y)
        world.step()
        after = crew["x"] - x + 1j * (crew["y"] - y)
        swept -= np.angle(after / before) * (abs(after) < 2 * ORBIT)
    return 100 * float((swept >= math.pi).mean())


def shown(trial: Trial) -> Figures:
    """The rewards ask only for the orbit's distance, which a robot can keep by standing still."""
    rewards = Rewards(approach_enemy=1, enemy_distance=ORBIT)
    level = replace(trial.placed("seek"), goal=None, rewards=rewards)
    recording, held_out = (circle_target(level, 60, 2 * trial.seed + n) for n in range(2))
    with tempfile.TemporaryDirectory() as folder:
        write_recording(recording, path := Path(folder, "circle.json"))
        teams = {
            "": trial.train(Stage(60, level, recordings=str(path))),
            " at 5 s": trial.train(Stage(5, level, recordings=str(path))),
            " unshown": trial.train(Stage(60, level)),
        }
    figures = {}
    for label, team in teams.items():
        world = World(level, team.brains, [len(team.brains)], trial.seed)
        figures |= {
            f"matched{label} %": matched(team, held_out, world),
            f"circling{label} %": circling(world),
        }
    actions = np.concatenate(held_out.lives)[:, -ACTIONS:]
    fixed = (
        np.tile((1.0, turn, fire), (len(actions), 1)) for turn in np.linspace(-1, 1, 41) for fire in (-1, 1)
    )
    return figures | {"best fixed action %": 100 * max(matches(action, actions) for action in fixed)}


DRILLS: dict[str, Callable[[Trial], Figures]] = {
    drill.__name__: drill for drill in (seeded, advised, unadvised, shown)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drills", default=",".join(DRILLS))
    parser.add_argument("--presets", default="default,plain")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=3000)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    for drill, preset in itertools.product(args.drills.split(","), args.presets.split(",")):
        trials = [Trial(drill, args.first_seed + n, preset, {}) for n in range(args.seeds)]
        print(
            f"{drill:10} {preset:8} {summary(map_jobs(DRILLS[drill], trials, workers=args.workers))}",
            flush=True,
        )


if __name__ == "__main__":
    main()
