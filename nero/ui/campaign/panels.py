"""What a mission adds to the training screen: its banner and its right panel."""

from functools import partial

import pygame
from msgspec.structs import replace

from nero.arena.level import Level
from nero.campaign.mission import TEAM_SIZE
from nero.ui.campaign.session import MissionSession
from nero.ui.campaign.stars import draw_stars, draw_targets
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import button_row, choices
from nero.ui.kit.dialogs import Message
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Panel, Paragraph
from nero.ui.pickers import pick_level
from nero.ui.training.drill import move_to_level
from nero.ui.training.imitation import imitation_controls
from nero.ui.training.panels import team_buttons
from nero.ui.training.workbench import Workbench

_EXAM_TIP = "Copies of the team sit the mission's own exam again and again, whatever you change in training."
_EXAM_DETAIL = 2  # The exam is drawn so many times too large and shrunk, or its robots would hide the field.
_EXAM_FRAME_RATE = 20


def banner(screen: Workbench, box: Box, session: MissionSession) -> None:
    mission, campaign = session.mission, session.campaign
    row = Panel(screen, box).box.inset(theme.PADDING, 0)
    stars = row.cut_right(60, 12).middle(60, 18)
    Canvas(screen, stars, lambda painter, cell: draw_stars(painter, cell, campaign.stars(mission)))

    def score() -> int:
        return (session.last_exam and session.last_exam.score) or 0

    def count() -> str:
        return f"{score()} / {(*mission.stars, TEAM_SIZE)[campaign.stars(mission)]}"

    def draw_bar(painter: Painter, bar: Box) -> None:
        painter.bar(bar, score() / TEAM_SIZE)
        for needed in mission.stars:
            mark = Box(bar.x + bar.w * needed // TEAM_SIZE - 1, bar.y - 2, 2, bar.h + 4)
            painter.box(mark, theme.WARNING, 0)

    if mission.battle:
        Label(screen, row.cut_right(150), "Press Fight when ready", theme.MUTED, align="right")
    else:
        tip = "Robots that passed the latest exam, and the number that the next star takes."
        Canvas(screen, row.cut_bottom(11, 0).cut_top(5), draw_bar, tip=tip)
        Label(screen, row.cut_right(60), count, theme.GOOD, bold=True, align="right", tip=tip)
    Label(screen, row, f"Mission {campaign.number(mission)}: {mission.task}", bold=True)


def overview(screen: Workbench, box: Box, session: MissionSession, brief: Action) -> None:
    app, mission, campaign = screen.app, session.mission, session.campaign

    buttons = partial(button_row, screen, box)

    def move_to(level: Level) -> None:
        session.edit(replace(level, rewards=session.level.rewards))

    def load_drill() -> None:
        pick_level(
            app, "The team practises there until you press Reset field.", partial(move_to_level, session)
        )

    Heading(screen, box.cut_top(20, 0), mission.idea)
    Label(screen, box.cut_top(24, 4), mission.name, size=16, bold=True)
    Canvas(
        screen,
        box.cut_top(60),
        lambda painter, cell: draw_targets(painter, cell, mission, campaign.stars(mission)),
    )
    buttons(
        ("Briefing", "Read the briefing again.", brief),
        ("Hint", "One way to win. It costs nothing.", lambda: app.push(Message(app, "Hint", mission.hint))),
    )
    box.cut_top(0, 4)
    if mission.exams:
        _exam_view(screen, box, session)
    Heading(screen, box.cut_top(20, 2), "Training")
    if mission.more_exams:
        fields = {level: (level.name, "Train on this exam's field.") for level in mission.exams}
        lit = {level.name: level for level in mission.exams}
        choices(
            screen, box.cut_top(theme.BUTTON_HEIGHT), fields, lambda: lit.get(session.level.name), move_to
        )
    elif "field" in mission.allows:
        buttons(
            (
                "Reset field",
                "Bring back the mission's own field. The sliders stay.",
                lambda: move_to(mission.level),
            ),
            ("Load level…", "Practise in another drill.", load_drill),
        )
    team_buttons(screen, box)
    if mission.battle:
        buttons(*screen.battle_commands())
    if session.trainer.tutor:
        imitation_controls(screen, box, session)
    elif "field" not in mission.allows and not mission.more_exams:
        Paragraph(screen, box, "The field cannot be changed in this mission.", size=12)


def _exam_view(screen: Workbench, box: Box, session: MissionSession) -> None:
    levels, view = session.mission.exams, FieldView(theme.PANEL)

    def results() -> str:
        if not (exam := session.last_exam):
            return "The first exam is under way."
        if len(levels) == 1:
            return f"{exam.score} of {TEAM_SIZE} passed the last one."
        return " · ".join(
            f"{level.name} {passed}" for level, passed in zip(levels, exam.results, strict=True)
        )

    def draw(painter: Painter, cell: Box) -> None:
        if session.sitting:
            world, size = session.sitting.exam.world, cell.pixels(painter.scale).size
            large = pygame.Surface(cell.pixels(_EXAM_DETAIL * painter.scale).size)
            view.camera.viewport = large.get_rect()
            view.draw(large, world.level, world.frame())
            painter.image(pygame.transform.smoothscale(large, size), cell.center)

    def version() -> int:
        return 0 if screen.clock.paused else int(screen.app.time * _EXAM_FRAME_RATE)

    Heading(screen, box.cut_top(20, 2), "Exam, live", _EXAM_TIP)
    height = min(box.w * 3 // 4, box.h - 240)
    Canvas(screen, box.cut_top(height, 2), draw, version=version, tip=_EXAM_TIP)
    Label(screen, box.cut_top(20, 8), results, theme.MUTED, size=12)
