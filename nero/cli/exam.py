from dataclasses import asdict

import click

from nero.arena.garrison import GARRISON
from nero.cli.options import json_option, seed_option
from nero.cli.output import report
from nero.errors import blaming
from nero.files.library import Library
from nero.files.schema import fold
from nero.garrison.exam import examine_garrison
from nero.scoring.exam import examine
from nero.training.garrison import names_garrison


@click.command("exam")
@click.argument("team_ref", metavar="TEAM")
@click.argument("level_ref", metavar="LEVEL")
@seed_option
@json_option
def command(team_ref: str, level_ref: str, seed: int, as_json: bool) -> None:
    """Give each brain of TEAM one life on LEVEL, with no learning, and count those that meet its goal.

    With garrison as LEVEL, measure the pillage that a Garrison team allows on maps that it has not seen.
    """
    library = Library()
    team = library.team(team_ref)
    if team.rules == fold(level_ref) == GARRISON or names_garrison(level_ref, library):
        losses = examine_garrison(team, seed=seed)
        report(as_json, asdict(losses), *losses.summary)
        return
    level = library.level(level_ref)
    with blaming(level_ref):
        result = examine(team, level, seed=seed, library=library)
    report(
        as_json,
        asdict(result),
        f"{team.name} on {level.name or level_ref}: {result.passed} of {result.robots} passed",
        f"Hits scored: {result.hits_scored}. Hits taken: {result.hits_taken}.",
    )
