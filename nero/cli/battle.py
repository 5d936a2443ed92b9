from dataclasses import asdict

import click

from nero.battle.match import play_series
from nero.cli.arena import arena_options, chosen_arena
from nero.cli.output import counted, json_option, progress, report, seed_option
from nero.files.library import Library


@click.command("battle")
@click.argument("team_refs", metavar="TEAM TEAM", nargs=2)
@arena_options
@click.option("--rounds", type=click.IntRange(1, 1_000_000), default=1, metavar="N", help="Battles to fight.")
@seed_option
@json_option
def command(
    team_refs: tuple[str, str], level_ref: str | None, territory: bool, rounds: int, seed: int, as_json: bool
) -> None:
    """Fight two teams or squads against each other. They swap sides every round."""
    library = Library()
    teams = library.team(team_refs[0]), library.team(team_refs[1])
    level = chosen_arena(level_ref, territory, [team.rules for team in teams])
    with progress(rounds, "battles") as bar:
        result = play_series(teams, level, rounds, seed, bar.update)
    report(
        as_json,
        asdict(result),
        *(f"{team.name}: {counted(wins, 'win')}" for team, wins in zip(teams, result.wins, strict=True)),
        f"Draws: {result.draws}",
        f"Wins by starting side: {result.wins_by_side[0]} and {result.wins_by_side[1]}",
    )
