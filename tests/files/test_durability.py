"""Kills, full disks, read-only folders and two copies of the game never cost a team."""

import dataclasses
import errno
import multiprocessing
import os
import random
import shutil
import sys
import time

import pytest

from nero.errors import NeroError
from nero.files import library as library_module
from nero.files.autosave import Autosave, abandoned
from nero.files.library import Library, NameTaken
from nero.files.teams import read_team, write_team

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


@needs_fork
def test_two_hundred_kills_during_saves_leave_the_team_whole(random_team):
    library, versions = Library(), [random_team("Mine", brains) for brains in (1, 2)]
    path = library.save_team(versions[0])

    def keep_saving(ready):
        ready()
        while True:
            for team in random.sample(versions, 2):
                library.save_team(team, overwrite=True)

    sizes = set()
    for delay in range(200):
        process = start(keep_saving)
        time.sleep(delay / 20_000)
        process.kill()
        process.join()
        assert process.exitcode < 0
        sizes.add(len(read_team(path).brains))
    assert sizes <= {1, 2}
    assert [entry.path for entry in own(library)] == [path]
    assert library.save_team(versions[1], overwrite=True) == path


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
def test_two_copies_saving_at_once_lose_nothing(random_team):
    def saver(symbol):
        def save(ready):
            ready()
            for number in range(20):
                Library().save_team(random_team(f"{number}{symbol}", 1))  # Both want the same file name.

        return save

    for process in [start(saver(symbol)) for symbol in "/?"]:
        process.join()
    assert {entry.name for entry in own(Library())} == {f"{n}{symbol}" for n in range(20) for symbol in "/?"}


def test_a_full_disk_leaves_the_old_file_and_no_litter(tmp_path, random_team, monkeypatch):
    write_team(random_team("Old"), path := tmp_path / "team")

    def full(descriptor):
        os.ftruncate(descriptor, 100)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(NeroError, match="team: cannot be saved: No space left"):
        write_team(random_team("New"), path)
    assert read_team(path).name == "Old"
    assert list(tmp_path.iterdir()) == [path]


def test_folders_and_devices_are_never_replaced(tmp_path, random_team):
    (tmp_path / "plain").touch()
    paths = [tmp_path, tmp_path / "plain" / "team"]
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe")
        paths.append(tmp_path / "pipe")
    for path in paths:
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
