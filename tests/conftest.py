import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, make_genome

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

settings.register_profile("repeatable", deadline=None, derandomize=True, database=None)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees or touches the player's real library."""
    monkeypatch.setenv("NERO_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def random_team():
    """Makes untrained teams: every input joined to every output, and one hidden node with a loop."""

    def make(name="Random", brains=3, seed=0, **fields):
        rules, rng = rules_named("nero"), np.random.default_rng(seed)
        outputs = range(FIRST_OUTPUT, FIRST_OUTPUT + len(rules.output_names))
        ends = [(source, target, False) for source in range(len(rules.input_names)) for target in outputs]
        ends += [
            (0, FIRST_HIDDEN, False),
            (FIRST_HIDDEN, FIRST_HIDDEN, True),
            (FIRST_HIDDEN, outputs[0], False),
        ]
        genomes = [
            make_genome(
                (source, target, rng.normal(), loop, rng.random() < 0.9) for source, target, loop in ends
            )
            for _ in range(brains)
        ]
        return Team(name, tuple(genomes), **fields)

    return make


@pytest.fixture
def opennero_folder():
    """OpenNERO's published files, which are not ours to ship: `teams/` and `activations.json`."""
    folder = Path(os.environ.get("OPENNERO_FILES") or Path(__file__).parents[2] / "shared" / "opennero")
    if not folder.is_dir():
        pytest.skip("needs OpenNERO's published teams")
    return folder
