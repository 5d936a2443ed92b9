from contextlib import closing
from pathlib import Path

import click
import msgspec

from nero.battle.entries import files_in
from nero.battle.publish import PAGE_FILE
from nero.battle.tournament import Tournament
from nero.cli.arena import arena_options, chosen_arena
from nero.cli.options import (
    PATH,
    folder_option,
    json_option,
    refuse_unused,
    scheduler_option,
    seed_option,
    workers_option,
)
from nero.cli.output import progress, report, say
from nero.files.library import team_entry


@click.command("tournament")
@click.argument("folder", type=PATH)
@folder_option
@click.option("--rounds", type=click.IntRange(1), default=1, metavar="N", help="Each is two battles a pair.")
@arena_options
@seed_option
@workers_option
@scheduler_option
@json_option
def command(
    folder: Path,
    out: Path,
    rounds: int,
    level_ref: str | None,
    territory: bool,
    seed: int,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Fight every team in FOLDER, and in the folders within it, against every other, from both sides.

    What is not a team is listed as skipped. If a run is interrupted, the same command resumes it.
    """
    if scheduler:
        refuse_unused("with --scheduler", "workers")
    files = files_in(folder, out)
    level = chosen_arena(
        level_ref, territory, [team.rules for team in map(team_entry, files) if not team.problem]
    )
    tournament = Tournament(files, out, level, rounds=rounds, seed=seed, folder=folder)
    if tournament.archive:
        say(f"{out} holds battles that are no part of this tournament; see {tournament.archive} for those.")
    results = tournament.results
    resumed, total = results.fought, len(results.battles)
    try:
        with (
            progress(total, "battles", resumed) as bar,
            closing(tournament.play(workers, scheduler)) as battles,
        ):
            for _ in battles:
                bar.update()
    except KeyboardInterrupt:
        say(f"{results.fought:,} of {total:,} battles are saved. The same command resumes the tournament.")
        raise
    standings, labels = results.standings(), results.labels()
    facts = {
        "standings": standings,
        "skipped": results.skipped,
        "battles": total,
        "resumed": resumed,
        "page": str(out / PAGE_FILE),
    }
    report(
        as_json,
        msgspec.to_builtins(facts),
        "Rank  Points   Won  Drawn   Lost      Rating  Team",
        *(
            f"{team.rank:4}  {team.points:6g}  {team.wins:4}  {team.draws:5}  {team.losses:5}  "
            f"{team.rating:4} ± {team.uncertainty:3}  {labels[team.entrant]}"
            for team in standings
        ),
        *(f"Skipped {skipped.file}: {skipped.reason}" for skipped in results.skipped),
        f"Results: {out / PAGE_FILE}",
    )
