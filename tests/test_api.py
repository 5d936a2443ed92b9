import re
import subprocess
import sys
from pathlib import Path

import pytest

import nero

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
        (lambda: nero.fight("rookies", "chargers", rounds=0), "one round"),
        (lambda: nero.load_team(Path("absent.json")), "absent.json"),
    ],
)
def test_mistakes_are_explained(mistake, words):
    with pytest.raises(nero.NeroError, match=words):
        mistake()
