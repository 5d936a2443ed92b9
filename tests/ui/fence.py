"""What keeps random input inside one folder, and on loopback sockets that the test itself has opened."""

import os
import socket
import time
from contextlib import ExitStack, contextmanager
from unittest.mock import Mock, patch

from nero.arena.rulebook import usual_arena
from nero.battle.lan.guest import Guest
from nero.battle.lan.host import LOOPBACK, Host
from nero.errors import NeroError
from nero.ui.kit.file_dialog import PickFile
from nero.ui.lan.lobby import LobbyScreen, WaitingDialog
from nero.workers import Pool

ANY_FREE_PORT = 0


class OtherPlayer:
    """Answers the lobby's Host and Join with both ends of a connection. What was typed is never read."""

    def __init__(self):
        self.seat = None

    def host(self, lobby):
        self.leave()
        host = Host(lobby.picker.team, lobby.arenas.level, LOOPBACK, ANY_FREE_PORT)
        self._meet(lobby, host, Guest(lobby.picker.team, host.address, host.code.text))

    def join(self, lobby):
        self.leave()
        team = lobby.picker.team
        host = Host(team, lobby.app.library.level(usual_arena([team.rules])), LOOPBACK, ANY_FREE_PORT)
        self._meet(lobby, Guest(team, host.address, host.code.text), host)
        host.start()

    def _meet(self, lobby, players_seat, own_seat):
        self.seat = own_seat
        lobby.app.push(WaitingDialog(lobby.app, players_seat))
        while not (players_seat.opponent and own_seat.opponent):
            assert (players_seat.notice, own_seat.notice) == ("", "")
            time.sleep(0.005)

    def play(self, random):
        seat, luck = self.seat, random.random()
        if seat and luck < 0.01:
            self.leave()
        elif isinstance(seat, Host) and seat.opponent and seat.end and luck < 0.1:
            seat.start()
        elif isinstance(seat, Host):
            seat.run(random.choice([0, 1, 1, 100]))
        elif seat:
            seat.order(0, (200 * luck, 50))

    def leave(self):
        if self.seat:
            self.seat.close()
        self.seat = None


@contextmanager
def fenced(folder):
    """Yields the other player. No name is looked up, no browser opened and no process started."""
    enter, accept, other = PickFile._enter, PickFile._accept, OtherPlayer()
    look_up = Mock(side_effect=OSError("The monkey looks up no names."))

    def check(path):
        if not any(path.resolve().is_relative_to(folder / part) for part in ("files", "home/tournaments")):
            raise NeroError("That is outside the monkey's folder.")

    def enter_inside(dialog, path):
        check(path)
        enter(dialog, path)

    def accept_inside(dialog):
        check(dialog.app.folder / os.path.expanduser(dialog._name.strip()))  # noqa: PTH111 (never raises)
        accept(dialog)

    with ExitStack() as stack:
        for stand_in in (
            patch.dict(os.environ, NERO_HOME=str(folder / "home")),
            patch.multiple(PickFile, _enter=enter_inside, _accept=accept_inside),
            patch.multiple(
                LobbyScreen, _host=lambda lobby: other.host(lobby), _join=lambda lobby: other.join(lobby)
            ),
            patch("nero.ui.lan.lobby.own_addresses", lambda: [LOOPBACK]),
            patch.object(socket, "getaddrinfo", look_up),
            patch("webbrowser.open", Mock()),
            patch("nero.workers.cores", lambda: 1),
            patch("nero.ui.pool.Pool", lambda background: Pool(1)),
        ):
            stack.enter_context(stand_in)
        stack.callback(other.leave)
        yield other
    look_up.assert_not_called()
