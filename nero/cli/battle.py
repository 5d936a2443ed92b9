from dataclasses import asdict
from pathlib import Path

import click

from nero.battle.match import MAX_ROUNDS, SeriesResult, play_series, round_match
from nero.battle.replay import record, write_replay
from nero.cli.arena import arena_options, chosen_arena
from nero.cli.options import PATH, check_outputs, json_option, seed_option, workers_option
from nero.cli.output import counted, progress, report
from nero.files.library import LEVELS, TEAMS, Library


@click.command("battle")
@click.argument("first_ref", metavar="TEAM")
@click.argument("second_ref", metavar="TEAM")
@arena_options
@click.option(
    "--rounds", type=click.IntRange(1, MAX_ROUNDS), default=1, metavar="N", help="Battles to fight."
)
@click.option("--replay", type=PATH, metavar="FILE", help="Save the first battle, for `nero replay`.")
@seed_option
@workers_option
@json_option
def command(
    first_ref: str,
    second_ref: str,
    level_ref: str | None,
    territory: bool,
    rounds: int,
    replay: Path | None,
    seed: int,
    workers: int | None,
    as_json: bool,
) -> None:
    """Fight two teams or squads against each other. They swap sides every round."""
    library = Library()
    teams = library.team(first_ref), library.team(second_ref)
    level = chosen_arena(level_ref, territory, [team.rules for team in teams])
    result = SeriesResult((0, 0), (0, 0), 0)
    if replay:
        inputs = [library.locate(TEAMS, ref) for ref in (first_ref, second_ref)]
        check_outputs([replay], [*inputs, level_ref and library.locate(LEVELS, level_ref)])
        recording = record(match := round_match(teams, level, seed, 0))
        match.finish()
        write_replay(recording, replay)

    def count(so_far: SeriesResult) -> None:
        nonlocal result
        result = so_far
        bar.update()

    try:
        with progress(rounds, "battles") as bar:
            play_series(teams, level, rounds, seed, count, workers)
    finally:
        if fought := sum(result.wins) + result.draws:
            report(
                as_json,
                asdict(result) | {"battles": fought},
                *([f"Stopped after {fought:,} of {rounds:,} battles."] if fought < rounds else []),
                *(f"{t.name}: {counted(wins, 'win')}" for t, wins in zip(teams, result.wins, strict=True)),
                f"Draws: {result.draws}",
                *([f"Ran to the time limit: {result.timeouts}"] if result.timeouts else []),
                f"Wins by starting side: {result.wins_by_side[0]} and {result.wins_by_side[1]}",
                *([f"Replay: {replay}"] if replay else []),
            )
