"""A fighter's brain at work. Only a live match has brains: a replay holds none."""

from collections.abc import Container
from dataclasses import dataclass

from nero.arena.manoeuvres import MANOEUVRES
from nero.arena.rulebook import rules_for
from nero.battle.match import Match
from nero.evolution.genome import hidden_nodes
from nero.ui.field.art import SIDE_COLOURS, SIDE_NAMES
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.widgets import Action, Canvas, Heading, Label, Panel
from nero.ui.kit.words import counted
from nero.ui.network import NetworkDiagram

WIDTH = 236


@dataclass(frozen=True)
class Insight:
    """A live match, and the sides of it whose brains the player may see."""

    match: Match
    sides: Container[int] = (0, 1)

    def covers(self, robot: int) -> bool:
        return int(self.match.world.robots["side"][robot]) in self.sides


def build_inspector(screen: Screen, box: Box, match: Match, robot: int, team: int, close: Action) -> None:
    """`team` is 0 for blue and 1 for orange."""
    world, inner = match.world, Panel(screen, box).inner
    side, place = divmod(robot, len(match.squads[0].brains))
    genome, origin = match.squads[side].brains[place], match.squads[side].origins[place]
    build = match.squads[side].build_of(place)
    rules = rules_for(match.level.rules, build)
    chassis = rules.chassis[rules.chassis_row(build.chassis)]
    Button(
        screen, Box(inner.right - 52, inner.y, 52, 20), "Close", close, "Let this robot go.  (Esc)", size=11
    )
    heading = inner.cut_top(20, 0)
    dot = heading.cut_left(10, 6)
    Canvas(screen, dot, lambda painter, cell: painter.dot(cell.center, 5, SIDE_COLOURS[team]))
    Heading(screen, heading.cut_left(heading.w - 56), f"{SIDE_NAMES[team]} robot {place + 1}")
    Label(screen, inner.cut_top(24, 0), origin, size=16, bold=True, tip=origin)
    links = counted(int(genome["enabled"].sum()), "link")
    size = f"{chassis.label} · {len(hidden_nodes(genome))} hidden · {links}"
    Label(screen, inner.cut_top(18), size, theme.MUTED, size=12)

    def health() -> str:
        points = world.robots["health"][robot]
        return f"{points} of {chassis.hit_points}" if points else "destroyed"

    def hits() -> str:
        return (
            f"{world.robots['hits_scored'][robot]} of {counted(world.robots['shots_fired'][robot], 'shot')}"
        )

    def manoeuvre() -> str:
        return MANOEUVRES[int(world.robots["manoeuvre"][robot])].label

    for text, value in [("Health", health), ("Hits", hits)] + [("Manoeuvre", manoeuvre)] * build.manoeuvres:
        row = inner.cut_top(20, 0)
        Label(screen, row, text, theme.MUTED)
        Label(screen, row, value, bold=True, align="right")
    inner.cut_top(0)
    Heading(screen, inner.cut_top(18, 2), "Brain, live", "Green links excite and red ones inhibit.")
    diagram = NetworkDiagram(genome, rules, Box((0, 0), inner.size), screen.app.painter)

    def draw(painter: Painter, _: Box) -> None:
        diagram.draw(painter, world.activity(robot))

    def node_at_pointer() -> str:
        x, y = screen.pointer
        return diagram.name_at((x - inner.x, y - inner.y), world.activity(robot))

    Canvas(screen, inner, draw, version=lambda: world.tick, tip=node_at_pointer)
