"""The field of the training screen, and the notice that lies over it."""

from nero.ui.field.senses import draw_senses
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Panel, Paragraph
from nero.ui.training.workbench import Workbench


def draw_drill(screen: Workbench, painter: Painter) -> None:
    trainer, surface, robot = screen.session.trainer, painter.surface, screen.editor.robot
    frame, world = trainer.frame(), trainer.world
    screen.app.sounds.hear(frame)
    screen.view.driven = screen.driving.robot if screen.driving else None
    screen.view.draw(surface, world.level, frame, blend=screen.clock.blend)
    if robot is not None:
        draw_senses(surface, screen.view.camera, world.rules, frame.figures[robot], world.inputs(robot))
    if screen.driving and not screen.driving.interrupted:
        x, y = screen.view.pixels[screen.driving.robot] / painter.scale
        surface.set_clip(screen.view.camera.viewport)
        painter.text(Box(x - 20, y - 36, 40, 16), "YOU", theme.WARNING, 11, bold=True, align="centre")
        surface.set_clip(None)
    screen.editor.draw(surface, show_tool=screen.app.top is screen and not screen.pointer_on_widget)


def build_notice(screen: Workbench, field: Box, text: str) -> None:
    screen.toast_bottom = field.bottom - 24
    if not text:
        return
    painter, button = screen.app.painter, 116 if screen.driving else 0
    width = min(field.w - 56 - button, painter.text_width(text) + 4)
    height = painter.paragraph_height(text, width)
    box = field.inset(0, 10).cut_bottom(height + 22).middle(width + button + 28, height + 22)
    screen.toast_bottom = box.top - theme.GAP
    colour = theme.ACCENT if screen.driving else theme.WARNING
    row = Panel(screen, box, border=colour).box.inset(theme.PADDING, 11)
    if screen.driving:
        place = row.cut_right(button - theme.GAP).middle(button - theme.GAP, theme.BUTTON_HEIGHT)
        Button(screen, place, "Stop driving", screen.toggle_driving, "Hand the rover back.  (Esc)")
    Paragraph(screen, row, text, colour)
