"""The rules of Garrison, and what its robots sense."""

import cmath
import math

import numpy as np
import pytest

from nero.arena.garrison import INPUT_NAMES, OUTPUT_NAMES, SIDES
from nero.chance import make_rng
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.garrison.board import CELLS, DISTANCES, MIDDLE, PLACES, RADIUS, STEPS
from nero.garrison.game import GONE, RAIDER, ROBOT, STAY, TURNS
from nero.garrison.play import INPUT_SCALE, Table

EAST, NORTH_EAST, _, WEST, SOUTH_WEST, _ = STEPS.tolist()
FAR_CORNER = [MIDDLE + RADIUS * SOUTH_WEST + step * EAST for step in range(5)]


def brain(**outputs):
    return make_genome(
        (INPUT_NAMES.index(name), FIRST_OUTPUT + OUTPUT_NAMES.index(output), weight, False, True)
        for output, weights in outputs.items()
        for name, weight in weights.items()
    )


def staged(robots=(), towns=(), raiders=(), genome=None):
    """Robots and towns that are not placed wait in a far corner."""
    table = Table([brain() if genome is None else genome], 0)
    game = table.game
    game["robots"], game["towns"] = [*robots, *FAR_CORNER][:5], [*towns, *FAR_CORNER[::-1]][:3]
    game["raiders"][: len(raiders)], game["turn"] = raiders, len(raiders)
    game["pieces"][game["robots"]], game["pieces"][list(raiders)] = ROBOT, RAIDER
    game["is_town"][game["towns"]] = True
    return table


def test_an_idle_garrison_loses_its_towns_and_the_board_fills():
    table = Table([brain()], 0)
    table.begin(make_rng(1))
    game, start = table.game, table.game["robots"].tolist()
    assert len({*start, *game["towns"].tolist()}) == 8
    pillage = table.play(0, by_chance=False, turns=10 * TURNS)
    assert (game["turn"], game["robots"].tolist()) == (TURNS, start)
    assert len({*game["raiders"].tolist(), *start} & set(CELLS.tolist())) == TURNS + 5
    assert 0.8 < pillage / (TURNS * (TURNS + 1) / 2 + 3 * 99 * TURNS) <= 1


def test_a_raider_makes_for_a_town_and_takes_a_hundred_times_more_there():
    table = staged(towns=[MIDDLE], raiders=[MIDDLE + 2 * WEST])
    assert table.play(0, False, 1) == 2
    assert table.play(0, False, 1) == 2 + 100 + 2
    table.play(0, False, 1)
    assert table.game["raiders"][0] == MIDDLE


def test_a_raider_flees_a_robot_unless_it_guards_a_town():
    fleeing = staged(robots=[MIDDLE], raiders=[MIDDLE + EAST])
    drawn = staged(robots=[MIDDLE], towns=[MIDDLE], raiders=[MIDDLE + 2 * EAST])
    for table in (fleeing, drawn):
        table.play(0, False, 1)
    assert (fleeing.game["raiders"][0], drawn.game["raiders"][0]) == (MIDDLE + 2 * EAST, MIDDLE + EAST)


def test_a_robot_removes_a_raider_but_passes_neither_a_robot_nor_the_edge():
    edge = MIDDLE + RADIUS * EAST
    table = staged(robots=[MIDDLE + WEST, MIDDLE, edge], raiders=[MIDDLE + EAST])
    table.player["orders"] = [0, 0, 0, STAY, STAY]
    table.play(0, False, 1)
    assert table.game["robots"][:3].tolist() == [MIDDLE + WEST, MIDDLE + EAST, edge]
    assert table.game["raiders"][0] == GONE


@pytest.mark.parametrize("facing", range(6))
def test_the_inputs_match_plain_trigonometry(facing):
    table = Table([brain()], 0)
    table.begin(make_rng(facing))
    table.play(0, False, 120)
    game = table.game.copy()
    table.play(0, False, 1)
    here, expected = game["robots"][0], dict.fromkeys(INPUT_NAMES, 0.0) | {"bias": 1}
    for thing, cells in (
        ("town", game["towns"]),
        ("raider", game["raiders"][:120]),
        ("robot", game["robots"]),
    ):
        for cell in cells:
            distance = DISTANCES[MIDDLE + cell - here]
            sixths = cmath.phase(complex(*(PLACES[cell] - PLACES[here]))) * 6 / math.tau - facing
            expected[f"{thing}_here"] += distance == 0
            for nudge in (-0.001, 0.001) if distance else ():
                side = SIDES[round(sixths + nudge) % 6]
                expected[f"{thing}_{side}"] += 0.5 / distance
                expected[f"{thing}_next_{side}"] += 0.5 * (distance == 1)
    seen = table.networks.values[facing, : len(INPUT_NAMES)] / INPUT_SCALE
    assert seen.tolist() == pytest.approx(list(expected.values()))


def test_moves_are_drawn_in_proportion_to_their_chances():
    def moves(weight, by_chance):
        genome, found = brain(step_ahead={"town_next_ahead": weight}), []
        for seed in range(300):
            table = staged(robots=[MIDDLE], towns=[MIDDLE + NORTH_EAST], genome=genome)
            table.player["rng"] = make_rng(seed)
            table.play(0, by_chance, 1)
            found.append(table.game["robots"][0] == MIDDLE + NORTH_EAST)
        return np.mean(found)

    assert moves(0.5, False) == moves(5, True) == 1
    assert moves(0.5, True) == pytest.approx(math.e**2 / (math.e**2 + 6), abs=0.08)
