from pathlib import Path

import click
from msgspec.structs import asdict, replace

from nero.arena.garrison import GARRISON
from nero.arena.level import Rewards
from nero.cli.hints import say_hints
from nero.cli.keeping import Keeper
from nero.cli.options import (
    PATH,
    SEED,
    Seconds,
    chassis_option,
    json_option,
    manoeuvres_option,
    pairs,
    refuse_unused,
    scheduler_option,
    workers_option,
)
from nero.cli.output import report, say
from nero.errors import blaming
from nero.evolution.methods import METHODS
from nero.evolution.settings import PRESETS
from nero.files.library import LEVELS, TEAMS, Library
from nero.files.schema import conform
from nero.teaching.lessons import Lesson
from nero.training.garrison import GarrisonRun, GarrisonTrainer, names_garrison
from nero.training.plan import MAX_SECONDS, Plan, Stage, check_read, read_plan, with_seed
from nero.training.plan_run import PlanRun, stage_files, with_lesson
from nero.training.trainer import MAX_ROBOTS, MIN_ROBOTS, Trainer


@click.command("train")
@click.argument("level_ref", metavar="[LEVEL]", required=False)
@click.option("--seconds", type=Seconds(0, MAX_SECONDS), metavar="S", help="Game time to train for.")
@click.option("--plan", "plan_ref", metavar="PLAN", help="Follow a plan's stages instead of one LEVEL.")
@click.option("--out", type=PATH, metavar="FILE", required=True, help="Where to write the team.")
@click.option("--name", default="", help="If absent: that of its file, unless that is --from.")
@click.option("--from", "team_ref", metavar="TEAM", help="Train this team on, instead of random brains.")
@click.option("--seed", type=SEED, metavar="N", help="The same seed gives the same team; drawn if absent.")
@click.option("--robots", type=click.IntRange(MIN_ROBOTS, MAX_ROBOTS), metavar="N", help="50 if absent.")
@chassis_option
@manoeuvres_option
@click.option("--no-sharpening", is_flag=True, help="In garrison, always take the strongest move.")
@click.option("--reward", "rewards", multiple=True, metavar="NAME=VALUE", help="Move one of LEVEL's sliders.")
@click.option("--preset", type=click.Choice(list(PRESETS), case_sensitive=False), help="Evolution settings.")
@click.option("--method", type=click.Choice(list(METHODS), case_sensitive=False), help="How brains are bred.")
@click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="Change one evolution setting.")
@click.option(
    "--advice",
    multiple=True,
    metavar="ADVICE",
    help="Rules to start from: a ready-made name, a file or the text.",
)
@click.option("--show", "recordings", multiple=True, metavar="RECORDING", help="A recording to imitate.")
@click.option("--imitation", type=float, metavar="0..1", help="How closely to keep to the recordings.")
@click.option(
    "--log",
    type=PATH,
    metavar="FILE",
    help="Where to write the CSV log; the library's logs folder if absent.",
)
@workers_option
@scheduler_option
@json_option
def command(
    level_ref: str | None,
    seconds: float | None,
    plan_ref: str | None,
    out: Path,
    name: str,
    team_ref: str | None,
    seed: int | None,
    robots: int | None,
    chassis: str | None,
    manoeuvres: bool,
    no_sharpening: bool,
    rewards: tuple[str, ...],
    preset: str | None,
    method: str | None,
    settings: tuple[str, ...],
    advice: tuple[str, ...],
    recordings: tuple[str, ...],
    imitation: float | None,
    log: Path | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Train a team on LEVEL for --seconds, or by a --plan, and write it to --out. LEVEL may be garrison.

    Until then, the team so far is kept in your library as "NAME rescued". It stays there if the command is
    stopped or killed, or --out cannot be written in the end.
    """
    library = Library()
    if plan_ref is None:
        refuse_unused("without a --plan that spars", "workers", "scheduler")
        if level_ref is None or seconds is None:
            raise click.UsageError("Give a LEVEL and --seconds, or a --plan.")
        plan = Plan((_stage(level_ref, seconds, rewards, not no_sharpening, library),), name=level_ref)
    elif level_ref or seconds is not None or rewards or no_sharpening:
        raise click.UsageError("A --plan has its own levels, times and rewards; leave those out.")
    else:
        plan = read_plan(plan_ref)
    team_path = library.locate(TEAMS, team_ref) if (team_ref := team_ref or plan.team) else None
    team = library.team(team_path) if team_path else None
    with blaming("--set"):
        changes = plan.settings | pairs(settings) | ({"method": method} if method else {})
        plan = replace(plan, robots=robots or plan.robots, preset=preset or plan.preset, settings=changes)
        check_read(pairs(settings), plan.all_settings().method)
    plan = replace(plan, chassis=chassis or plan.chassis, manoeuvres=manoeuvres or plan.manoeuvres)
    plan = with_seed(plan if seed is None else replace(plan, seed=seed))
    run: PlanRun | GarrisonRun
    inputs: list[str | Path | None]
    if names_garrison(plan.stages[0].level, library):
        if advice or recordings or imitation is not None:
            raise click.UsageError("Garrison takes no advice or recordings.")
        run, inputs = GarrisonRun(plan, team), [plan_ref]
    else:
        plan = with_lesson(plan, Lesson(advice, None, recordings, imitation), library, team)
        run = PlanRun(plan, team=team, library=library)
        inputs = [level_ref and library.locate(LEVELS, level_ref), plan_ref, *stage_files(plan, library)]
    trainer = run.trainer
    keeper = Keeper(trainer, name, out, log, library, team_path, inputs)
    if isinstance(run, PlanRun):
        if team and len(team.brains) > plan.robots:
            say(f"{len(team.brains)} brains take turns in {plan.robots} robots; see --robots.")
        say_hints([plan], run.levels)
    say(f"Seed: {trainer.seed}")

    keeper.follow(run, workers, scheduler)

    facts, summary = (
        _outcome(trainer, run.battles) if isinstance(trainer, Trainer) else _garrison_outcome(trainer)
    )
    report(
        as_json,
        facts | {"game_seconds": trainer.seconds, "births": trainer.learner.births, "seed": trainer.seed},
        *summary,
        f"Team: {out}",
        *([f"Log: {keeper.log}"] if keeper.log else []),
    )


def _stage(
    level_ref: str, seconds: float, rewards: tuple[str, ...], sharpening: bool, library: Library
) -> Stage:
    if names_garrison(level_ref, library):
        if rewards:
            raise click.UsageError("Garrison has no sliders: a team is scored by the pillage alone.")
        return Stage(seconds, GARRISON, sharpening=sharpening)
    if not sharpening:
        raise click.UsageError("--no-sharpening is only for garrison.")
    level = library.level(level_ref)
    with blaming("--reward"):
        return Stage(seconds, level, conform(asdict(level.rewards) | pairs(rewards), Rewards))


def _outcome(trainer: Trainer, battles: int) -> tuple[dict[str, object], list[str]]:
    size = trainer.population_size
    passing = trainer.passing if trainer.seconds >= trainer.level.lifetime else None  # Too soon to say.
    return {"evaluations": trainer.evaluations, "passing": passing, "brains": size, "battles": battles}, [
        f"Trained for {trainer.seconds:g} game s: {trainer.evaluations} lives, {trainer.births} births.",
        *([f"Sparred in {battles:,} battles."] if battles else []),
        *([] if passing is None else [f"About {passing} of {size} meet the goal, by their latest lives."]),
    ]


def _garrison_outcome(trainer: GarrisonTrainer) -> tuple[dict[str, object], list[str]]:
    games, pillage = trainer.evaluator.games, trainer.pillage
    return {"evaluations": games, "pillage": pillage, "brains": len(trainer.learner.team)}, [
        f"Trained for {trainer.seconds:.0f} game s: {games} games, {trainer.learner.births} births.",
        *([] if pillage is None else [f"Pillage in its latest games: {pillage:.1f}% of an idle garrison's."]),
    ]
