"""Zones, flags in order, signals and conditions, as hand-made brains meet them."""

import pytest
from msgspec.structs import replace

from nero.arena.layouts import lay_out
from nero.arena.level import Enemy, Flag, Goal, Level, Rewards, Variation, Wall, Zone
from nero.arena.situation import WORDS
from nero.arena.team import Team
from nero.files.library import Library
from nero.scoring.exam import Exam, examine
from nero.scoring.hazards import hazards_in
from nero.scoring.hints import hints
from nero.scoring.weights import goal_dispute
from tests.arena.scenes import brain, homing, place, run, staged
from tests.arena.test_sensors import readings
from tests.scoring.test_rewards import AHEAD, BACK, GUNNER, IDLE, first_life

ZONED = Level(lifetime=5, zones=(Zone((100, 60), 10), Zone((20, 60), 10, "red")))
ROUTE = Level(lifetime=25, flags=(Flag((100, 60)), Flag((60, 90)), Flag((40, 20))), flags_in_order=True)


def passes(level, genome, pose=(60, 60, 0)):
    exam = Exam(Team("one", (genome,), "nero"), level)
    place(exam.world, 0, *pose)
    return bool(exam.finish().passed)


def test_each_colour_has_its_own_senses():
    world = staged(ZONED, [(60, 60, 0), (95, 60, 90)])
    world.sense()
    outside, inside = readings(world, 0), readings(world, 1)
    assert outside["green_ahead"] > 0.5 and outside["red_ahead"] == 0
    assert outside["red_back_left"] + outside["red_back_right"] > 0.5
    assert (outside["green_near"], outside["in_green"]) == pytest.approx((0, 0))
    assert (inside["green_near"], inside["in_green"], inside["in_red"]) == (1, 1, 0)
    world.set_level(Level(), {})
    world.sense()
    assert not any(value for name, value in readings(world, 1).items() if "green" in name)


def test_a_wanted_zone_pays_for_the_way_and_a_shunned_one_costs_only_inside():
    scores = [first_life(ZONED, genome)["green_zone"] for genome in (AHEAD, IDLE, BACK)]
    assert scores[0] > scores[1] == 0 > scores[2]
    shunned = replace(ZONED, rewards=Rewards(green_zone=-1))
    assert first_life(replace(shunned, lifetime=2), AHEAD)["green_zone"] == 0
    assert first_life(shunned, IDLE, (100, 60, 0))["green_zone"] == 1
    assert hazards_in(shunned).zones == {"green"}


def test_the_way_to_a_zone_leads_round_walls():
    walled = replace(ZONED, lifetime=3, walls=(Wall((62, 0), (62, 100)),))
    assert first_life(walled, AHEAD, (60, 60, 90))["green_zone"] > 0.5


@pytest.mark.parametrize(
    ("condition", "share"),
    [
        ("always", 1),
        ("reloading", 23 / 24),
        ("loaded", 1 / 24),
        ("unhurt", 1),
        ("hurt", 0),
        ("enemy_near", 1),
        ("enemy_far", 0),
        ("before_flag", 1),
        ("after_flag", 0),
    ],
)
def test_a_slider_counts_only_under_its_condition(condition, share):
    level = Level(zones=(Zone((60, 60)),), enemies=(Enemy("target", (80, 60)),), flags=(Flag((9, 9)),))
    scores = first_life(replace(level, rewards=Rewards(green_zone_when=condition)), GUNNER)
    assert scores["green_zone"] == pytest.approx(share, abs=0.01)
    assert scores["hit_target"] == pytest.approx(first_life(level, GUNNER)["hit_target"])


def test_progress_and_hits_are_split_between_a_condition_and_its_opposite():
    level = Level(lifetime=6, flags=(Flag((90, 60)),), enemies=(Enemy("target", (150, 60)),))
    runner = brain(drive={"bias": 9}, fire={"bias": 9})
    whole, before, after = (
        first_life(replace(level, rewards=Rewards(approach_enemy_when=when, hit_target_when=when)), runner)
        for when in ("always", "before_flag", "after_flag")
    )
    assert 0 < before["approach_enemy"] < after["approach_enemy"]
    assert before["approach_enemy"] + after["approach_enemy"] == pytest.approx(whole["approach_enemy"])
    assert before["hit_target"] == 0 < after["hit_target"] == whole["hit_target"]


