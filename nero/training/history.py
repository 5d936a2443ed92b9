"""What happened during training: regular samples, and the player's changes. Both are bounded."""

from collections import deque
from dataclasses import dataclass, replace

from nero.arena.level import Level
from nero.teaching.lessons import Lesson

MAX_SAMPLES = 2000
MAX_CHANGES = 2000
SAME_CHANGE_SECONDS = 5.0  # Edits of one thing this close together, as in a drag, are one change.


@dataclass(frozen=True)
class Sample:
    seconds: float
    pass_rate: float | None
    components: tuple[float, ...]  # The population's mean raw scores, in the order of COMPONENTS.
    species: dict[int, int]  # Members of each.
    mean_links: float
    mean_hidden: float
    sliders: tuple[float, ...]
    evaluations: int
    births: int


@dataclass(frozen=True)
class Change:
    seconds: float
    text: str
    level: Level  # As it stood afterwards.
    subject: str = ""  # What was edited; empty for things that are not edits, such as a milestone.
    back_to: float | None = None  # The moment that the player went back to.
    lesson: Lesson | None = None


class History:
    def __init__(self, first_level: Level) -> None:
        self.first_level = first_level
        self.samples: list[Sample] = []
        self.changes: deque[Change] = deque(maxlen=MAX_CHANGES)
        self.interval = 1  # Game seconds between samples. It doubles whenever the list fills.

    def add_sample(self, sample: Sample) -> None:
        self.samples.append(sample)
        if len(self.samples) >= MAX_SAMPLES:
            self.samples = self.samples[1::2]
            self.interval *= 2

    def add_change(self, change: Change) -> None:
        last = self.changes[-1] if self.changes else None
        recent = last is not None and change.seconds - last.seconds < SAME_CHANGE_SECONDS
        if last and recent and change.subject and change.subject == last.subject:
            text = last.text if change.text.endswith("changed") else change.text
            self.changes[-1] = replace(change, seconds=last.seconds, text=text)
        else:
            self.changes.append(change)


def describe_edit(old: Level, new: Level) -> tuple[str, str]:
    """(subject, a few words for a chart)."""
    if old.name != new.name:
        return "level", f"level {new.name}".strip()
    for field, thing in (("walls", "wall"), ("flags", "flag"), ("enemies", "enemy")):
        before, after = getattr(old, field), getattr(new, field)
        if before != after:
            more = len(after) - len(before)
            return thing, f"{thing} {'added' if more > 0 else 'removed' if more < 0 else 'changed'}"
    for name in new.rewards.__struct_fields__:
        value = getattr(new.rewards, name)
        if value != getattr(old.rewards, name):
            shown = f"{value:g}" if name.endswith("distance") else f"{value * 100:+.0f}"
            return name, f"{name.replace('_', ' ')} {shown}"
    if old.lifetime != new.lifetime:
        return "lifetime", f"lifetime {new.lifetime:g} s"
    field = next(name for name in new.__struct_fields__ if getattr(old, name) != getattr(new, name))
    return field, f"{field.replace('_', ' ')} changed"
