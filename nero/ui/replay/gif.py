"""Part of a replay as an animated GIF. It needs no window."""

import io
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pygame
from PIL import Image

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.replay import Replay
from nero.errors import NeroError
from nero.files.disk import check_writable, write_atomically
from nero.ui.battlefield.ring import draw_ring, draw_ring_notice
from nero.ui.battlefield.sides import moment_as_seen
from nero.ui.field.art import SIDE_COLOURS
from nero.ui.field.camera import Camera
from nero.ui.field.motion import places
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter
from nero.ui.kit.words import clock_text

MAX_CLIP_SECONDS = 30
FIELD_SIZE = (640, 480)
_CAPTION_HEIGHT = 32
_TICKS_PER_PICTURE = 2
_PALETTE_SAMPLES = 8


def clip_ticks(replay: Replay, first: int, last: int) -> range:
    """The ticks that get a picture. A clip stops at the end of the battle."""
    if first > replay.ticks:
        raise NeroError(f"The clip starts after the battle ends, at {replay.ticks / TICKS_PER_SECOND:.1f} s.")
    last = min(last, replay.ticks)
    if last - first > MAX_CLIP_SECONDS * TICKS_PER_SECOND:
        raise NeroError(f"A clip lasts at most {MAX_CLIP_SECONDS} seconds.")
    return range(first, last + 1, _TICKS_PER_PICTURE)


def export_gif(replay: Replay, ticks: range, path: Path, swapped: bool = False) -> Iterator[int]:
    """Yields each tick as it is drawn. The file is written last."""
    check_writable(path)
    pygame.font.init()
    # With one palette, the ground is the same in every picture and is stored once.
    samples = list(_pictures(replay, ticks, swapped, max(1, len(ticks) // _PALETTE_SAMPLES)))
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.FASTOCTREE)
    pictures = []
    for tick, picture in zip(ticks, _pictures(replay, ticks, swapped), strict=True):
        pictures.append(picture.quantize(palette=palette, dither=Image.Dither.NONE))
        yield tick
    # A GIF counts in hundredths of a second, so the delays alternate to keep true time.
    delays = [10 * (_hundredths(tick + ticks.step) - _hundredths(tick)) for tick in ticks]
    data = io.BytesIO()
    pictures[0].save(data, "GIF", save_all=True, append_images=pictures[1:], duration=delays, loop=0)
    write_atomically(path, data.getvalue())


def _hundredths(tick: int) -> int:
    return round(100 * tick / TICKS_PER_SECOND)


def _aim(camera: Camera, replay: Replay, ticks: range) -> None:
    """Close in on all that happens in the clip, and stay there: a moving camera would swell the file."""
    level = replay.briefing.level
    figures = np.concatenate([replay.moment(tick).frame.figures for tick in ticks])
    camera.fit(level.size)
    if figures["active"].any() and not level.control_points:
        camera.glide_to(places(figures[figures["active"]]), 1)


def _pictures(replay: Replay, ticks: range, swapped: bool, stride: int = 1) -> Iterator[Image.Image]:
    surface = pygame.Surface((FIELD_SIZE[0], FIELD_SIZE[1] + _CAPTION_HEIGHT))
    painter, view = Painter(surface, 1), FieldView()
    view.camera.viewport = pygame.Rect((0, _CAPTION_HEIGHT), FIELD_SIZE)
    _aim(view.camera, replay, ticks)
    blue, orange = replay.briefing.sides[:: -1 if swapped else 1]
    for tick in ticks[::stride]:
        moment = moment_as_seen(replay, tick, swapped)
        surface.fill(theme.BACKGROUND)
        view.draw(surface, replay.briefing.level, moment.frame, colour_by="side", holdings=moment.holdings)
        draw_ring(surface, view.camera, moment.ring)
        draw_ring_notice(painter, Box(view.camera.viewport).inset(0, 8).cut_top(28), moment.ring)
        left, middle, right = Box(10, 0, FIELD_SIZE[0] - 20, _CAPTION_HEIGHT).columns(3)
        counts = moment.holdings.score if moment.holdings else moment.standing
        score = f"{counts[0]} – {counts[1]}    {clock_text(moment.seconds_left)}"
        painter.text(left, blue.name, SIDE_COLOURS[0], 15, True)
        painter.text(middle, score, theme.TEXT, 15, True, "centre")
        painter.text(right, orange.name, SIDE_COLOURS[1], 15, True, "right")
        if caveat := replay.caveat():
            foot = Box(surface.get_rect()).cut_bottom(_CAPTION_HEIGHT + 8)
            painter.box(foot, theme.BACKGROUND, 0)
            painter.paragraph(foot.inset(10, 3), caveat, theme.WARNING, 12, "centre")
        yield Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))
