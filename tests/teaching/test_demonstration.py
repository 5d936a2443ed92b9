import dataclasses
import json
import math

import numpy as np
import pytest
from msgspec.structs import replace

from nero.arena.level import Enemy, Flag, Level, Rewards, Wall
from nero.arena.motion import face, wrap
from nero.arena.rulebook import rules_named
from nero.errors import NeroError
from nero.evolution.advice_genes import level_rules
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, check_genome, make_genome
from nero.evolution.methods import METHODS
from nero.evolution.network import LAYERED, Networks, squash
from nero.evolution.settings import Settings
from nero.files.library import Library, NameTaken
from nero.scoring.exam import examine
from nero.teaching.advice.neurons import compile_advice
from nero.teaching.demonstration.backprop import backpropagate, unroll
from nero.teaching.demonstration.examples import Examples, mirror_image
from nero.teaching.demonstration.files import RECORDINGS, find_recording, read_recording, save_recording
from nero.teaching.demonstration.recording import DRIVER, Recorder
from nero.teaching.demonstration.tutor import Tutor
from nero.teaching.lessons import Lesson
from nero.training.plan import read_plan, write_plan
from nero.training.plan_run import PlanRun
from nero.training.recorded import recorded_plan
from nero.training.trainer import Trainer

RULES = rules_named("nero")


def drive_to_target(seconds, seed=0):
    """With keys, as a player would."""
    recorder = Recorder(Library().level("seek"), seed=seed)
    while recorder.seconds < seconds:
        robot = recorder.world.robots[DRIVER]
        error = wrap(math.atan2(60 - robot["y"], 80 - robot["x"]) - robot["heading"])
        recorder.step(1.0, np.sign(error) * (abs(error) > 0.2), False)
    return recorder.recording("Straight <b>in/")


@pytest.fixture(scope="module")
def seeking():
    return drive_to_target(25)


@pytest.fixture
def idle_trainer(seeking):
    """No slider is set, so that whatever it learns comes from the recording."""
    save_recording(seeking, Library())
    return Trainer(replace(Library().level("seek"), rewards=Rewards()))


def tangled_genome(rng):
    """3 inputs and 3 outputs, with hidden chains, loops, links out of outputs and disabled links."""
    neurons = rng.permutation(
        [*range(FIRST_OUTPUT, FIRST_OUTPUT + 3), *range(FIRST_HIDDEN, FIRST_HIDDEN + 4)]
    )
    ends = [(source, target, False) for i, target in enumerate(neurons) for source in [0, 1, 2, *neurons[:i]]]
    ends += [(source, target, True) for source in neurons for target in neurons]
    return make_genome(
        (s, t, rng.normal(), loop, rng.random() < 0.9) for s, t, loop in ends if rng.random() < 0.5
    )


def loss(genome, senses, wanted, spans):
    """From the game's own evaluator. The loss is the area between `squash` and the wanted value."""
    total = 0.0
    for first, scored, end in spans:
        networks = Networks([genome], 1, 3, 3, LAYERED)
        for tick in range(first, end):
            before = networks.activity(0, 0)
            networks.step(0, 0, senses[tick])
            now = networks.activity(0, 0)
            for node, target in enumerate(wanted[tick] if tick >= scored else (), FIRST_OUTPUT):
                links = genome[(genome["target"] == node) & genome["enabled"]].tolist()
                x = sum(weight * (before if loop else now)[source] for source, _, weight, loop, _ in links)
                inner = min(abs(x), 3)
                total += inner**2 / 18 + 4 / 3 * math.log(3 + inner**2) + abs(x) - inner - target * x
    return total


@pytest.mark.parametrize("seed", range(5))
def test_gradients_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    genome, senses, wanted = tangled_genome(rng), rng.uniform(-1, 1, (9, 3)), rng.uniform(-1, 1, (9, 2))
    check_genome(genome, 3, 3)
    spans, gradient = np.array([[0, 2, 6], [6, 6, 9]]), np.zeros(len(genome))
    backpropagate(unroll(genome, 3, 3), genome["weight"].copy(), senses, wanted, spans, gradient)
    for gene in range(len(genome)):
        above, below = genome.copy(), genome.copy()
        above["weight"][gene] += 1e-6
        below["weight"][gene] -= 1e-6
        slope = (loss(above, senses, wanted, spans) - loss(below, senses, wanted, spans)) / 2e-6
        assert gradient[gene] == pytest.approx(slope, rel=1e-4, abs=1e-5)
    assert np.count_nonzero(gradient) > len(genome) / 3


