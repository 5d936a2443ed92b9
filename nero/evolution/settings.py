"""Every evolution setting, with its range, default and meaning."""

import functools
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import numpy as np
from msgspec import Meta, inspect

from nero.evolution.genome import MAX_MODES
from nero.jit import Records  # Read by kernels.

MethodName = Literal["rtneat", "neat", "esp", "pareto"]


def _chance(meaning: str) -> Meta:
    return Meta(ge=0, le=1, description=meaning)


def _between(low: float, high: float, meaning: str) -> Meta:
    return Meta(ge=low, le=high, description=meaning)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    method: Annotated[MethodName, Meta(description="How brains are bred")] = "rtneat"
    spare_brains: Annotated[int, _between(0, 1000, "Brains beyond the bodies; they wait their turn")] = 0

    # The law of eligibility: one replacement every minimum age / (population x young share).
    young_share: Annotated[float, _between(0.01, 0.9, "Share of brains that are too young to judge")] = 0.65
    settled_share: Annotated[float, _between(0.01, 0.9, "That share once the whole team meets the goal")] = (
        0.08
    )
    minimum_age: Annotated[float, _between(0.1, 20, "Lifetimes before judging, just after a change")] = 0.2
    patient_age: Annotated[float, _between(0.1, 20, "Lifetimes before judging, long after a change")] = 2.0
    patience: Annotated[float, _between(1, 1000, "Lifetimes from minimum_age to patient_age")] = 70.0

    # Scores.
    forgetting: Annotated[float, _between(1, 100, "Lives averaged before old ones start to fade")] = 6.0
    early_trust: Annotated[float, _chance("How far a good or bad start predicts the rest of a life")] = 0.6
    proven_share: Annotated[float, _between(0, 0.9, "Brains with a whole life, before equals are culled")] = (
        0.3
    )
    hopeless: Annotated[float, _between(0, 10, "Deviations behind, to be culled without waiting")] = 1.2
    doubt: Annotated[float, _between(0, 10, "Average lives, in minimum ages, added against luck")] = 1.8

    # Species.
    target_species: Annotated[int, _between(1, 100, "Species that the threshold aims for")] = 4
    threshold: Annotated[float, _between(0.01, 1000, "First compatibility threshold")] = 12.0
    unmatched_distance: Annotated[float, _between(0, 100, "Distance per disjoint or excess gene")] = 1.0
    weight_distance: Annotated[float, _between(0, 100, "Distance per unit of mean weight difference")] = 1.0

    # Parents.
    pressure: Annotated[float, _between(0, 16, "Power of shifted fitness in sharing and drawing")] = 8.0
    parent_share: Annotated[float, _between(0.01, 1, "Best share of a species that breeds")] = 0.2
    mutation_only: Annotated[float, _chance("Chance that a child has one parent")] = 0.15
    averaging: Annotated[float, _chance("Chance that crossover averages weights, not picks them")] = 0.4
    interspecies: Annotated[float, _chance("Chance that the mate is of any species")] = 0.05
    milestone_share: Annotated[float, _chance("Chance that a child has a milestone parent")] = 0.15

    # First brains.
    start_patterns: Annotated[
        float, _chance("Chance of each weight pattern; 0 wires all inputs at random")
    ] = 0.35
    start_weight: Annotated[float, _between(0, 100, "Deviation of first weights")] = 2.5

    # Mutation.
    weight_mutation: Annotated[float, _chance("Chance that a child's weights are nudged")] = 0.5
    weight_power: Annotated[float, _between(0, 100, "Deviation of each nudge")] = 0.05
    gain_mutation: Annotated[float, _chance("Chance for each output of scaling all its links")] = 0.4
    pattern_mutation: Annotated[float, _chance("Chance of adding a weight pattern, and of each more")] = 0.6
    pattern_power: Annotated[float, _between(0, 100, "Size of a pattern, relative to its rivals")] = 0.75
    curiosity: Annotated[float, _chance("Chance of passing over a sensor that is already in use")] = 0.65
    lopsided: Annotated[float, _chance("Odds of a pattern that treats left and right differently")] = 0.3
    rescale: Annotated[float, _chance("Chance of scaling, reversing or cutting one sensor's links")] = 0.3
    reverse: Annotated[float, _chance("Chance of flipping the sign of some outputs")] = 0.05
    fresh_start: Annotated[float, _chance("Chance of drawing the drill's links anew, out of a rut")] = 0.08
    faithful: Annotated[float, _chance("Chance that a successful parent's child is only nudged")] = 0.8
    add_link: Annotated[float, _chance("Chance of a new link")] = 0.05
    recurrent_share: Annotated[float, _chance("Chance that a new link between neurons is recurrent")] = 0.3
    add_node: Annotated[float, _chance("Chance of splitting a link with a new neuron")] = 0.03
    prune: Annotated[float, _chance("Chance for each hidden neuron of being removed")] = 0.01

    # Read by one method only.
    elite_share: Annotated[float, _between(0, 0.9, "neat: best share of a species that lives on")] = 0.2
    esp_neurons: Annotated[int, _between(1, 32, "esp: hidden neurons, each with its own population")] = 4
    esp_trials: Annotated[int, _between(1, 50, "esp: networks that each neuron is tried in")] = 3
    point_mutation: Annotated[float, _chance("esp: chance for each weight of a jump")] = 0.05
    point_power: Annotated[float, _between(0, 100, "esp: mean size of such a jump")] = 0.5
    max_modes: Annotated[int, _between(1, MAX_MODES, "pareto: most output modes in one brain")] = 4
    add_mode: Annotated[float, _chance("pareto: chance of a new mode with a preference neuron")] = 0.1
    shift_preference: Annotated[float, _chance("pareto: chance of changing when a mode acts")] = 0.3
    merge_nodes: Annotated[float, _chance("pareto: chance of merging two hidden neurons")] = 0.05


