"""Remakes docs/training.webp: the real training screen, with a team that is evolved here and now.

Run it from the top of the checkout with `python -m docs.make_picture`. It needs no display.
"""

import os
import tempfile
from pathlib import Path

import pygame
from msgspec.structs import replace
from PIL import Image

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Enemy, Goal, Level, Rewards, Wall
from nero.files.preferences import Preferences
from nero.ui.app import App
from nero.ui.training.screen import TrainingScreen

PICTURE = Path(__file__).with_name("training.webp")
SEED = 1
PICTURES = 66
PICTURE_MS = 50
OPEN_GROUND = Level(
    name="Round the wall",
    size=(180, 120),
    factory=(30, 60),
    lifetime=16,
    rewards=Rewards(approach_enemy=0.9, hit_target=0.45),
    goal=Goal(reach="enemy"),
    walls=(Wall((110, 104), (145, 104)), Wall((100, 24), (132, 12))),
    enemies=(Enemy("turret", (135, 60), sweep="wide"),),
)
WALLED = replace(OPEN_GROUND, walls=(*OPEN_GROUND.walls, Wall((78, 42), (78, 78))))


def train(app: App) -> TrainingScreen:
    screen = TrainingScreen(app, level=OPEN_GROUND, seed=SEED)
    app.push(screen)
    screen.session.name = "Night Owls"
    screen.session.run(150 * TICKS_PER_SECOND)
    screen.session.edit(WALLED)
    screen.session.run(330 * TICKS_PER_SECOND)
    screen.session.save(screen.session.name, overwrite=False)
    return screen


def film(app: App, screen: TrainingScreen) -> list[Image.Image]:
    trainer = screen.session.trainer
    # A well-ranked robot that has just set out, so that it lasts the clip.
    ages = trainer.world.robots["age"]
    screen.editor.select(robot=min(trainer.ranking()[:15], key=lambda robot: ages[robot]))
    pictures = []
    for _ in range(2 * PICTURES):  # The first half lets trails form and toasts fade.
        app.frame(PICTURE_MS / 1000, [])
        pictures.append(Image.frombytes("RGB", app.surface.size, pygame.image.tobytes(app.surface, "RGB")))
    return pictures[PICTURES:]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(NERO_HOME=home, SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
        app = App(Preferences(), (1280, 720))
        first, *rest = film(app, train(app))
        app.shut_down()
    first.save(PICTURE, save_all=True, append_images=rest, duration=PICTURE_MS, loop=0, quality=88, kmax=0)
    print(f"{PICTURE}: {PICTURE.stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
