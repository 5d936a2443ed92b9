"""The learning table of docs/learning.md: every drill, under each preset.

Each seed draws its own layout. Seeds below 2000 are for tuning; the table uses those from 2000.
"""

import argparse
import statistics
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from benchmarks.drills import generate
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.layouts import lay_out
from nero.arena.level import Enemy, Goal, Level, Rewards, Variation, Wall
from nero.arena.team import Team
from nero.files.library import Library
from nero.scoring.exam import Exam, examine
from nero.training.curves import EXAM_INTERVAL, LEARNED_SHARE, time_to_learn
from nero.training.plan import Plan, Stage, read_plan
from nero.training.plan_run import PlanRun
from nero.workers import map_jobs

CUT_OFF = 300  # Game seconds.
DODGE_SECONDS = 900  # The drill sets no time limit.
EXAMS = 5  # Averaged wherever a figure is a share or a count of hits.
Figures = dict[str, float]


class Trial(NamedTuple):
    drill: str
    seed: int
    preset: str
    settings: dict[str, float]

    def plan(self, *stages: Stage) -> Plan:
        return Plan(stages, seed=self.seed, preset=self.preset, settings=self.settings)

    def train(self, *stages: Stage) -> Team:
        return PlanRun(self.plan(*stages)).finish()

    def learn(self, *stages: Stage) -> Figures:
        mark = time_to_learn(self.plan(*stages), self.seed)
        return {"seconds": mark.seconds, "evaluations": mark.evaluations}

    def placed(self, name: str) -> Level:
        """A shipped level, turned and shifted to a place of this seed's own."""
        return lay_out(replace(shipped(name), vary=Variation(places=True)), self.seed)


def shipped(name: str) -> Level:
    return Library().level(name)


def mastered(level: Level) -> Stage:
    return Stage(CUT_OFF, level, pass_rate=LEARNED_SHARE)


def mean_exam(team: Team, level: Level, seed: int, exams: int = EXAMS) -> tuple[float, float]:
    """The percentage that passes, and the hits that the team takes."""
    results = [examine(team, level, seed=seed * exams + number) for number in range(exams)]
    passed = statistics.mean(100 * result.passed / result.robots for result in results)
    return passed, statistics.mean(result.hits_taken for result in results)


def wall_levels(trial: Trial) -> tuple[Level, Level]:
    """A flag 50 units off, without and with a 30-unit wall midway, whose ends are clear of the boundary."""
    for attempt in range(100):
        level = replace(shipped("wall"), walls=(), vary=Variation(places=True))
        level = lay_out(level, trial.seed, attempt)
        factory, flag = np.array(level.factory_centre), np.array(level.flags[0].at)
        across = (flag - factory)[::-1] * (0.3, -0.3)
        ends = np.array([(factory + flag) / 2 - across, (factory + flag) / 2 + across])
        if (ends > 10).all() and (ends < np.array(level.size) - 10).all():
            break
    return level, replace(level, walls=(Wall(*map(tuple, ends.tolist())),))


def seek(trial: Trial) -> Figures:
    level = trial.placed("seek")
    untrained = mean_exam(trial.train(Stage(0, level)), level, trial.seed, 1)[0]
    return trial.learn(Stage(CUT_OFF, level)) | {"untrained %": untrained}


def rover_level(trial: Trial) -> Level:
    rng, level = np.random.default_rng(trial.seed), shipped("rover")
    factory, angle = rng.uniform((55, 55), (105, 65)), rng.uniform(0, 2 * np.pi)
    at = factory + 50 * np.array([np.cos(angle), np.sin(angle)])
    enemy = replace(level.enemies[0], at=tuple(at.tolist()), heading=float(np.degrees(angle) - 270))
    return replace(level, factory=tuple(factory.tolist()), enemies=(enemy,))


def rover(trial: Trial) -> Figures:
    return trial.learn(Stage(CUT_OFF, rover_level(trial)))


def reverse(trial: Trial) -> Figures:
    chase = trial.placed("chase")
    still = replace(chase.enemies[0], kind="target")
    seeking = replace(shipped("seek"), factory=chase.factory, enemies=(still,))
    statues = Team("", tuple(brain[:0] for brain in trial.train(Stage(0, chase)).brains))
    standing = mean_exam(statues, chase, trial.seed, 1)[0]
    return trial.learn(mastered(seeking), Stage(CUT_OFF, chase)) | {"standing still %": standing}


def wall(trial: Trial) -> Figures:
    in_the_open, walled = wall_levels(trial)
    return trial.learn(mastered(in_the_open), Stage(CUT_OFF, walled))


def dodge(trial: Trial, sweep: str = "narrow") -> Figures:
    level = trial.placed("dodge")
    level = replace(level, enemies=(replace(level.enemies[0], sweep=sweep),))
    seeking = replace(arrival_only(level), rewards=Rewards(approach_enemy=1))
    _, seeker_hits = mean_exam(trial.train(mastered(seeking)), seeking, trial.seed)
    arrived, hits = mean_exam(trial.train(Stage(DODGE_SECONDS, level)), seeking, trial.seed)
    return {"arrive %": arrived, "hits": hits, "seek team's hits": seeker_hits}


def dodge_wide(trial: Trial) -> Figures:
    return dodge(trial, "wide")


def arrival_only(level: Level) -> Level:
    return replace(level, goal=replace(level.goal, max_hits_taken=None))


