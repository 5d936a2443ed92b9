import time
from concurrent.futures import Future

import pytest

from nero.arena.level import BattleSetup, Level
from nero.battle.match import Result
from nero.errors import NeroError
from nero.files.library import Library
from nero.training import scouting
from nero.training.checkpoints import INTERVAL, MAX_CHECKPOINTS, Checkpoints
from nero.training.form import Form, form_of
from nero.training.scouting import Scout
from nero.training.trainer import Trainer
from nero.workers import Pool

PIT = Level(size=(50, 40), battle=BattleSetup(seconds=2))


class ScriptedPool:
    """Each squad wins with the chance that `strength(squad)` gives."""

    def __init__(self, strength):
        self.strength = strength

    def submit(self, fight, first):
        margin, future = self.strength(fight.args[0][0]), Future()
        future.set_result(Form(2, 1 + margin, 2 * margin, 2 * margin**2))
        return future


def train(trainer, checkpoints, seconds):
    trainer.run(30 * seconds)
    checkpoints.advance(seconds)


def test_scouting_changes_no_result_and_costs_no_training_time():
    def outcome(pool):
        trainer = Trainer(Library().level("range"), seed=3, robots=10)
        checkpoints = Checkpoints(trainer)
        scout = pool and Scout(checkpoints, Library().team("rookies"), PIT, pool, 0)
        for _ in range(12):
            train(trainer, checkpoints, 1)
            if scout:
                scout.poll()
        assert not scout or len(scout.curve) == 3
        return trainer.trained_seconds, trainer.births, [b.tolist() for b in trainer.team("").brains]

    assert outcome(Pool(1)) == outcome(None)


def test_polling_never_waits_and_worker_processes_give_the_same_curve():
    def scout_in(pool):
        return Scout(Checkpoints(Trainer(Level(), robots=4)), Library().team("rookies"), PIT, pool, 5)

    (direct := scout_in(Pool(1))).poll()
    with Pool(1, background=True) as pool:
        (scout := scout_in(pool)).poll()
        assert not scout.curve
        while not scout.best:
            time.sleep(0.05)
            scout.poll()
    assert (scout.curve, scout.best_form) == (direct.curve, direct.best_form)


def test_a_lucky_point_does_not_make_the_best_but_a_better_squad_does_and_is_never_dropped():
    trainer = Trainer(Level(), robots=2)
    checkpoints, jobs = Checkpoints(trainer), []

    def strength(squad):
        jobs.append(squad.trained_seconds)
        lucky = squad.trained_seconds == 5 and jobs.count(5) <= scouting.BATTLES // 2
        return 1.0 if lucky else {0: 0.2, 10: 0.6}.get(squad.trained_seconds, -0.5)

    scout = Scout(checkpoints, Library().team("rookies"), PIT, ScriptedPool(strength), 0)
    bests = []
    for _ in range(4):
        scout.poll()
        bests.append(scout.best.snapshot.seconds)
        train(trainer, checkpoints, 5)
    assert [form.margin for _, form in scout.curve] == pytest.approx([0.2, 1, 0.6, -0.5])
    assert bests == [0, 0, 10, 10]
    assert scout.best_form.margin == pytest.approx(0.6)
    for _ in range(3 * MAX_CHECKPOINTS):
        checkpoints.advance(INTERVAL)
        checkpoints.keep("before a change")
    assert scout.best in checkpoints.kept


def test_the_past_fills_in_a_pause_reads_the_present_and_the_curve_stays_bounded(monkeypatch):
    monkeypatch.setattr(scouting, "MAX_POINTS", 4)
    trainer = Trainer(Level(), robots=2)
    checkpoints = Checkpoints(trainer)
    for seconds in (15, 15, 15, 15, 1):
        train(trainer, checkpoints, seconds)
    scout = Scout(checkpoints, Library().team("rookies"), PIT, ScriptedPool(lambda _: 0), 0)
    for _ in range(6):
        scout.poll(paused=True)
    times = [seconds for seconds, _ in scout.curve]
    assert (len(times), times[0], times[-1]) == (4, 0, 61)
    assert all(checkpoint.form for checkpoint in checkpoints.kept)


def test_an_opponent_under_other_rules_is_refused_at_once(random_team):
    with pytest.raises(NeroError, match="classic"):
        Scout(Checkpoints(Trainer(Level(), robots=2)), random_team(rules="classic"), PIT, Pool(1), 0)


def test_form_counts_from_either_side_and_narrows_with_battles():
    won, drawn = Result(1, (0, 10), 99), Result(None, (5, 5), 99, score=(30, 30))
    form = form_of(won, 1, 20) + form_of(drawn, 0, 20)
    assert (form.win_rate, form.margin, form_of(won, 0, 20).margin) == (0.75, 0.25, -0.5)
    few, many = Form(16, 16, 8, 5), Form(160, 160, 80, 50)
    assert few.win_range == pytest.approx((0.855, 1), abs=1e-3)
    assert few.margin_range[0] < many.margin_range[0] < 0.5 < many.margin_range[1]
