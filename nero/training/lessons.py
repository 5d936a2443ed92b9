"""Lessons: advice and recordings given to a team, by the player or by a stage of a plan."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from nero.errors import NeroError
from nero.files.library import Library
from nero.training.advice.giving import advised, seeded
from nero.training.advice.neurons import compile_advice
from nero.training.advice.texts import find_advice
from nero.training.demonstration.examples import Examples
from nero.training.demonstration.files import find_recording
from nero.training.demonstration.tutor import DEFAULT_IMITATION, Tutor

if TYPE_CHECKING:
    from nero.training.trainer import Trainer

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

    def check(self, rules_name: str, library: Library) -> None:
        if self.advice:
            compile_advice(self.text(rules_name), rules_name)  # Together, the texts may pass a limit.
        for ref in self.recordings or ():
            find_recording(ref, rules_name, library)

    def text(self, rules_name: str) -> str:
        return "\n".join(find_advice(ref, rules_name) for ref in self.advice)


def give_lesson(trainer: "Trainer", lesson: Lesson, library: Library) -> None:
    """A NeroError leaves the team as it was."""
    rules, population = trainer.level.rules, trainer.population
    tutor = _tutor(trainer, lesson, library)
    if lesson.advice:
        text, start_over = lesson.text(rules), bool(lesson.start_over)
        genes = compile_advice(text, rules)
        if start_over:
            brains = seeded(population, genes)
            population.milestones = ()
        else:
            brains = advised(population, trainer.ranking(), genes, trainer.dice(0))
        trainer.install(brains, "seeded" if start_over else "advice", Lesson((text,), start_over))
    if lesson.recordings is not None:
        shown = Lesson(recordings=lesson.recordings, imitation=tutor.imitation if tutor else None)
        trainer.install({}, "shown" if tutor else "examples dropped", shown)
    elif tutor and lesson.imitation is not None:
        trainer.note(f"imitation {tutor.imitation:.0%}", Lesson(imitation=tutor.imitation), "imitation")
    trainer.tutor = tutor


def _tutor(trainer: "Trainer", lesson: Lesson, library: Library) -> Tutor | None:
    old, refs, imitation = trainer.tutor, lesson.recordings, lesson.imitation
    if imitation is None:
        imitation = old.imitation if old else DEFAULT_IMITATION
    if refs:
        if len(refs) > MAX_RECORDINGS:
            raise NeroError(f"A team can imitate at most {MAX_RECORDINGS} recordings at once.")
        examples = Examples([find_recording(ref, trainer.level.rules, library) for ref in refs])
        return Tutor(refs, examples, imitation, tuple(range(trainer.population_size)))
    if refs is not None or old is None or (lesson.advice and lesson.start_over):
        return None
    return dataclasses.replace(old, imitation=imitation)
