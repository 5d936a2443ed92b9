"""Files right at the stated limits work. Those past them are refused, in little memory."""

import gzip
import json
import multiprocessing
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from nero.arena import level as levels
from nero.arena.level import BattleSetup, Enemy, Flag, Level, Rewards, Variation, Wall
from nero.arena.team import MAX_BRAINS, Team
from nero.battle.match import Match
from nero.errors import NeroError
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT, MAX_LINKS, MAX_WEIGHT, make_genome
from nero.files.disk import MEGABYTE
from nero.files.levels import read_level, write_level
from nero.files.teams import read_team, skim_team, write_team
from nero.teaching.advice.texts import find_advice
from nero.teaching.lessons import Lesson
from nero.training.plan import MAX_STAGES, Plan, Stage, read_plan, write_plan
from nero.training.plan_run import PlanRun
from nero.training.trainer import Trainer

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"
MEMORY_CAP = 300 * MEGABYTE  # Beyond what the process already holds.
TOML = b"format = 1\n"
STAGE = b"[[stages]]\nlevel = 'seek'\nseconds = 1\n"


def team_with(brains):
    sample = json.loads((SAMPLES / "team.json").read_bytes())
    return json.dumps(sample | {"brains": "@"}).encode().replace(b'"@"', b"[%b0]" % brains)


def read_advice(path):
    find_advice(str(path), "nero")


PAST_LIMITS = {
    "a large file": (read_level, lambda: b"#" * 3 * MEGABYTE, "limit of 2 MB"),
    "a wide field": (read_level, lambda: TOML + b"size = [1e9, 100]", "size #1: expected a number <= 2000"),
    "an endless life": (read_level, lambda: TOML + b"lifetime = inf", "lifetime: expected a number <= 600"),
    "a huge number": (read_level, lambda: TOML + b"lifetime = " + b"9" * 100_000, "too many digits"),
    "a huge seed": (read_plan, lambda: TOML + b"seed = 0x%b\n" % (b"f" * 100_000) + STAGE, "in seed"),
    "many walls": (read_level, lambda: TOML + b"[[walls]]\n" * 1001, "walls: .* length <= 1000"),
    "many stages": (read_plan, lambda: TOML + STAGE * (MAX_STAGES + 1), "stages: .* length <= 2000"),
    "many tables": (
        read_level,
        lambda: TOML + b"".join(b"[k%d.a.a.a.a.a.a.a.a]\n" % n for n in range(80_000)),
        "1,000 different keys",
    ),
    "deep lists": (read_level, lambda: TOML + b"name = " + b"[" * 100_000, "nested too deeply"),
    "a deep key": (read_level, lambda: TOML + b"a" + b".a" * 500_000 + b" = 1", "nested too deeply"),
    "deep JSON": (read_team, lambda: b'{"brains":' + b"[" * 900_000, "nested too deeply"),
    "many values": (skim_team, lambda: team_with(b"0," * 16_000_000), "4,000,000 values"),
    "many objects": (read_team, lambda: team_with(b'{"a":{"a":0}},' * 1_300_000), "1,000,000 lists"),
    "many brains": (read_team, lambda: team_with(b"[]," * MAX_BRAINS), "brains: .* length <= 2000"),
    "a long key": (read_team, lambda: b'{"format":1,"%b":0}' % (b"a " * 16_000_000), "unknown key"),
    "a gzip bomb": (read_team, lambda: gzip.compress(bytes(MEGABYTE)) * 10_000, "unpacked, .* 32 MB"),
    "many lines": (read_team, lambda: b"genomestart 1" + b"\n" * 30_000_000, "1,000,000 lines"),
    "a long line": (read_team, lambda: b"genomestart 1\n%b\ngenomeend 1" % (b"ab " * 10**7), "0 inputs"),
    "long advice": (read_advice, lambda: b"output fire 1\n" * 70_000, "10,000 characters"),
    "a large advice file": (read_advice, lambda: b" " * 2 * MEGABYTE, "limit of 1 MB"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="forks, and caps the address space")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("case", PAST_LIMITS)
def test_a_file_past_a_limit_is_refused_under_a_memory_cap(tmp_path, case):
    import resource

    (read, make, cause), path = PAST_LIMITS[case], tmp_path / "file"
    path.write_bytes(make())

    def refuse():
        held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + MEMORY_CAP, held + MEMORY_CAP))
        with pytest.raises(NeroError, match=f"^{re.escape(str(path))}: .*{cause}"):
            read(path)

    process = multiprocessing.get_context("fork").Process(target=refuse)
    process.start()
    process.join()
    path.unlink()
    assert process.exitcode == 0


