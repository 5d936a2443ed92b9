"""Long commands that are stopped, killed or run twice at once."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from nero.battle import match
from nero.files import saver
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from nero.stopping import interrupt, on_stop, stops_deferred
from nero.training.plan_run import PlanRun
from nero.workers import run_jobs
from tests.cli.shell import facts, nero

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")

STOPS = [["SIGTERM"], ["SIGHUP"], ["SIGINT", "SIGINT"]]
# The command, but saving at every step, so that a test need not wait for the clock.
EAGER = "import nero.files.saver as s, nero.cli.main as m; s.SAVE_SECONDS = 0; m.main()"


@pytest.fixture(autouse=True)
def signals_are_heard():
    """The tests may have been started by `nohup`, or in the background."""
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGHUP)}
    for number in before:
        signal.signal(number, signal.default_int_handler)
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.fixture
def start():
    with ExitStack() as stack:

        def start(*arguments, once):
            command = [sys.executable, "-c", EAGER, *map(str, arguments)]
            process = subprocess.Popen(
                command, cwd=Path(__file__).parents[2], stderr=subprocess.PIPE, text=True
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            while not once.exists():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            return process

        yield start


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen once training has gone on for four game seconds."""

    def arrange(event):
        run = PlanRun.run

        def run_and_see(self, ticks):
            run(self, ticks)
            if self.trainer.seconds == 4:
                event()

        monkeypatch.setattr(PlanRun, "run", run_and_see)

    return arrange


def own_teams():
    return [entry.name for entry in Library().teams() if not entry.shipped]


def train(tmp_path, *options, seconds=8):
    return "train", "seek", "--robots", 6, "--seconds", seconds, "--out", tmp_path / "owls.json", *options


@pytest.mark.parametrize("names", STOPS, ids="+".join)
def test_stopped_training_keeps_its_team_and_its_log(tmp_path, meanwhile, names):
    meanwhile(lambda: [signal.raise_signal(signal.Signals[name]) for name in names])
    result = nero(*train(tmp_path, "--log", tmp_path / "log.csv"))
    assert result.exit_code == 1 and not (tmp_path / "owls.json").exists()
    assert Library().team("owls rescued").trained_seconds == 4
    assert (tmp_path / "log.csv").read_text("utf-8").splitlines()[-1].startswith("4.0,")


def test_killed_training_has_saved_as_it_went(tmp_path, start):
    process = start(*train(tmp_path, "--log", tmp_path / "log.csv", seconds=1e7), once=tmp_path / "log.csv")
    process.kill()
    process.wait()
    assert own_teams() == ["owls rescued"] and Library().team("owls rescued").trained_seconds > 0


def test_training_that_ends_well_leaves_no_spare_copy_and_one_log(tmp_path, home, monkeypatch):
    monkeypatch.setattr(saver, "SAVE_SECONDS", 0)
    assert "owls rescued" in nero(*train(tmp_path)).stderr
    [log] = (home / "logs").iterdir()
    assert own_teams() == [] and log.read_text("utf-8").splitlines()[-1].startswith("8.0,")


def test_a_spare_copy_that_the_player_saved_over_is_theirs(tmp_path, monkeypatch, meanwhile, random_team):
    monkeypatch.setattr(saver, "SAVE_SECONDS", 0)
    meanwhile(lambda: Library().save_team(random_team("owls rescued"), overwrite=True))
    facts(*train(tmp_path))
    assert own_teams() == ["owls rescued"] and len(Library().team("owls rescued").brains) == 3


def test_with_no_library_the_team_is_kept_beside_its_file(tmp_path, home, meanwhile):
    home.write_text("not a folder")
    meanwhile(lambda: signal.raise_signal(signal.SIGTERM))
    assert "owls rescued.json" in nero(*train(tmp_path)).stderr
    assert read_team(tmp_path / "owls rescued.json").trained_seconds == 4


def test_two_runs_into_one_file_keep_both_teams(tmp_path, meanwhile, random_team):
    meanwhile(lambda: write_team(random_team("Quicker"), tmp_path / "owls.json"))
    assert nero(*train(tmp_path)).exit_code == 2
    assert read_team(tmp_path / "owls.json").name == "Quicker"
    assert Library().team("owls rescued").trained_seconds == 8


@pytest.mark.parametrize("names", [*STOPS, ["SIGKILL"]], ids="+".join)
def test_a_stopped_experiment_keeps_its_runs_and_frees_its_folder(tmp_path, start, names):
    command = "experiment", "--level", "seek", "--seconds", 5, "--out", tmp_path / "out"
    process = start(*command, "--seeds", 10_000, "--workers", 2, once=tmp_path / "out" / "curves.png")
    assert "another run" in nero(*command).stderr
    for name in names:
        process.send_signal(signal.Signals[name])
    said = process.communicate()[1]  # Its workers share the pipe, so they have ended too.
    if names != ["SIGKILL"]:
        rows = (tmp_path / "out" / "curves.csv").read_text("utf-8").splitlines()[1:]
        assert f"the {len(rows) // 2:,} of 10,000 runs" in said
    assert "earlier 1" in nero(*command, "--seeds", 1).stderr


def test_an_experiments_long_run_saves_its_exams_as_it_goes(tmp_path, start):
    command, draft = (
        ("experiment", "--level", "seek", "--seeds", 1, "--out", tmp_path),
        "unfinished/run 1.csv",
    )
    process = start(*command, "--seconds", 1e6, "--vary", "method=neat", once=tmp_path / draft)
    process.kill()
    process.wait()
    facts(*command, "--seconds", 1)
    assert (tmp_path / "earlier 1" / draft).read_text("utf-8").splitlines()[1].startswith('"neat",0,0.0,')
    assert not (tmp_path / "unfinished").exists()


def test_a_stopped_series_tells_its_tally(monkeypatch):
    monkeypatch.setattr(
        match, "_ending", lambda *job: (0, False) if job[-1] < 3 else os.kill(os.getpid(), signal.SIGTERM)
    )
    result = nero("battle", "rookies", "chargers", "--rounds", 9)
    assert result.exit_code == 1
    assert result.stdout.startswith("Stopped after 3 of 9 battles.\nrookies: 2 wins\nchargers: 1 win\n")


def test_stopping_does_not_wait_for_jobs_under_way():
    with closing(run_jobs(time.sleep, [0, 10**6, 10**6], workers=2)) as results:
        assert next(results) == (0, None)


def test_a_second_stop_does_not_cut_the_tidying_short():
    tidied = []
    with pytest.raises(KeyboardInterrupt), on_stop(interrupt):
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGINT)
            tidied.append(True)
    assert tidied


def test_nohup_is_respected():
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    with stops_deferred() as stop:
        signal.raise_signal(signal.SIGHUP)
    assert not stop.requested


def test_work_is_saved_before_a_long_step_could_make_it_late(monkeypatch):
    now, saves = 0.0, []
    monkeypatch.setattr(saver, "monotonic", lambda: now)
    clock = saver.Saver(lambda: saves.append(now), 15)
    for now in (*range(1, 31), 600, 601):  # noqa: B007 (the clock reads it)
        clock.step()
    assert saves == [14, 28, 600, 601]
