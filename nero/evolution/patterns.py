"""Smooth weight patterns, from the geometry of a brain's inputs and outputs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nero.evolution.wiring import Wiring, make_wiring
from nero.jit import Floats

# For patterns that make behaviour differ from its mirror image. Preferring one side gets a robot round what
# lies dead ahead; driving faster with something on the left than on the right is seldom any use.
SIDE_ODDS, LOPSIDED_ODDS = 0.75, 0.05


class Bank(NamedTuple):
    """Inputs that belong together."""

    first: int
    odds: float  # Of being wired up, at most 1.
    in_focus: bool  # Whether the task is about what they sense.
    angles: tuple[float, ...]  # Degrees, left positive. Empty for inputs that have no direction.
    sided: tuple[bool, ...]  # For each input, whether its sign flips in a mirror.
    cue_odds: float = 0.0  # Of triggering a module, at most 1.
    signed: tuple[bool, ...] = ()  # For each input, whether it can be below zero.


class Output(NamedTuple):
    odds: float
    sided: bool


def wiring_of(
    banks: Sequence[Bank], outputs: Sequence[Output], twins: Sequence[Sequence[int]] = (), bias: int = 0
) -> Wiring:
    patterns = []
    for bank in banks:
        for index, output in enumerate(outputs):
            for weights, sided in _shapes(bank):
                lopsided = sided != output.sided
                rarity = (SIDE_ODDS if output.sided else LOPSIDED_ODDS) if lopsided else 1.0
                patterns.append(
                    (bank.first, index, bank.odds * output.odds * rarity, lopsided, weights.tolist())
                )
    live = (bank.first + offset for bank in banks for offset in range(len(bank.sided)))
    focus = ((bank.first, bank.first + len(bank.sided) - 1) for bank in banks if bank.in_focus)
    cues = [
        (bank.first, 0, bank.cue_odds, False, (sign * weights).tolist())
        for bank in banks
        for weights, sided in _shapes(bank)
        for sign in (1, -1)
        if bank.cue_odds and not sided and ((sign * weights > 0).any() or weights @ bank.signed)
    ]
    return make_wiring(live, len(outputs), patterns, focus, cues, twins, bias)


def _shapes(bank: Bank) -> Iterator[tuple[Floats, bool]]:
    """Weights over a bank's inputs, each with whether they flip sign in a mirror."""
    if not bank.angles:
        yield from zip(np.eye(len(bank.sided)), bank.sided, strict=True)
        return
    angles = np.radians(bank.angles)
    side = np.where(np.abs(angles) < np.pi, np.sign(angles), 0)
    front = np.exp(-((angles / np.radians(45)) ** 2)).round(2)
    yield np.ones(len(angles)), False
    yield np.cos(angles).round(6), False
    yield front, False
    # Rising with the angle, so that even strong weights steer gently near the middle and do not jitter.
    yield side * np.minimum(np.abs(angles) / np.radians(65), 1), True
    yield side * front, True
