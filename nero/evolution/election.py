"""Electing the team: the proven brains that are saved, fielded and counted, while the rest are on trial.

The team has a place for every brain of the population, and its members share the places out among them.
"""

import math

import numpy as np

from nero.evolution.scoreboard import Scoreboard
from nero.jit import Ints, allocating_kernel, kernel, pinned

FEWEST_MEMBERS = 3
MORE_MEMBERS = 9  # In a team that never fails, so that one which was only lucky does little harm.
NEAR_EQUAL = 0.5  # Standard errors behind the best.
PROOF = 4  # The whole lives that it takes to join a team which never fails.
OWN_RECORD = 2.0  # Lives on duty that the members' own records count as, in the pass rate.
BENEFIT_OF_LUCK = 0.6  # Failed lives added to such a record.


@pinned
@kernel
def pass_rate(board: Scoreboard) -> float:
    """Chiefly from lives on duty. The members' own records flatter, since they were elected for them."""
    places = passes = 0.0
    for score in board.scores:
        places += score.places
        passes += score.places * score.passes * score.lives / (score.lives + BENEFIT_OF_LUCK)
    gauges, own = board.gauges[0], passes / max(places, 1.0)
    return float((gauges.duty_passes + OWN_RECORD * own) / (gauges.duty_lives + OWN_RECORD))


@pinned
@kernel
def fade(board: Scoreboard, kept: float) -> None:
    """Older lives on duty were lived by older teams."""
    board.gauges[0].duty_lives *= kept
    board.gauges[0].duty_passes *= kept


@pinned
@allocating_kernel
def elect(board: Scoreboard, team: Ints, success: float) -> None:
    """Straight after `judge`: fill `team` with slots, best first, over and over.

    The better the sitting team does, from a `success` of 0 to 1, the longer a record it takes to join it.
    """
    scores, proof = board.scores, max(math.ceil(PROOF * success), 1)
    merit, order = np.empty(len(team)), np.empty(len(team), np.int64)
    standing = proven = 0
    for slot in range(len(team)):
        merit[slot] = board.fitness[slot] - scores[slot].error
        if not math.isnan(merit[slot]) and (scores[slot].places or scores[slot].lives >= proof):
            at = standing
            while at and merit[order[at - 1]] < merit[slot]:
                order[at], at = order[at - 1], at - 1
            order[at], standing, proven = slot, standing + 1, proven + (scores[slot].lives >= proof)
    if not proven:
        return
    bar, members = merit[order[0]] - NEAR_EQUAL * scores[order[0]].error, 1
    fewest = min(FEWEST_MEMBERS, standing // 2) + round(MORE_MEMBERS * success)
    while members < min(standing, len(team) // 2):
        if merit[order[members]] < bar and members >= fewest:
            break
        members += 1
    for slot in range(len(team)):
        if scores[slot].places and math.isnan(merit[slot]):  # Nobody is dismissed unheard.
            order[members], members = slot, members + 1
        scores[slot].places = 0
    for place in range(len(team)):
        team[place] = order[place % members]
        scores[team[place]].places += 1
