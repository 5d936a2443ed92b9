"""Rules compiled to genes, and those genes spliced into a brain.

Every advice neuron is saturated: 1 for true and -1 for false. Its id is a hash of the links that feed it, so
the same condition has the same historical markings in every brain and every run.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from nero.evolution.advice_genes import LEVELLER, level_rules
from nero.evolution.genome import (
    FIRST_ADVICE,
    FIRST_HIDDEN,
    LAST_NODE,
    MAX_LINKS,
    MAX_WEIGHT,
    PREFERENCE,
    Genome,
    make_genome,
    swap_modes,
)
from nero.evolution.modules import module_modes
from nero.teaching.advice.language import AdviceError, Block, Choice, Comparison, Conditions, Output, parse
from nero.teaching.advice.names import IDLE, Names, names_for

MAX_NEURONS = 200
SATURATION = 3.0  # The total at which `squash` reaches 1, and so the push of an output of strength 1.
LOGIC = 4.0  # The total of a logic neuron. What it has to spare absorbs mutations.
BLUR = 0.02  # A comparison is exact at its threshold, and changes its answer over this much beside it.

Fact: TypeAlias = tuple[int, int]  # A neuron, and the value (1 or -1) at which the fact holds.
Feed: TypeAlias = tuple[int, float, bool]  # Source, weight and whether it is recurrent.


def compile_advice(text: str, rules_name: str) -> Genome:
    """A brain that does what the text says and nothing else."""
    names = names_for(rules_name)
    circuit = _Circuit(names)
    circuit.build(parse(text, names), (), ())
    links = [
        (source, node, weight, recurrent, True)
        for node, feeds in circuit.feeds.items()
        for source, weight, recurrent in feeds
    ]
    links += [(node, output, weight, False, True) for (node, output), weight in circuit.pushes.items()]
    return splice(make_genome(()), make_genome(links))


def splice(brain: Genome, advice: Genome) -> Genome:
    """The brain with the advice as well. A rule that it already had is set back to what the text says.

    Training makes weights grow. To be heard, a push of strength 1 is made at least as strong as the brain's
    strongest link to that output. Each of its modules takes the advice too.
    """
    for mode in module_modes(brain):
        brain = swap_modes(_splice(swap_modes(brain, mode, PREFERENCE), advice), mode, PREFERENCE)
    return _splice(brain, advice)


def _splice(brain: Genome, advice: Genome) -> Genome:
    advice, own = advice.copy(), brain[brain["enabled"] & (brain["source"] < FIRST_ADVICE)]
    outputs = np.unique(advice["target"][advice["target"] < FIRST_HIDDEN]).tolist()
    for output in outputs:
        strongest = np.abs(own["weight"][own["target"] == output]).max(initial=SATURATION)
        advice["weight"][advice["target"] == output] *= strongest / SATURATION
    advice["weight"] = advice["weight"].clip(-MAX_WEIGHT, MAX_WEIGHT)
    taught = np.isin(brain["target"], advice["target"][advice["target"] >= FIRST_ADVICE])
    lifts = [(LEVELLER, output, 0.0, False, True) for output in outputs]
    genes = {
        (gene[0], gene[1], gene[3]): gene for gene in (*brain[~taught].tolist(), *advice.tolist(), *lifts)
    }
    if len(genes) > MAX_LINKS:
        raise AdviceError(f"with this advice a brain would have more than {MAX_LINKS} links")
    spliced = make_genome(genes.values())
    level_rules(spliced, len(spliced))
    return spliced


class _Circuit:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.feeds: dict[int, list[Feed]] = {LEVELLER: [(names.bias, 2 * LOGIC, False)]}
        self.pushes: defaultdict[tuple[int, int], float] = defaultdict(float)  # By neuron and output.
        self._ids: dict[str, int] = {}

    def build(self, block: Block, reached: tuple[Fact, ...], alive: tuple[Fact, ...]) -> None:
        """The rules apply while all of `reached` holds. Their loops may go on while all of `alive` does."""
        for rule in block:
            if isinstance(rule, Output):
                for name, strength in rule.strengths:
                    output, sign = self.names.outputs[name]
                    self.pushes[self._all(reached), output] += sign * strength * SATURATION / 2
            elif isinstance(rule, Choice):
                facts = self._facts(rule.conditions)
                self.build(rule.then, reached + facts, alive)
                if rule.otherwise:
                    self.build(rule.otherwise, (*reached, self._not(facts)), alive)
            else:
                start, until = self._all(reached + self._facts(rule.when)), self._facts(rule.until)
                going_on = (self._not(until), *alive)
                engaged = self._neuron(
                    [(start, 2 * LOGIC, False), (self.names.bias, LOGIC, False)], f"loop {going_on}"
                )
                running = self._all(((engaged, 1), *going_on))
                # The loop's memory. It is 0 at the start of a life, which these weights take for false.
                self.feeds[engaged][2:] = [(running, 2 * LOGIC, True)]
                self.build(rule.repeat, ((running, 1),), ((running, 1),))
                self.build(rule.then, ((engaged, 1), *until, *alive), alive)

    def _facts(self, conditions: Conditions) -> tuple[Fact, ...]:
        return tuple(
            self._compare(term) if isinstance(term, Comparison) else (self._all(()), -1)
            for term in conditions
            if term is not True
        )

    def _compare(self, term: Comparison) -> Fact:
        sign, strict = 1 if ">" in term.operator else -1, "=" not in term.operator
        if term.name == IDLE:
            operator = "<" if strict == (sign > 0) else "<="
            calm = self._facts(
                tuple(
                    Comparison(direction, operator, 1 - term.value)
                    for direction in ("forward", "backward", "left", "right")
                )
            )
            return self._all(calm), sign
        gain = sign * 2 * SATURATION / BLUR
        if term.name in self.names.senses:
            feeds = [(node, gain, False) for node in self.names.senses[term.name]]
        else:
            node, direction = self.names.outputs[term.name]
            feeds = [(node, gain * direction, True)]
        threshold = gain * term.value + (SATURATION if strict else -SATURATION)
        return self._neuron([*feeds, (self.names.bias, -threshold, False)]), 1

    def _not(self, facts: tuple[Fact, ...]) -> Fact:
        return (facts[0][0], -facts[0][1]) if len(facts) == 1 else (self._all(facts), -1)

    def _all(self, facts: Iterable[Fact]) -> int:
        """A neuron that is true when all the facts hold."""
        distinct = sorted(set(facts))
        if len(distinct) == 1 and distinct[0][1] == 1:
            return distinct[0][0]
        feeds = [(node, value * LOGIC, False) for node, value in distinct]
        return self._neuron([*feeds, (self.names.bias, (1 - len(distinct)) * LOGIC, False)])

    def _neuron(self, feeds: list[Feed], role: str = "") -> int:
        weights: defaultdict[tuple[int, bool], float] = defaultdict(float)
        for source, weight, recurrent in feeds:
            weights[source, recurrent] += weight
        merged = [(source, weight, recurrent) for (source, recurrent), weight in weights.items()]
        origin = f"{role}{merged}"
        if origin not in self._ids:
            if len(self.feeds) >= MAX_NEURONS:
                raise AdviceError(f"this advice needs more than the limit of {MAX_NEURONS} neurons")
            word = int.from_bytes(hashlib.sha256(origin.encode()).digest())
            while (node := FIRST_ADVICE + word % (LAST_NODE - FIRST_ADVICE)) in self.feeds:
                word += 1
            self._ids[origin], self.feeds[node] = node, merged
        return self._ids[origin]
