"""Each brain's raw scores, and the fitness that the sliders make of them.

A life is scored in STRETCHES equal parts, and each part is compared only with the same part of other lives.
That is what lets a brain be judged, fairly, before its first life is over.
"""

import math

import numpy as np

from nero.jit import Floats, Record, Records, allocating_kernel, kernel, pinned
from nero.scoring.rewards import COMPONENT_COUNT

STRETCHES = 10
NO_SPREAD = 1e-9  # A deviation below this is rounding error.
SPREAD_KEPT = 0.995  # Of a remembered deviation, each time that a replacement is due.

PAGE = np.dtype(
    [
        ("scores", np.float64, (STRETCHES, COMPONENT_COUNT)),
        ("samples", np.float64, (STRETCHES,)),  # Lives behind each row of scores.
        # Where the layout varies, only a brain's lead over the others carries over from earlier layouts.
        ("banked", np.float64, (COMPONENT_COUNT,)),
        ("banked_lives", np.float64),
        ("judged", np.float64),  # Lifetimes scored since the scores were last wiped.
        ("lives", np.int64),  # Whole lives since birth.
        ("passed", np.bool_),  # Whether the last of them met the goal.
        ("unhit", np.bool_),  # Whether it took no hit in that life.
        ("on_field", np.bool_),
        ("shelved_at", np.int64),  # Tick; the brain that has waited longest goes out next.
        ("disgrace", np.float64),  # Taken off its fitness for being like a smitten brain.
        ("standing", np.float64),  # Last known fitness, discounted for few lives. It orders a saved team.
        # Filled in by `judge`.
        ("lead", np.float64, (COMPONENT_COUNT,)),  # Raw score less the population's.
        ("belief", np.float64),  # Shrinks the z-scores of a short record toward the middle.
        ("z", np.float64, (COMPONENT_COUNT,)),  # Left at 0 for a slider at 0, to save time.
    ],
    align=True,
)
UNRANKED = -1e9


def wipe(pages: Records) -> None:
    """Forget scores that an edit made stale."""
    pages["samples"] = pages["banked_lives"] = pages["judged"] = pages["passed"] = 0


def bank(pages: Records, forgetting: float) -> None:
    """Close the books on one layout, straight after `judge`."""
    seen = np.minimum(pages["samples"], 1).mean(axis=1)
    pages["banked"] = pages["lead"]
    pages["banked_lives"] = np.minimum(pages["banked_lives"] + seen, forgetting)
    pages["samples"] = 0


@kernel
def clear_page(pages: Records, brain: int) -> None:
    """For a newborn."""
    page = pages[brain]
    for stretch in range(STRETCHES):
        page.samples[stretch] = 0.0
    page.banked_lives = page.judged = page.disgrace = 0.0
    page.lives, page.passed, page.standing = 0, False, UNRANKED


@kernel
def record(page: Record, stretch: int, rates: Floats, forgetting: float) -> None:
    """A true mean over the first lives, then a forgetting one."""
    first = page.samples[stretch] == 0
    page.samples[stretch] = min(page.samples[stretch] + 1, forgetting)
    for component in range(COMPONENT_COUNT):
        old = 0.0 if first else page.scores[stretch, component]
        page.scores[stretch, component] = old + (rates[component] - old) / page.samples[stretch]
    page.judged += 1 / STRETCHES


@allocating_kernel
def find_pars(pages: Records, trust: float, means: Floats) -> Floats:
    """Fill `means`, and return what an average brain would score in each stretch.

    Only the better brains live to the later stretches, so their mean overstates par by the edge that they
    showed before. Measured against each other alone, veterans would rank below any promising beginner.
    """
    pars = np.zeros((STRETCHES, COMPONENT_COUNT))
    edge = np.zeros(COMPONENT_COUNT)
    means.fill(0.0)
    for stretch in range(STRETCHES):
        witnesses = survivors = 0
        edge.fill(0.0)
        for page in pages:
            if page.samples[stretch]:
                witnesses += 1
                for component in range(COMPONENT_COUNT):
                    means[stretch, component] += page.scores[stretch, component]
                if stretch and page.samples[stretch - 1]:
                    survivors += 1
                    for component in range(COMPONENT_COUNT):
                        edge[component] += page.scores[stretch - 1, component] - pars[stretch - 1, component]
        for component in range(COMPONENT_COUNT):
            means[stretch, component] /= max(witnesses, 1)
            pars[stretch, component] = means[stretch, component] - trust * edge[component] / max(survivors, 1)
    return pars


