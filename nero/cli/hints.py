"""Why a plan may not teach what it is meant to, said before it runs."""

from collections.abc import Sequence

from nero.arena.level import Level
from nero.cli.output import say
from nero.scoring.hints import hints
from nero.training.plan import Plan, unread_settings


def say_hints(plans: Sequence[Plan], levels: Sequence[Level]) -> None:
    """`plans` differ only in their settings, and `levels` go by stage. Each hint is given once."""
    plan, said = plans[0], set()
    for number, (stage, level) in enumerate(zip(plan.stages, levels, strict=True), 1):
        for hint in hints(level) if stage.ticks else ():
            if hint not in said:
                said.add(hint)
                say(f"Hint{f' for stage {number}' * (len(plan.stages) > 1)}: {hint}")
    if plan.migration_note:
        say(plan.migration_note)
    methods = dict.fromkeys(plan.all_settings().method for plan in plans)
    for name in plan.settings:
        unread = [unread_settings([name], method) for method in methods]
        if all(unread):
            say(f"A setting of the plan makes no difference: {unread[0][0]}.")
