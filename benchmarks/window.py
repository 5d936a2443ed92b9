"""The window's speed: start-up, a training frame, a pause, flat out, sparring, and each action's worst frame.

It opens a real window; on a machine with no display, run it under `xvfb-run -s "-screen 0 1280x720x24"`.
"""

import dataclasses
import gc
import os
import subprocess
import sys
import tempfile
import time

import numpy as np
import pygame

from benchmarks.tick import MINUTE, scene
from nero.files.library import Library
from nero.files.preferences import Preferences
from nero.files.teams import write_team
from nero.training.trainer import Trainer
from nero.training.warmup import warm_up
from nero.ui.app import FRAME_RATE, App
from nero.ui.kit.slider import Slider
from nero.ui.kit.speed import FLAT_OUT
from nero.ui.menu import MainMenu, prepare
from nero.ui.training.charts import ChartsDialog
from nero.ui.training.screen import TrainingScreen
from nero.ui.training.session import AUTOSAVE_INTERVAL
from tests.ui.driver import Driver
from tests.ui.routes import press, reach

SECONDS = 5  # Of each timed stretch.
FRAMES = 900
TEAMS = 500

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


def timed_frame(app: App, seconds: float) -> tuple[float, float]:
    """Milliseconds on the wall, and of the processor in all threads."""
    wall, processor = time.perf_counter(), time.process_time()
    app.frame(seconds, pygame.event.get())
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - processor)


def frame_times(app: App, title: str) -> None:
    times = [timed_frame(app, 1 / FRAME_RATE) for _ in range(FRAMES)]
    (median, cpu_median), (worst, cpu_worst) = np.percentile(times, (50, 99), axis=0)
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


class Stopwatch(Driver):
    """Plays at the game's own frame rate, and keeps the time of each frame."""

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.clock, self.times = pygame.Clock(), []

    def frames(self, count: int = 1, seconds: float = 0) -> None:
        for _ in range(count):
            self.times.append(timed_frame(self.app, self.clock.tick(FRAME_RATE) / 1000))

    def worst(self, title: str, *route: object) -> None:
        """Of the frames along the route, and for a second after."""
        self.times.clear()
        self.follow(route)
        self.frames(FRAME_RATE)
        wall, processor = np.max(self.times, axis=0)
        print(f"  {title}: {wall:.0f} ms (processor time {processor:.0f})")

    def sweep(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        self.move(start)
        self.mouse_down()
        for point in np.linspace(start, end, 30):
            self.move(point)
        self.mouse_up()


def training_actions(player: Stopwatch, robots: int) -> None:
    app, level = player.app, scene(robots)
    trainer = Trainer(level, robots=robots)
    trainer.run(MINUTE)
    app.push(TrainingScreen(app, trainer.team(f"Team of {robots}"), seed=0))
    seconds, _, frames = play(app)
    print(f"{robots} robots: {frames / seconds:.0f} frames a second (target 60)")
    frame_times(app, f"{robots} robots")
    print(f"worst frame with {robots} robots:")
    track, esc = player.find("Avoid fire", Slider).track, press("Esc")
    corner, edge = player.field(8, 8), player.field(level.size[0] / 2, 8)
    player.worst("autosave", lambda _: setattr(app, "time", app.time + AUTOSAVE_INTERVAL))
    player.worst("dragging a slider", lambda _: player.sweep(track.midleft, track.midright))
    player.worst("drawing a wall, and undo", "Wall", lambda _: player.sweep(corner, edge), "Undo", esc)
    player.worst("zooming", lambda _: [player.wheel(edge, turn) for turn in [1] * 10 + [-1] * 10])
    player.worst("the inspector and its tools", "Inspect the best", "Converge", "Milestone", "Undo", esc)
    player.worst("dialogs", "Charts…", esc, "Advise", esc, "Menu", "Evolution…", esc, "Go back…", esc)
    player.worst("saving the team", "Save", press("Enter"))
    app.close(app.screens[1])


def background_battles(player: Stopwatch) -> None:
    """Every core is busy with battles meanwhile."""
    app = player.app
    app.push(training := TrainingScreen(app, app.library.team("rookies"), seed=0))
    print("worst frame with battles in the background:")
    player.worst("starting to scout", "Scout…", "veterans", "Scout")
    training.clock.set_speed(4)
    player.until(lambda: training.session.scout.curve, frames=60 * FRAME_RATE)
    seconds, _, frames = play(app)
    player.worst("scouting", lambda _: player.frames(SECONDS * FRAME_RATE))
    scouting = frames / seconds
    player.worst("starting to spar", "Spar…", "2,500", "Spar")
    spells = app.top.spells
    player.until(lambda: spells.fought, frames=60 * FRAME_RATE)
    first = spells.fought
    seconds, _, frames = play(app)
    rate = (spells.fought - first) / seconds
    player.worst("sparring", lambda _: player.frames(SECONDS * FRAME_RATE))
    player.worst(
        "a new style, and leaving",
        lambda _: player.slide("Avoid fire", 1),
        lambda _: player.frames(60),
        "Done",
    )
    print(f"scouting: {scouting:.0f} frames a second (target 60)")
    print(f"sparring: {frames / seconds:.0f} frames a second (target 60), and {rate:.0f} battles a second")
    app.close(training)


def other_actions(player: Stopwatch) -> None:
    app, esc = player.app, press("Esc")
    print("worst frame elsewhere:")
    player.worst("a campaign mission", "Campaign", "Play", "Go", lambda _: player.frames(300), esc, esc)
    player.worst("a battle, skipped", "Battle", "Go", "Skip to result", reach("ResultDialog"))
    player.worst("seeking in its replay", "Replay", lambda _: player.sweep((30, 650), (1250, 650)))
    player.worst("exporting a GIF", "Export GIF…", "Export…", press("Enter"), reach("ReplayScreen"))
    app.close(app.screens[1])
    team = app.library.team("chargers")
    for number in range(TEAMS):
        write_team(dataclasses.replace(team, name=str(number)), app.library.home / "teams" / f"{number}.json")
    app.library = Library()  # It has read none of them yet.
    player.worst(f"opening the barracks on {TEAMS} teams (target 1,000)", "Barracks")
    player.worst("their other lists", esc, "Battle", esc, "Tournament", esc, "Train a saved team", esc)


def actions() -> None:
    player = Stopwatch(app := App(Preferences()))
    app.folder = app.library.home
    prepare(app)
    player.open(MainMenu(app))
    for robots in (50, 500):
        training_actions(player, robots)
    background_battles(player)
    other_actions(player)
    app.shut_down()


def speeds() -> None:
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
        warm_up()
        gc.freeze()  # As the game does once it has loaded.
        start_up()
        speeds()
        actions()
