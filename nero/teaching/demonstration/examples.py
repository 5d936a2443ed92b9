"""Recordings as a training set, and the fitting of one genome to it."""

from collections.abc import Sequence

import numpy as np

from nero.arena.rulebook import rules_named
from nero.arena.rules import Rules
from nero.evolution.advice_genes import level_rules
from nero.evolution.genome import FIRST_OUTPUT, MAX_LINKS, MAX_WEIGHT, Genome, make_genome
from nero.jit import Bools, Floats
from nero.teaching.demonstration.backprop import backpropagate, descend, unroll
from nero.teaching.demonstration.recording import ACTIONS, DRIVE, FIRE, TURN, Recording

BATCH = 96  # Ticks run through the network for one step of the fit.
WINDOW, RUN_IN = 4, 4  # A network with memory is scored on a few ticks, after a few more to fill it.
# Pulls weights to 0 where the examples leave them free, so that old habits do not return off the path shown.
DECAY = 0.02
TOLERANCE = 0.2  # An action is matched if drive and turn are both this close, and fire is the same.
FRIENDS = "centre_of_mass"


def mirror_image(life: Floats, rules: Rules) -> Floats:
    image, column = life.copy(), rules.input_names.index
    for sensor in rules.sensors:
        for name, angle in zip(sensor.inputs, sensor.angles, strict=False):
            image[:, column(name)] = life[:, column(sensor.inputs[sensor.angles.index(-angle)])]
        image[:, [column(name) for name in sensor.sided]] *= -1
    image[:, TURN - ACTIONS] *= -1
    return image


def matches(outputs: Floats, actions: Floats) -> float:
    """The share of the ticks on which a brain's outputs match the actions shown."""
    close = (np.abs(outputs - actions)[:, [DRIVE, TURN]] <= TOLERANCE).all(axis=1)
    return float((close & ((outputs[:, FIRE] > 0) == (actions[:, FIRE] > 0))).mean())


class Examples:
    def __init__(self, recordings: Sequence[Recording]) -> None:
        self.rules = rules = rules_named(recordings[0].rules)
        lives = [life for recording in recordings for life in recording.lives]
        lives += [mirror_image(life, rules) for shown in recordings if shown.mirror for life in shown.lives]
        rows, lengths = np.concatenate(lives), np.array([len(life) for life in lives])
        self.senses, self.actions = rows[:, :-ACTIONS].copy(), rows[:, -ACTIONS:].copy()
        self._ends = np.cumsum(lengths)
        self._starts = self._ends - lengths
        used = np.flatnonzero(self.senses.any(axis=0)).tolist()
        self._needed = [
            (source, FIRST_OUTPUT + action, 0.0, False, True) for source in used for action in range(ACTIONS)
        ]
        self._silent = [
            node
            for sensor in rules.sensors
            for nodes in [[rules.input_names.index(name) for name in sensor.inputs]]
            if sensor.name != FRIENDS and set(nodes).isdisjoint(used)
            for node in nodes
        ]
        # The driver was alone. Made-up friends teach a brain to do the same wherever its own friends are.
        friends = [rules.input_names.index(n) for s in rules.sensors if s.name == FRIENDS for n in s.inputs]
        self.senses[:, friends] = np.random.default_rng(0).uniform(-1, 1, (len(rows), len(friends)))

    def fit(self, genome: Genome, steps: int, rate: float, share: float, rng: np.random.Generator) -> Genome:
        """The genome with its weights moved `share` of the way to those that Adam finds.

        It first gains any link that it lacks from an input that the examples use to an action, of weight 0.
        """
        genome = self._linked(genome)
        network = unroll(genome, len(self.rules.input_names), len(self.rules.output_names))
        remembers = (genome["recurrent"] & genome["enabled"]).any()
        window, run_in = (WINDOW, RUN_IN) if remembers else (1, 0)
        scored = rng.integers(len(self.senses), size=(steps, BATCH // window))
        life = np.searchsorted(self._ends, scored, side="right")
        first, end = (
            np.maximum(scored - run_in, self._starts[life]),
            np.minimum(scored + window, self._ends[life]),
        )
        weights = genome["weight"].copy()
        decay = np.where(self._in_question(genome), DECAY, 0.0)
        descend(
            network, weights, decay, self.senses, self.actions, np.stack([first, scored, end], axis=2), rate
        )
        genome["weight"] += share * (weights - genome["weight"])
        # Mutation will set the leveller's links back, so what the fit made of them moves to the bias links.
        fitted, bias = genome["weight"].copy(), self.rules.input_names.index("bias")
        level_rules(genome, len(genome))
        for gene in np.flatnonzero(fitted != genome["weight"]):
            twin = (genome["source"] == bias) & (genome["target"] == genome["target"][gene])
            genome["weight"][twin] += fitted[gene] - genome["weight"][gene]
        genome["weight"] = genome["weight"].clip(-MAX_WEIGHT, MAX_WEIGHT)
        return genome

    def loosened(self, genome: Genome) -> Genome:
        """Long training leaves large weights, which a short fit could not undo. This scales them down."""
        genome, links = genome.copy(), self._in_question(genome)
        genome["weight"][links] /= np.abs(genome["weight"][links]).max(initial=1.0)
        return genome

    def matched(self, genome: Genome) -> float:
        network = unroll(genome, len(self.rules.input_names), len(self.rules.output_names))
        weights, unused = genome["weight"].copy(), np.zeros(len(genome))
        outputs = [
            backpropagate(
                network, weights, self.senses, self.actions, np.array([[start, start, end]]), unused
            )
            for start, end in zip(self._starts, self._ends, strict=True)
        ]
        return matches(np.concatenate(outputs), self.actions)

    def _in_question(self, genome: Genome) -> Bools:
        """The links to the actions, but for those from sensors that the examples never stirred."""
        in_question: Bools = genome["target"] < FIRST_OUTPUT + ACTIONS
        return in_question & ~np.isin(genome["source"], self._silent)

    def _linked(self, genome: Genome) -> Genome:
        present = set(genome[["source", "target"]].tolist())
        missing = [link for link in self._needed if link[:2] not in present]
        return make_genome([*genome.tolist(), *missing][:MAX_LINKS])
