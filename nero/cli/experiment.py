from contextlib import closing, suppress
from pathlib import Path

import click

from nero.cli.hints import say_hints
from nero.cli.options import (
    SEED,
    Seconds,
    folder_option,
    json_option,
    number_or_word,
    refuse_unused,
    scheduler_option,
    split_pair,
    workers_option,
)
from nero.cli.output import progress, report, say
from nero.errors import blaming
from nero.files.disk import check_writable, contents_of
from nero.files.folders import claimed, set_aside
from nero.files.saver import Saver
from nero.files.schema import fold
from nero.stopping import stops_deferred
from nero.training.curves import EXAM_INTERVAL, LEARNED_SHARE
from nero.training.findings import CURVES_FILE, DRAFTS_FOLDER, FILES, PLOT_FILE, write_findings
from nero.training.plan import MAX_SECONDS, Plan, Stage, read_plan
from nero.training.trials import MAX_RUNS, Experiment


@click.command("experiment")
@click.argument("plan_ref", metavar="[PLAN]", required=False)
@click.option("--level", "level_ref", metavar="LEVEL", help="Train on this one level instead of by a PLAN.")
@click.option("--seconds", type=Seconds(0, MAX_SECONDS), metavar="S", help="Game time on --level.")
@folder_option
@click.option(
    "--vary", "varied", multiple=True, metavar="NAME=A,B", help="Values to try of a setting, or of preset."
)
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_RUNS),
    default=20,
    show_default=True,
    metavar="N",
    help="Runs of each variant.",
)
@click.option("--first-seed", type=SEED, default=0, metavar="N", help="The others follow it.")
@click.option(
    "--every",
    type=Seconds(1, MAX_SECONDS),
    default=EXAM_INTERVAL,
    show_default=True,
    metavar="S",
    help="Game time between exams.",
)
@workers_option
@scheduler_option
@json_option
def command(
    plan_ref: str | None,
    level_ref: str | None,
    seconds: float | None,
    out: Path,
    varied: tuple[str, ...],
    seeds: int,
    first_seed: int,
    every: float,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Run PLAN over many seeds and settings, with exams all through its last stage.

    Every combination of the --vary values is a variant. Writes each exam and a summary as CSV, and a plot of
    the learning curves. They are brought up to date as runs finish, and earlier results move to a folder
    inside.
    """
    if scheduler:
        refuse_unused("with --scheduler", "workers")
    if plan_ref and level_ref is None and seconds is None:
        plan = read_plan(plan_ref)
    elif level_ref and not plan_ref and seconds is not None:
        plan = Plan((Stage(seconds, level_ref),), name=Path(level_ref).stem)
    else:
        raise click.UsageError("Give a PLAN, or else --level and --seconds.")
    with blaming("--vary"):
        vary = _values(varied)
    experiment = Experiment(plan, range(first_seed, first_seed + seeds), vary, every)
    with claimed(out):
        for name in FILES:
            check_writable(out / name)
        say_hints([variant.plan for variant in experiment.variants], experiment.levels)
        if archive := set_aside(out, [*FILES, DRAFTS_FOLDER]):
            say(f"{out} held earlier results; see {archive} for those.")
        _play(experiment, out, workers, scheduler)

    rows = [(variant, variant.summary()) for variant in experiment.variants]
    report(
        as_json,
        {
            "variants": [{"settings": variant.choices, **summary.shown()} for variant, summary in rows],
            "curves": str(out / CURVES_FILE),
            "plot": str(out / PLOT_FILE),
        },
        f"{'':12}{f'Seconds until {LEARNED_SHARE:.0%} pass':>34}   Pass at the end",
        f"{'Learned':>10}  {'Mean':>11} {'Median':>11} {'Worst':>10}   {'Mean':>8} {'Worst':>6}  Variant",
        *(
            f"{f'{s.learned} of {s.runs}':>10}  {f'{s.mean_seconds:.1f}':>11} {f'{s.median_seconds:g}':>11} "
            f"{f'{s.worst_seconds:g}':>10}   {s.mean_final:8.1f} {s.worst_final:6}  {variant.label}"
            for variant, s in rows
        ),
        f"Results: {out}",
    )


def _play(experiment: Experiment, out: Path, workers: int | None, scheduler: str | None) -> None:
    saved, drafts = 0, out / DRAFTS_FOLDER

    def save() -> None:
        nonlocal saved
        if experiment.finished > saved:
            with stops_deferred():
                write_findings(experiment, out)
                saved = experiment.finished

    saver, runs = Saver(save), experiment.play(workers, scheduler, drafts)
    try:
        with progress(experiment.runs, "runs") as bar, closing(runs):
            for _ in runs:
                saver.step()
                bar.update()
    finally:
        save()
        if 0 < saved < experiment.runs:
            say(f"{out} holds the {saved:,} of {experiment.runs:,} runs that finished.")
        if contents_of(drafts):
            say(f"{drafts} holds the exams of runs that were under way.")
        with suppress(OSError):
            drafts.rmdir()


def _values(texts: tuple[str, ...]) -> dict[str, list[float | str]]:
    vary: dict[str, list[float | str]] = {}
    for text in texts:
        name, listed = split_pair(text, "NAME=A,B")
        values = [number_or_word(value) for value in listed.split(",") if value.strip()]
        vary.setdefault(fold(name), []).extend(values)
    return vary
