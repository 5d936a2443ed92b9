"""Kills, full disks, read-only folders and two copies of the game never cost a team."""

import dataclasses
import itertools
import multiprocessing
import os
import shutil
import signal
import sys
import time
from functools import partial

import pytest

from nero.campaign.mission import shipped_missions
from nero.campaign.progress import Campaign
from nero.errors import NeroError
from nero.files import library as library_module
from nero.files.autosave import Autosave, abandoned
from nero.files.disk import check_writable, write_atomically
from nero.files.library import Library, NameTaken
from nero.files.preferences import Preferences, change_preferences, read_preferences
from nero.files.teams import encode_team, read_team, write_team
from nero.teaching.demonstration.files import RECORDINGS, find_recording, save_recording

NOBODY = 65534  # A user with no rights.
# Forked processes start in milliseconds, which is what makes hundreds of kills affordable.
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forks")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def start(function):
    """Run `function(ready)` in another process, and return that once it has called `ready`."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=function, args=(lambda: sender.send(True),), daemon=True)
    process.start()
    assert receiver.poll(60)
    return process


def own(library):
    return [entry for entry in library.teams() if not entry.shipped]


def kill_during(action, step):
    """Run `action` in another process, and kill that so many calls and returns after it begins to write.

    False if the action ends first.
    """

    def run(ready):
        steps = itertools.count()

        def wait(frame, event, argument):
            if frame.f_code is write_atomically.__code__:
                sys.setprofile(count)

        def count(frame, event, argument):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        ready()
        sys.setprofile(wait)
        action()
        os._exit(0)

    (process := start(run)).join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


def steps_of_writing(action):
    codes, writing = [], write_atomically.__code__
    sys.setprofile(lambda frame, event, argument: codes.append(frame.f_code))
    action()
    sys.setprofile(None)
    return len(codes) - codes[::-1].index(writing) - codes.index(writing)


@needs_fork
def test_two_hundred_kills_spread_over_a_save_leave_the_old_team_or_the_new(random_team):
    library, teams = Library(), [random_team("Mine", brains) for brains in (1, 2)]
    old, new = (encode_team(team, "") for team in teams)
    path = library.save_team(teams[0])
    save = partial(library.save_team, teams[1], overwrite=True)
    steps, outcomes = steps_of_writing(save), set()
    for kill in range(200):
        path.write_bytes(old)
        assert kill_during(save, kill * steps // 200)
        drafts = list(path.parent.glob(".nero-*"))
        outcomes.add((path.read_bytes(), bool(drafts)))
        assert [entry.path for entry in own(library)] == [path]
        for draft in drafts:
            draft.unlink()
    assert outcomes == {(old, False), (old, True), (new, False)}  # Before, amid and after the writing.


@needs_fork
def test_a_kill_during_a_rename_leaves_the_team_under_one_name_or_both(tmp_path, random_team):
    outcomes = set()
    for step in itertools.count(0, 25):
        library = Library(tmp_path / str(step))
        library.save_team(random_team("Old", 1))
        killed = kill_during(partial(library.rename_team, own(library)[0], "New"), step)
        outcomes.add(tuple(read_team(entry.path).name for entry in own(library)))
        if not killed:
            break
    assert outcomes == {("Old",), ("New", "Old"), ("New",)}


@needs_fork
def test_a_killed_game_leaves_its_autosave_to_the_next(random_team):
    def play(ready):
        autosave = Autosave(Library())
        autosave.write(random_team("Unsaved"))
        while not autosave.path.exists():
            time.sleep(0.001)
        ready()
        time.sleep(60)

    process = start(play)
    assert abandoned(Library()) == []
    process.kill()
    process.join()
    assert [read_team(entry.path).name for entry in abandoned(Library())] == ["Unsaved"]


@needs_fork
def test_two_copies_changing_everything_at_once_lose_nothing(home, tmp_path, random_team):
    missions, team, rounds = shipped_missions(), random_team("Gift", 1), range(4)
    recording = find_recording("circle", "nero", Library())
    recording = dataclasses.replace(recording, lives=(recording.lives[0][:2],))
    write_team(team, tmp_path / "gift")
    in_step = multiprocessing.get_context("fork").Barrier(2, timeout=30)

    def play(copy, ready):
        ready()
        library = Library()
        campaign, autosave = Campaign(library, missions), Autosave(library)

        def entry(name):
            return next(entry for entry in own(library) if entry.name == name)

        for n in rounds:
            name = f"{n}{'/?'[copy]}"  # Both copies want the same file name.
            for change in (
                partial(library.save_team, random_team(name, 1)),
                lambda name=name: library.rename_team(entry(name), f"kept {name}"),
                lambda name=name: library.undelete(library.delete_team(entry(f"kept {name}"))),
                partial(library.import_team, tmp_path / "gift"),
                partial(save_recording, dataclasses.replace(recording, name=name), library),
                partial(library.add, "logs", "run", ".csv", partial(write_team, team)),
                partial(campaign.record, missions[2 * n + copy], 2, team),
                partial(change_preferences, **{("volume", "scale")[copy]: 0.5 + n / 8}),
                partial(autosave.write, random_team(name, 1)),
            ):
                in_step.wait()
                change()
            in_step.wait()
            assert read_preferences() == Preferences(volume=0.5 + n / 8, scale=0.5 + n / 8)
        autosave.close()

    for process in [start(partial(play, copy)) for copy in range(2)]:
        process.join()
        assert process.exitcode == 0
    library, names = Library(), {f"{n}{symbol}" for n in rounds for symbol in "/?"}
    gifts = {"Gift", *(f"Gift {n}" for n in range(2, 9))}
    assert {entry.name for entry in own(library)} == gifts | {f"kept {name}" for name in names}
    assert {entry.name for entry in library.entries(RECORDINGS) if not entry.shipped} == names
    assert len(list((home / "logs").iterdir())) == 8
    assert {Campaign(library, missions).stars(mission) for mission in missions[:8]} == {2}
    assert {entry.name for entry in abandoned(library)} == {"3/", "3?"}


@needs_fork
def test_a_disk_that_fills_in_mid_write_leaves_the_old_file_and_no_litter(tmp_path, random_team):
    import resource

    write_team(random_team("Old"), path := tmp_path / "team")

    def save(ready):
        ready()
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))  # The system then refuses the 1,001st byte.
        with pytest.raises(NeroError, match="team: cannot be saved: File too large"):
            write_team(random_team("New"), path)

    (process := start(save)).join()
    assert process.exitcode == 0
    assert read_team(path).name == "Old"
    assert list(tmp_path.iterdir()) == [path]


@needs_fork
@pytest.mark.parametrize("mode", [0o555, 0o000], ids=["read-only", "private"])
def test_a_library_that_is_not_ours_to_change_is_explained(tmp_path, random_team, mode):
    team, missions = random_team("Mine"), shipped_missions()
    path = Library().save_team(team)

    def play(ready):
        ready()
        os.chdir(tmp_path)
        os.environ["NERO_HOME"] = "home"
        if os.getuid() == 0:  # Root may write anywhere.
            os.setuid(NOBODY)
        library = Library()
        assert (len(own(library)), abandoned(library)) == (bool(mode), [])
        assert read_preferences() == Preferences()
        for change in (
            partial(library.save_team, team, overwrite=True),
            partial(check_writable, path.relative_to(tmp_path)),
            partial(change_preferences, muted=True),
            partial(Campaign(library, missions).record, missions[0], 1, team),
        ):
            with pytest.raises(NeroError, match=r"Permission denied|read-only"):
                change()

    tmp_path.chmod(0o755)
    path.chmod(0o666)
    for folder in path.parents[:2]:
        folder.chmod(mode)
    (process := start(play)).join()
    for folder in path.parents[1::-1]:
        folder.chmod(0o755)
    assert process.exitcode == 0


def test_folders_and_devices_are_never_replaced(tmp_path, random_team):
    (tmp_path / "plain").touch()
    paths = [tmp_path, tmp_path / "plain" / "team", tmp_path / "new" / ("x" * 300)]
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        paths.append(tmp_path / "pipe")
    for path in paths:
        with pytest.raises(NeroError, match="cannot be saved"):
            check_writable(path)
        with pytest.raises(NeroError, match="cannot be saved"):
            write_team(random_team(), path)


def test_the_install_is_never_written_to(tmp_path, monkeypatch):
    install = tmp_path / "install"
    for name in ("TEAMS", "LEVELS"):
        shelf = getattr(library_module, name)
        copy = shutil.copytree(shelf.shipped, install / name)
        monkeypatch.setattr(library_module, name, dataclasses.replace(shelf, shipped=copy))

    def state():
        return {path: path.stat().st_mtime_ns for path in install.rglob("*")}

    before, library = state(), Library()
    entry = next(entry for entry in library.teams() if entry.path.stem == "rookies")
    for save, shipped in (
        (library.save_team, library.team("rookies")),
        (library.save_level, library.level("seek")),
    ):
        with pytest.raises(NameTaken) as taken:
            save(shipped, overwrite=True)
        assert taken.value.shipped
    for change in (library.delete_team, lambda entry: library.rename_team(entry, "Mine")):
        with pytest.raises(NeroError, match="comes with the game"):
            change(entry)
    assert library.duplicate_team(entry).is_relative_to(library.home)
    assert state() == before
