"""The game as a process of its own, in a real window on a private X server."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from nero.files.library import Library
from nero.training.warmup import warm_up

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)

PATIENCE = 90  # Seconds. It only ends a run that has failed.


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


def test_a_team_is_trained_and_saved_in_a_real_window(display):
    warm_up()  # Fills the cache that the game reads.
    environment = os.environ | {"DISPLAY": display, "SDL_VIDEODRIVER": "x11"}

    def xdotool(command):
        return subprocess.check_output(["xdotool", *command.split()], env=environment, timeout=PATIENCE)

    def saved():
        return [entry for entry in Library().teams() if not entry.shipped]

    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-m", "nero"], env=environment, cwd=root) as game:
        try:
            assert b"NERO" in xdotool("search --sync --onlyvisible --class NERO getwindowname")
            xdotool("mousemove 640 110")
            give_up = time.monotonic() + PATIENCE
            # Ignored while loading. After that: start training, run flat out, click the field, save.
            while not saved():
                assert game.poll() is None
                assert time.monotonic() < give_up
                xdotool(
                    "key Return sleep 0.2 key 5 sleep 0.2 click 1 key ctrl+s sleep 0.2 key Return sleep 0.2"
                )
            game.terminate()  # SDL takes this as a request to close the window.
            assert game.wait(PATIENCE) == 0
        finally:
            game.kill()
    assert saved()[0].brains == 50
    assert saved()[0].trained_seconds > 0
