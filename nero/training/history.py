"""What happened during training: regular samples, and the player's changes. Both are bounded."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from nero.arena.level import Level, Variation
from nero.arena.situation import WORDS
from nero.teaching.lessons import Lesson
from nero.training.growth import Growth
from nero.training.sparring.terms import Terms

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
    sparring: tuple[Terms, int] | None = None  # With its battles. The clock stands still meanwhile.
    spells: int = 0  # Of sparring, that the team had behind it afterwards.


class History:
    def __init__(self, first_level: Level) -> None:
        self.first_level = first_level
        self.samples: list[Sample] = []
        self.changes: deque[Change] = deque(maxlen=MAX_CHANGES)
        self.growth: list[Growth] = []
        self.interval = 1  # Game seconds that each sample stands for. It doubles whenever the list fills.
        self._unmerged: list[Sample] = []

    def add_sample(self, sample: Sample) -> None:
        """Give one for every game second."""
        self._unmerged.append(sample)
        if len(self._unmerged) == self.interval:
            self.samples.append(_merged(self._unmerged))
            self._unmerged = []
        if len(self.samples) >= MAX_SAMPLES:
            self.samples = list(map(_merged, zip(self.samples[::2], self.samples[1::2], strict=True)))
            self.interval *= 2

    def add_change(self, change: Change) -> None:
        last = self.changes[-1] if self.changes else None
        recent = last is not None and change.seconds - last.seconds < SAME_CHANGE_SECONDS
        if last and recent and change.subject and change.subject == last.subject:
            text = last.text if change.text.endswith("changed") else change.text
            self.changes[-1] = replace(change, seconds=last.seconds, text=text)
        else:
            self.changes.append(change)


def _merged(samples: Sequence[Sample]) -> Sample:
    """Scores and sizes are means: those of single moments would fall in step with the rounds."""
    if len(samples) == 1:
        return samples[0]
    rates = [sample.pass_rate for sample in samples if sample.pass_rate is not None]
    return replace(
        samples[-1],
        pass_rate=fmean(rates) if rates else None,
        components=tuple(map(fmean, zip(*(sample.components for sample in samples), strict=True))),
        mean_links=fmean([sample.mean_links for sample in samples]),
        mean_hidden=fmean([sample.mean_hidden for sample in samples]),
    )


def describe_edit(old: Level, new: Level) -> tuple[str, str]:
    """(subject, a few words for a chart)."""
    if old.name != new.name:
        return "level", f"level {new.name}".strip()
    for field, thing in _OBJECT_WORDS.items():
        before, after = getattr(old, field), getattr(new, field)
        if before != after:
            more = len(after) - len(before)
            return thing, f"{thing} {'added' if more > 0 else 'removed' if more < 0 else 'changed'}"
    for name in new.rewards.__struct_fields__:
        value = getattr(new.rewards, name)
        if value != getattr(old.rewards, name):
            if name.endswith("_when"):
                return name, f"{name.removesuffix('_when').replace('_', ' ')} {WORDS[value]}"
            shown = f"{value:g}" if name.endswith("distance") else f"{value * 100:+.0f}"
            return name, f"{_REWARD_WORDS.get(name, name.replace('_', ' '))} {shown}"
    field = next(name for name in new.__struct_fields__ if getattr(old, name) != getattr(new, name))
    return field, _EDIT_WORDS[field](new)


def _layout_words(level: Level) -> str:
    vary = level.vary or Variation()
    kind = (
        "mazes"
        if vary.maze or vary.switchbacks
        else "random walls"
        if vary.walls
        else "shuffled"
        if vary.places
        else "fixed"
    )
    return f"layout: {kind}"


_OBJECT_WORDS = {
    "walls": "wall",
    "flags": "flag",
    "enemies": "enemy",
    "zones": "zone",
    "cover": "cover",
    "brush": "brush",
}
_REWARD_WORDS = {
    "enemy_distance": "distance from the enemy",
    "flag_distance": "distance from the flag",
    "friend_distance": "distance from friends",
}
# For each of a level's other fields, given the level after the edit.
_EDIT_WORDS: dict[str, Callable[[Level], str]] = {
    "rules": lambda level: f"{level.rules} rules",
    "size": lambda level: "field {:g} × {:g}".format(*level.size),
    "factory": lambda _: "factory moved",
    "lifetime": lambda level: f"lifetime {level.lifetime:g} s",
    "friendly_fire": lambda level: f"friendly fire {'on' if level.friendly_fire else 'off'}",
    "live_fire": lambda level: f"live fire {'on' if level.live_fire else 'off'}",
    "goal": lambda level: "goal changed" if level.goal else "goal removed",
    "vary": _layout_words,
    "flags_in_order": lambda level: f"flags in {'order' if level.flags_in_order else 'any order'}",
    "manoeuvres": lambda level: f"manoeuvres {'allowed' if level.manoeuvres else 'forbidden'}",
    "battle": lambda _: "battle set-up changed",
}
