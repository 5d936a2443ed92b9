import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import nero
from nero.arena.level import Enemy
from nero.training.plan import Plan, Stage

ROOT = Path(__file__).parents[1]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("number", range(len(EXAMPLES)))
def test_the_examples_in_the_docs_run(number, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    exec(EXAMPLES[number], {"__name__": "__main__"})
    assert capsys.readouterr().out


def test_importing_is_light_and_nothing_brings_in_pygame():
    program = (
        "import sys, nero; assert not {'numpy', 'numba'} & set(sys.modules);"
        "[getattr(nero, name) for name in nero.__all__]; nero.env.array_env; nero.env.parallel_env;"
        "assert not {'pygame', 'pettingzoo', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_sliders_move_one_at_a_time_and_a_saved_team_trains_on():
    training = nero.Training("seek", robots=8, preset="Paper", settings={"Add-Node": 0.5})
    training.set_rewards(hit_target=0.5)
    assert (training.level.rewards.approach_enemy, training.level.rewards.hit_target) == (1, 0.5)
    assert (training.trainer.settings.add_node, training.trainer.settings.pressure) == (0.5, 1)
    training.run(2)
    nero.save_team(training.team("Mine"))
    with pytest.raises(nero.NeroError, match="Mine"):
        nero.save_team(training.team("Mine"))
    later = nero.Training("wall", "Mine", robots=8)
    later.run(3)
    assert later.team().trained_seconds == 5


def test_numpys_numbers_do_what_pythons_do():
    def result(whole, real):
        level = nero.Level(size=(real(80), real(60)), enemies=(Enemy("target", (real(50), real(30))),))
        training = nero.Training(level, seed=whole(9999), robots=whole(4), settings={"add_node": real(0.5)})
        training.set_rewards(hit_target=real(0.5))
        training.run(real(2))
        team = training.team()
        return team.brains[0].tolist(), nero.fight(team, "rookies", level, rounds=whole(1), seed=whole(9999))

    assert result(np.int32, np.float32) == result(int, float)


def test_a_team_can_be_made_of_links_as_in_a_file(tmp_path):
    stored = json.loads(nero.save_team("chargers", tmp_path / "team.json").read_bytes())
    team = nero.Team("Typed", [links[::-1] for links in stored["brains"]])
    assert nero.fight(team, "rookies") == nero.fight("chargers", "rookies")
    assert nero.examine(team, "seek") == nero.examine("chargers", "seek")


def test_a_file_is_replaced_unless_that_is_forbidden(tmp_path):
    path = nero.save_team("rookies", tmp_path / "team.json", overwrite=False)
    with pytest.raises(nero.NeroError, match="exists"):
        nero.save_team("snipers", path, overwrite=False)
    assert nero.load_team(nero.save_team("chargers", path)).name == nero.load_team("chargers").name


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda: nero.Training("seek", method="nsga"), "unknown choice"),
        (lambda: nero.Training("seek", preset="papr"), 'did you mean "paper"'),
        (lambda: nero.Training("seek", settings={"add_nodes": 1}), 'did you mean "add_node"'),
        (lambda: nero.Training("seek", settings={"add_node": 2}), "add_node"),
        (lambda: nero.Training("seek").set_rewards(hit_targets=1), 'did you mean "hit_target"'),
        (lambda: nero.Training("seek").set_rewards(hit_target=2), "hit_target"),
        (lambda: nero.Training("seek").run(float("nan")), "seconds"),
        (lambda: nero.examine("rookies", "sandbox"), "no .goal"),
        (lambda: nero.fight("rookies", "chargers", rounds=0), "rounds must be"),
        (lambda: nero.fight("rookies", "chargers", rounds=2.5), "rounds must be"),
        (lambda: nero.fight(nero.Training("seek"), "rookies"), "not a Training"),
        (lambda: nero.fight(nero.Team("Nobody", ()), "rookies"), "Nobody"),
        (lambda: nero.fight(nero.Team("x", [[(0, 999, 1.0)]]), "rookies"), "brain 1 is not a list of links"),
        (lambda: nero.fight(nero.Team("x", [[(0, 1, 1.0, False, True)]]), "rookies"), "ends at an input"),
        (lambda: nero.examine(nero.Team("x", None), "seek"), "expected a list"),
        (lambda: nero.Training("seek", nero.Team("x", [[]], milestones=["a"])), "milestone 1"),
        (lambda: nero.fight(nero.Team("x", [[]], rules="chess"), "rookies"), "chess"),
        (lambda: nero.fight(nero.Team("x", [[], []], origins=["a"]), "rookies"), "origins"),
        (lambda: nero.Training("seek", settings={"max_modes": 2}), "does not read"),
        (lambda: nero.run_plan(Plan((Stage(1, "seek"),), settings={"max_modes": 2})), "does not read"),
        (lambda: nero.examine("rookies", "seek", seed=None), "seed must be"),
        (lambda: nero.Training("seek", robots="50"), "robots must be"),
        (lambda: nero.Training("seek").run("60"), "seconds"),
        (lambda: nero.Training("seek").set_rewards(hit_target=None), "hit_target"),
        (lambda: nero.Training(nero.Level(size=(1e9, 1e9))), "size"),
        (lambda: nero.Training(nero.Level(enemies=(Enemy("turet", (9, 9)),))), "turet"),
        (lambda: nero.run_plan(Plan((Stage(-5, "seek"),))), "seconds"),
        (lambda: nero.load_team(Path("absent.json")), "absent.json"),
    ],
)
def test_mistakes_are_explained(mistake, words):
    with pytest.raises(nero.NeroError, match=words):
        mistake()


def test_a_slider_takes_a_condition():
    training = nero.Training("seek")
    training.set_rewards(avoid_fire=1, avoid_fire_when="reloading")
    assert training.level.rewards.conditions == {"avoid_fire": "reloading"}
