import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from nero.cli.main import COMMANDS, main
from nero.files.library import Library
from nero.files.teams import write_team
from tests.cli.shell import facts, nero
from tests.files.test_opennero import genome


@pytest.fixture
def team_file(tmp_path, random_team):
    write_team(random_team("Équipe", 7), tmp_path / "team.json")
    return tmp_path / "team.json"


def test_help_lists_every_command_and_imports_nothing_heavy():
    program = (
        "import sys; from nero.cli.main import main; main(['--help'], standalone_mode=False);"
        "assert not {'numpy', 'numba', 'pygame', 'pymunk'} & set(sys.modules)"
    )
    shown = subprocess.check_output([sys.executable, "-c", program], cwd=Path(__file__).parents[2], text=True)
    assert all(f"\n  {name} " in shown for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name):
    assert "Usage:" in nero(name, "--help").stdout


def test_a_mistyped_command_gets_a_suggestion():
    assert "'train'?" in nero("Trian").stderr


def test_any_console_will_do_or_none(team_file, monkeypatch):
    result = CliRunner(charset="cp1251").invoke(main, ["info", str(team_file)])
    assert "?quipe: 7 brains" in result.stdout
    monkeypatch.setattr(sys, "stderr", None)
    assert main(["battle", "rookies", "chargers"], standalone_mode=False) is None


def test_info_takes_a_path_or_a_name(team_file):
    Library().import_team(team_file)
    for ref in (team_file, "équipe"):
        assert facts("info", ref).items() >= {"name": "Équipe", "brains": 7}.items()
    assert "Équipe: 7 brains" in nero("info", team_file).stdout


def test_a_name_cannot_steer_the_terminal(random_team):
    path = Library().save_team(random_team("\x1b]0;title\x07"))
    assert not {"\x1b", "\x07"} & set(nero("info", path).stdout)


def test_exam_repeats_with_its_seed(team_file):
    result = facts("exam", team_file, "seek", "--seed", 3)
    assert result["robots"] == 7
    assert result == facts("exam", team_file, "seek", "--seed", 3)


def test_battle_accounts_for_every_round(team_file):
    result = facts("battle", team_file, team_file, "--rounds", 3)
    assert sum(result["wins"]) + result["draws"] == sum(result["wins_by_side"]) + result["draws"] == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "no such file"), ("{", "damaged"), ('{"format": 99}', "newer version"), ("", "empty")],
)
def test_bad_input_exits_with_2_and_one_message(tmp_path, team_file, content, cause):
    path = tmp_path / "bad.json"
    if content is not None:
        path.write_text(content)
    for arguments in (["info", path], ["exam", path, "seek"], ["battle", team_file, path]):
        result = nero(*arguments, "--json")
        assert (result.exit_code, result.stdout) == (2, "")
        [message] = result.stderr.splitlines()
        assert str(path) in message
        assert cause in message


def test_an_exam_needs_a_goal(team_file):
    result = nero("exam", team_file, "open")
    assert result.exit_code == 2
    assert "goal" in result.stderr


def test_a_replay_is_described_and_exported_with_no_window(tmp_path):
    sample = Path(__file__).parents[1] / "samples" / "format-1" / "battle.replay"
    assert facts("replay", sample, "--gif", tmp_path / "clip", "--seconds", 0.5)["ticks"] == 60
    assert (tmp_path / "clip").read_bytes().startswith(b"GIF89a")
    assert "something else" in nero("replay", sample, "--gif", tmp_path / "x", "--out", tmp_path / "x").stderr
    assert "without --gif" in nero("replay", sample, "--out", tmp_path / "x", "--start", 1).stderr
    assert "after the battle ends" in nero("replay", sample, "--gif", tmp_path / "late", "--start", 9).stderr


def test_classic_teams_meet_on_their_own_arena_unless_told_otherwise(tmp_path, team_file):
    folder = tmp_path / "entries"
    folder.mkdir()
    for name in ("owls.txt", "foxes.pop"):
        (folder / name).write_text(genome())
    team_file.rename(folder / "standard.json")
    assert sum(facts("battle", folder / "owls.txt", folder / "foxes.pop")["wins"]) == 1
    assert "cannot fight each other" in nero("battle", "rookies", "challenger").stderr
    assert 'such as "classic"' in nero("battle", folder / "owls.txt", "challenger", "--level", "open").output
    results = facts("tournament", folder, "--out", tmp_path / "results", "--workers", 1)
    assert [skipped["file"] for skipped in results["skipped"]] == ["standard.json"]
    assert facts("train", "classic", "--from", folder / "owls.txt", "--seconds", 1, "--out", team_file)
    assert facts("info", team_file)["rules"] == "classic"
