"""CPU time to draw the field at 1280x720, and to open the barracks on 500 teams."""

import dataclasses
import gc
import os
import tempfile
import time
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"

import numpy as np

from benchmarks.tick import scene
from nero.files.library import Library
from nero.files.preferences import Preferences
from nero.files.teams import write_team
from nero.training.trainer import Trainer
from nero.training.warmup import warm_up
from nero.ui.app import App
from nero.ui.barracks.screen import BarracksScreen
from nero.ui.field.view import FieldView

FRAMES = 600
TEAMS = 500


def drawing_ms(app: App, robots: int, followed: int | None) -> list[float]:
    trainer, view, times = Trainer(scene(robots), robots=robots), FieldView(), []
    view.camera.viewport, view.followed = app.surface.get_rect(), followed
    for number in range(FRAMES):
        trainer.run(1 - number % 2)
        frame, start = trainer.frame(), time.process_time()
        view.draw(app.surface, trainer.level, frame, blend=number % 2 / 2)
        times.append(1000 * (time.process_time() - start))
    return times


def barracks_ms(app: App, home: Path) -> float:
    team = Library(home).team("chargers")
    (home / "teams").mkdir()
    for number in range(TEAMS):
        write_team(dataclasses.replace(team, name=f"Team {number}"), home / "teams" / f"{number}.json")
    app.library, start = Library(home), time.process_time()
    app.push(BarracksScreen(app))
    app.frame(0, [])
    return 1000 * (time.process_time() - start)


def main() -> None:
    warm_up()
    gc.freeze()  # As the game does once it has loaded.
    app = App(Preferences())
    for robots, followed in ((50, None), (50, 0), (500, None)):
        median, worst = np.percentile(drawing_ms(app, robots, followed), [50, 99])
        camera = "still" if followed is None else "moving"
        print(f"{robots} robots, {camera} camera: median {median:.1f} ms, 99th percentile {worst:.1f} ms")
    with tempfile.TemporaryDirectory() as home:
        print(f"Opening the barracks on {TEAMS} teams: {barracks_ms(app, Path(home)):.0f} ms")


if __name__ == "__main__":
    main()
