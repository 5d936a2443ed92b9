from dataclasses import asdict

import click

from nero.cli.options import json_option, seed_option
from nero.cli.output import report
from nero.errors import blaming
from nero.files.library import Library
from nero.scoring.exam import examine


@click.command("exam")
@click.argument("team_ref", metavar="TEAM")
@click.argument("level_ref", metavar="LEVEL")
@seed_option
@json_option
def command(team_ref: str, level_ref: str, seed: int, as_json: bool) -> None:
    """Give each brain of TEAM one life on LEVEL, with no learning, and count those that meet its goal."""
    library = Library()
    team, level = library.team(team_ref), library.level(level_ref)
    with blaming(level_ref):
        result = examine(team, level, seed=seed, library=library)
    report(
        as_json,
        asdict(result),
        f"{team.name} on {level.name or level_ref}: {result.passed} of {result.robots} passed",
        f"Hits scored: {result.hits_scored}. Hits taken: {result.hits_taken}.",
    )
