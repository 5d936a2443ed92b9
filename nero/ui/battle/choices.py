"""The battle set-up's choices, kept from one visit and one launch to the next."""

from contextlib import suppress

from msgspec.structs import replace

from nero.errors import NeroError
from nero.files.preferences import BattleChoices, change_preferences, read_preferences
from nero.ui.app import App
from nero.ui.battle.arenas import ArenaPicker
from nero.ui.battle.picker import SquadPicker


def last_choices(app: App) -> BattleChoices:
    with suppress(NeroError):  # The game has reported a damaged file at its start.
        return read_preferences(app.library.home).battle
    return BattleChoices()


def with_fixture(choices: BattleChoices, opponent: SquadPicker, arenas: ArenaPicker) -> BattleChoices:
    return replace(
        choices,
        opponent=opponent.saved_name or choices.opponent,
        arena=arenas.level.name,
        territory=arenas.territory,
        ring_seconds=arenas.ring_seconds,
    )


def remember(app: App, choices: BattleChoices) -> None:
    def write() -> None:
        with suppress(NeroError):  # A full disk must not stop a battle.
            change_preferences(app.library.home, battle=choices)

    app.in_background(write, lambda _: None)
