from statistics import fmean

import click
import msgspec
from msgspec.structs import asdict

from nero.classroom.assignment import find_assignment
from nero.classroom.audit import breaches, history_gaps
from nero.classroom.words import duration, history_lines
from nero.cli.options import json_option
from nero.cli.output import counted, progress, report
from nero.evolution.genome import hidden_nodes
from nero.files.library import TEAMS, Library
from nero.training.rerun import Rerun


@click.command("info")
@click.argument("team_ref", metavar="TEAM")
@click.option("--verify", is_flag=True, help="Run its history again, and compare the brains.")
@click.option(
    "--assignment", metavar="ASSIGNMENT", help="Check it against this assignment's budget and tools."
)
@json_option
def command(team_ref: str, verify: bool, assignment: str | None, as_json: bool) -> None:
    """Describe TEAM: its size, its history and the size of its brains."""
    library = Library()
    path = library.locate(TEAMS, team_ref)
    team = library.team(path)
    links = fmean(int(brain["enabled"].sum()) for brain in team.brains)
    hidden = fmean(len(hidden_nodes(brain)) for brain in team.brains)
    sources = list(dict.fromkeys(team.origins))
    chassis = sorted({build.chassis for build in team.builds})
    facts: dict[str, object] = {
        "name": team.name,
        "brains": len(team.brains),
        "file": str(path),
        "rules": team.rules,
        "trained_seconds": team.trained_seconds,
        "seed": team.seed,
        "mean_links": links,
        "mean_hidden_nodes": hidden,
        "milestones": len(team.milestones),
        "level": team.level.name if team.level else None,
        "source_teams": sources,
        "chassis": chassis,
        "manoeuvres": any(build.manoeuvres for build in team.builds),
        "student": team.history.student or None,
        "assignment": team.history.assignment or None,
        "history": [
            msgspec.to_builtins(asdict(run) | {"journal": bool(run.journal)}) for run in team.history.runs
        ],
    }
    terms = find_assignment(assignment, library) if assignment else None
    remarks = history_gaps(team) + (breaches(team, terms) if terms else [])
    if verify:
        rerun = Rerun(team, library, terms.partners if terms else None)
        with progress(100, "%") as bar:
            for share in rerun:
                bar.update(int(100 * share) - bar.n)
        facts["verified"] = rerun.verdict.outcome
        remarks.append(rerun.verdict.text)
    facts["notes"] = remarks
    summary = [
        f"{team.name}: {counted(len(team.brains), 'brain')}, {team.rules} rules",
        f"Trained for {duration(team.trained_seconds)} of game time"
        + (f', last on "{facts["level"]}"' if facts["level"] else ""),
        *([] if team.seed is None else [f"Seed of its latest training: {team.seed}"]),
        f"A brain has {links:.1f} links and {hidden:.1f} hidden nodes on average",
        f"Chassis: {', '.join(chassis)}" + ", with manoeuvres" * bool(facts["manoeuvres"]),
        *([f"A squad picked from {', '.join(sources)}"] if sources else []),
        f"File: {path}",
    ]
    if team.history.student:
        summary.append(f'Handed in by {team.history.student} for "{team.history.assignment}"')
    for heading, lines in history_lines(team):
        summary += [heading, *(f"  {line}" for line in lines)]
    report(as_json, facts, *summary, *remarks)
