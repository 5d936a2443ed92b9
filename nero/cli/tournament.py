import itertools
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import click
import msgspec
from msgspec.structs import asdict

from nero.battle.entries import files_in, leaving_out
from nero.battle.publish import PAGE_FILE
from nero.battle.results import places
from nero.battle.territory import for_territory
from nero.classroom.assignment import find_assignment
from nero.classroom.gradebook import BOOK_PAGE, Grade
from nero.classroom.handbacks import HAND_BACKS, USUAL_REPLAYS
from nero.classroom.marking import Headway, Marking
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
from nero.files.library import Library


@click.command("tournament")
@click.argument("source", metavar="FOLDER_OR_ZIP", type=PATH)
@folder_option
@click.option(
    "--assignment", "assignment_ref", metavar="ASSIGNMENT", help="Mark each student's latest team by it."
)
@click.option("--verify", is_flag=True, help="Run every team's history again.")
@click.option("--leave-out", "left_out", multiple=True, metavar="FILE", help="Skip it, by its path within.")
@click.option(
    "--rounds",
    type=click.IntRange(1),
    metavar="N",
    help="Each is two battles a pair.  [default: by class size]",
)
@click.option(
    "--replays",
    type=click.IntRange(0),
    default=USUAL_REPLAYS,
    show_default=True,
    metavar="N",
    help="Handed back for each team.",
)
@arena_options
@seed_option
@workers_option
@scheduler_option
@json_option
def command(
    source: Path,
    out: Path,
    assignment_ref: str | None,
    verify: bool,
    left_out: tuple[str, ...],
    rounds: int | None,
    replays: int,
    level_ref: str | None,
    territory: bool,
    seed: int,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Fight every team in FOLDER_OR_ZIP against every other, and write a gradebook and hand-backs.

    Folders and zips within it are searched, and what is not a team is listed as skipped. If a run is
    interrupted, the same command resumes it.
    """
    if scheduler:
        refuse_unused("with --scheduler", "workers")
    assignment = find_assignment(assignment_ref, Library()) if assignment_ref else None
    files = leaving_out(files_in(source, out), left_out)
    teams = [file.team for file in files if file.team]
    if assignment and not level_ref:
        level = for_territory(assignment.arena) if territory else assignment.arena
    else:
        level = chosen_arena(level_ref, territory, [team.rules for team in teams])
    if not assignment and any(team.history.assignment for team in teams):
        say("Some of these teams were handed in for an assignment. To mark them by it, add --assignment.")
    marking = Marking(files, out, level, assignment, rounds=rounds, seed=seed, verify=verify, replays=replays)
    if archive := marking.tournament.archive:
        say(f"{out} holds battles that are no part of this tournament; see {archive} for those.")
    results, book = marking.tournament.results, marking.book
    resumed, total = results.fought, len(results.battles)
    try:
        with closing(marking.run(workers, scheduler)) as steps:
            _show(steps)
    except KeyboardInterrupt:
        say(f"{results.fought:,} of {total:,} battles are saved. The same command resumes the tournament.")
        raise
    standings, labels = results.standings(), results.labels()
    place = places(standings)
    facts = {
        "standings": standings,
        "skipped": results.skipped,
        "alike": [row._asdict() for row in book.alike],
        "tests": book.tests,
        "grades": [asdict(grade) | {"marks": [mark.mean for mark in grade.marks]} for grade in book.grades],
        "battles": total,
        "resumed": resumed,
        "page": str(out / PAGE_FILE),
        "gradebook": str(out / BOOK_PAGE),
        "hand_backs": str(out / HAND_BACKS),
    }
    report(
        as_json,
        msgspec.to_builtins(facts),
        "  Place  Points   Won  Drawn   Lost      Rating  Team",
        *(
            f"{place[team.entrant]:>7}  {team.points:6g}  {team.wins:4}  {team.draws:5}  {team.losses:5}  "
            f"{team.rating:4} ± {team.uncertainty:3}  {labels[team.entrant]}"
            for team in standings
        ),
        *(f"Skipped {skipped.file}: {skipped.reason}" for skipped in results.skipped),
        *(f"{grade.file}: {' '.join(grade.notes)}" for grade in book.grades if grade.file and grade.notes),
        *([_checks(book.grades)] if verify else []),
        f"Results, for everybody: {facts['page']}",
        f"Gradebook, for you alone: {facts['gradebook']}",
        f"A folder for each student: {facts['hand_backs']}",
    )


def _checks(grades: Iterable[Grade]) -> str:
    counts = Counter(grade.history for grade in grades if grade.file)
    text = "Histories: " + ", ".join(f"{outcome} {count}" for outcome, count in counts.most_common()) + "."
    excuse = (
        " An inexact one is from another version or kind of computer, and says nothing about its student."
    )
    return text + excuse * ("inexact" in counts)


def _show(steps: Iterable[Headway]) -> None:
    """A bar for each task."""
    for task, group in itertools.groupby(steps, lambda step: step.task):
        first = next(group)
        with progress(first.total, task, first.done) as bar:
            for _ in group:  # noqa: B031 (it goes on from the first)
                bar.update()
