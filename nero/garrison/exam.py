"""The Garrison exam: a team's best brain plays maps that training never shows."""

from dataclasses import dataclass

from nero.arena.garrison import GARRISON
from nero.arena.team import Team
from nero.chance import Rng, make_rng
from nero.errors import NeroError
from nero.evolution.genome import make_genome
from nero.garrison.game import ROBOTS, TURNS
from nero.garrison.play import Table

EXAM_MAPS = 200
_EXAM_STREAM = 3  # Training draws its maps from another.


@dataclass(frozen=True)
class GarrisonResult:
    """Pillage is in percent of what an idle garrison loses on the same maps."""

    pillage: float  # Always taking the strongest move.
    pillage_by_chance: float  # Drawing each move by its chance.
    surprises: float  # The percentage of those moves that were not the strongest.
    maps: int

    @property
    def summary(self) -> tuple[str, str]:
        return (
            f"Pillage on {self.maps} unseen maps: {self.pillage:.1f}% of an idle garrison's.",
            f"Moving by chance: {self.pillage_by_chance:.1f}%, with {self.surprises:.0f}% surprise moves.",
        )


def check_garrison(team: Team) -> None:
    if team.rules != GARRISON:
        raise NeroError(f'The team "{team.name}" was not trained for Garrison, as "legion" was.')


def idle_pillage(layout: Rng) -> int:
    table = Table([make_genome(())], 0)
    table.begin(layout)
    return table.play(0, by_chance=False)


def examine_garrison(team: Team, *, seed: int = 0, maps: int = EXAM_MAPS) -> GarrisonResult:
    check_garrison(team)
    table = Table(team.brains[:1], seed)
    idle = strongest = by_chance = surprises = 0
    for number in range(maps):
        layout = make_rng(seed, _EXAM_STREAM, number)
        idle += idle_pillage(layout)
        table.begin(layout)
        strongest += table.play(0, by_chance=False)
        table.begin(layout)
        by_chance += table.play(0, by_chance=True)
        surprises += int(table.player["surprises"])
    shares = strongest / idle, by_chance / idle, surprises / (maps * TURNS * ROBOTS)
    pillage, pillage_by_chance, surprising = (round(100 * share, 2) for share in shares)
    return GarrisonResult(pillage, pillage_by_chance, surprising, maps)
