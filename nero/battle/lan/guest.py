"""The guest: it sends its squad and its orders, and receives frames. It simulates nothing."""

from urllib.parse import urlsplit

import numpy as np
from websockets import InvalidHandshake, InvalidURI
from websockets.asyncio.client import ClientConnection, connect

from nero.arena.level import MAX_NAME_LENGTH, Point
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.battle.lan import link
from nero.battle.lan.link import FAILURES, SOCKET_OPTIONS, Seat, explain, receive, send
from nero.battle.lan.messages import (
    DEFAULT_PORT,
    MAX_MESSAGE_BYTES,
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
from nero.battle.replay import ROW, Replay
from nero.battle.squad import field_squad
from nero.errors import NeroError
from nero.files.disk import MEGABYTE
from nero.files.teams import encode_team


class _Direct(connect):
    """A game never redirects, so whatever does is not one, and is not followed elsewhere."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


class Guest(Seat):
    """Connects in the background. Once `notice` is set the connection is over, and it says why."""

    def __init__(self, team: Team, address: str, code: str) -> None:
        self.arena = ""
        self._address, self._uri, self._code = address.strip(), _uri(address), code[:MAX_NAME_LENGTH]
        self._squad = encode_team(field_squad(team, rules_named(team.rules).squad_size), "Your squad")
        if len(self._squad) > MAX_MESSAGE_BYTES:
            raise NeroError(f"Your squad is larger than the limit of {MAX_MESSAGE_BYTES // MEGABYTE} MB.")
        super().__init__(self._visit)

    def order(self, platoon: int, target: Point | None) -> None:
        if target and self.replay:
            x, y = np.clip(target, 0, self.replay.briefing.level.size).tolist()
            target = x, y
        self._post(Order(platoon, target))

    async def _visit(self) -> None:
        try:
            connection = await _Direct(self._uri, proxy=None, open_timeout=link.PATIENCE, **SOCKET_OPTIONS)
        except (OSError, EOFError, ValueError, InvalidHandshake, InvalidURI):
            self.notice = (
                f"No game answers at {self._address}. Check the address, and that the host is waiting."
            )
            return
        try:
            await _ask(connection, Hello(VERSION, self._code))
            welcome = await _ask(connection, self._squad)
            self.arena = welcome.arena
            await self._converse(connection, welcome.squad, self._hear)
        except NeroError as refusal:
            self.notice = str(refusal)
        except FAILURES as failure:
            self.notice = explain(failure, "host")
        finally:
            self.opponent = None
            connection.transport.abort()

    def _hear(self, message: Message | bytes) -> None:
        fighting = self.replay if self.end is None else None
        if isinstance(message, Start):
            replay = Replay(message.briefing)
            _extend(replay, message.first_frame)
            self.side, self.end, self.replay = message.side, None, replay
        elif fighting and isinstance(message, bytes):
            _extend(fighting, message)
        elif fighting and isinstance(message, End) and len(message.counts) == fighting.briefing.robots:
            fighting.result, self.end = message.result, message
        else:
            raise Garbled


async def _ask(connection: ClientConnection, request: Message | bytes) -> Welcome:
    await send(connection, request)
    answer = await receive(connection)
    if isinstance(answer, Refusal):
        raise NeroError(answer.reason or "The host refused.")
    if not isinstance(answer, Welcome):
        raise Garbled
    return answer


def _extend(replay: Replay, data: bytes) -> None:
    count, excess = divmod(len(data), replay.briefing.row_length * ROW.itemsize)
    if excess or not count or replay.ticks + count > replay.briefing.last_tick:
        raise Garbled
    replay.rows += list(np.frombuffer(data, ROW).reshape(count, -1))


def _uri(address: str) -> str:
    try:
        parts = urlsplit("//" + "".join(address.split()))
        if parts.hostname and not (parts.path or parts.username or ":" in parts.hostname):
            return f"ws://{parts.hostname}:{parts.port or DEFAULT_PORT}"
    except ValueError:
        pass
    raise NeroError(
        f'"{address}" is not an address. Type it as the host\'s screen shows it, such as 192.168.1.20.'
    )
