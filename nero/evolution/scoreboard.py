"""Each brain's record, and what the weights make of it: a fitness, and how far off that may be.

Raw scores are kept by component, so that moving a weight re-ranks everybody at once.
"""

import math
from typing import NamedTuple

import numpy as np

from nero.evolution.forecast import FORECAST, observe, refit
from nero.evolution.luck import LUCK, remove_luck
from nero.evolution.records import MAX_COMPONENTS, STRETCHES
from nero.jit import Floats, Records, kernel, pinned

NO_SPREAD = 1e-9  # A deviation below this is rounding error.
NOISE_MEMORY = 40.0  # Lives.
FIRST_NOISE = 0.5  # Until it is measured, half of what tells brains apart is taken to be luck.
_BY_COMPONENT = np.float64, (MAX_COMPONENTS,)

SCORE = np.dtype(
    [
        ("stretch", np.int64),  # Of the life under way; 0 if it has no report yet.
        ("latest", *_BY_COMPONENT),
        ("whole", *_BY_COMPONENT),  # The mean of its whole lives from the present start.
        ("whole_lives", np.float64),
        ("banked", *_BY_COMPONENT),  # The mean from earlier starts, less how easy each was.
        ("banked_lives", np.float64),
        ("lives", np.int64),  # Whole ones, since the scores were last wiped.
        ("passes", np.float64),  # The share of its recent whole lives that passed.
        ("lasts", np.float64),  # The share of a lifetime that they took.
        ("places", np.int64),  # That it holds in the team.
        ("on_duty", np.bool_),  # It began this life as one of the team, so the life is a fair test of that.
        ("handicap", np.float64),  # Taken off its fitness.
        # Filled in by `judge`.
        ("mean", *_BY_COMPONENT),
        ("evidence", np.float64),  # The lives behind that mean.
        ("parts", *_BY_COMPONENT),  # What each component adds to its fitness.
        ("error", np.float64),  # The standard error of its fitness.
    ],
    align=True,
)
GAUGES = np.dtype(
    [
        ("spreads", *_BY_COMPONENT),  # The widest deviation of late among the brains.
        ("worths", *_BY_COMPONENT),  # Fitness per unit of raw score.
        ("ease", *_BY_COMPONENT),  # How much more brains score from the present start than they did before.
        ("par", *_BY_COMPONENT),
        ("noise", np.float64),  # The variance in fitness between the lives of one brain.
        ("noise_lives", np.float64),
        ("steady", np.float64),  # 1 if the present start is known to be no easier or harder than the last.
        ("duty_lives", np.float64),  # Recent lives on duty, and those of them that passed.
        ("duty_passes", np.float64),
    ]
)


class Scoreboard(NamedTuple):
    scores: Records  # A row for each brain.
    forecasts: Records
    luck: Records
    gauges: Records  # One row.
    fitness: Floats  # As of the last judging. NaN for brains too young to judge.


def make_scoreboard(brains: int) -> Scoreboard:
    gauges = np.zeros(1, GAUGES)
    gauges["noise"], gauges["noise_lives"] = FIRST_NOISE, 2
    tables = np.zeros(STRETCHES + 1, FORECAST), np.zeros(STRETCHES + 1, LUCK)
    return Scoreboard(np.zeros(brains, SCORE), *tables, gauges, np.full(brains, np.nan))


@pinned
@kernel
def clear(board: Scoreboard, brain: int) -> None:
    """For a newborn, which inherits the slot's places in the team."""
    score = board.scores[brain]
    score.stretch = score.lives = 0
    score.on_duty = False
    score.whole_lives = score.banked_lives = score.passes = score.handicap = score.evidence = 0.0
    board.fitness[brain] = math.nan


@pinned
@kernel
def enter(board: Scoreboard, records: Records, components: int, settings: Records) -> None:
    """A true mean over a brain's first lives, then a forgetting one."""
    gauges, forgetting, luck_memory = board.gauges[0], settings[0].forgetting, settings[0].luck_memory
    worths = gauges.worths[:components]
    for record in records:
        score = board.scores[record.brain]
        if luck_memory:
            remove_luck(board.luck[record.stretch], record, components, luck_memory)
        if score.stretch and record.stretch == score.stretch + 1:
            observe(board.forecasts, score.stretch, score.latest, record.scores, worths)
        score.stretch = record.stretch % STRETCHES
        if record.stretch == 1:
            # A second life from one start may be cut short by the next start, and most often a failing one.
            score.on_duty = score.places > 0 and not (score.banked_lives and score.whole_lives)
        for c in range(components):
            score.latest[c] = record.scores[c]
        if score.stretch:
            continue
        known, surprise = score.whole_lives + score.banked_lives, 0.0
        whole_lives = min(score.whole_lives + 1, forgetting)
        for c in range(components):
            usual = (
                score.whole[c] * score.whole_lives + (score.banked[c] + gauges.ease[c]) * score.banked_lives
            )
            surprise += worths[c] * (record.scores[c] * known - usual)
            score.whole[c] += (record.scores[c] - score.whole[c]) / whole_lives
        score.whole_lives, score.lives = whole_lives, score.lives + 1
        score.passes += (record.passed - score.passes) / min(score.lives, forgetting)
        usual_length = score.lasts if score.lives > 1 else 1.0
        score.lasts += (record.lasted - score.lasts) / min(score.lives, forgetting)
        # Other lives would flatter: those that go badly are cut short, and never end.
        if score.on_duty:
            score.on_duty = False
            gauges.duty_lives += usual_length  # Or a brain that is quick would count more often.
            gauges.duty_passes += usual_length * record.passed
            if known:
                gauges.noise_lives = min(gauges.noise_lives + 1, NOISE_MEMORY)
                gauges.noise += (surprise**2 / (known * (known + 1)) - gauges.noise) / gauges.noise_lives