def test_the_loss_has_the_slope_of_the_error():
    genome, spans = make_genome([(0, FIRST_OUTPUT, 1.0, False, True)]), np.array([[0, 0, 1]])
    for x in (0.5, -2.0, 7.0):
        gradient = np.zeros(1)
        backpropagate(
            unroll(genome, 1, 1), np.array([x]), np.ones((1, 1)), np.array([[0.25]]), spans, gradient
        )
        assert gradient[0] == pytest.approx(squash(x) - 0.25)


def test_a_mirror_image_is_what_a_mirrored_world_records():
    def record(side):
        def at(x, y):
            return x, 60 + side * y

        turret = Enemy("turret", at(62, 9), heading=side * -170.0, sweep="tracking")
        walls, flags = (Wall(at(30, -8), at(60, -14)),), (Flag(at(20, 30)),)
        recorder = Recorder(Level(walls=walls, flags=flags, enemies=(turret,)))
        robot = recorder.world.robots[DRIVER]
        robot["x"], robot["y"] = at(35, 2)
        face(robot, side * 0.3)
        for _ in range(60):
            recorder.step(0.8, side * 0.6, False)
        return recorder.recording("").lives[0]

    assert mirror_image(record(1), RULES) == pytest.approx(record(-1), abs=0.002)


def test_circling_is_not_mirrored_but_seeking_is(seeking):
    recorder = Recorder(Level())
    for _ in range(200):
        recorder.step(1.0, -0.5, False)
    assert seeking.mirror and not recorder.recording("").mirror


def test_hesitation_is_left_out_and_a_life_can_be_dropped():
    recorder = Recorder(Level(lifetime=1))
    for drive in [0] * 9 + [1] * 30 + [0] * 9 + [-1] * 30:
        recorder.step(drive, 0, False)
    recorder.forget_life()
    for drive in [0.5] * 4 + [0] * 9:
        recorder.step(drive, 0, False)
    assert [life[:, -3].tolist() for life in recorder.recording("").lives] == [[1] * 30, [0.5] * 4]


def test_a_team_picks_up_the_style_within_seconds_and_keeps_it(idle_trainer, seeking):
    trainer, held_out = idle_trainer, Examples([drive_to_target(15, seed=1)])
    assert examine(trainer.team(""), trainer.level).passed < 20
    trainer.teach(Lesson(recordings=(seeking.name,)))
    for seconds in (4, 30):
        trainer.run(30 * seconds)
        assert examine(trainer.team(""), trainer.level).passed >= 40
        assert np.mean([held_out.matched(genome) for genome in trainer.population.genomes]) > 0.75
    for genome in trainer.population.genomes:
        check_genome(genome, len(RULES.input_names), len(RULES.output_names))


def test_a_set_habit_gives_way_and_links_of_other_senses_are_kept(seeking):
    node = RULES.input_names.index
    habit = [
        (node(name), FIRST_OUTPUT + 1, 15.0, False, True) for name in ("enemy_near", "bias", "flag_left")
    ]
    tutor = Tutor((), Examples([seeking]), 1.0, ())
    taught = tutor.teach(make_genome(habit), np.random.default_rng(0))
    assert tutor.examples.matched(taught) > 0.8
    assert taught["weight"][taught["source"] == node("flag_left")].tolist() == [15.0]


def test_what_an_advised_brain_learns_is_not_lost_at_its_next_mutation(seeking):
    tutor = Tutor((), Examples([seeking]), 1.0, ())
    advised = compile_advice("if enemy_centre > 0 then output left 1 else output backward 1", "nero")
    taught = tutor.teach(advised, np.random.default_rng(0))
    level_rules(taught, len(taught))
    assert tutor.examples.matched(taught) > 0.8


@pytest.mark.parametrize("method", METHODS)
def test_every_method_takes_lessons(method, idle_trainer, seeking):
    trainer = Trainer(Library().level("seek"), settings=Settings(method=method))
    trainer.teach(Lesson(("dodge",), recordings=(seeking.name,)))
    trainer.run(30 * 25)
    assert examine(trainer.team(""), trainer.level).passed >= 40
    trainer.teach(Lesson(("approach",), start_over=True))
    assert trainer.tutor is None


