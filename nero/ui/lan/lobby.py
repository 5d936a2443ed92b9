"""Before a network battle: choose a squad, then host or join, then wait for the other player."""

import secrets
from functools import partial

import pygame

from nero.battle.lan.guest import Guest
from nero.battle.lan.host import LOOPBACK, Host, own_addresses
from nero.ui.app import App
from nero.ui.battle.arenas import ArenaPicker
from nero.ui.battle.picker import SquadPicker
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Heading, Label, Panel, Paragraph, TextEntry
from nero.ui.lan.screen import NetworkBattleScreen


class LobbyScreen(Screen):
    """Nothing listens or connects until Host or Join is pressed."""

    app: App

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.picker = SquadPicker(app, 0, None, lambda team: self.arenas.set_rules(team.rules))
        self.arenas: ArenaPicker = ArenaPicker(app.library, self.picker.team.rules)
        self._addresses = [
            Row(address, address, "this computer only" if address == LOOPBACK else "")
            for address in own_addresses()
        ]
        self.listen = self._addresses[0].value
        self.address = self.code = ""

    def build(self, area: Box) -> None:
        title_bar(self, area, "Network battle")
        width = max(260, area.w // 4)
        self.picker.build(self, area.cut_left(width), "Your side")
        hosting, joining = (Panel(self, box).inner for box in area.cut_right(width).rows(2))
        self.arenas.build(self, area, [self.picker], lambda: 1)

        Heading(self, hosting.cut_top(20, 4), "Host")
        text = "This computer runs the battle, on the arena that you choose. The guest calls this address:"
        Paragraph(self, hosting.cut_top(58), text)
        Button(
            self, hosting.cut_bottom(36), "Host", self._host, "Wait for a guest.", style="primary", size=15
        )
        tip = "This computer’s addresses. Choose the one on the network that you share with the guest."
        ListBox(
            self,
            hosting,
            self._addresses,
            lambda value: value == self.listen,
            partial(setattr, self, "listen"),
            tip,
        )

        Heading(self, joining.cut_top(20, 4), "Join")
        Paragraph(self, joining.cut_top(40), "Type the address and the code that the host’s screen shows.")
        self._entries = []
        for name, hint in (("address", "Address"), ("code", "Join code")):
            keep, tip = partial(setattr, self, name), f"The host’s {hint.lower()}."
            self._entries.append(
                TextEntry(self, joining.cut_top(36), getattr(self, name), keep, tip, placeholder=hint)
            )
        Button(
            self,
            joining.cut_bottom(36),
            "Join",
            self._join,
            "Send your squad to the host.",
            style="primary",
            key="Enter",
            enabled=lambda: bool(self.address.strip() and self.code.strip()),
            size=15,
        )

    def dispatch(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            self.manager.set_focus_set(self._entries[self._entries[0].is_focused])
        else:
            super().dispatch(event)

    def revealed(self) -> None:
        self.picker.teams.reload()

    def _host(self) -> None:
        host = Host(self.picker.team, self.arenas.level, self.listen, seed=secrets.randbelow(1_000_000))
        self.app.push(WaitingDialog(self.app, host))

    def _join(self) -> None:
        self.app.push(WaitingDialog(self.app, Guest(self.picker.team, self.address, self.code)))


class WaitingDialog(Dialog):
    """It owns the connection, and lies under the battle until that is left."""

    app: App

    def __init__(self, app: App, seat: Host | Guest) -> None:
        super().__init__(app, "Hosting" if isinstance(seat, Host) else "Joining")
        self.seat = seat

    def build(self, area: Box) -> None:
        seat = self.seat
        body = self.frame(520, 150 if isinstance(seat, Host) else 64)
        if isinstance(seat, Host):
            top = body.cut_top(68, 14)
            for cell, heading, text in (
                (top.cut_right(150), "Join code", seat.code.text),
                (top, "Address", seat.address),
            ):
                Heading(self, cell.cut_top(20, 2), heading)
                Label(self, cell, text, theme.ACCENT, size=30, bold=True)
            self.button("Go", seat.start, "Start the battle.", "primary", lambda: seat.opponent is not None)
        Label(self, body.cut_top(22, 4), self._status, size=14)
        Paragraph(self, body, lambda: seat.notice, theme.WARNING)
        self.button("Leave", self.close, "End the connection.  (Esc)")

    def _status(self) -> str:
        opponent = self.seat.opponent
        if isinstance(self.seat, Host):
            return "Waiting for a guest…" if opponent is None else f"{opponent} has joined."
        if opponent is None:
            return "Not connected." if self.seat.notice else "Calling the host…"
        return f"You face {opponent} on {self.seat.arena}. Waiting for the host’s Go…"

    def update(self, seconds: float) -> None:
        if self.seat.replay and self.app.top is self:
            self.app.push(NetworkBattleScreen(self.app, self.seat, leave=self.close))

    def closing(self) -> None:
        self.seat.close()