def bank(board: Scoreboard, forgetting: float, steady: bool) -> None:
    """Close the books on one start, straight after `judge`. A life that was cut short counts by its share."""
    scores = board.scores
    scores["banked"], scores["banked_lives"] = scores["mean"], np.minimum(scores["evidence"], forgetting)
    scores["whole_lives"] = scores["stretch"] = scores["on_duty"] = board.forecasts["seen"] = 0
    board.gauges["steady"] = steady
    if not steady:
        board.luck[:] = 0


@pinned
@kernel
def judge(board: Scoreboard, weights: Floats, settings: Records, spread_kept: float) -> int:
    """Fill in the fitness: each component's lead over par, in spreads, times its weight.

    Returns the number of brains judged, or 0 if nothing tells them apart.
    """
    scores, gauges, rates = board.scores, board.gauges[0], settings[0]
    refit(board.forecasts, len(weights))
    _find_means(board, len(weights))
    size = 0.0
    for c in range(len(weights)):
        gauges.par[c], deviation = _par_and_deviation(scores, c) if weights[c] else (0.0, 0.0)
        gauges.spreads[c] = max(deviation, gauges.spreads[c] * spread_kept)
        gauges.worths[c] = weights[c] / gauges.spreads[c] if deviation else 0.0
        size += weights[c] ** 2 if deviation else 0.0
    for c in range(len(weights) if size else 0):
        gauges.worths[c] /= math.sqrt(size)

    judged = 0
    for i in range(len(scores)):
        score = scores[i]
        board.fitness[i] = math.nan
        if not size or max(score.evidence, score.lives) < rates.minimum_age - NO_SPREAD:
            continue
        # A first life counts in full from its start, since its forecast is already a cautious one.
        lives = score.evidence if score.whole_lives + score.banked_lives else 1.0
        belief, total = lives / (lives + rates.shrinkage), -score.handicap
        for c in range(len(weights)):
            score.parts[c] = gauges.worths[c] * (score.mean[c] - gauges.par[c]) * belief
            total += score.parts[c]
        score.error = math.sqrt(gauges.noise / (lives + rates.shrinkage))
        board.fitness[i], judged = total, judged + 1
    return judged


@kernel
def _find_means(board: Scoreboard, components: int) -> None:
    """Over all starts. A start is as easy as the brains with an earlier record have found it."""
    ease, witnesses = board.gauges[0].ease, 0.0
    for c in range(components):
        ease[c] = 0.0
    for score in board.scores:
        forecast, share = board.forecasts[score.stretch], score.stretch / STRETCHES
        lives = score.evidence = score.whole_lives + share
        witness = min(lives, 1.0) * score.banked_lives
        witnesses += witness
        for c in range(components):
            under_way = forecast.offset[c] + forecast.slope * score.latest[c]
            score.mean[c] = (score.whole[c] * score.whole_lives + under_way * share) / max(lives, NO_SPREAD)
            ease[c] += witness * (score.mean[c] - score.banked[c])
    for c in range(components):
        ease[c] *= (1 - board.gauges[0].steady) / max(witnesses, NO_SPREAD)
    for score in board.scores:
        if witnesses or score.banked_lives:
            present = score.evidence / max(score.evidence + score.banked_lives, NO_SPREAD)
            for c in range(components):
                score.mean[c] = present * (score.mean[c] - ease[c]) + (1 - present) * score.banked[c]
            score.evidence += score.banked_lives


@kernel
def _par_and_deviation(scores: Records, component: int) -> tuple[float, float]:
    """Par is the mean of the brains with a whole life, once there are any. The deviation is over all."""
    count = total = squares = proven = proven_total = 0.0
    for score in scores:
        if score.evidence:
            value = score.mean[component]
            count, total, squares = count + 1, total + value, squares + value**2
            proven, proven_total = proven + (score.lives > 0), proven_total + value * (score.lives > 0)
    mean = total / max(count, 1.0)
    deviation = math.sqrt(max(squares / max(count, 1.0) - mean**2, 0.0))
    return (proven_total + mean) / (proven + 1), deviation if deviation > max(
        NO_SPREAD, 1e-6 * abs(mean)
    ) else 0.0
