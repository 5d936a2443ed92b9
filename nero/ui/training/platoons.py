"""Which part of a squad goes to a debrief's drill. A team trains in one build, and a squad may mix them."""

from collections.abc import Callable
from contextlib import suppress

from nero.arena.provenance import fingerprint
from nero.arena.team import Team
from nero.battle.report import Series, Tally
from nero.battle.squad import Platoon, platoons_of
from nero.errors import NeroError
from nero.files.library import Library
from nero.ui.app import App
from nero.ui.kit.dialogs import Pick
from nero.ui.kit.listbox import Row
from nero.ui.kit.words import counted
from nero.ui.pickers import builds_text


def choose_platoon(app: App, series: Series, drill: Callable[[Platoon | None], object]) -> None:
    """Of blue. One that has a single build is drilled whole, with no question."""
    if len(series.teams[0].builds) == 1:
        drill(None)
        return

    def tally(platoon: Platoon) -> Tally:
        return series.platoons[0].get(platoon.team.name, Tally())

    def lead(platoon: Platoon) -> float:
        return (tally(platoon).hits - tally(platoon).hits_taken) / max(tally(platoon).robots, 1)

    def row(platoon: Platoon) -> Row[Platoon]:
        figures = f"{counted(tally(platoon).hits, 'hit')}, {tally(platoon).hits_taken} taken"
        return Row(
            platoon, platoon.team.name, f"{builds_text(platoon.team.builds) or 'standard'} · {figures}"
        )

    rows = [row(platoon) for platoon in sorted(platoons_of(series.teams[0]), key=lead)]
    text = (
        "This squad mixes kinds of robot, and a team trains as one kind. The platoon that did worst comes "
        "first. Rematch puts it back in the squad."
    )
    app.push(Pick(app, "Drill which platoon?", text, rows, "Drill", drill))


def holds(team: Team, part: Team) -> bool:
    brains = {fingerprint([brain]) for brain in team.brains}
    return team.builds == part.builds and all(fingerprint([brain]) in brains for brain in part.brains)


def source_of(library: Library, platoon: Team) -> Team:
    """The whole team that it was picked from, if the library still has that."""
    with suppress(NeroError):
        if holds(team := library.team(platoon.name), platoon):
            return team
    return platoon