def hallway_shares(team: Team, level: Level, seed: int) -> tuple[float, float]:
    """The shares of the team that reach the flag by the upper hallway, and by the lower."""
    exam = Exam(team, arrival_only(level), seed=seed)
    upper = np.zeros(len(team.brains), bool)
    while exam.step():
        crew = exam.world.robots[: len(upper)]
        midway = abs(crew["x"] - level.size[0] / 2) < 1
        upper[midway] = crew["y"][midway] > level.size[1] / 2
    return float((exam.passed & upper).mean()), float((exam.passed & ~upper).mean())


def hallway_level(trial: Trial) -> Level:
    """The factory and the flag lie toward one hallway, so that the team has a used one to give up."""
    rng, level = np.random.default_rng(trial.seed), shipped("hallways")
    side = float(rng.choice((-1, 1)))
    factory = rng.uniform(28, 36), 60 + side * rng.uniform(5, 9)
    flag = replace(level.flags[0], at=(rng.uniform(114, 122), 60 + side * rng.uniform(5, 12)))
    return replace(level, factory=factory, flags=(flag,))


def detour(trial: Trial) -> Figures:
    level = hallway_level(trial)
    run = PlanRun(trial.plan(mastered(level)))
    shares = hallway_shares(run.finish(), level, trial.seed)
    used_upper, trainer = shares[0] > shares[1], run.trainer
    trainer.edit(replace(level, enemies=(Enemy("turret", (98, 68 if used_upper else 52)),)))
    seconds = 0.0
    while (
        seconds < CUT_OFF and hallway_shares(trainer.team(""), trainer.level, int(seconds))[used_upper] < 0.8
    ):
        trainer.run(round(EXAM_INTERVAL * TICKS_PER_SECOND))
        seconds += EXAM_INTERVAL
    return {"seconds": seconds, "used it before %": 100 * max(shares)}


def maze(trial: Trial) -> Figures:
    plan = read_plan("pathfinders")
    team = trial._replace(settings=plan.settings | trial.settings).train(*plan.stages)
    return maze_figures(team, trial.seed)


def maze_figures(team: Team, seed: int, mazes: int = 20) -> Figures:
    """The generated drills are of shapes that the plan's own layouts are not drawn from."""
    figures = {"mazes %": mean_exam(team, shipped("mazes"), seed, mazes)[0]}
    for family in ("switchback", "doorway", "rubble"):
        levels = [replace(generate(family, seed * mazes + n), lifetime=45) for n in range(mazes // 4)]
        figures[f"{family} %"] = statistics.mean(mean_exam(team, level, seed, 1)[0] for level in levels)
    return figures


def transfer(trial: Trial) -> Figures:
    """Twenty tracking turrets, scattered over a 40-unit square around where the target stood."""
    level = trial.placed("range")
    team = trial.train(Stage(180, level, Rewards(approach_enemy=1, hit_target=1)))
    places = np.random.default_rng(trial.seed).uniform(-20, 20, (20, 2)) + level.enemies[0].at
    places = places.clip(3, np.array(level.size) - 3)
    enemies = tuple(Enemy("turret", tuple(at), sweep="tracking") for at in places.tolist())
    crowd = replace(level, enemies=enemies, goal=Goal(reach="enemy", hits=1, seconds=10))
    return {"approach and hit %": mean_exam(team, crowd, trial.seed)[0]}


def memory(trial: Trial) -> Figures:
    in_the_open, walled = wall_levels(trial)
    first, second, shooting = mastered(in_the_open), mastered(walled), trial.placed("range")
    before = mean_exam(trial.train(first, second), walled, trial.seed)[0]
    figures = {"before %": before}
    for label, milestone in (("kept %", True), ("kept without %", False)):
        team = trial.train(first, replace(second, milestone=milestone), Stage(300, shooting))
        figures[label] = 100 * mean_exam(team, walled, trial.seed)[0] / max(before, 1)
        if milestone:
            figures["shooting %"] = mean_exam(team, shooting, trial.seed)[0]
    return figures


DRILLS: dict[str, Callable[[Trial], Figures]] = {
    drill.__name__: drill
    for drill in (seek, rover, reverse, wall, dodge, dodge_wide, detour, maze, transfer, memory)
}


def run_trial(trial: Trial) -> Figures:
    return DRILLS[trial.drill](trial)


def summary(results: list[Figures]) -> str:
    parts = []
    for name in results[0]:
        values = [result[name] for result in results]
        parts.append(f"{name} {statistics.mean(values):.1f}")
        if name.endswith("seconds"):
            parts[-1] += f" (median {statistics.median(values):g}, worst {max(values):g})"
        elif name.endswith("%"):
            parts[-1] += f" ({min(values):.0f} to {max(values):.0f})"
    return "; ".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drills", default=",".join(DRILLS))
    parser.add_argument("--presets", default="default,plain,paper")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--maze-seeds", type=int, default=4, help="each of these runs is long")
    parser.add_argument("--first-seed", type=int, default=2000)
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--scheduler", metavar="ADDRESS")
    args = parser.parse_args()
    settings = {name: float(value) for name, value in (text.split("=") for text in args.set)}
    for drill in args.drills.split(","):
        for preset in args.presets.split(","):
            seeds = args.maze_seeds if drill == "maze" else args.seeds
            trials = [Trial(drill, args.first_seed + n, preset, settings) for n in range(seeds)]
            results = map_jobs(run_trial, trials, workers=args.workers, scheduler=args.scheduler)
            print(f"{drill:10} {preset:8} {summary(results)}", flush=True)


if __name__ == "__main__":
    main()
