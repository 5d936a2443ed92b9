"""A population: a fixed number of slots that hold genomes, sorted into species, and rtNEAT's step."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from nero.chance import Rng, below, uniform
from nero.evolution import modules
from nero.evolution.genome import GENE, Genome, swap_modes
from nero.evolution.selection import choose_replacement
from nero.evolution.settings import Settings, pack
from nero.evolution.species import FIRST_THRESHOLD, MEMBER, NO_SPECIES, TAXONOMY, speciate
from nero.evolution.variation import crossover, extrapolate, graft, mutate, random_genome
from nero.evolution.wiring import Wiring
from nero.jit import Bools, Floats, Records, kernel, pinned

GENERATION_SORTINGS, SETTLING_SORTINGS = 5, 60  # Each moves the species threshold by a step.
_SAME_SHAPE = {"add_node": 0, "add_link": 0, "prune": 0}  # These would break a trigger or a latch.
_NO_LEAPS = {"rescale": 0, "add_node": 0, "add_link": 0}
# Of the children of a brain with modules: those that lose one, and those with another threshold.
SHEDDING, SHIFTING = 0.1, 0.15
MORE_SPECIES, LESS_PRESSURE = 7, 0.5  # In a team that is quite stuck.


class Scores(NamedTuple):
    """What breeding is told of the brains, by slot."""

    fitness: Floats  # NaN for those too young to judge.
    parts: Floats  # (brains, components). Fitness is their sum, less any handicap.
    protected: Bools  # Those that must live on, whatever their fitness.


class Population:
    def __init__(
        self, size: int, wiring: Wiring, settings: Settings, rng: Rng, founders: Sequence[Genome] = ()
    ) -> None:
        """Start from the first `size` founders, filled up with their offspring, or else at random."""
        self.wiring, self._stuck = wiring, 0.0
        self.configure(settings)
        self.rng = rng
        self.genomes: list[Genome] = [np.empty(0, GENE)] * size  # Never changed in place, so safe to share.
        self.members = np.zeros(size, MEMBER)
        self.milestones: tuple[Genome, ...] = ()
        self.gentle_share = 0.0  # Of children, which are only nudged.
        self.novel = np.zeros(size, np.bool_)  # Born with a module that its parent lacked.
        self._born = 0
        self._last_grown: Genome | None = None
        self._genes = np.zeros((size, 0), GENE)  # The same genomes in one table, for `speciate`.
        self._distances = np.full((size, size), np.nan)
        self._taxonomy = np.array([(FIRST_THRESHOLD, 0)], TAXONOMY)
        for slot in range(size):
            if not founders:
                self.put(slot, random_genome(wiring, self.packed, rng))
            elif slot < len(founders):
                self.put(slot, founders[slot])
            else:
                self.put(slot, self.mutant(founders[slot % len(founders)]))
        self.settle_species()

    def __len__(self) -> int:
        return len(self.genomes)

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        gentle = replace(settings, pattern_power=settings.pattern_power / 10, **_NO_LEAPS)
        self.packed, self._gentle = pack(settings), pack(gentle)
        self._in_module = [pack(replace(rates, **_SAME_SHAPE)) for rates in (settings, gentle)]
        self.explore(self._stuck)

    def explore(self, stuck: float) -> None:
        """The more `stuck` the team is, from 0 to 1, the more children grow a module.

        One is seldom an improvement until it has been tuned, so there are then more species, to shelter it,
        and their shares of the births are more even.
        """
        settings, self._stuck = self.settings, stuck
        grows = bool(settings.add_module and (settings.add_node or settings.add_link))
        stuck *= grows * self.wiring.keenest_cue
        self._growth = settings.add_module * stuck
        self.packed["target_species"] = settings.target_species + round(MORE_SPECIES * stuck)
        self.packed["pressure"] = settings.pressure * (1 - LESS_PRESSURE * round(4 * stuck) / 4)

    def put(self, slot: int, genome: Genome) -> None:
        """Place a newborn. It has no species until `speciate` or `settle_species` is called."""
        if len(genome) > self._genes.shape[1]:
            self._genes = np.pad(self._genes, ((0, 0), (0, 2 * len(genome) - self._genes.shape[1])), "empty")
        self.genomes[slot], self.novel[slot] = genome, genome is self._last_grown
        self._born += 1
        _store(self._genes, self.members, self._distances, slot, genome, self._born)

    def revise(self, slot: int, genome: Genome) -> None:
        """Replace a member's genes with those that it learned in life. It keeps its serial."""
        born, serial = self._born, self.members["serial"][slot]
        self.put(slot, genome)
        self._born, self.members["serial"][slot] = born, serial
        self.speciate()

    def put_generation(self, children: Mapping[int, Genome], protected: Bools) -> list[int]:
        """Place many newborns, none in a protected slot, sort them into species, and return their slots."""
        slots = [slot for slot in children if not protected[slot]]
        for slot in slots:
            self.put(slot, children[slot])
        self.settle_species(GENERATION_SORTINGS)
        return slots

    def mutant(self, genome: Genome, gently: bool = False) -> Genome:
        """Of a brain with modules, only one part changes."""
        return self._varied(genome, gently)

    def draw_milestone(self) -> Genome | None:
        """One of the brains kept aside, as often as a child is to have one for a parent."""
        if self.milestones and uniform(self.rng) < self.settings.milestone_share:
            return self.milestones[below(self.rng, len(self.milestones))]
        return None

    def child(self, first: int, second: int, lesser: int) -> Genome:
        """Of the brains in two slots, the fitter first. The third is a relative to move away from."""
        fitter, other, rng = self.genomes[first], self.genomes[second], self.rng
        if (milestone := self.draw_milestone()) is not None:
            return self.mutant(graft(milestone, fitter, self.wiring.focus, rng), gently=True)
        if self.gentle_share and uniform(rng) < self.gentle_share:
            return self.mutant(crossover(fitter, other, rng), gently=True)
        if self._growth and uniform(rng) < self._growth:
            fresh = partial(random_genome, self.wiring, self.packed, rng)
            self._last_grown = modules.add_module(fitter, self.wiring, self.mutant, fresh, rng)
            return self._last_grown
        if (modes := modules.module_modes(fitter)) and (choice := uniform(rng)) < SHEDDING + SHIFTING:
            mode = modes[below(rng, len(modes))]
            if choice >= SHEDDING:
                return modules.shift_threshold(fitter, mode, self.wiring.bias, rng)
            # Either it goes, or it takes the place of the main part.
            return modules.remove_module(swap_modes(fitter, mode * below(rng, 2), self.wiring.outputs), mode)
        if uniform(rng) < self.settings.extrapolation and lesser != second:
            return self._varied(fitter, True, (other, self.genomes[lesser]))
        return self.mutant(crossover(fitter, other, rng))

    def _varied(self, genome: Genome, gently: bool, gap: tuple[Genome, Genome] | None = None) -> Genome:
        """Mutated, after a step along the `gap` from a worse brain to a better, in one of its parts."""
        rates, mode, outputs = self._gentle if gently else self.packed, 0, self.wiring.outputs
        if modes := modules.module_modes(genome):
            rates, mode = self._in_module[gently], [0, *modes][below(self.rng, len(modes) + 1)]
        part = swap_modes(genome, mode, outputs)
        if gap and (not mode or all(mode in modules.module_modes(brain) for brain in gap)):
            better, worse = (swap_modes(brain, mode, outputs) for brain in gap)
            part = extrapolate(part, better, worse, self.rng)
        return swap_modes(mutate(part, self.wiring, rates, self.rng), mode, outputs)

    def nearest(self, slot: int, count: int) -> list[int]:
        """The other slots whose weights are most like this one's, closest first."""

        def weights(genome: Genome) -> Counter[tuple[int, int]]:
            links = genome[genome["enabled"]][["source", "target", "weight"]].tolist()
            return Counter({(source, target): weight for source, target, weight in links})

        def gap(other: int) -> float:
            difference = weights(self.genomes[other])
            difference.subtract(own)
            return sum(weight**2 for weight in difference.values())

        own = weights(self.genomes[slot])
        return sorted((other for other in range(len(self)) if other != slot), key=gap)[:count]

    def speciate(self) -> None:
        speciate(self._genes, self.members, self._distances, self._taxonomy, self.packed)

    def settle_species(self, sortings: int = SETTLING_SORTINGS) -> None:
        """After many members change at once, give the threshold time to find its level."""
        for _ in range(sortings):
            self.speciate()

    def replace_worst(self, scores: Scores, count: int = 1) -> list[int]:
        """Replace up to `count` of the worst judged brains with children, one by one, and return their slots.

        Their fitness becomes NaN.
        """
        slots = []
        for _ in range(count):
            slot, *parents = choose_replacement(
                scores.fitness, scores.protected, self.members, self.packed, self.rng
            )
            if slot < 0:
                break
            self.put(slot, self.child(*parents))
            scores.fitness[slot] = np.nan
            slots.append(slot)
        self.speciate()
        return slots


@pinned
@kernel
def _store(genes: Records, members: Records, known: Floats, slot: int, genome: Genome, serial: int) -> None:
    for i in range(len(genome)):
        genes[slot, i] = genome[i]
    member = members[slot]
    member.serial, member.species, member.links = serial, NO_SPECIES, len(genome)
    for i in range(len(members)):
        known[slot, i] = known[i, slot] = np.nan
