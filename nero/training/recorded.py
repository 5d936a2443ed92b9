"""Writing down what a player did as a plan."""

from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from nero.arena.chassis import USUAL_BUILD
from nero.teaching.lessons import Lesson
from nero.training.history import Change
from nero.training.plan import Plan, Stage
from nero.training.trainer import Trainer


class _Spell(NamedTuple):
    """The time from one change to the next."""

    change: Change
    end: float
    milestone: bool = False  # Whether one was set at its end.


def recorded_plan(trainer: Trainer, name: str = "") -> Plan:
    """Smite and Converge act on one robot of one run, and are left out."""
    stages, before = [], None
    for change, end, milestone in _spells(trainer):
        level = change.level
        if change.sparring:
            terms, battles = change.sparring
            stages.append(
                Stage(
                    rewards=terms.rewards,
                    battles=battles,
                    against=terms.against,
                    arenas=terms.arenas,
                    start_over=terms.start_over or None,
                )
            )
        sliders_only = before is not None and replace(before, rewards=level.rewards) == level
        stages.append(
            Stage(
                round(end - change.seconds, 3),
                None if sliders_only else level,
                level.rewards if sliders_only and before != level else None,
                milestone=milestone,
                **(change.lesson or Lesson())._asdict(),
            )
        )
        before = level
    settings, robots = msgspec.to_builtins(trainer.settings), trainer.world.crew_size
    plan = Plan(tuple(stages), name, trainer.origin, trainer.seed, robots, settings=settings)
    chassis, manoeuvres = trainer.build
    return plan if trainer.build == USUAL_BUILD else replace(plan, chassis=chassis, manoeuvres=manoeuvres)


def _spells(trainer: Trainer) -> list[_Spell]:
    """Those that left a mark on the team: not empty, and not gone back on."""
    changes = [Change(0.0, "", trainer.history.first_level), *trainer.history.changes]
    ends = [*(change.seconds for change in changes[1:]), trainer.seconds]
    spells: list[_Spell] = []
    for change, end in zip(changes, ends, strict=True):
        if (moment := change.back_to) is not None:
            begun = (spell for spell in spells if _came_before(spell.change, change))
            spells = [spell if spell.end < moment else _Spell(spell.change, moment) for spell in begun]
        if change.text == "milestone" and spells:
            spells[-1] = spells[-1]._replace(milestone=True)
        spells.append(_Spell(change, end))
    marked = [
        s for s in spells if s.end > s.change.seconds or s.milestone or s.change.lesson or s.change.sparring
    ]
    return marked or spells[-1:]


def _came_before(change: Change, going_back: Change) -> bool:
    if change.sparring:
        return change.spells <= going_back.spells
    return change.seconds < (going_back.back_to or 0.0)