@pinned
@allocating_kernel
def judge(
    pages: Records,
    weights: Floats,
    least_spreads: Floats,
    minimum_age: float,
    settings: Records,
    means: Floats,
    fitness: Floats,
) -> int:
    """Fill `fitness` (NaN for the young) and `means` (STRETCHES x components). Returns the number judged.

    Stretches that a brain has not lived are guessed from those it has, as far as `early_trust` says.
    """
    trust, doubt = settings[0].early_trust, settings[0].doubt * minimum_age
    pars = find_pars(pages, trust, means)

    judged = 0
    for i in range(len(pages)):
        page = pages[i]
        lead, seen = page.lead, 0
        lead.fill(0.0)
        for stretch in range(STRETCHES):
            if page.samples[stretch]:
                seen += 1
                for component in range(COMPONENT_COUNT):
                    lead[component] += page.scores[stretch, component] - pars[stretch, component]
        share = seen / STRETCHES
        scale = (share + trust * (1 - share)) / STRETCHES
        evidence = min(page.judged, settings[0].forgetting)
        page.belief = evidence / max(evidence + doubt, NO_SPREAD)
        for component in range(COMPONENT_COUNT):
            total = lead[component] * scale + page.banked[component] * page.banked_lives
            lead[component] = total / max(share + page.banked_lives, NO_SPREAD)
        mature = page.judged > minimum_age - NO_SPREAD
        fitness[i] = -page.disgrace if mature else math.nan
        judged += mature

    for component in range(COMPONENT_COUNT):
        mean, deviation = spread_of(pages, fitness, component) if weights[component] else (0.0, 0.0)
        scale = 1 / max(deviation, least_spreads[component]) if deviation else 0.0
        for i in range(len(pages)):
            pages[i].z[component] = (pages[i].lead[component] - mean) * scale * pages[i].belief
            fitness[i] += pages[i].z[component] * weights[component]

    for i in range(len(pages)):
        if not math.isnan(fitness[i]):
            pages[i].standing = fitness[i] - 1 / math.sqrt(pages[i].judged)
    return judged


@pinned
@allocating_kernel
def mean_over_stretches(pages: Records, means: Floats) -> Floats:
    """Straight after `judge`: each component's mean raw score, over the stretches that anybody has lived."""
    totals, lived = np.zeros(COMPONENT_COUNT), 0
    for stretch in range(STRETCHES):
        witnessed = False
        for page in pages:
            witnessed |= page.samples[stretch] > 0
        lived += witnessed
        for component in range(COMPONENT_COUNT):
            totals[component] += means[stretch, component]
    for component in range(COMPONENT_COUNT):
        totals[component] /= max(lived, 1)
    return totals


@pinned
@kernel
def count_proven(pages: Records) -> int:
    """Brains with a whole life behind their scores."""
    proven = 0
    for page in pages:
        proven += page.judged > 1 - NO_SPREAD
    return proven


@pinned
@allocating_kernel
def count_hopeless(pages: Records, fitness: Floats, weights: Floats, spreads: Floats, hopeless: float) -> int:
    """Straight after `judge`: the brains that are over `hopeless` deviations below the better half.

    Among equals the worst still has a low z-score, so the deviations here are `spreads`: each component's
    widest of late, which this updates.
    """
    scores, size = np.zeros(len(pages)), 0.0
    for component in range(COMPONENT_COUNT):
        if weights[component] == 0:
            continue
        mean, deviation = spread_of(pages, fitness, component)
        spreads[component] = max(deviation, spreads[component] * SPREAD_KEPT)
        if spreads[component] > 0:
            size += weights[component] ** 2
            for i in range(len(pages)):
                scores[i] += weights[component] * (pages[i].lead[component] - mean) / spreads[component]
    total, above = 0.0, 0
    for i in range(len(pages)):
        if not math.isnan(fitness[i]):
            total += max(scores[i], 0.0)
            above += scores[i] > 0
    better, count = total / max(above, 1), 0
    for i in range(len(pages) if size else 0):
        shortfall = (better - min(scores[i] - pages[i].disgrace, 0.0)) / math.sqrt(size)
        count += shortfall > hopeless and not math.isnan(fitness[i])
    return count


@kernel
def spread_of(pages: Records, fitness: Floats, component: int) -> tuple[float, float]:
    """The mean and deviation of one component over the judged brains."""
    total = squares = 0.0
    judged = 0
    for i in range(len(pages)):
        if not math.isnan(fitness[i]):
            total += pages[i].lead[component]
            squares += pages[i].lead[component] ** 2
            judged += 1
    mean = total / max(judged, 1)
    deviation = math.sqrt(max(squares / max(judged, 1) - mean**2, 0.0))
    return mean, deviation if deviation > max(NO_SPREAD, 1e-6 * abs(mean)) else 0.0
