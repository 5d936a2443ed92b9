"""What host and guest say to each other: JSON in text messages, and squads and frames in binary ones.

The guest sends Hello and then its squad, as a team file; the host answers each with Welcome or Refusal. For
each battle the host then sends Start, the frames and End. The guest may send an Order at any time.
"""

from typing import Annotated, TypeAlias

import msgspec
from msgspec import Meta

from nero import __version__
from nero.arena.level import Name, Point
from nero.battle.match import Result
from nero.battle.replay import MAX_SQUAD, Briefing
from nero.files.disk import MEGABYTE

VERSION = f"{__version__} (protocol 1)"
DEFAULT_PORT = 47800
MAX_MESSAGE_BYTES = 4 * MEGABYTE  # Holds 20 brains of the largest size.
MAX_REASON_LENGTH = 1000

Count: TypeAlias = Annotated[int, Meta(ge=0, le=10**6)]


class Message(msgspec.Struct, frozen=True, tag=True):
    pass


class Hello(Message, frozen=True):
    """This and Refusal must never change, so that any two versions can tell each other that they differ."""

    version: Name
    code: Name


class Refusal(Message, frozen=True):
    reason: Annotated[str, Meta(max_length=MAX_REASON_LENGTH)]


class Welcome(Message, frozen=True):
    squad: Name
    arena: Name


class Start(Message, frozen=True):
    briefing: Briefing
    side: Annotated[int, Meta(ge=0, le=1)]  # The guest's.
    first_frame: bytes


class End(Message, frozen=True):
    result: Result
    # As `Match.counts`.
    counts: Annotated[tuple[tuple[bool, Count, Count, Count], ...], Meta(max_length=2 * MAX_SQUAD)]


class Order(Message, frozen=True):
    platoon: Annotated[int, Meta(ge=0, lt=MAX_SQUAD)]
    target: Point | None


class Heartbeat(Message, frozen=True):
    pass


_DECODER = msgspec.json.Decoder(Hello | Refusal | Welcome | Start | End | Order | Heartbeat)


class Garbled(Exception):
    """The other side sent something that is not a message, or not one that fits the moment."""


def encode(message: Message | bytes) -> str | bytes:
    return message if isinstance(message, bytes) else msgspec.json.encode(message).decode()


def decode(data: str | bytes) -> Message | bytes:
    try:
        return data if isinstance(data, bytes) else _DECODER.decode(data)
    except (ValueError, msgspec.DecodeError, RecursionError):
        raise Garbled from None
