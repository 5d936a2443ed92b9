"""A team's history and an assignment's terms, in words."""

from nero.arena.provenance import Activity, Run
from nero.arena.team import Team
from nero.classroom.assignment import Assignment


def duration(seconds: float) -> str:
    """As "4:05" or "2:00:00"."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"


def terms_of(assignment: Assignment) -> dict[str, str]:
    """By heading."""
    hidden = [level.name for level in assignment.hidden_exams] + list(assignment.hidden_opponents)
    lists = {
        "Budget": [f"{duration(assignment.budget)} of training"],
        "Tools": ["sliders", *(tool.replace("_", " ") for tool in assignment.allows)],
        "Practice levels": [level.name for level in assignment.levels],
        "Exams": [level.name for level in assignment.exams],
        "Opponents": [assignment.teams[name].name for name in assignment.opponents],
        "Arena": [assignment.arena.name],
        "Hidden from students": hidden,
    }
    return {heading: ", ".join(words) for heading, words in lists.items() if any(words)}


def history_lines(team: Team) -> list[tuple[str, list[str]]]:
    """A heading for each run, oldest first, with a line for each thing that was done in it."""
    return [(_heading(run), list(map(_line, run.activities))) for run in team.history.runs]


def _heading(run: Run) -> str:
    names = ", ".join(f'"{ancestor.name}"' for ancestor in run.ancestors)
    if run.picks:
        return f"A squad picked from {names}"
    made = f"seed {run.seed}, NERO {run.version} on {run.computer}"
    return f"{duration(run.seconds)} from {names or 'random brains'} ({made})"


def _line(activity: Activity) -> str:
    name, began, seconds = activity.name, duration(activity.began), duration(activity.seconds)
    return {
        "drill": f"{began}  Drilled in {name or 'a field with no name'} for {seconds}",
        "sparring": f"{began}  Sparred with {name} for {seconds}",
        "advice": f"{began}  Advised: {name}",
        "showing": f"{began}  Shown {name}",
    }[activity.kind]
