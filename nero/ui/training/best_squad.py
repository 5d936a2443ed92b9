"""Keeping the best squad that scouting found, which may be far better than the team that is left."""

import dataclasses
from contextlib import suppress

from nero.arena.provenance import fingerprint
from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.autosave import Autosave
from nero.files.naming import STEM_LENGTH
from nero.training.checkpoints import Checkpoint, Checkpoints
from nero.ui.app import App


class BestSquad:
    """It has an autosave of its own, and goes to the library when the sitting ends."""

    def __init__(self, app: App, checkpoints: Checkpoints) -> None:
        self._app, self._checkpoints = app, checkpoints
        self._autosave = Autosave(app.library)
        self._autosaved: Checkpoint | None = None
        self._saved = fingerprint(checkpoints.kept[0].team.brains)  # Of the team as the library has it.

    def saved(self, team: Team) -> None:
        self._saved = fingerprint(team.brains)

    def to_keep(self, present: Team) -> Team | None:
        """None if it is untrained, or is kept anyway: as the saved team, or as the present one."""
        best = self._checkpoints.pinned
        if best is None or not best.team.trained_seconds:
            return None
        kept = fingerprint(best.team.brains) in (self._saved, fingerprint(present.brains))
        return None if kept else _named(best.team, present.name)

    def give_up(self) -> None:
        self._checkpoints.pinned = None

    def keep_safe(self, team_name: str) -> None:
        if (best := self._checkpoints.pinned) and best is not self._autosaved:
            self._autosave.write(_named(best.team, team_name))
            self._autosaved = best

    def close(self, present: Team) -> None:
        library = self._app.library
        with suppress(NeroError):  # A full disk must not stop the player leaving. The autosave then stays.
            if best := self.to_keep(present):
                name = library.free_team_name(best.name)
                library.save_team(dataclasses.replace(best, name=name))
                self._app.toast(f"The best squad that scouting found is in the barracks as {name}.")
            self._autosave.discard()
        self._autosave.close()


def _named(best: Team, team_name: str) -> Team:
    return dataclasses.replace(best, name=f"{team_name[:STEM_LENGTH]} at best")