# OpenNERO's settings, with everything that this game adds to rtNEAT switched off.
PAPER = Settings(
    young_share=0.5,
    settled_share=0.5,
    minimum_age=1.0,
    patient_age=1.0,
    forgetting=2.0,
    threshold=4.0,
    weight_distance=0.4,
    mutation_only=0.25,
    start_weight=1.0,
    pressure=1.0,
    interspecies=0.001,
    start_patterns=0.0,
    weight_mutation=0.9,
    weight_power=0.5,
    pattern_mutation=0.0,
    gain_mutation=0.0,
    rescale=0.0,
    reverse=0.0,
    fresh_start=0.0,
    faithful=0.0,
    doubt=0.0,
    proven_share=0.0,
    prune=0.0,
)
PRESETS = {"default": Settings(), "paper": PAPER}

# The settings that only some methods breed by, under those methods.
_READ_BY = {
    ("rtneat", "neat"): "target_species threshold unmatched_distance weight_distance "
    "pressure parent_share mutation_only averaging interspecies fresh_start",
    ("rtneat", "neat", "pareto"): "weight_mutation gain_mutation curiosity rescale reverse "
    "add_link recurrent_share add_node prune",
    ("neat",): "elite_share",
    ("esp",): "esp_neurons esp_trials point_mutation point_power",
    ("pareto",): "max_modes add_mode shift_preference merge_nodes",
}


def methods_reading(setting: str) -> tuple[str, ...]:
    return next((key for key, names in _READ_BY.items() if setting in names.split()), get_args(MethodName))


# The first setting of each section, and the section's heading.
SECTIONS = {
    "spare_brains": "Pace",
    "forgetting": "Scores",
    "target_species": "Species",
    "pressure": "Parents",
    "start_patterns": "First brains",
    "weight_mutation": "Mutation",
    "elite_share": "By method",
}


class Declaration(NamedTuple):
    name: str
    section: str
    meaning: str
    default: float
    low: float
    high: float
    whole: bool

    @property
    def span(self) -> str:
        return f"{self.low:g} to {self.high:g}"


@functools.cache
def declarations() -> tuple[Declaration, ...]:
    """The numeric settings, for the window's form and the table in the docs."""
    found, section = [], ""
    struct = inspect.type_info(Settings)
    assert isinstance(struct, inspect.StructType)
    for field in struct.fields:
        section = SECTIONS.get(field.name, section)
        assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
        kind, meaning = field.type.type, field.type.extra_json_schema["description"]
        if isinstance(kind, inspect.IntType | inspect.FloatType):
            assert kind.ge is not None and kind.le is not None
            whole = isinstance(kind, inspect.IntType)
            found.append(Declaration(field.name, section, meaning, field.default, kind.ge, kind.le, whole))
    return tuple(found)


_NUMBERS = [name for name, value in msgspec.structs.asdict(PAPER).items() if isinstance(value, int | float)]
_PACKED = np.dtype([(name, np.float64) for name in _NUMBERS])


def pack(settings: Settings) -> Records:
    """The numeric settings as one record, for kernels."""
    return np.array([tuple(getattr(settings, name) for name in _NUMBERS)], dtype=_PACKED)
