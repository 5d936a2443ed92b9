"""The controls that the training screen shows while the team imitates recordings."""

from nero.teaching.demonstration.tutor import DEFAULT_IMITATION
from nero.teaching.lessons import Lesson
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Heading, Label
from nero.ui.training.session import Session


def imitation_controls(screen: Screen, box: Box, session: Session) -> None:
    trainer = session.trainer

    def names() -> str:
        return ", ".join(trainer.tutor.recordings) if trainer.tutor else ""

    def progress() -> str:
        size, waiting = trainer.population_size, len(trainer.tutor.pupils) if trainer.tutor else 0
        return f"Teaching robot {size - waiting + 1} of {size}" if waiting else names()

    def stop() -> None:
        session.act("stopping imitation", lambda: trainer.teach(Lesson(recordings=())))

    def change(imitation: float) -> None:
        trainer.teach(Lesson(imitation=imitation))

    heading = box.cut_top(20, 0)
    tip = "Stop imitating. The brains keep what they have learned, and the rewards alone go on from there."
    Button(screen, heading.cut_right(48), "Stop", stop, tip, size=11)
    Heading(screen, heading, "Shown")
    Label(screen, box.cut_top(20, 0), progress, theme.MUTED, tip=names)
    Slider(
        screen,
        box.cut_top(SLIDER_HEIGHT),
        "Imitation",
        lambda: trainer.tutor.imitation if trainer.tutor else 0.0,
        change,
        "How far each newborn is pulled back to what you showed. Lower it to let the rewards improve on you.",
        span=(0, 1),
        step=0.05,
        default=DEFAULT_IMITATION,
        show="{:.0%}".format,
    )
