"""The learner on made-up tasks, with no game in sight: it is told records, and nothing else."""

import numpy as np
import pytest

from nero.chance import make_rng
from nero.evolution.genome import FIRST_OUTPUT, make_genome
from nero.evolution.learner import Learner, Task
from nero.evolution.records import RECORD, START_FEATURES, STRETCHES
from nero.evolution.settings import Settings, declarations, methods_reading
from nero.evolution.wiring import make_wiring

WIRING = make_wiring(range(2), 1, [(0, 0, 1.0, False, [1, 0]), (0, 0, 1.0, False, [0, 1])])
SIZE = 30


def weights(genome):
    links = genome[(genome["target"] == FIRST_OUTPUT) & genome["enabled"]]
    return np.array([links["weight"][links["source"] == source].sum() for source in range(2)])


def plain(first, second=0.0):
    return make_genome([(0, FIRST_OUTPUT, first, False, True), (1, FIRST_OUTPUT, second, False, True)])


class Bench:
    """An evaluator. `score` takes a brain's two weights, the share of its life, and its start."""

    def __init__(self, score, settings=None, founders=(), seed=0, passes=lambda start: False):
        task = Task(WIRING, np.ones(1), graded=True)
        self.learner = Learner(SIZE, task, settings or Settings(), make_rng(seed), founders)
        self.score, self.passes, self.rng = score, passes, np.random.default_rng(seed)
        self.records = np.zeros(SIZE, RECORD)
        self.records["brain"], self.records["lasted"] = range(SIZE), 1
        self.lived = set()

    def run(self, lifetimes, breed=True):
        learner, records = self.learner, self.records
        for _ in range(round(lifetimes * STRETCHES)):
            records["stretch"] = records["stretch"] % STRETCHES + 1
            for record, genome in zip(records, learner.population.genomes, strict=True):
                if record["stretch"] == 1:
                    record["start"] = self.rng.normal(size=START_FEATURES)
                    record["passed"] = self.passes(record["start"])
                record["scores"][0] = self.score(
                    weights(genome), record["stretch"] / STRETCHES, record["start"]
                )
                if record["stretch"] == STRETCHES:
                    self.lived.add(genome.tobytes())
            learner.tell(records.copy(), 1 / STRETCHES)
            records["stretch"][learner.ask() if breed else []] = 0
            learner.hold_election()
        return self

    def ranks(self):
        return [self.learner.report(slot).rank for slot in range(SIZE)]


def near(own, *_):
    return -np.hypot(*(own - (3, -2)))


def test_rtneat_has_at_most_25_settings():
    assert sum("rtneat" in methods_reading(setting.name) for setting in declarations()) <= 25


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_an_optimum_and_its_team_never_holds_an_untried_child(seed):
    bench = Bench(near, seed=seed).run(1)
    for _ in range(40):
        bench.run(0.3)
        assert {genome.tobytes() for genome in bench.learner.team} <= bench.lived
    assert np.mean([near(weights(genome)) for genome in bench.learner.team]) > -0.7


def test_founders_stay_the_team_in_their_order_until_others_have_proved_better():
    founders = [plain(number % 3) for number in range(SIZE)]
    bench = Bench(near, founders=founders).run(0.9)
    assert bench.learner.births > 0
    assert [genome.tolist() for genome in bench.learner.team] == [genome.tolist() for genome in founders]


def test_a_start_that_costs_is_forecast_to_pay():
    def investing(own, share, _):
        return own[0] * (share if share > 0.5 else share / 100)

    bench = Bench(investing, Settings(luck_memory=0), founders=[plain(number) for number in range(SIZE)]).run(
        3, breed=False
    )
    before = bench.ranks()
    assert bench.run(0.4, breed=False).ranks() == before == list(range(SIZE, 0, -1))


def test_the_luck_of_the_start_is_taken_out():
    def agreement(memory):
        founders = [plain(number / SIZE) for number in range(SIZE)]
        settings = Settings(luck_memory=memory, forgetting=1)
        bench = Bench(lambda own, _, start: own[0] + 2 * start[1], settings, founders).run(20, breed=False)
        return -np.corrcoef(bench.ranks(), range(SIZE))[0, 1]

    assert agreement(150) > 0.9
    assert agreement(0) < 0.6


def test_it_tells_which_starts_are_easy():
    ease = Bench(lambda own, _, start: own[0] / 10 - start[2]).run(5, breed=False).learner.start_ease()
    assert ease[2] < -3 * abs(ease[[0, 1, 3]]).max()


def test_an_easy_start_flatters_nobody():
    bonus = [0.0]
    founders = [plain(number) for number in range(SIZE)]
    bench = Bench(lambda own, *_: own[0] + bonus[0], Settings(luck_memory=0), founders).run(2, breed=False)
    bench.learner.new_start()
    bench.learner.put({0: plain(0.5)})
    bonus[0] = 1000.0
    assert bench.run(1, breed=False).ranks()[0] > SIZE / 2


def test_the_pass_rate_is_not_fooled_by_picking_the_lucky():
    def lucky(start):
        return start[0] < 0.25  # Six lives in ten, whatever the brain.

    bench = Bench(lambda *life: float(lucky(life[2])), Settings(luck_memory=0), passes=lucky)
    rates = [bench.run(0.1).learner.pass_rate for _ in range(400)]
    assert np.mean(rates[50:]) == pytest.approx(0.6, abs=0.12)


def test_births_slow_down_while_the_team_succeeds_and_pick_up_at_a_change():
    def births(bench):
        before = bench.learner.births
        return bench.run(2).learner.births - before

    failing, passing = (
        Bench(near, Settings(settling=3), passes=lambda *_, ok=ok: ok) for ok in (False, True)
    )
    assert births(passing.run(12)) < births(failing.run(12)) / 4
    settled = births(passing)
    passing.learner.follow(passing.learner.task)
    assert births(passing) > 3 * settled
