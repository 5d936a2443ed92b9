"""Checking what scripts hand to the Python interface, and turning it into what the engine takes."""

import math
import numbers
import os
from typing import Any, TypeVar

import msgspec

from nero.arena.level import Level
from nero.errors import NeroError, blaming
from nero.evolution.genome import Genome, make_genome
from nero.files.schema import conform, convert
from nero.files.team_schema import Links
from nero.training.plan import Plan

Document = TypeVar("Document", Level, Plan)


def whole_number(name: str, value: object, least: float = -math.inf, most: float = math.inf) -> int:
    """As Python's own kind, since numpy's would overflow in the arithmetic of seeds."""
    if isinstance(value, numbers.Integral) and least <= int(value) <= most:
        return int(value)
    limits = f" from {least:,} to {most:,}" if math.isfinite(most) else ""
    raise NeroError(f"{name} must be a whole number{limits}, not {value!r}.")


def worker_count(workers: object) -> int | None:
    return None if workers is None else whole_number("workers", workers, 1)


def several(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def reference(value: object, kind: str) -> str:
    if not isinstance(value, str | os.PathLike):
        raise NeroError(f"Give a {kind}, or its path or name, not a {type(value).__name__}.")
    return os.fspath(value)


def checked(document: Document) -> Document:
    """One that was made in Python has not met the limits of a file's, on which the kernels rely."""
    with blaming(f'The {type(document).__name__.lower()} "{document.name}"'):
        return conform(plain(document), type(document))


def genomes(brains: object, kind: str) -> tuple[Genome, ...]:
    """Each is an array of genes, or a list of links as in a team file."""
    made = []
    for number, links in enumerate(convert(plain(brains), list[Any]), 1):
        with blaming(f"{kind} {number} is not a list of links [source, target, weight, recurrent, enabled]"):
            made.append(make_genome(convert(links, Links)))
    return tuple(made)


def plain(value: object) -> Any:
    """Scripts hand in numpy's numbers and arrays, and paths."""
    return msgspec.to_builtins(
        value, enc_hook=lambda odd: odd.tolist() if hasattr(odd, "tolist") else str(odd)
    )
