"""The host: it listens for one guest, simulates the battle and streams its frames."""

import asyncio
import ipaddress
import itertools
import socket
from collections import deque
from contextlib import suppress

import ifaddr
from websockets.asyncio.server import ServerConnection, serve

from nero.arena.level import Level, Point
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.lan.codes import JoinCode
from nero.battle.lan.link import FAILURES, SOCKET_OPTIONS, Outbox, Seat, explain, receive, send
from nero.battle.lan.messages import (
    DEFAULT_PORT,
    MAX_REASON_LENGTH,
    VERSION,
    End,
    Garbled,
    Hello,
    Message,
    Order,
    Refusal,
    Start,
    Welcome,
)
from nero.battle.match import Match, round_seed
from nero.battle.replay import record
from nero.errors import NeroError
from nero.files.teams import decode_team, encode_team

LOOPBACK = "127.0.0.1"

_MAX_CALLERS = 16  # Connections that are open at once, which bounds the memory that they can take.
_MAX_WAITING_ORDERS = 100
_FRAMES_PER_MESSAGE = 300
_HANDSHAKE_SECONDS = 2


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses: those of private networks first, then loopback, then any others."""
    found = {ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)}

    def rank(text: str) -> tuple[bool, bool, bool, str]:
        address = ipaddress.ip_address(text)
        # Home and school networks tend to use 192.168 or 10, and virtual machines 172.
        return address.is_link_local or not address.is_private, address.is_loopback, text[:3] == "172", text

    return sorted(found | {LOOPBACK}, key=rank)


class Host(Seat):
    """Listens from its creation until `close`, on one address.

    If the guest goes, the battle carries on. One that comes back with the same squad is sent all of it.
    """

    def __init__(
        self, team: Team, level: Level, address: str, port: int | None = None, seed: int = 0
    ) -> None:
        """With no `port`, it takes the default one or, if that is in use, any that is free."""
        check_rules(team, level)
        self._team, self._level, self._seed = team, level, seed
        self.code = JoinCode()
        self._listener = _listen(address, port)
        port = self._listener.getsockname()[1]
        self.address = address if port == DEFAULT_PORT else f"{address}:{port}"  # What the guest types.
        self.match: Match | None = None
        self._guest: Team | None = None
        self._playing: Team | None = None  # The guest that the latest battle began with.
        self._watcher: Outbox | None = None  # Of the connection on which that battle is being sent.
        self._sent = 0  # Frames, on that connection.
        self._battles = itertools.count()
        self._orders: deque[Order] = deque(maxlen=_MAX_WAITING_ORDERS)
        self._callers = 0
        super().__init__(self._serve)

    def start(self) -> None:
        """Begin a battle with the guest. Each one after the first swaps sides."""
        if (guest := self._guest) is None:
            raise NeroError("Nobody has joined.")
        number = next(self._battles)
        self.side, self.end, self._playing = number % 2, None, guest
        teams = (guest, self._team) if self.side else (self._team, guest)
        self.match = Match(teams, self._level, seed=round_seed(self._seed, number))
        self.replay = record(self.match)
        self._orders.clear()
        self._watcher = None
        self._stream()

    def run(self, ticks: float) -> None:
        if (match := self.match) and not match.result:
            self._obey_guest(match)
            match.run(ticks)
            if match.result:
                self.end = End(match.result, match.counts)
        self._stream()

    def _obey_guest(self, match: Match) -> None:
        platoons = len(match.platoons[1 - self.side])
        if self._watcher and self._watcher is not self._outbox:  # The computer takes over the guest's orders.
            self._watcher = None
            self._orders.extend(Order(platoon, None) for platoon in range(platoons))
        while self._orders:
            order = self._orders.popleft()
            if match.territory and order.platoon < platoons:
                match.territory.order(1 - self.side, order.platoon, order.target)

    def _stream(self) -> None:
        """Send the guest whatever it lacks of its battle."""
        outbox, replay = self._outbox, self.replay
        if outbox is None or replay is None or self._guest is not self._playing:
            return
        if outbox is not self._watcher:
            self._post(Start(replay.briefing, 1 - self.side, replay.rows[0].tobytes()), outbox)
            self._watcher, self._sent = outbox, 1
        elif self._sent == len(replay.rows):
            return
        for first in range(self._sent, len(replay.rows), _FRAMES_PER_MESSAGE):
            self._post(
                b"".join(row.tobytes() for row in replay.rows[first : first + _FRAMES_PER_MESSAGE]), outbox
            )
        self._sent = len(replay.rows)
        if self.end:
            self._post(self.end, outbox)

    def order(self, platoon: int, target: Point | None) -> None:
        if self.match and self.match.territory:
            self.match.territory.order(self.side, platoon, target)

    def close(self) -> None:
        super().close()
        self._listener.close()

    async def _serve(self) -> None:
        # Browsers send an origin, so this keeps web pages from calling.
        server = await serve(
            self._answer,
            sock=self._listener,
            origins=[None],
            open_timeout=_HANDSHAKE_SECONDS,
            **SOCKET_OPTIONS,
        )
        try:
            await asyncio.Future()
        finally:
            server.close(close_connections=False)

    async def _answer(self, connection: ServerConnection) -> None:
        self._callers += 1
        try:
            if self._callers > _MAX_CALLERS:
                connection.transport.abort()
            else:
                await self._seat(connection, await self._admit(connection))
        except NeroError as refusal:
            self.notice = f"A guest was turned away. {refusal}"
            with suppress(*FAILURES):
                await send(connection, Refusal(str(refusal)[:MAX_REASON_LENGTH]))
        except FAILURES as failure:
            if self._guest is None:  # Otherwise it was a stranger's connection that failed.
                self.notice, self.opponent = explain(failure, "guest"), None
        finally:
            self._callers -= 1

    async def _admit(self, connection: ServerConnection) -> Team:
        """The caller's squad, or NeroError with the reason for refusing it."""
        hello = await receive(connection)
        if not isinstance(hello, Hello):
            raise Garbled
        if hello.version != VERSION:
            raise NeroError(
                f"The versions of NERO differ: the host has {VERSION} and the guest {hello.version}."
            )
        if refusal := self.code.refusal(hello.code, connection.remote_address[0]):
            raise NeroError(refusal)
        await send(connection, Welcome(self._team.name, self._level.name))
        data = await receive(connection)
        if not isinstance(data, bytes):
            raise Garbled
        squad = await asyncio.to_thread(decode_team, data, "The guest's squad")
        check_rules(squad, self._level)
        if len(squad.brains) > (size := rules_named(squad.rules).squad_size):
            raise NeroError(f"The guest's squad has {len(squad.brains)} robots, and the limit is {size}.")
        if self._guest:
            raise NeroError("The host already has a guest.")
        if (playing := self._playing) and self.end is None:
            if encode_team(squad, "The guest's squad") != encode_team(playing, "The guest's squad"):
                raise NeroError(
                    f'The host is in a battle with "{playing.name}", and only that squad can rejoin.'
                )
            return playing
        return squad

    async def _seat(self, connection: ServerConnection, squad: Team) -> None:
        self._guest = squad
        try:
            await send(connection, Welcome(self._team.name, self._level.name))
            await self._converse(connection, squad.name, self._hear)
            self.opponent = None
        finally:
            self._guest = None

    def _hear(self, message: Message | bytes) -> None:
        if not isinstance(message, Order):
            raise Garbled
        if self._playing is self._guest:
            self._orders.append(message)


def _listen(address: str, port: int | None) -> socket.socket:
    try:
        return socket.create_server((address, DEFAULT_PORT if port is None else port))
    except (OSError, TypeError) as error:
        if port is None:
            return _listen(address, 0)
        raise NeroError(f"Cannot listen on {address}: {error}") from None
