"""One end of a connection. It runs on a thread of its own, so a slow peer never holds up the game."""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeAlias

from websockets import CloseCode, ConnectionClosed, ConnectionClosedOK
from websockets.asyncio.connection import Connection

from nero.arena.level import Point
from nero.battle.lan.messages import MAX_MESSAGE_BYTES, End, Garbled, Heartbeat, Message, decode, encode
from nero.battle.replay import Replay
from nero.files.disk import MEGABYTE

PATIENCE = 8.0  # Seconds of silence after which the other side counts as stalled.
_BEATS_PER_PATIENCE = 8
_FAREWELL = 2.0  # Seconds that closing waits for what is still to be sent.

Outbox: TypeAlias = asyncio.Queue[Message | bytes | None]  # None says goodbye.
FAILURES = (ConnectionClosed, TimeoutError, Garbled)

# Players are told of failures in plain words; the library would also print tracebacks for them.
_logger = logging.getLogger("nero.lan")
_logger.addHandler(logging.NullHandler())
SOCKET_OPTIONS: dict[str, Any] = {
    "max_size": MAX_MESSAGE_BYTES,
    "max_queue": 1,
    "compression": None,
    "ping_interval": None,  # Heartbeats do this job, and cannot get stuck behind a full buffer.
    "close_timeout": 1,
    "logger": _logger,
}


def explain(failure: Exception, peer: str) -> str:
    """One of FAILURES, for the player. `peer` is "host" or "guest"."""
    if isinstance(failure, TimeoutError):
        return f"The {peer} stopped responding."
    if isinstance(failure, ConnectionClosedOK):
        return f"The {peer} has left."
    if not isinstance(failure, ConnectionClosed):
        return f"The {peer} sent something that this version of NERO does not understand."
    if failure.sent and failure.sent.code == CloseCode.MESSAGE_TOO_BIG:
        return (
            f"The {peer} sent a squad or message larger than the limit of {MAX_MESSAGE_BYTES // MEGABYTE} MB."
        )
    return f"The connection to the {peer} was lost."


async def send(socket: Connection, message: Message | bytes) -> None:
    async with asyncio.timeout(PATIENCE):
        await socket.send(encode(message))


async def receive(socket: Connection) -> Message | bytes:
    async with asyncio.timeout(PATIENCE):
        return decode(await socket.recv())


class Seat:
    """What the host and the guest have in common. The attributes may change at any moment."""

    def __init__(self, work: Callable[[], Coroutine[None, None, None]]) -> None:
        self.opponent: str | None = None  # The other squad's name, while its player is connected.
        self.notice = ""  # The latest thing that went wrong.
        self.replay: Replay | None = None  # The latest battle, growing as it is fought.
        self.side = 0  # This player's, in that battle.
        self.end: End | None = None  # Of that battle.
        self._outbox: Outbox | None = None  # A new one for each connection.
        self._hung_up = threading.Event()
        self._parting = False
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(work())
        self._thread = threading.Thread(target=self._run_loop, name="lan", daemon=True)
        self._thread.start()

    def order(self, platoon: int, target: Point | None) -> None:
        """As `Territory.order`, for this player's side."""
        raise NotImplementedError

    @property
    def connected(self) -> bool:
        return self._outbox is not None

    def say_goodbye(self) -> None:
        """`connected` ends once the other side has all that was sent, or has been silent for PATIENCE."""
        self._parting = True
        self._post(None)

    def close(self) -> None:
        if self._outbox:
            self.say_goodbye()
            self._hung_up.wait(_FAREWELL)
        self._soon(self._task.cancel)
        self._thread.join(_FAREWELL)

    def _run_loop(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner, suppress(asyncio.CancelledError):
            runner.get_loop().run_until_complete(self._task)

    def _soon(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has already ended.
            self._loop.call_soon_threadsafe(action)

    def _post(self, message: Message | bytes | None, outbox: Outbox | None = None) -> None:
        """Send from any thread, on the connection of `outbox` or else the present one."""
        if outbox := outbox or self._outbox:
            self._soon(lambda: outbox.put_nowait(message))

    async def _converse(
        self, socket: Connection, opponent: str, hear: Callable[[Message | bytes], None]
    ) -> None:
        """Exchange messages until this side's goodbye is answered, or one of FAILURES is raised."""
        outbox: Outbox = asyncio.Queue()
        self._outbox = outbox
        self._hung_up.clear()
        self.opponent, self.notice = opponent, ""
        speaker = asyncio.create_task(_speak(socket, outbox))
        try:
            while True:
                if not isinstance(message := await receive(socket), Heartbeat):
                    hear(message)
        except ConnectionClosedOK:
            if not self._parting:
                raise
        finally:
            self._outbox = None
            speaker.cancel()
            socket.transport.abort()
            self._hung_up.set()


async def _speak(socket: Connection, outbox: Outbox) -> None:
    try:
        while True:
            try:
                async with asyncio.timeout(PATIENCE / _BEATS_PER_PATIENCE):
                    message = await outbox.get()
            except TimeoutError:
                message = Heartbeat()
            if message is None:
                socket.close_timeout = None  # Cutting it off would lose what a slow peer has yet to read.
                await socket.close()
                return
            await send(socket, message)
    except FAILURES:
        socket.transport.abort()  # The listening half then fails too, and reports it.
