import math
from contextlib import suppress
from pathlib import Path

import click
from msgspec.structs import asdict, replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Rewards
from nero.cli.options import PATH, SEED, Seconds, check_outputs, json_option, number_or_word, split_pair
from nero.cli.output import progress, report, say
from nero.errors import NeroError, blaming
from nero.evolution.methods import METHODS
from nero.evolution.settings import PRESETS
from nero.files.disk import check_writable, is_file
from nero.files.library import LEVELS, TEAMS, Library
from nero.files.naming import safe_stem
from nero.files.schema import conform, fold
from nero.files.teams import encode_team, write_team
from nero.teaching.lessons import Lesson
from nero.training.plan import MAX_SECONDS, Plan, PlanRun, Stage, read_plan, stage_files, with_lesson
from nero.training.runlog import keep_log, write_csv
from nero.training.trainer import MAX_ROBOTS, MIN_ROBOTS

_STEP_TICKS = 10 * TICKS_PER_SECOND  # Between updates of the progress bar.


@click.command("train")
@click.argument("level_ref", metavar="[LEVEL]", required=False)
@click.option("--seconds", type=Seconds(0, MAX_SECONDS), metavar="S", help="Game time to train for.")
@click.option("--plan", "plan_ref", metavar="PLAN", help="Follow a plan's stages instead of one LEVEL.")
@click.option("--out", type=PATH, metavar="FILE", required=True, help="Where to write the team.")
@click.option("--name", default="", help="The team's name; that of its file if absent.")
@click.option("--from", "team_ref", metavar="TEAM", help="Train this team on, instead of random brains.")
@click.option("--seed", type=SEED, metavar="N", help="The same seed gives the same team.")
@click.option("--robots", type=click.IntRange(MIN_ROBOTS, MAX_ROBOTS), metavar="N", help="50 if absent.")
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
    rewards: tuple[str, ...],
    preset: str | None,
    method: str | None,
    settings: tuple[str, ...],
    advice: tuple[str, ...],
    recordings: tuple[str, ...],
    imitation: float | None,
    log: Path | None,
    as_json: bool,
) -> None:
    """Train a team on LEVEL for --seconds, or by a --plan, and write it to --out.

    If it is interrupted, or --out cannot be written in the end, the team is saved in your library instead.
    """
    library = Library()
    if plan_ref is None:
        if level_ref is None or seconds is None:
            raise click.UsageError("Give a LEVEL and --seconds, or a --plan.")
        level = library.level(level_ref)
        with blaming("--reward"):
            sliders = conform(asdict(level.rewards) | _pairs(rewards), Rewards)
        plan = Plan((Stage(seconds, level, sliders),), name=level_ref)
    elif level_ref or seconds is not None or rewards:
        raise click.UsageError("A --plan has its own levels, times and rewards; leave those out.")
    else:
        plan = read_plan(plan_ref)
    team_path = library.locate(TEAMS, team_ref) if (team_ref := team_ref or plan.team) else None
    team = library.team(team_path) if team_path else None
    with blaming("--set"):
        changes = plan.settings | _pairs(settings) | ({"method": method} if method else {})
        plan = replace(plan, robots=robots or plan.robots, preset=preset or plan.preset, settings=changes)
    plan = with_lesson(plan, Lesson(advice, None, recordings, imitation), library, team)
    run = PlanRun(plan, seed=seed, team=team, library=library)
    trainer = run.trainer
    encode_team(trainer.team(name), "--name")  # One that cannot be saved is refused now, not after training.
    inputs = [level_ref and library.locate(LEVELS, level_ref), plan_ref, *stage_files(plan, library)]
    if team_path and is_file(out) and out.samefile(team_path):  # Training in place.
        check_writable(out)
        check_outputs([log], [*inputs, out])
    else:
        check_outputs([out, log], [*inputs, team_path])
    if team and len(team.brains) > trainer.world.crew_size:
        say(f"{len(team.brains)} brains take turns in {trainer.world.crew_size} robots; see --robots.")

    _train(run, name, out, library)
    if log:
        write_csv(trainer.history, log)
    else:
        try:
            log = keep_log(trainer.history, library, name or out.stem)
        except NeroError as error:  # The team is safe, and nobody asked for this file.
            say(f"No log was kept: {error}")

    facts = {"game_seconds": trainer.seconds, "evaluations": trainer.evaluations, "births": trainer.births}
    size, passing = trainer.population_size, trainer.passing
    report(
        as_json,
        facts | {"passing": passing, "brains": size},
        f"Trained for {trainer.seconds:g} game s: {trainer.evaluations} lives, {trainer.births} births.",
        *([] if passing is None else [f"{passing} of {size} met the goal in their last whole life."]),
        f"Team: {out}",
        *([f"Log: {log}"] if log else []),
    )


def _train(run: PlanRun, name: str, out: Path, library: Library) -> None:
    trainer = run.trainer
    try:
        with progress(math.ceil(run.total_seconds), "game seconds") as bar:
            while not run.done:
                run.run(_STEP_TICKS)
                bar.update(int(trainer.seconds) - bar.n)
        write_team(trainer.team(name), out)
    except BaseException:  # Ctrl+C, a closed pipe or a full disk must not cost the training so far.
        spare = library.free_team_name(f"{safe_stem(name or out.stem)} rescued")
        with suppress(NeroError):  # The first error is the one to report.
            library.save_team(trainer.team(spare))
            say(f'After {trainer.seconds:.0f} game s, the team is in your library: --from "{spare}"')
        raise


def _pairs(texts: tuple[str, ...]) -> dict[str, bool | int | float | str]:
    pairs = (split_pair(text, "NAME=VALUE") for text in texts)
    return {fold(name): number_or_word(value) for name, value in pairs}
