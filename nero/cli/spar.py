from pathlib import Path

import click
from msgspec.structs import replace

from nero.arena.level import Rewards
from nero.cli.keeping import Keeper
from nero.cli.options import (
    PATH,
    SEED,
    chassis_option,
    json_option,
    manoeuvres_option,
    pairs,
    scheduler_option,
    workers_option,
)
from nero.cli.output import counted, report, say
from nero.errors import blaming
from nero.files.library import TEAMS, Library
from nero.files.schema import conform
from nero.scoring.rivals import partners_of
from nero.training.plan import Plan, Stage, with_seed
from nero.training.plan_run import PlanRun, sparring_of, stage_files
from nero.training.sparring.terms import MAX_BATTLES


@click.command("spar")
@click.option(
    "--against", multiple=True, required=True, metavar="TEAM", help='An opponent, or "self". Repeats.'
)
@click.argument("more", nargs=-1, metavar="")
@click.option(
    "--battles",
    type=click.IntRange(1, MAX_BATTLES),
    required=True,
    metavar="N",
    help="All that are fought, to breed and to choose.",
)
@click.option("--out", type=PATH, metavar="FILE", required=True, help="Where to write the team.")
@click.option("--name", default="", help="If absent: that of its file, unless that is --from.")
@click.option("--from", "team_ref", metavar="TEAM", help="Train this team on, instead of random brains.")
@click.option("--level", "arenas", multiple=True, metavar="LEVEL", help="An arena. Repeats.  [default: open]")
@chassis_option
@manoeuvres_option
@click.option(
    "--reward", "rewards", multiple=True, metavar="NAME=VALUE", help="A slider, to shape the style."
)
@click.option("--seed", type=SEED, metavar="N", help="The same seed gives the same team; drawn if absent.")
@workers_option
@scheduler_option
@json_option
def command(
    against: tuple[str, ...],
    more: tuple[str, ...],
    battles: int,
    out: Path,
    name: str,
    team_ref: str | None,
    arenas: tuple[str, ...],
    chassis: str | None,
    manoeuvres: bool,
    rewards: tuple[str, ...],
    seed: int | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Evolve a team on real battles, and write the best squad to --out.

    Until then, the squad so far is kept in your library as "NAME rescued", as by `nero train`.
    """
    library = Library()
    with blaming("--reward"):
        sliders = conform(pairs(rewards), Rewards)
    with blaming("Sparring"):
        stage = conform({"battles": battles, "against": against + more, "arenas": arenas}, Stage)
    stage = replace(stage, rewards=sliders)
    plan = with_seed(
        Plan((stage,), name or out.stem, seed=seed, chassis=chassis, manoeuvres=manoeuvres or None)
    )
    team_path = library.locate(TEAMS, team_ref) if team_ref else None
    team = library.team(team_path) if team_path else None
    sparring_of(stage, library, partners_of(team) if team else {}, team)  # Its errors speak of no plan.
    run = PlanRun(plan, team=team, library=library)
    trainer, sparring = run.trainer, run.trainer.spell
    assert sparring is not None
    keeper = Keeper(
        trainer, name, out, None, library, team_path, [*stage_files(plan, library), *against, *more]
    )
    say(f"Seed: {trainer.seed}")
    keeper.follow(run, workers, scheduler)

    form, promotions = sparring.form, len(sparring.promotions)
    facts = {"battles": run.battles, "game_seconds": sparring.seconds, "seed": trainer.seed}
    report(
        as_json,
        facts | {"improvements": promotions, "trials": form.battles, "trials_won": form.wins},
        f"Sparred in {counted(run.battles, 'battle')}, for {sparring.seconds:,.0f} game s.",
        f"The squad improved {counted(promotions, 'time')}."
        if promotions
        else "There were too few battles to put a squad on trial."
        if sparring.brains
        else "No better squad was found, so the brains are unchanged.",
        *([f"It won {form.wins:g} of its {counted(form.battles, 'trial')}."] if form.battles else []),
        f"Team: {out}",
    )
