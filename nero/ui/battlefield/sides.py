"""The player's team is always blue and first, whichever side of the field it started on."""

import numpy as np

from nero.battle.replay import Moment, Replay
from nero.battle.territory import NOBODY, Holdings


def moment_as_seen(replay: Replay, tick: int, swapped: bool) -> Moment:
    """With `swapped`, the replay's side 1 becomes side 0."""
    moment = replay.moment(tick)
    if not swapped:
        return moment
    moment.frame.figures["side"] ^= 1
    if held := moment.holdings:
        owners = np.where(held.owners == NOBODY, NOBODY, 1 - held.owners)
        targets = np.roll(held.targets, -len(replay.briefing.sides[0].platoons), axis=0)
        held = Holdings(owners, -held.progress, held.score[::-1], targets)
    return Moment(moment.frame, moment.standing[::-1], moment.seconds_left, held, moment.ring)
