"""Brains at play in Garrison.

The board looks the same from all six sides, so a brain is asked six times, facing each way in turn, how much
it wants to step ahead and how much to stay. What it learns of one direction thus holds for all.
"""

import math
from collections.abc import Sequence

import numpy as np

from nero.arena.garrison import HERE, INPUT_NAMES, NEXT, OUTPUT_NAMES, SECTORS, SENSES_PER_THING, THINGS
from nero.chance import Rng, make_rng, uniform
from nero.evolution.genome import Genome
from nero.evolution.network import LAYERED, Networks, activate
from nero.garrison.board import DIRECTIONS, STEPS, add_to_sectors
from nero.garrison.game import GAME, GONE, RAIDER, ROBOT, ROBOTS, STAY, TURNS, end_turn, move_robot, set_up
from nero.jit import Floats, Ints, Record, Records, kernel, pinned

SHARPNESS = 16.0  # A move's chance is in proportion to exp(this x its output).
INPUT_SCALE = 0.25  # Keeps the outputs off their limits, where all directions would tie.
OWN_CHOICE = -1  # In place of an order.

_THINGS, _INPUTS = len(THINGS), len(INPUT_NAMES)

PLAYER = np.dtype(
    [
        ("by_chance", np.bool_),  # Draw each move by its chance, and do not always take the strongest.
        ("orders", np.int64, (ROBOTS,)),  # A move, or OWN_CHOICE.
        ("rng", np.uint64, (1,)),
        ("surprises", np.int64),  # Moves in this game that were not the strongest.
        ("senses", np.float64, (_THINGS, SENSES_PER_THING)),  # Scratch: of one robot, facing east.
        ("wishes", np.float64, (DIRECTIONS + 1,)),  # Scratch: its output for each move.
    ],
    align=True,
)


class Table:
    """One game, and the brains that can play it."""

    def __init__(self, brains: Sequence[Genome], seed: int) -> None:
        self.networks = Networks(brains, ROBOTS * DIRECTIONS, _INPUTS, len(OUTPUT_NAMES), LAYERED)
        self._games, self._players = np.zeros(1, GAME), np.zeros(1, PLAYER)
        self.game, self.player = self._games[0], self._players[0]
        self.player["orders"], self.player["rng"] = OWN_CHOICE, make_rng(seed, 2)

    def begin(self, layout: Rng) -> None:
        """The same `layout` gives the same map, and the same raiders as far as their cells are free."""
        self.networks.values.fill(0.0)
        self.player["surprises"] = 0
        _begin(self._games, layout)

    def play(self, brain: int, by_chance: bool, turns: int = TURNS) -> int:
        """Returns the pillage so far."""
        self.player["by_chance"], networks = by_chance, self.networks
        tables = networks.shapes, networks.neurons, networks.links
        return _play(self._games, self._players, turns, *tables, brain, networks.values)


@pinned
@kernel
def _begin(games: Records, layout: Rng) -> None:
    set_up(games[0], layout)


@pinned
@kernel
def _play(
    games: Records,
    players: Records,
    turns: int,
    shapes: Records,
    neurons: Records,
    links: Records,
    brain: int,
    values: Floats,
) -> int:
    game, player = games[0], players[0]
    wishes = player.wishes
    for _ in range(min(turns, TURNS - game.turn)):
        for robot in range(ROBOTS):
            sense(game, game.robots[robot], player.senses)
            wishes[STAY] = 0.0
            for facing in range(DIRECTIONS):
                row = robot * DIRECTIONS + facing
                _face(player.senses, facing, values, row)
                activate(shapes, neurons, links, brain, values, row)
                wishes[STAY] += values[row, _INPUTS] / DIRECTIONS
                wishes[facing] = values[row, _INPUTS + 1]
            order = player.orders[robot]
            move_robot(game, robot, _choose(player) if order == OWN_CHOICE else order)
        end_turn(game)
    return int(game.pillage)


@kernel
def sense(game: Record, cell: int, senses: Floats) -> None:
    for thing in range(_THINGS):
        for column in range(SENSES_PER_THING):
            senses[thing, column] = 0.0
    senses[0, HERE], senses[2, HERE] = game.is_town[cell], 1.0
    for direction in range(DIRECTIONS):
        beside = cell + STEPS[direction]
        senses[0, NEXT + direction] = game.is_town[beside]
        senses[1, NEXT + direction] = game.pieces[beside] == RAIDER
        senses[2, NEXT + direction] = game.pieces[beside] == ROBOT
    _sweep(senses[0, SECTORS:], cell, game.towns[:])
    _sweep(senses[1, SECTORS:], cell, game.raiders[: game.turn])
    _sweep(senses[2, SECTORS:], cell, game.robots[:])


@kernel
def _sweep(sectors: Floats, viewer: int, cells: Ints) -> None:
    for cell in cells:
        if cell != GONE:
            add_to_sectors(sectors, viewer, cell, 1.0)


@kernel
def _face(senses: Floats, facing: int, values: Floats, row: int) -> None:
    """Write a network's inputs, as they are for a robot that faces this way."""
    for thing in range(_THINGS):
        first = thing * SENSES_PER_THING
        values[row, first + HERE] = INPUT_SCALE * senses[thing, HERE]
        for side in range(DIRECTIONS):
            direction = side + facing - (DIRECTIONS if side + facing >= DIRECTIONS else 0)
            values[row, first + NEXT + side] = INPUT_SCALE * senses[thing, NEXT + direction]
            values[row, first + SECTORS + side] = INPUT_SCALE * senses[thing, SECTORS + direction]
    values[row, _INPUTS - 1] = INPUT_SCALE


@kernel
def _choose(player: Record) -> int:
    """Staying wins a tie, so that a brain with no links is idle."""
    wishes, strongest = player.wishes, STAY
    for move in range(DIRECTIONS):
        if wishes[move] > wishes[strongest]:
            strongest = move
    if not player.by_chance:
        return strongest
    total, top = 0.0, wishes[strongest]
    for move in range(len(wishes)):
        total += math.exp(SHARPNESS * (wishes[move] - top))
        wishes[move] = total
    drawn, chosen = uniform(player.rng) * total, 0
    while chosen < STAY and wishes[chosen] <= drawn:
        chosen += 1
    player.surprises += chosen != strongest
    return chosen
