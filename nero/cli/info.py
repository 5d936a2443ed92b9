from statistics import fmean

import click

from nero.cli.options import json_option
from nero.cli.output import counted, report
from nero.evolution.genome import hidden_nodes
from nero.files.library import TEAMS, Library


@click.command("info")
@click.argument("team_ref", metavar="TEAM")
@json_option
def command(team_ref: str, as_json: bool) -> None:
    """Describe TEAM: its size, its training and the size of its brains."""
    library = Library()
    path = library.locate(TEAMS, team_ref)
    team = library.team(path)
    links = fmean(int(brain["enabled"].sum()) for brain in team.brains)
    hidden = fmean(len(hidden_nodes(brain)) for brain in team.brains)
    sources = list(dict.fromkeys(team.origins))
    facts = {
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
    }
    minutes, seconds = divmod(round(team.trained_seconds), 60)
    summary = [
        f"{team.name}: {counted(len(team.brains), 'brain')}, {team.rules} rules",
        f"Trained for {minutes}:{seconds:02} of game time"
        + (f', last on "{facts["level"]}"' if facts["level"] else ""),
        *([] if team.seed is None else [f"Seed of its latest training: {team.seed}"]),
        f"A brain has {links:.1f} links and {hidden:.1f} hidden nodes on average",
        *([f"A squad picked from {', '.join(sources)}"] if sources else []),
        f"File: {path}",
    ]
    report(as_json, facts, *summary)
