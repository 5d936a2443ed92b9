"""The fixed panels of the training screen, and what its right panel shows when nothing is selected."""

import math
from collections.abc import Callable
from functools import partial

from nero.training.trainer import MILESTONE_BRAINS
from nero.ui.field.art import icon
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command, button_row
from nero.ui.kit.painter import Painter
from nero.ui.kit.slider import SLIDER_HEIGHT
from nero.ui.kit.speed import SPEED_BAR_WIDTH, speed_bar
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Panel, Paragraph, Section
from nero.ui.kit.words import clock_text
from nero.ui.training import drill, filing
from nero.ui.training.charts import ChartsDialog
from nero.ui.training.goal import GoalDialog
from nero.ui.training.imitation import imitation_controls
from nero.ui.training.keeping import save_team
from nero.ui.training.moments import pick_moment
from nero.ui.training.session import Session
from nero.ui.training.tools import TOOLS
from nero.ui.training.workbench import Workbench

_TEAM_TIP = "Proven brains. A saved team is made of these, with copies to fill it. The others are on trial."
_FIRST_STEPS = (
    "Robots begin with random brains. Those that earn the most reward breed, and replace the worst.\n"
    "Move a slider or place something to change the lesson. Click a robot to see it think."
)


def top_bar(screen: Workbench, box: Box, open_menu: Action, main_button: Callable[[Box], object]) -> None:
    session = screen.session
    bar = Panel(screen, box, radius=0).box.inset(12, 8)
    Label(screen, bar.cut_left(64).move(4, 0), "NERO", theme.ACCENT, size=19, bold=True)
    tip = "Teams, levels, plans and settings."
    Button(screen, bar.cut_right(60), "Menu", open_menu, tip)
    main_button(bar.cut_right(84))
    Button(screen, bar.cut_right(60), "Save", lambda: save_team(session), "Save the team.", key="Ctrl+S")
    speeds = box.middle(SPEED_BAR_WIDTH, bar.h)
    speeds.right = min(speeds.right, bar.right - 110)
    speed_bar(screen, Box(speeds), screen.clock)
    trained = Box(speeds.right + 14, bar.y, bar.right - speeds.right - 14, bar.h)
    tip = "Game time that this team has trained for, in all its drills."
    Label(
        screen,
        trained,
        lambda: f"{clock_text(session.trainer.trained_seconds)} trained",
        theme.MUTED,
        tip=tip,
    )
    title = bar.cut_left(speeds.x - bar.x - 12)
    Canvas(screen, title, partial(_draw_title, session), tip=lambda: session.autosave.problem or session.name)


def _draw_title(session: Session, painter: Painter, box: Box) -> None:
    if session.autosave.problem:
        status, colour = "autosave failed", theme.BAD
    elif session.saved_at is None:
        status, colour = "not saved yet" * session.unsaved, theme.MUTED
    else:
        minutes = int(session.app.time - session.saved_at) // 60
        status, colour = f"saved {f'{minutes} min' if minutes else 'a moment'} ago", theme.MUTED
    width = min(painter.text_width(session.name, 14, bold=True), box.w - painter.text_width(status, 12) - 8)
    painter.text(box.cut_left(width), session.name, size=14, bold=True)
    painter.text(box, status, colour, 12)


