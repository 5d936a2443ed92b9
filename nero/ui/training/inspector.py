"""The panel for a selected trainee: its rank, its brain at work, and the tools that act on it."""

from nero.evolution.genome import hidden_nodes
from nero.evolution.learner import BrainReport
from nero.scoring.rewards import COMPONENTS
from nero.scoring.weights import sliders_in_force
from nero.ui.field.art import species_colour
from nero.ui.field.view import FieldView
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Canvas, Heading
from nero.ui.kit.words import counted
from nero.ui.network import NetworkDiagram
from nero.ui.training.session import Session

_REDRAWS_PER_SECOND = 15
_REASONS, _REASON_HEIGHT = 4, 20  # The rewards that weigh most.
_FULL_BAR = 2.0  # Of fitness, in deviations.


class Inspector:
    """It shows whichever robot the view has selected, and whichever brain is in that robot now."""

    def __init__(self, screen: Screen, box: Box, session: Session, view: FieldView) -> None:
        self._screen, self._session, self._view = screen, session, view
        self._diagram: NetworkDiagram | None = None

        def version() -> object:
            return self._robot, int(session.app.time * _REDRAWS_PER_SECOND)

        tip = "Rank is by the rewards as they are set now. A poor brain is soon replaced by a new one."
        Canvas(screen, box.cut_top(62), self._draw_summary, tip=tip)
        converge, smite = box.cut_bottom(theme.BUTTON_HEIGHT).columns(2)
        tip = "Breed the whole team from this robot. Ctrl+Z undoes it."
        Button(screen, converge, "Converge", self._converge, tip)
        tip = "Remove this brain and discourage its kind. Ctrl+Z undoes it."
        Button(screen, smite, "Smite", self._smite, tip)
        follow = box.cut_bottom(theme.BUTTON_HEIGHT)
        tip = "Keep the camera on this robot."
        Button(
            screen, follow, "Follow", self._follow, tip, key="F", selected=lambda: view.followed is not None
        )
        tip = "How far above or below the team's average it scores on each reward, times that slider."
        Canvas(
            screen, box.cut_bottom(_REASONS * _REASON_HEIGHT, 2), self._draw_reasons, version=version, tip=tip
        )
        Heading(screen, box.cut_bottom(18), "Why it ranks there", tip)
        Heading(
            screen,
            box.cut_top(18, 2),
            "Brain, live",
            "Green links excite and red ones inhibit. Violet neurons came from advice.",
        )
        self._network_box = box
        Canvas(screen, box, self._draw_network, version=version, tip=self._node_at_pointer)

    @property
    def _robot(self) -> int:
        return self._view.selected or 0

    @property
    def _report(self) -> BrainReport:
        report = self._session.trainer.report(self._robot)
        assert report is not None
        return report

    def _follow(self) -> None:
        if self._view.followed is None:
            self._view.followed = self._robot
        else:
            self._view.fit()

    def _converge(self) -> None:
        self._session.act("converge", lambda: self._session.trainer.converge(self._robot))
        self._session.app.toast("The whole team now descends from this robot. Ctrl+Z undoes it.")

    def _smite(self) -> None:
        self._session.act("smite", lambda: self._session.trainer.smite(self._robot))
        self._session.app.play("explosion")
        self._session.app.toast("That brain is gone, and its close kin are marked down. Ctrl+Z undoes it.")

    def _draw_summary(self, painter: Painter, box: Box) -> None:
        report, size = self._report, self._session.trainer.population_size
        heading = box.cut_top(20, 0)
        painter.dot(heading.cut_left(10, 6).center, 5, species_colour(report.species))
        painter.text(heading, f"ROBOT {report.serial}", theme.MUTED, 11, bold=True)
        standing = ("In the team", theme.GOOD) if report.in_team else ("On trial", theme.MUTED)
        row = box.cut_top(24, 0)
        painter.text(row, *standing, 12, align="right")
        rank = f"Rank {report.rank} of {size}" if report.rank else "Not ranked yet"
        painter.text(row, rank, size=16, bold=True)
        facts = (
            counted(report.lives, "life", "lives"),
            f"{len(hidden_nodes(report.genome))} hidden",
            counted(int(report.genome["enabled"].sum()), "link"),
        )
        painter.text(box, " · ".join(facts), theme.MUTED, 12)

    def _draw_network(self, painter: Painter, box: Box) -> None:
        genome, world = self._report.genome, self._session.trainer.world
        if self._diagram is None or self._diagram.genome is not genome:
            self._diagram = NetworkDiagram(genome, world.rules, box, painter)
        self._diagram.draw(painter, world.activity(self._robot))

    def _node_at_pointer(self) -> str:
        (x, y), box = self._screen.pointer, self._network_box
        activity = self._session.trainer.world.activity(self._robot)
        return self._diagram.name_at((x - box.x, y - box.y), activity) if self._diagram else ""

    def _draw_reasons(self, painter: Painter, box: Box) -> None:
        sliders, contributions = sliders_in_force(self._session.level), self._report.contributions
        rows = [(c, share) for c, share in zip(COMPONENTS, contributions, strict=True) if sliders[c.name]]
        weightiest = sorted(rows, key=lambda row: -abs(row[1]))[:_REASONS]
        if not rows:
            painter.paragraph(box, "No reward is set, so all rank alike.", size=12)
        for component, share in (row for row in rows if row in weightiest):
            row = box.cut_top(_REASON_HEIGHT, 0)
            painter.text(row.cut_left(104), component.label, size=12)
            length = round(min(1, abs(share) / _FULL_BAR) * row.w / 2)
            bar = Box(row.centerx - length * (share < 0), row.centery - 5, length, 10)
            painter.box(bar, theme.GOOD if share > 0 else theme.BAD, 2)
            painter.box(Box(row.centerx, row.y + 2, 1, row.h - 4), theme.FAINT, 0)
