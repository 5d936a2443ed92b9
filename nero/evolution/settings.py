"""Every evolution setting, with its range, default and meaning."""

import functools
from typing import Annotated, Literal, NamedTuple, get_args

import msgspec
import numpy as np
from msgspec import Meta, inspect
from msgspec.structs import replace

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
    young_share: Annotated[float, _between(0.01, 0.9, "Share of brains that are too young to judge")] = 0.44
    minimum_age: Annotated[float, _between(0.1, 20, "Lifetimes before a brain is judged")] = 0.2
    settling: Annotated[float, _between(1, 1e6, "Lifetimes of success that slow births to a quarter")] = 25.0

    # Scores.
    forgetting: Annotated[float, _between(1, 100, "Lives averaged before old ones start to fade")] = 20.0
    shrinkage: Annotated[float, _between(0, 10, "Average lives added to a record, against luck")] = 0.6
    luck_memory: Annotated[int, _between(0, 10_000, "Lives to learn the luck of starts from; 0 for none")] = (
        150
    )

    # Species.
    target_species: Annotated[int, _between(1, 100, "Species that the threshold aims for")] = 3
    weight_distance: Annotated[float, _between(0, 100, "Distance per unit of mean weight difference")] = 1.0

    # Parents.
    pressure: Annotated[float, _between(0, 16, "Power of shifted fitness in sharing and drawing")] = 8.0
    parent_share: Annotated[float, _between(0.01, 1, "Best share of a species that breeds")] = 0.15
    mutation_only: Annotated[float, _chance("Chance that a child has one parent")] = 0.15
    milestone_share: Annotated[float, _chance("Chance that a child has a milestone parent")] = 0.6

    # First brains.
    start_patterns: Annotated[
        float, _chance("Chance of each weight pattern; 0 wires all inputs at random")
    ] = 0.7
    start_weight: Annotated[float, _between(0, 100, "Deviation of first weights")] = 3.0

    # Mutation.
    weight_power: Annotated[float, _between(0, 100, "Deviation of the nudge to each weight")] = 0.02
    pattern_mutation: Annotated[float, _chance("Chance of adding a weight pattern, and of each more")] = 0.88
    pattern_power: Annotated[float, _between(0, 100, "Size of a pattern, relative to its rivals")] = 1.5
    rescale: Annotated[float, _chance("Chance of scaling, reversing or cutting a group of links")] = 0.4
    extrapolation: Annotated[float, _chance("Chance of a step along the gap between two good brains")] = 0.3
    add_link: Annotated[float, _chance("Chance of a new link")] = 0.05
    add_node: Annotated[float, _chance("Chance of splitting a link with a new neuron")] = 0.03
    add_module: Annotated[float, _chance("Chance of a new module, in a team that is stuck")] = 0.15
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
    minimum_age=1.0,
    settling=1e6,
    forgetting=2.0,
    shrinkage=0.0,
    luck_memory=0,
    target_species=4,
    weight_distance=0.4,
    pressure=1.0,
    parent_share=0.2,
    mutation_only=0.25,
    start_patterns=0.0,
    start_weight=1.0,
    weight_power=0.5,
    pattern_mutation=0.0,
    rescale=0.0,
    extrapolation=0.0,
    add_module=0.0,
    prune=0.0,
)
# The same plain rtNEAT, with its own settings tuned on the drills that the defaults were tuned on.
PLAIN = replace(
    PAPER,
    minimum_age=0.25,
    forgetting=10.0,
    target_species=2,
    pressure=8.0,
    start_weight=2.0,
    weight_power=0.9,
    add_link=0.2,
)
PRESETS = {"default": Settings(), "plain": PLAIN, "paper": PAPER}

# Plans of earlier versions may name these. What they tuned is gone, or is no longer a choice.
RETIRED = frozenset(
    """settled_share patient_age patience early_trust proven_share hopeless doubt threshold unmatched_distance
    averaging interspecies weight_mutation gain_mutation curiosity lopsided reverse fresh_start faithful
    recurrent_share caution""".split()  # noqa: SIM905
)

# The settings that only some methods breed by, under those methods.
_READ_BY = {
    (
        "rtneat",
        "neat",
    ): ("target_species weight_distance pressure parent_share mutation_only extrapolation add_module"),
    ("rtneat", "neat", "pareto"): "rescale add_link add_node prune",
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
    "weight_power": "Mutation",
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
