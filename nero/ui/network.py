"""A brain as a diagram: inputs at the left, outputs at the right, and links as bright as their signal."""

from collections.abc import Mapping
from graphlib import TopologicalSorter

import pygame

from nero.arena.rules import Rules
from nero.evolution.genome import FIRST_ADVICE, FIRST_MODE, FIRST_OUTPUT, MODE_NODES, Genome, hidden_nodes
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter, Place

_INPUT_NAMES_WIDTH, _OUTPUT_NAMES_WIDTH = 78, 42
_NAME_HEIGHT = 12
_MAX_LINKS_DRAWN = 160  # The strongest. More would be a blur.
_FULL_SIGNAL = 2.5


class NetworkDiagram:
    def __init__(self, genome: Genome, rules: Rules, box: Box) -> None:
        self.genome, self._rules, self._box = genome, rules, box
        self._links: list[tuple[int, int, float, bool]] = genome[genome["enabled"]][
            ["source", "target", "weight", "recurrent"]
        ].tolist()
        self._left, self._right = box.x + _INPUT_NAMES_WIDTH, box.right - _OUTPUT_NAMES_WIDTH
        self.places: dict[int, Place] = {}
        self._sensor_rows: list[tuple[str, float]] = []
        self._place_inputs()
        outputs = len(rules.output_names)
        for index in range(outputs):
            self.places[FIRST_OUTPUT + index] = self._right, box.y + box.h * (index + 0.75) / (outputs + 0.5)
        self._place_hidden()

    def _place_inputs(self) -> None:
        """Each sensor gets a line for its name, and shares what is left by its number of inputs."""
        sensors, y = self._rules.sensors, float(self._box.y)
        spare = max(0, self._box.h - _NAME_HEIGHT * len(sensors)) / (
            len(self._rules.input_names) - len(sensors)
        )
        for sensor in sensors:
            height = min(_NAME_HEIGHT, self._box.h / len(sensors)) + spare * (len(sensor.inputs) - 1)
            self._sensor_rows.append((sensor.label, y + height / 2))
            for index in range(len(sensor.inputs)):
                self.places[len(self.places)] = (
                    self._left,
                    y + 2 + (height - 4) * (index + 0.5) / len(sensor.inputs),
                )
            y += height

    def _place_hidden(self) -> None:
        feeders: dict[int, list[int]] = {node: [] for node in hidden_nodes(self.genome)}
        for source, target, _, recurrent in self._links:
            if source in feeders and target in feeders and not recurrent:
                feeders[target].append(source)
        depths: dict[int, int] = {}
        for node in TopologicalSorter(feeders).static_order():
            depths[node] = 1 + max((depths[feeder] for feeder in feeders[node]), default=0)
        deepest = max(depths.values(), default=0)
        for index, node in enumerate(feeders):
            x = self._left + (self._right - self._left) * depths[node] / (deepest + 1)
            self.places[node] = x, self._box.y + self._box.h * (index + 1) / (len(feeders) + 1)

    def name_at(self, pointer: Place, activity: Mapping[int, float]) -> str:
        """The name and value of the node nearest the pointer."""
        node = min(self.places, key=lambda node: pygame.Vector2(self.places[node]).distance_to(pointer))
        names = dict(enumerate(self._rules.input_names)) | dict(
            enumerate(self._rules.output_names, FIRST_OUTPUT)
        )
        kind = "advice neuron" if node >= FIRST_ADVICE else "hidden neuron"
        if FIRST_MODE <= node < FIRST_ADVICE:
            mode, place = divmod(node - FIRST_MODE, MODE_NODES)
            kind = f"mode {mode} {names.get(FIRST_OUTPUT + place, 'preference')}"
        return f"{names.get(node, kind)} = {activity.get(node, 0):.2f}"

    def draw(self, painter: Painter, activity: Mapping[int, float]) -> None:
        panel, places = pygame.Color(theme.PANEL), self.places
        signals = sorted(
            (
                min(1, abs(weight * activity.get(source, 0)) / _FULL_SIGNAL),
                abs(weight),
                weight > 0,
                source,
                target,
            )
            for source, target, weight, _ in self._links
        )
        for signal, _, positive, source, target in signals[-_MAX_LINKS_DRAWN:]:
            colour = panel.lerp(theme.GOOD if positive else theme.BAD, 0.1 + 0.9 * signal)
            painter.line([places[source], places[target]], colour)
        crowded = len(places) > len(self._rules.input_names) + 16
        for node, place in places.items():
            value = activity.get(node, 0)
            level = round(min(1, abs(value)) * 8) / 8  # Few shades, since each is a cached picture.
            colour = pygame.Color(theme.BORDER).lerp(theme.TEXT if value > 0 else theme.WARNING, level)
            if node < FIRST_OUTPUT:
                painter.dot(place, 2.5, colour)
            else:
                is_output, radius = node - FIRST_OUTPUT < len(self._rules.output_names), 4 if crowded else 6
                ring = theme.ACCENT if is_output else theme.MUTED
                if node >= FIRST_ADVICE:  # Lit while its rule holds.
                    ring, colour = theme.ADVICE, panel.lerp(theme.ADVICE, level * (value > 0))
                painter.dot(place, radius + 1, ring)
                painter.dot(place, radius - 0.5, colour)
        for label, y in self._sensor_rows:
            painter.text(Box(self._box.x, y - 7, _INPUT_NAMES_WIDTH - 5, 14), label, theme.MUTED, 11)
        for node, name in enumerate(self._rules.output_names, FIRST_OUTPUT):
            box = Box(self._right + 11, places[node][1] - 7, _OUTPUT_NAMES_WIDTH - 11, 14)
            painter.text(box, name.capitalize(), theme.MUTED, 11)
