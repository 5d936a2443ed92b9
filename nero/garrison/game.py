"""The rules of Garrison, after section 7.1 of "Computational Intelligence in Games" (Miikkulainen et al.)."""

import numpy as np

from nero.chance import Rng, below
from nero.garrison.board import CELLS, DIRECTIONS, ON_BOARD, SPAN, STEPS, add_to_sectors
from nero.jit import Record, kernel

ROBOTS, TOWNS, TURNS = 5, 3, 200
TOWN_PILLAGE, COUNTRY_PILLAGE = 100, 1  # For each raider and turn.
FEAR = 0.9  # How a raider weighs fleeing the robots against making for the towns.

STAY = DIRECTIONS  # The other moves are the directions.
EMPTY, ROBOT, RAIDER = range(3)
GONE = -1

GAME = np.dtype(
    [
        ("turn", np.int64),  # Turns played, which is also the number of raiders that have come.
        ("pillage", np.int64),
        ("robots", np.int64, (ROBOTS,)),  # The cell of each.
        ("towns", np.int64, (TOWNS,)),
        ("raiders", np.int64, (TURNS,)),  # By the turn on which it came.
        ("pieces", np.uint8, (SPAN**2,)),  # By cell.
        ("is_town", np.uint8, (SPAN**2,)),
        ("rng", np.uint64, (1,)),  # Only for the map and the raiders, so that all teams can meet the same.
        ("urges", np.float64, (DIRECTIONS,)),  # Scratch.
    ],
    align=True,
)


@kernel
def set_up(game: Record, rng: Rng) -> None:
    game.turn = game.pillage = 0
    game.rng[0] = rng[0]
    for place in CELLS:
        game.pieces[place], game.is_town[place] = EMPTY, False
    for town in range(TOWNS):
        game.towns[town] = cell = _enter(game, ROBOT)  # Held for now, so that no two things start together.
        game.is_town[cell] = True
    for robot in range(ROBOTS):
        game.robots[robot] = _enter(game, ROBOT)
    for cell in game.towns:
        game.pieces[cell] = EMPTY


@kernel
def move_robot(game: Record, robot: int, move: int) -> None:
    """It removes a raider by stepping on it. A move off the board, or onto another robot, is lost."""
    if move == STAY:
        return
    cell = game.robots[robot] + STEPS[move]
    if ON_BOARD[cell] and game.pieces[cell] != ROBOT:
        for raider in range(game.turn if game.pieces[cell] == RAIDER else 0):
            if game.raiders[raider] == cell:
                game.raiders[raider] = GONE
        game.pieces[game.robots[robot]], game.pieces[cell], game.robots[robot] = EMPTY, ROBOT, cell


@kernel
def end_turn(game: Record) -> None:
    """After the robots: the raiders move, one more comes, and all of them pillage."""
    for raider in range(game.turn):
        cell = game.raiders[raider]
        if cell != GONE:
            to = _raiders_choice(game, cell)
            if ON_BOARD[to] and game.pieces[to] == EMPTY:
                game.pieces[cell], game.pieces[to], game.raiders[raider] = EMPTY, RAIDER, to
    game.raiders[game.turn] = _enter(game, RAIDER)
    game.turn += 1
    for place in game.raiders[: game.turn]:
        if place != GONE:
            game.pillage += TOWN_PILLAGE if game.is_town[place] else COUNTRY_PILLAGE


@kernel
def _raiders_choice(game: Record, cell: int) -> int:
    """A cell toward the towns and away from the robots. A town holds it as one next door would draw it."""
    urges = game.urges
    for direction in range(DIRECTIONS):
        urges[direction] = 0.0
    for town in game.towns:
        add_to_sectors(urges, cell, town, 1.0)
    for robot in game.robots:
        add_to_sectors(urges, robot, cell, FEAR)
    to, strongest = cell, 1.0 if game.is_town[cell] else 0.0
    for direction in range(DIRECTIONS):
        if urges[direction] > strongest:
            to, strongest = cell + STEPS[direction], urges[direction]
    return to


@kernel
def _enter(game: Record, piece: int) -> int:
    """Put a piece on an empty cell, drawn at random."""
    cell = CELLS[below(game.rng, len(CELLS))]
    while game.pieces[cell] != EMPTY:
        cell = CELLS[below(game.rng, len(CELLS))]
    game.pieces[cell] = piece
    return int(cell)
