"""What a team's history shows without being run again, and whether it keeps to an assignment."""

import dataclasses
from collections.abc import Iterator

from msgspec.structs import replace

from nero.arena.chassis import USUAL_CHASSIS, Build
from nero.arena.level import MAX_NAME_LENGTH
from nero.arena.provenance import fingerprint
from nero.arena.team import Team
from nero.classroom.assignment import Assignment
from nero.classroom.words import duration
from nero.errors import NeroError
from nero.evolution.settings import PRESETS
from nero.training.journal import Step, read_journals
from nero.training.trainer import USUAL_ROBOTS

_GRACE = 1.0  # Game seconds.


def history_gaps(team: Team) -> list[str]:
    """A sentence on each way in which its history does not account for it."""
    runs, claimed = team.history.runs, duration(team.trained_seconds)
    if not runs:
        return [
            f"It has no history, so nothing bears out its {claimed} of training. "
            "Teams from earlier versions of NERO have none, nor do those made by hand or by a script."
        ]
    gaps = [f'It began from "{stranger.name}", which has no history.' for stranger in team.history.strangers]
    if runs[-1].fingerprint != fingerprint(team.brains):
        gaps.append("Its brains are not those that its history ends with.")
    if abs(runs[-1].trained_seconds - team.trained_seconds) > _GRACE:
        gaps.append(
            f"It claims {claimed} of training, and its history has {duration(runs[-1].trained_seconds)}."
        )
    return gaps


def breaches(team: Team, assignment: Assignment, doubts: bool = True) -> list[str]:
    """A sentence on each of the assignment's terms that the team breaks, and on any `doubts`."""
    found, runs = [], team.history.runs
    tools = {tool for build in team.builds for tool in tools_of(build)}
    tools |= {"squad"} if any(run.picks for run in runs) else set()
    if (spent := max(team.history.seconds_spent, team.trained_seconds)) > assignment.budget + _GRACE:
        found.append(
            f"It has {duration(spent)} of training, and the budget is {duration(assignment.budget)}."
        )
    try:
        for steps in read_journals(runs):
            tools.update(tool for step in steps for tool in _tools_in(step, assignment))
    except ValueError as error:
        found += [f"Not all its tools can be checked: {error}."] * doubts
    if used := tools - set(assignment.allows):
        found.append(f"It used {', '.join(sorted(used))}, which the assignment does not allow.")
    return found


def check_hand_in(team: Team, assignment: Assignment) -> None:
    if problems := history_gaps(team) + breaches(team, assignment, doubts=False):
        raise NeroError(f'"{team.name}" cannot be handed in for "{assignment.name}". {" ".join(problems)}')


def signed(team: Team, assignment: Assignment, student: str) -> Team:
    """The team as it is handed in."""
    if not 0 < len(student.strip()) <= MAX_NAME_LENGTH:
        raise NeroError(f"A hand-in needs the student's name, of at most {MAX_NAME_LENGTH} letters.")
    check_hand_in(team, assignment)
    history = replace(team.history, student=student.strip(), assignment=assignment.name)
    return dataclasses.replace(team, history=history)


def tools_of(build: Build) -> list[str]:
    return ["chassis"] * (build.chassis != USUAL_CHASSIS) + ["manoeuvres"] * build.manoeuvres


def _tools_in(step: Step, assignment: Assignment) -> Iterator[str]:
    tools = {
        "milestone": step.command == "milestone",
        "advice": step.advice,
        "showing": step.recordings,
        "sparring": step.command == "spar",
    }
    yield from (tool for tool, used in tools.items() if used)
    yield from tools_of(step.build)
    if step.command == "drive" and "field" not in assignment.allows:
        yield "driving"
    if step.level:
        if not assignment.permits(step.level):
            yield "another field"
        if assignment.admitted(step.level) != step.level:
            yield "Meet goal"
    if step.settings not in (None, PRESETS["default"]) or (
        step.command == "start" and step.robot != USUAL_ROBOTS
    ):
        yield "other evolution settings"