def test_imitation_decides_whether_the_examples_or_the_rewards_win(idle_trainer, seeking):
    def arrivals(imitation):
        level = idle_trainer.level
        trainer = Trainer(replace(level, goal=None, rewards=Rewards(approach_enemy=-1)))
        trainer.teach(Lesson(recordings=(seeking.name,), imitation=imitation))
        trainer.run(30 * 40)
        return examine(trainer.team(""), level).passed

    assert arrivals(0.0) < 10 < 35 < arrivals(1.0)


def test_undo_takes_a_lesson_back_and_a_failed_one_changes_nothing(idle_trainer, seeking):
    snapshot = idle_trainer.snapshot()
    with pytest.raises(NeroError, match="no saved or shipped recording"):
        idle_trainer.teach(Lesson(("approach",), recordings=("missing",)))
    assert all(a is b for a, b in zip(snapshot.learned.genomes, idle_trainer.population.genomes, strict=True))
    idle_trainer.teach(Lesson(recordings=(seeking.name,)))
    idle_trainer.run(10)
    idle_trainer.restore(snapshot)
    assert idle_trainer.tutor is None


def test_a_plan_recorded_from_a_session_repeats_its_lessons(idle_trainer, seeking, tmp_path):
    trainer = idle_trainer
    lessons = [("dodge",), False], [("approach",), True], [(), None, (seeking.name,)], [(), None, None, 0.3]
    for lesson, ticks in zip([*lessons, [(), None, ()]], (30, 0, 120, 60, 30), strict=True):
        trainer.teach(Lesson(*lesson))
        trainer.run(ticks)
    write_plan(recorded_plan(trainer), tmp_path / "plan.toml")
    again = PlanRun(read_plan(tmp_path / "plan.toml")).finish()
    assert [brain.tolist() for brain in again.brains] == [brain.tolist() for brain in trainer.team("").brains]


def test_a_plan_finds_files_beside_it_and_checks_them_before_training(seeking, tmp_path):
    save_recording(seeking, Library()).rename(tmp_path / "drive.json")
    (tmp_path / "rules.txt").write_text("output fire 1")
    stages = '[[stages]]\nlevel = "seek"\nseconds = 0\n[[stages]]\nseconds = 4\n'
    (tmp_path / "plan.toml").write_text(
        f'format = 1\n{stages}advice = "rules.txt"\nrecordings = "drive.json"'
    )
    run = PlanRun(read_plan(tmp_path / "plan.toml"))
    assert examine(run.finish(), run.trainer.level).passed >= 40
    (tmp_path / "rules.txt").write_text("\noutput fir 1")
    with pytest.raises(NeroError, match=r"Stage 2.*rules\.txt: line 2"):
        PlanRun(read_plan(tmp_path / "plan.toml"))


def test_recordings_are_saved_listed_and_never_overwritten_unasked(seeking):
    library = Library()
    path = save_recording(seeking, library)
    (path.parent / "broken.json").write_text("{")
    with pytest.raises(NameTaken):
        save_recording(seeking, library)
    assert save_recording(dataclasses.replace(seeking, mirror=False), library, overwrite=True) == path
    own = [(entry.name, bool(entry.problem)) for entry in library.entries(RECORDINGS) if not entry.shipped]
    assert own == [("broken", True), (seeking.name, False)]
    loaded = find_recording(seeking.name.upper(), "nero", library)
    assert np.array_equal(np.concatenate(loaded.lives), np.concatenate(seeking.lives)) and not loaded.mirror


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"inputs": ["sonar"]}, 'the input "sonar"'),
        ({"lives": [[[1, 1, 0]]]}, "one number for each input"),
        ({"lives": [[[1, 9, 0, 0]]]}, "<= 1"),
        ({"lives": [[]]}, "length >= 1"),
        ({"lives": [[[1, 1, 0, 0]] * 9001]}, "longer than the limit"),
    ],
)
def test_a_bad_file_is_refused_by_name(change, words, tmp_path):
    sound = {
        "format": 1,
        "name": "",
        "rules": "nero",
        "mirror": True,
        "inputs": ["bias"],
        "lives": [[[1] * 4]],
    }
    (tmp_path / "bad.json").write_text(json.dumps(sound | change))
    with pytest.raises(NeroError, match=f"bad.json.*{words}"):
        read_recording(tmp_path / "bad.json")
