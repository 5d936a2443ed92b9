"""The window's speed: start-up, a training frame, a pause, and flat out against headless.

It opens a real window; on a machine with no display, run it under `xvfb-run -s "-screen 0 1280x720x24"`.
"""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pygame

from benchmarks.tick import MINUTE, scene
from nero.files.preferences import Preferences
from nero.training.trainer import Trainer
from nero.training.warmup import warm_up
from nero.ui.app import FRAME_RATE, App
from nero.ui.kit.speed import FLAT_OUT
from nero.ui.training.charts import ChartsDialog
from nero.ui.training.screen import TrainingScreen

SECONDS = 5  # Of each timed stretch.
FRAMES = 900

# The real command, made to print a line after its first frame and another when the menu is up.
LAUNCH = """
import sys
from nero.cli.main import main
from nero.ui.app import App

def frame(app, *arguments, real=App.frame):
    real(app, *arguments)
    print(type(app.top).__name__, flush=True)
    app.running = type(app.top).__name__ == "LoadingScreen"

App.frame, sys.argv = frame, ["nero"]
main()
"""


def start_up() -> None:
    start, seen = time.perf_counter(), {}
    with subprocess.Popen([sys.executable, "-c", LAUNCH], stdout=subprocess.PIPE, text=True) as game:
        for line in game.stdout:
            seen.setdefault(line.strip(), time.perf_counter() - start)
    print(f"window shown after {seen['LoadingScreen']:.2f} s (target 2), menu after {seen['MainMenu']:.2f} s")


def frame_times(app: App, title: str) -> None:
    times = []
    for _ in range(FRAMES):
        wall, processor = time.perf_counter(), time.process_time()
        app.frame(1 / FRAME_RATE, pygame.event.get())
        times.append((time.perf_counter() - wall, time.process_time() - processor))
    (median, cpu_median), (worst, cpu_worst) = 1000 * np.percentile(times, (50, 99), axis=0)
    print(
        f"frame, {title}: median {median:.1f} ms (target 8), 99th percentile {worst:.1f} ms (target 16); "
        f"processor time {cpu_median:.1f} and {cpu_worst:.1f} ms"
    )


def play(app: App) -> tuple[float, float, int]:
    """Run the game's own loop for a while: wall seconds, processor seconds and frames."""
    wall, processor, frames = time.perf_counter(), time.process_time(), 0
    app.next_frame()
    while time.perf_counter() < wall + SECONDS:
        app.next_frame()
        frames += 1
    return time.perf_counter() - wall, time.process_time() - processor, frames


def main() -> None:
    warm_up()
    start_up()
    app = App(Preferences())
    app.push(screen := TrainingScreen(app, level=scene(), seed=0))
    world = screen.session.trainer.world
    screen.session.run(5 * MINUTE)
    screen.inspect_best()
    frame_times(app, "inspector and charts")
    app.push(charts := ChartsDialog(screen.session))
    frame_times(app, "all charts over it")
    charts.close()

    screen.clock.toggle_pause()
    wall, processor, _ = play(app)
    print(f"paused: {processor / wall:.1%} of a core (target 10%)")

    screen.editor.select()
    screen.clock.set_speed(FLAT_OUT)
    first = world.tick
    wall, processor, frames = play(app)
    ticks = world.tick - first
    app.shut_down()
    headless = Trainer(scene(), seed=0)  # The same seed, so the very same ticks.
    headless.run(first)
    start = time.perf_counter()
    headless.run(ticks)
    share = (time.perf_counter() - start) / wall
    print(
        f"flat out: {share:.0%} of the headless rate (target 70%) at {frames / wall:.1f} frames a second (30)"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["NERO_HOME"] = home
        main()
