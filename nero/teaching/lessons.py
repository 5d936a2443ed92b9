"""Lessons: advice and recordings given to a team, by the player or by a stage of a plan."""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from nero.arena.chassis import Build
from nero.errors import NeroError
from nero.files.library import Library
from nero.teaching.advice.neurons import compile_advice
from nero.teaching.advice.texts import find_advice
from nero.teaching.demonstration.examples import Examples
from nero.teaching.demonstration.files import find_recording
from nero.teaching.demonstration.tutor import DEFAULT_IMITATION, Tutor

MAX_RECORDINGS = 20  # In use at once.


class Lesson(NamedTuple):
    """The same fields as in a plan's stage."""

    advice: tuple[str, ...] = ()  # Each a path, a ready-made name or rules.
    start_over: bool | None = None  # The advice seeds a new team.
    recordings: tuple[str, ...] | None = None  # To imitate from now on; None leaves them as they are.
    imitation: float | None = None

    def located(self, locate: Callable[[str], str]) -> "Lesson":
        recordings = self.recordings and tuple(map(locate, self.recordings))
        return self._replace(advice=tuple(map(locate, self.advice)), recordings=recordings)

    def check_build(self, build: Build) -> None:
        if build.manoeuvres and (self.advice or self.recordings):
            raise NeroError(
                "Advice and recordings work the motors, so a team with manoeuvres cannot take them."
            )

    def check(self, rules_name: str, library: Library) -> None:
        if self.advice:
            compile_advice(self.text(rules_name), rules_name)  # Together, the texts may pass a limit.
        for ref in self.recordings or ():
            find_recording(ref, rules_name, library)

    def text(self, rules_name: str) -> str:
        return "\n".join(find_advice(ref, rules_name) for ref in self.advice)


def next_tutor(old: Tutor | None, lesson: Lesson, rules: str, pupils: int, library: Library) -> Tutor | None:
    """Who teaches a team of so many `pupils` once it has had the lesson."""
    refs, imitation = lesson.recordings, lesson.imitation
    if imitation is None:
        imitation = old.imitation if old else DEFAULT_IMITATION
    if refs:
        if len(refs) > MAX_RECORDINGS:
            raise NeroError(f"A team can imitate at most {MAX_RECORDINGS} recordings at once.")
        examples = Examples([find_recording(ref, rules, library) for ref in refs])
        return Tutor(refs, examples, imitation, tuple(range(pupils)))
    if refs is not None or old is None or (lesson.advice and lesson.start_over):
        return None
    return dataclasses.replace(old, imitation=imitation)
