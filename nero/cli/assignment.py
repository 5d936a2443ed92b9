from pathlib import Path

import click

from nero.classroom.assignment import read_assignment, shipped_assignments, write_students_copy
from nero.classroom.audit import signed
from nero.classroom.words import terms_of
from nero.cli.options import PATH, check_outputs, json_option, refuse_unused
from nero.cli.output import report
from nero.files.library import TEAMS, Library
from nero.files.naming import find_file
from nero.files.teams import write_team


@click.command("assignment")
@click.argument("ref", metavar="ASSIGNMENT")
@click.option("--out", type=PATH, metavar="FILE", help="Write the students' copy, or the hand-in.")
@click.option("--hand-in", "team_ref", metavar="TEAM", help="Check this team, and write it to --out.")
@click.option("--student", default="", metavar="NAME", help="Who hands it in.")
@json_option
def command(ref: str, out: Path | None, team_ref: str | None, student: str, as_json: bool) -> None:
    """Describe ASSIGNMENT, write the copy that students get, or hand a team in for it.

    ASSIGNMENT is a file, or "lab" or "week". To work on one, drop its file on the game's main menu.
    """
    if not team_ref:
        refuse_unused("without --hand-in", "student")
    elif not (out and student):
        raise click.UsageError("--hand-in needs --student and --out.")
    library, path = Library(), find_file(ref, shipped_assignments(), "built-in assignment")
    assignment = read_assignment(path, library)
    team_path = library.locate(TEAMS, team_ref) if team_ref else None
    check_outputs([out], [path, team_path])
    lists = {
        "allows": list(assignment.allows),
        "levels": [level.name for level in assignment.levels],
        "exams": [level.name for level in assignment.exams],
        "opponents": list(assignment.opponents),
        "hidden_exams": [level.name for level in assignment.hidden_exams],
        "hidden_opponents": list(assignment.hidden_opponents),
    }
    terms = (f"{heading}: {words}" for heading, words in terms_of(assignment).items())
    summary = [assignment.name, *assignment.brief.splitlines(), *terms]
    if out and team_path:
        write_team(signed(library.team(team_path), assignment, student), out)
        summary = [f"Hand in this file: {out}"]
    elif out:
        write_students_copy(assignment, out)
        summary.append(f"The students' copy, with nothing that is hidden: {out}")
    facts = {"name": assignment.name, "brief": assignment.brief, "budget_seconds": assignment.budget, **lists}
    report(as_json, facts | {"file": str(out or path)}, *summary)