def test_flags_in_order_are_sensed_and_paid_one_at_a_time():
    world, touched = staged(ROUTE, [(60, 60, 0)], genome=homing("flag")), []
    for _ in range(25):
        run(world, 30)
        touched.append(int(world.robots["flags_touched"][0]))
    assert touched == sorted(touched) and set(touched) == {0, 1, 2, 3}
    assert world.robots["flag_distance"][0] < 10  # It still senses the last.
    world.restart(0)
    world.sense()
    assert world.robots["orders"][0] == 0
    early = replace(ROUTE, lifetime=3)
    assert (
        first_life(early, AHEAD)["approach_flag"]
        > 0
        > first_life(early, AHEAD, (60, 60, 90))["approach_flag"]
    )


def test_a_goal_of_flags_in_order_needs_them_all():
    level = replace(ROUTE, goal=Goal(reach="flag"))
    assert passes(level, homing("flag"))
    assert not passes(level, AHEAD) and passes(replace(level, flags_in_order=False), AHEAD)
    assert not passes(level, IDLE, (40, 20, 0))
    credits = [first_life(replace(level, lifetime=s), homing("flag"))["meet_goal"] for s in (3, 6, 10, 25)]
    assert credits == sorted(set(credits)) and credits[-1] == 1


@pytest.mark.parametrize(
    ("goal", "genome", "pose", "passed"),
    [
        (Goal("green_zone"), AHEAD, (60, 60, 0), True),
        (Goal("red_zone"), AHEAD, (60, 60, 0), False),
        (Goal("green_zone", stay=3), AHEAD, (85, 60, 0), False),
        (Goal("green_zone", stay=3), IDLE, (100, 60, 0), True),
        (Goal("green_zone", when="after_flag"), IDLE, (100, 60, 0), False),
        (Goal("green_zone", when="after_flag"), AHEAD, (60, 60, 0), True),
        (Goal(keep_out="green"), AHEAD, (60, 60, 0), False),
        (Goal(keep_out="red"), AHEAD, (60, 60, 0), True),
    ],
)
def test_goals_with_zones(goal, genome, pose, passed):
    assert passes(replace(ZONED, goal=goal, flags=(Flag((70, 60)),)), genome, pose) == passed


def test_a_signal_is_sensed_once_and_changes_with_each_life():
    world, seen = staged(Library().level("signal"), [(80, 60, 0)]), []
    for _ in range(2):
        for _ in range(2):
            world.step()
            seen.append(world.inputs(0)[world.rules.input_names.index("signal")])
        world.restart(0)
    assert seen in ([1, 0, -1, 0], [-1, 0, 1, 0])


def test_ignoring_the_signal_passes_by_chance():
    team = Team("green", (homing("green"),) * 50, "nero")
    passed = [examine(team, Library().level("signal"), seed=seed).passed for seed in range(4)]
    assert 80 <= sum(passed) <= 120


def test_zones_move_with_a_shuffled_layout():
    level = replace(Library().level("fetch"), vary=Variation(places=True))
    moved = lay_out(level, 1)
    assert moved.zones[0].at == moved.factory_centre != level.factory_centre


@pytest.mark.parametrize("name", ["fetch", "signal", "peek"])
def test_the_shipped_drills_are_sound(name):
    level = Library().level(name)
    assert goal_dispute(level) is None and not hints(level)


@pytest.mark.parametrize(
    ("level", "words"),
    [
        (Level(rewards=Rewards(red_zone=-1)), "no red zone"),
        (Level(goal=Goal("signalled_zone"), zones=ZONED.zones[:1]), "needs a red zone"),
        (replace(ZONED, goal=Goal("red_zone", keep_out="red")), "both"),
        (replace(ZONED, goal=Goal("red_zone", stay=5)), "no time to stay"),
        (Level(rewards=Rewards(hold_position=1, hold_position_when="after_flag")), "after the flag"),
        (Level(rules="classic", rewards=Rewards(hold_position_when="red_signal")), "cannot sense a signal"),
    ],
)
def test_hints(level, words):
    assert words in " ".join(hints(level))


def test_what_cannot_be_asked_is_refused():
    with pytest.raises(ValueError, match="needs a place"):
        Goal(hits=1, when="hurt")
    with pytest.raises(ValueError, match="12 flags"):
        replace(ROUTE, flags=ROUTE.flags * 5)
    with pytest.raises(ValueError, match="no zones"):
        replace(ZONED, rules="classic")


def test_every_condition_has_words():
    assert list(WORDS) == list(Rewards.__annotations__["hit_target_when"].__args__)