def side_bar(screen: Workbench, box: Box, teaching: list[Command], withheld: frozenset[str]) -> None:
    """Buttons whose captions are `withheld` are greyed out."""
    app, session, editor = screen.app, screen.session, screen.editor
    box = Panel(screen, box).inner
    heading = box.cut_top(20, 4)
    Heading(screen, heading, "Rewards", "What the robots are bred for. A change re-ranks everybody at once.")
    Label(screen, heading, "punish · reward", theme.MUTED, size=11, align="right")
    spacing = min(10, max(0, (box.h - 581) // 10))
    for component in drill.SIGNED:
        drill.reward_slider(screen, box.cut_top(SLIDER_HEIGHT, spacing), session, component)
    drill.goal_slider(screen, box.cut_top(SLIDER_HEIGHT, spacing), session)
    drill.lifetime_slider(screen, box.cut_top(SLIDER_HEIGHT, 6), session)
    Button(
        screen,
        box.cut_top(22, spacing).inset(-3, 0),
        "Preferred distances and more…",
        lambda: app.push(drill.MoreRewardsDialog(session)),
        "Distances to keep, penalties, zones, conditions and friendly fire.",
        style="link",
        size=12,
    )
    row = box.cut_bottom(theme.BUTTON_HEIGHT, 10)
    spare = (row.w + 5 - sum(app.painter.text_width(text) for text, _, _ in teaching)) // len(teaching)
    for text, tip, action in teaching:
        cell = row.cut_left(app.painter.text_width(text) + spare - 5, 5)
        Button(screen, cell, text, action, tip, enabled=text not in withheld)

    def toggle() -> None:
        editor.all_tools = not editor.all_tools

    heading = box.cut_top(20, 4)
    Heading(screen, heading, "Place")
    Button(
        screen,
        heading.cut_right(42),
        lambda: "Fewer" if editor.all_tools else "More",
        toggle,
        "Show or hide the tools for zones, cover and brush.",
        style="link",
        size=12,
    )
    tiles = box.cut_top(min(box.h, 196))
    Section(screen, lambda: editor.all_tools, lambda: _tool_tiles(screen, Box(tiles), withheld))


def _tool_tiles(screen: Workbench, box: Box, withheld: frozenset[str]) -> None:
    editor = screen.editor

    def is_chosen(name: str) -> bool:
        return editor.tool == name

    shown = [name for name, tool in TOOLS.items() if tool.basic or editor.all_tools]
    cells = [cell for row in box.rows(3, 5) for cell in row.columns(math.ceil(len(shown) / 3), 5)]
    for cell, name in zip(cells, shown, strict=False):
        Button(
            screen,
            cell,
            name.capitalize(),
            partial(editor.choose_tool, name),
            TOOLS[name].tip,
            style="tile",
            selected=partial(is_chosen, name),
            icon=partial(icon, name),
            enabled=name.capitalize() not in withheld,
        )


def set_milestone(session: Session) -> None:
    session.act("milestone", session.trainer.milestone)
    session.app.toast(
        f"The best {MILESTONE_BRAINS} brains are kept aside. Their offspring will keep returning."
    )


def history_buttons(screen: Workbench, box: Box) -> None:
    session = screen.session
    undo, redo, fit = box.columns(3, 5)
    Button(
        screen,
        undo,
        "Undo",
        session.undo,
        lambda: f"Undo: {session.undos[-1].text}." if session.undos else "Undo the last change.",
        key="Ctrl+Z",
        enabled=lambda: bool(session.undos),
    )
    Button(
        screen,
        redo,
        "Redo",
        session.redo,
        "Redo what was undone.",
        key="Ctrl+Y",
        enabled=lambda: bool(session.redos),
    )
    Button(screen, fit, "Fit", screen.view.fit, "Show the whole field.", key="Home")


def overview(screen: Workbench, box: Box) -> None:
    app, session, trainer = screen.app, screen.session, screen.session.trainer
    Heading(screen, box.cut_top(20, 0), "Drill")
    Label(screen, box.cut_top(24, 6), lambda: session.level.name or "Unnamed level", size=16, bold=True)

    button_row(screen, box, *filing.level_commands(screen))
    button_row(
        screen,
        box,
        ("Set goal…", "Choose what counts as passing.", lambda: app.push(GoalDialog(session))),
        ("Drive", "Drive an enemy yourself, to chase and shoot at the robots.", screen.toggle_driving),
    )
    box.cut_top(0, 6)
    Heading(screen, box.cut_top(20, 2), "Team")
    for text, value, tip in (
        (
            "Brains bred",
            lambda: f"{trainer.births:,}",
            "Children that have replaced a poor brain in this sitting.",
        ),
        ("In the team", lambda: str(trainer.learner.members), _TEAM_TIP),
        ("Lives judged", lambda: f"{trainer.evaluations:,}", "Lives that have ended with a score."),
        ("Milestone brains", lambda: str(len(trainer.milestones)), "Brains kept aside by Milestone."),
    ):
        row = box.cut_top(22, 0)
        Label(screen, row, text, theme.MUTED, tip=tip)
        Label(screen, row, value, bold=True, align="right")
    box.cut_top(0)
    team_buttons(screen, box)
    button_row(screen, box, *screen.battle_commands())
    box.cut_top(0, 6)
    if trainer.tutor:
        imitation_controls(screen, box, session)
    else:
        Paragraph(screen, box, _FIRST_STEPS, size=12)


def team_buttons(screen: Workbench, box: Box) -> None:
    app, session = screen.app, screen.session
    button_row(
        screen, box, ("Inspect the best", "Look inside the robot that ranks first.", screen.inspect_best)
    )
    button_row(
        screen,
        box,
        (
            "Charts…",
            "Every reward, the species and brain size over time.",
            lambda: app.push(ChartsDialog(session)),
        ),
        ("Go back…", "Return the team to an earlier moment.", lambda: pick_moment(session)),
    )