def test_the_fullest_level_saves_loads_and_trains(tmp_path):
    rng = np.random.default_rng(0)

    def places(count):
        return tuple(map(tuple, rng.uniform(0, levels.MAX_FIELD, (count, 2)).round(1).tolist()))

    rivals = (Enemy("rival", (9, 9), teams=("rookies",), count=50),) * (levels.MAX_RIVAL_ROBOTS // 50)
    rovers = (Enemy("rover", (9, 9), path=places(levels.MAX_WAYPOINTS)),) * (levels.MAX_ENEMIES - len(rivals))
    level = Level(
        name="é" * levels.MAX_NAME_LENGTH,
        size=(levels.MAX_FIELD, levels.MAX_FIELD),
        rewards=Rewards(approach_flag=1),
        vary=Variation(True, 50, True),
        battle=BattleSetup(points=places(levels.MAX_CONTROL_POINTS)),
        walls=tuple(map(Wall, places(levels.MAX_WALLS), places(levels.MAX_WALLS))),
        flags=tuple(map(Flag, places(levels.MAX_FLAGS))),
        enemies=rivals + rovers,
    )
    write_level(level, tmp_path / "level")
    trainer = Trainer(read_level(tmp_path / "level"))
    trainer.run(3)
    assert (trainer.level, len(trainer.frame().figures)) == (level, 50 + 200 + 96)


def test_the_most_brains_and_the_largest_save_load_and_train(tmp_path):
    hidden = range(FIRST_HIDDEN, FIRST_HIDDEN + MAX_LINKS // 32)
    ends = [(source, node) for node in hidden for source in range(31)] + [(n, FIRST_OUTPUT) for n in hidden]
    largest = make_genome((*link, MAX_WEIGHT, False, True) for link in ends)
    write_team(Team("Many", (largest, *[largest[:0]] * (MAX_BRAINS - 1))), tmp_path / "team")
    team = read_team(tmp_path / "team")
    assert (len(team.brains), len(team.brains[0])) == (MAX_BRAINS, MAX_LINKS)
    Match((team, team), Level()).run(3)
    Trainer(Level(), team).run(3)
    trainer = Trainer(
        Level(lifetime=1, rewards=Rewards(stick_together=1)), Team("Few", team.brains[:4]), robots=4
    )
    trainer.run(100)
    write_team(trainer.team(""), tmp_path / "team")
    assert trainer.births


def test_advice_to_a_team_with_the_largest_weights_leaves_it_fit_to_save(tmp_path):
    brain = make_genome((source, FIRST_OUTPUT, MAX_WEIGHT, False, True) for source in range(20))
    trainer = Trainer(Level(), Team("Loud", (brain,) * 10), robots=10)
    trainer.teach(Lesson(("approach",)))
    write_team(trainer.team(""), tmp_path / "team")
    assert max(brain["weight"].max() for brain in read_team(tmp_path / "team").brains) == MAX_WEIGHT


def test_the_longest_plan_saves_loads_and_does_not_repeat_stages_of_no_length(tmp_path):
    write_plan(Plan((Stage(0, "seek", repeat=1000),) * MAX_STAGES, robots=2), tmp_path / "plan")
    assert PlanRun(read_plan(tmp_path / "plan")).stage == MAX_STAGES
