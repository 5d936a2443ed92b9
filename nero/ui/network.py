"""A brain as a diagram: inputs at the left, outputs at the right, and links as bright as their signal."""

from collections.abc import Mapping
from graphlib import TopologicalSorter

import pygame

from nero.arena.rules import Rules
from nero.evolution.genome import (
    FIRST_ADVICE,
    FIRST_MODE,
    FIRST_OUTPUT,
    FIRST_TRIGGER,
    MODE_NODES,
    Genome,
    hidden_nodes,
    mode_node,
)
from nero.evolution.modes import modes_of
from nero.evolution.modules import mode_in_charge
from nero.training.growth import part_names
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.painter import Painter, Place

_INPUT_NAMES_WIDTH = 78
_NAME_HEIGHT, _PART_HEIGHT = 12, 17
_MAX_LINKS_DRAWN = 160  # The strongest. More would be a blur.
_FULL_SIGNAL = 2.5


class NetworkDiagram:
    """Of a brain with several parts, it lists those, and draws the links of the one that is in charge."""

    def __init__(self, genome: Genome, rules: Rules, box: Box, painter: Painter) -> None:
        self.genome, self._rules, self._box = genome, rules, Box(box)
        self._links: list[tuple[int, int, float, bool]] = genome[genome["enabled"]][
            ["source", "target", "weight", "recurrent"]
        ].tolist()
        self._parts = part_names(genome, rules) if len(modes_of(genome)) > 1 else {}
        self._part_rows = {mode: self._box.cut_top(_PART_HEIGHT, 2) for mode in self._parts}
        self._left = box.x + _INPUT_NAMES_WIDTH
        self._output_labels = [name.replace("_", " ").capitalize() for name in rules.output_names]
        self._right = box.right - 13 - max(painter.text_width(label, 11) for label in self._output_labels)
        self.places: dict[int, Place] = {}
        self._sensor_rows: list[tuple[str, float]] = []
        self._place_inputs()
        outputs, self._modes = len(rules.output_names), dict[int, int]()  # The mode of each output.
        for index in range(outputs):
            y = self._box.y + self._box.h * (index + 0.75) / (outputs + 0.5)
            for mode in modes_of(genome):
                self.places[mode_node(mode, index)] = self._right, y
                self._modes[mode_node(mode, index)] = mode
        self._place_hidden()

    def _place_inputs(self) -> None:
        """Each sensor in use gets a line for its name, and shares what is left by its number of inputs."""
        column, linked = self._rules.input_names.index, {source for source, *_ in self._links}
        sensors = [one for one in self._rules.sensors if linked.intersection(map(column, one.inputs))]
        y, extra_inputs = float(self._box.y), sum(len(sensor.inputs) - 1 for sensor in sensors)
        line = min(2 * _NAME_HEIGHT, self._box.h / max(len(sensors) + extra_inputs / 3, 1))
        line = max(line, min(_NAME_HEIGHT, self._box.h / max(len(sensors), 1)))
        spare = (self._box.h - line * len(sensors)) / max(extra_inputs, 1)
        for sensor in sensors:
            height = line + spare * (len(sensor.inputs) - 1)
            self._sensor_rows.append((sensor.label, y + height / 2))
            for index, name in enumerate(sensor.inputs):
                share = (index + 0.5) / len(sensor.inputs)
                self.places[column(name)] = self._left, y + 2 + (height - 4) * share
            y += height

    def _place_hidden(self) -> None:
        feeders: dict[int, list[int]] = {
            node: [] for node in hidden_nodes(self.genome) if node not in self.places
        }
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
        for mode, row in self._part_rows.items():
            if row.collidepoint(pointer):
                return (
                    f"{self._parts[mode]}. The lit part of the brain is in charge, and its links are shown."
                )
        node = min(self.places, key=lambda node: pygame.Vector2(self.places[node]).distance_to(pointer))
        names = dict(enumerate(self._rules.input_names)) | dict(
            enumerate(self._rules.output_names, FIRST_OUTPUT)
        )
        kind = "advice neuron" if node >= FIRST_ADVICE else "hidden neuron"
        if FIRST_TRIGGER <= node < FIRST_MODE:
            kind = "trigger"
        elif FIRST_MODE <= node < FIRST_ADVICE:
            mode, place = divmod(node - FIRST_MODE, MODE_NODES)
            kind = f"mode {mode} {names.get(FIRST_OUTPUT + place, 'preference')}"
        return f"{names.get(node, kind)} = {activity.get(node, 0):.2f}"

    def draw(self, painter: Painter, activity: Mapping[int, float]) -> None:
        panel, places = pygame.Color(theme.PANEL), self.places
        in_charge = mode_in_charge(activity)
        for mode, row in self._part_rows.items():
            painter.box(row, theme.ACCENT if mode == in_charge else theme.RAISED, 4)
            ink = theme.BACKGROUND if mode == in_charge else theme.MUTED
            painter.text(row.inset(6, 0), self._parts[mode], ink, 11, bold=mode == in_charge)
        signals = sorted(
            (
                min(1, abs(weight * activity.get(source, 0)) / _FULL_SIGNAL),
                abs(weight),
                weight > 0,
                source,
                target,
            )
            for source, target, weight, _ in self._links
            if self._modes.get(target, in_charge) == in_charge
        )
        for signal, _, positive, source, target in signals[-_MAX_LINKS_DRAWN:]:
            colour = panel.lerp(theme.GOOD if positive else theme.BAD, 0.1 + 0.9 * signal)
            painter.line([places[source], places[target]], colour)
        crowded = sum(node >= FIRST_OUTPUT and not self._modes.get(node) for node in places) > 16
        for node, place in places.items():
            if self._modes.get(node):  # The ordinary outputs stand in the same places, and take its values.
                continue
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
        for node, label in enumerate(self._output_labels, FIRST_OUTPUT):
            box = Box(self._right + 11, places[node][1] - 7, self._box.right - self._right - 11, 14)
            painter.text(box, label, theme.MUTED, 11)
