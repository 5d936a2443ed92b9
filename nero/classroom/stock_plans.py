"""Whether a team was trained by a built-in plan. With another seed, no likeness shows it."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from nero.arena.level import Level, Rewards
from nero.arena.team import Team
from nero.files.library import Library
from nero.training.journal import Step, read_journals
from nero.training.plan import read_plan, shipped_plans
from nero.training.plan_run import stage_levels


class _Spell(NamedTuple):
    setting: Level | tuple[frozenset[str], Rewards]  # A drill without its name, or opponents and a style.
    ticks: int = 0  # Of a drill.


def plans_followed(team: Team) -> list[str]:
    """A sentence on each plan whose stages it went through in order, under any names."""
    spells: list[_Spell] = []
    with suppress(ValueError):
        for steps in read_journals(team.history.runs):
            spells += _spells_in(steps)
    course, found = _merged(spells), []
    for name, (stages, timed) in _built_in_plans().items():
        rest = (spell if timed else spell.setting for spell in course)
        if all((stage if timed else stage.setting) in rest for stage in stages):
            found.append(f'It was trained through the stages of the built-in plan "{name}".')
    return found


@functools.cache
def _built_in_plans() -> dict[str, tuple[list[_Spell], bool]]:
    """Each with whether its times must match too, as they must where anybody might choose its drills."""
    library, plans = Library(), {}
    stock = {_drill(library.level(entry.path), 0).setting for entry in library.levels() if entry.shipped}
    for name, path in shipped_plans().items():
        plan = read_plan(path)
        course = _merged(
            _sparring(stage.against, stage.rewards)
            if stage.battles
            else _drill(level, stage.ticks * stage.repeat)
            for level, stage in zip(stage_levels(plan, library), plan.stages, strict=True)
        )
        usual = all(spell.setting in stock or not spell.ticks for spell in course)
        if len(course) > usual:  # One usual stage is no sign of anything.
            plans[name] = course, usual
    return plans


def _spells_in(steps: list[Step]) -> Iterator[_Spell]:
    level = Level()
    for step, following in itertools.pairwise(steps):
        if step.terms:
            yield _sparring(step.terms.against, step.terms.rewards)
        level = step.level or level
        yield _drill(level, following.tick - step.tick)


def _drill(level: Level, ticks: int) -> _Spell:
    return _Spell(replace(level, name=""), ticks)


def _sparring(against: Iterable[str], style: Rewards | None) -> _Spell:
    return _Spell((frozenset(name.casefold() for name in against), style or Rewards()))


def _merged(spells: Iterable[_Spell]) -> list[_Spell]:
    taken = (spell for spell in spells if spell.ticks or not isinstance(spell.setting, Level))
    groups = itertools.groupby(taken, lambda spell: spell.setting)
    return [_Spell(setting, sum(spell.ticks for spell in group)) for setting, group in groups]
