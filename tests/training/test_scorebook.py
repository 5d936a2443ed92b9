"""Scoring, on examples small enough to work by hand."""

import numpy as np
import pytest

from nero.evolution.settings import Settings, pack
from nero.scoring.rewards import COMPONENT_COUNT
from nero.scoring.scorebook import PAGE, STRETCHES, bank, clear_page, judge, record, wipe

Z = 1.5**0.5  # Of the highest of three evenly spaced scores.
FORGETTING = 4.0


def padded(values):
    return np.pad(np.array(values, float), (0, COMPONENT_COUNT - len(values)))


def live(page, *rates, stretches=range(STRETCHES)):
    for stretch in stretches:
        record(page, stretch, padded(rates), FORGETTING)


def book(*lives):
    pages = np.zeros(len(lives), PAGE)
    for page, rates in zip(pages, lives, strict=True):
        if rates:
            live(page, *rates)
    return pages


def fitness_of(pages, *sliders, age=1.0, doubt=0.0, trust=1.0):
    fitness, means = np.zeros(len(pages)), np.zeros((STRETCHES, COMPONENT_COUNT))
    settings = pack(Settings(doubt=doubt, early_trust=trust, forgetting=FORGETTING))
    judged = judge(pages, padded(sliders), padded(()), age, settings, means, fitness)
    assert judged == np.count_nonzero(~np.isnan(fitness))
    return fitness


def test_a_true_mean_and_then_a_forgetting_one():
    [page], means = book(()), []
    for score in 4, 8, 0, 4, 12, 10:
        live(page, score)
        means.append(page["scores"][0, 0])
    assert means == [4, 6, 4, 4, 6, 7]


@pytest.mark.parametrize(
    ("sliders", "expected"),
    [
        ((1, 0), (-Z, 0, Z)),
        ((-0.5, 0), (Z / 2, 0, -Z / 2)),
        ((1, 0.5), (-Z / 2, -Z / 2, Z)),
        ((0, 0), (0, 0, 0)),
    ],
)
def test_fitness_is_z_scores_times_sliders_whatever_the_units(sliders, expected):
    pages = book((1, -1000), (2, -3000), (3, -2000))
    assert fitness_of(pages, *sliders) == pytest.approx(expected, abs=1e-9)


def test_a_constant_scorer_reads_constant_however_many_lives_it_had():
    pages = book(*[(0.1, -1234.567)] * 3)
    for _ in range(7):
        live(pages[0], 0.1, -1234.567)
    assert fitness_of(pages, 1, 1).tolist() == [0, 0, 0]


def test_the_young_are_not_judged():
    pages = book((1,), (3,), ())
    live(pages[2], 100, stretches=range(STRETCHES // 2))
    assert fitness_of(pages, 1) == pytest.approx([-1, 1, np.nan], nan_ok=True)
    assert fitness_of(pages, 1, age=0.5).argmax() == 2


def test_a_stretch_is_compared_only_with_the_same_stretch_of_other_lives():
    pages = book((), (), ())
    for page, stretches in zip(pages, (STRETCHES, STRETCHES, 2), strict=True):
        for stretch in range(stretches):
            live(page, stretch, stretches=[stretch])  # Everybody scores more as life goes on.
    assert fitness_of(pages, 1, age=0.1).tolist() == [0, 0, 0]


def test_doubt_shrinks_a_short_record():
    pages = book((1,), (3,))
    live(pages[1], 3)
    live(pages[1], 3)
    assert fitness_of(pages, 1, doubt=1) == pytest.approx([-1 / 2, 3 / 4])


def test_wiped_scores_and_a_slot_s_last_owner_leave_no_trace():
    pages = book((90,), (50,), (-70,))
    fitness_of(pages, 1)
    bank(pages, FORGETTING)
    wipe(pages)
    assert np.isnan(fitness_of(pages, 1)).all()
    live(pages[0], 500)
    clear_page(pages, 0)
    for score, page in enumerate(pages):
        live(page, score)
    assert fitness_of(pages, 1) == pytest.approx([-Z, 0, Z])


def test_only_a_lead_carries_over_from_an_easier_layout():
    pages = book((101,), (100,), (99,))
    fitness_of(pages, 1)
    bank(pages, FORGETTING)
    clear_page(pages, 1)
    for page in pages:
        live(page, 5)
    assert fitness_of(pages, 1) == pytest.approx([Z, 0, -Z])
