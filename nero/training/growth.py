"""The modules of brains, in words, and when each took hold in a team."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from nero.arena.rules import Rules
from nero.evolution.genome import Genome
from nero.evolution.modes import modes_of
from nero.evolution.modules import Module, modules_of

HOLD_SECONDS = 60  # That most of the team must keep a module for. Others were elected by luck.


class Growth(NamedTuple):
    seconds: float
    text: str


def part_names(genome: Genome, rules: Rules) -> dict[int, str]:
    """By mode: when each acts."""
    names = {mode: f"Mode {mode}" if mode else "Main" for mode in modes_of(genome)}
    for module in _modules(genome, rules):
        test = f"{'>' if module.rising else '<'} {module.threshold:.2f}"
        names[module.mode] = f"{'Ever since' if module.latched else 'While'} {_cue(module, rules)} {test}"
    return names


class GrowthWatch:
    """Tells of each kind of module that has taken hold, once."""

    def __init__(self) -> None:
        self._since: dict[str, float] = {}
        self._known: set[str] | None = None

    def look_at(self, team: Sequence[Genome], rules: Rules, seconds: float) -> list[Growth]:
        places, kinds = Counter(map(id, team)), Counter[str]()
        for brain in {id(brain): brain for brain in team}.values():
            kinds.update(
                dict.fromkeys((_kind(one, rules) for one in _modules(brain, rules)), places[id(brain)])
            )
        common = [kind for kind, count in kinds.items() if 2 * count > len(team)]
        if self._known is None:  # A team did not grow what it came with.
            self._known = set(common)
        self._since = {kind: self._since.get(kind, seconds) for kind in common if kind not in self._known}
        held = [Growth(since, kind) for kind, since in self._since.items() if seconds - since >= HOLD_SECONDS]
        self._known.update(growth.text for growth in held)
        return held


def _modules(genome: Genome, rules: Rules) -> list[Module]:
    return modules_of(genome, rules.input_names.index("bias"))


def _kind(module: Module, rules: Rules) -> str:
    return f"{'latch' if module.latched else 'gate'} on {_cue(module, rules)}"


def _cue(module: Module, rules: Rules) -> str:
    names = [rules.input_names[source] for source in module.inputs]
    if len(names) == 1:
        return names[0].replace("_", " ")
    return next((one.label.lower() for one in rules.sensors if set(one.inputs) & set(names)), "nothing")
