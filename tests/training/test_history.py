import pytest
from msgspec.structs import replace

from nero.arena.level import Flag, Level, Rewards, Variation, Wall
from nero.training import history
from nero.training.history import MAX_CHANGES, SAME_CHANGE_SECONDS, Change, History, describe_edit
from nero.training.trainer import Trainer

LEVEL = Level(flags=(Flag((50, 50)),))


def test_samples_stay_bounded_and_evenly_cover_the_whole_run(monkeypatch):
    monkeypatch.setattr(history, "MAX_SAMPLES", 8)
    trainer = Trainer(LEVEL, robots=4)
    trainer.run(50 * 30)
    assert [sample.seconds for sample in trainer.history.samples] == [8, 16, 24, 32, 40, 48]
    assert all(sum(sample.species.values()) == 4 for sample in trainer.history.samples)


def test_changes_stay_bounded():
    log = History(LEVEL)
    for second in range(MAX_CHANGES + 5):
        log.add_change(Change(second, "smite", LEVEL))
    assert (len(log.changes), log.changes[-1].seconds) == (MAX_CHANGES, MAX_CHANGES + 4)


def test_a_drag_is_one_change():
    trainer = Trainer(LEVEL, robots=4)
    for x in range(60, 70):
        trainer.edit(replace(LEVEL, walls=(Wall((60, 10), (x, 30)),)))
        trainer.run(1)
    [change] = trainer.history.changes
    assert (change.seconds, change.text, change.level) == (0, "wall added", trainer.level)
    trainer.run(round(SAME_CHANGE_SECONDS * 30) + 1)
    trainer.edit(LEVEL)
    assert [change.text for change in trainer.history.changes] == ["wall added", "wall removed"]


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        ({"flags": ()}, "flag removed"),
        ({"flags": (Flag((9, 9)),)}, "flag changed"),
        ({"rewards": Rewards(avoid_fire=-0.25)}, "avoid fire -25"),
        ({"rewards": Rewards(flag_distance=12)}, "distance from the flag 12"),
        ({"lifetime": 20}, "lifetime 20 s"),
        ({"friendly_fire": True}, "friendly fire on"),
        ({"vary": Variation(places=True)}, "layout: shuffled"),
        ({"vary": Variation(places=True, walls=3)}, "layout: random walls"),
        ({"vary": Variation(maze=True)}, "layout: mazes"),
        ({"factory": (9, 9)}, "factory moved"),
        ({"size": (90, 60.5)}, "field 90 × 60.5"),
        ({"name": "Maze", "flags": ()}, "level Maze"),
    ],
)
def test_edits_are_put_into_words(edit, text):
    assert describe_edit(LEVEL, replace(LEVEL, **edit))[1] == text


def test_every_field_of_a_level_has_words():
    told_apart = {"name", "rewards", *history._OBJECT_WORDS}
    assert told_apart | set(history._EDIT_WORDS) == set(Level.__struct_fields__)


def test_a_point_is_the_mean_of_the_time_that_it_stands_for():
    record = history.History(Level())
    for second in range(1, 8 * history.MAX_SAMPLES + 1):
        in_step_with_rounds = float(second % 8 == 0)
        record.add_sample(
            history.Sample(second, in_step_with_rounds, (in_step_with_rounds,), {0: 1}, 0, 0, (), 0, 0)
        )
    assert {(sample.pass_rate, *sample.components) for sample in record.samples} == {(1 / 8, 1 / 8)}
