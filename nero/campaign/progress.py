"""The player's campaign on disk: the stars earned, and for each mission the team as left and as it won."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from nero.arena.level import Name, Part
from nero.arena.team import Team
from nero.campaign.mission import Mission
from nero.errors import NeroError
from nero.files.disk import contents_of, is_file
from nero.files.documents import read_toml, write_toml
from nero.files.home import locked
from nero.files.library import Library
from nero.files.schema import fold
from nero.files.teams import read_team, write_team

PROGRESS_FORMAT = 1
MAY_SKIP = 1  # Missions that can be left unwon, so that one hard mission does not end the campaign.
_FOLDER = "campaign"


class Progress(Part, frozen=True):
    stars: dict[Name, Annotated[int, Meta(ge=0, le=3)]] = {}  # noqa: RUF012 (msgspec copies it). By key.


def read_progress(path: Path) -> Progress:
    return read_toml(path, Progress, PROGRESS_FORMAT) if is_file(path) else Progress()


def set_campaign_aside(library: Library) -> None:
    """Move it to the library's trash folder, so that a new one can begin."""
    if contents_of(library.home / _FOLDER):
        library.trash(library.home / _FOLDER)


class Campaign:
    def __init__(self, library: Library, missions: Sequence[Mission]) -> None:
        self.missions, self._home, self._folder = missions, library.home, library.home / _FOLDER
        self._path = self._folder / "progress.toml"
        self._stars = self._stored_stars()

    def stars(self, mission: Mission) -> int:
        return self._stars.get(mission.key, 0)

    def number(self, mission: Mission) -> int:
        return self.missions.index(mission) + 1

    def before(self, mission: Mission) -> Sequence[Mission]:
        return self.missions[: self.number(mission) - 1]

    def after(self, mission: Mission) -> Mission | None:
        return next(iter(self.missions[self.number(mission) :]), None)

    def is_open(self, mission: Mission) -> bool:
        unwon = [earlier for earlier in self.before(mission) if not self.stars(earlier)]
        return bool(self.stars(mission)) or (len(unwon) <= MAY_SKIP and self.missions[0] not in unwon)

    def next_to_play(self) -> Mission:
        return next((mission for mission in self.missions if not self.stars(mission)), self.missions[-1])

    def left_path(self, mission: Mission) -> Path:
        """Where the team is kept as the player left it in this mission."""
        return self._folder / f"{mission.key}.json"

    def winners(self, mission: Mission) -> list[Mission]:
        """The earlier missions whose winning teams are kept."""
        return [earlier for earlier in self.before(mission) if is_file(self._winner_path(earlier))]

    def winner(self, mission: Mission) -> Team:
        return read_team(self._winner_path(mission))

    def arriving_team(self, mission: Mission) -> Team | None:
        """The winner of the nearest earlier mission."""
        winners = self.winners(mission)
        return self.winner(winners[-1]) if winners and not mission.recruits else None

    def team_trained_on(self, mission: Mission) -> Team | None:
        """The team as it was left where `arriving_team` won, if it has had other training than that one."""
        if not (winners := self.winners(mission)):
            return None
        try:
            left = read_team(self.left_path(winners[-1]))
        except NeroError:  # The winner can still go on.
            return None
        return left if int(left.trained_seconds) != int(self.winner(winners[-1]).trained_seconds) else None

    def record(self, mission: Mission, stars: int, team: Team) -> None:
        """A worse result than the best so far changes nothing. The team is written before its stars."""
        with locked(self._home):
            for key, earned in self._stored_stars().items():  # Another copy of the game may be open.
                self._stars[key] = max(earned, self._stars.get(key, 0))
            if stars >= max(1, self.stars(mission)):
                write_team(team, self._winner_path(mission))
                write_toml(self._path, Progress(self._stars | {mission.key: stars}), PROGRESS_FORMAT)
                self._stars[mission.key] = stars

    def _stored_stars(self) -> dict[str, int]:
        """Those of missions that this install lacks, such as a teacher's own, are kept."""
        keys = {fold(mission.key): mission.key for mission in self.missions}
        return {keys.get(fold(key), key): earned for key, earned in read_progress(self._path).stars.items()}

    def _winner_path(self, mission: Mission) -> Path:
        return self._folder / "winners" / f"{mission.key}.json"
