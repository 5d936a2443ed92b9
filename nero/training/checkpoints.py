"""Moments of a training run to go back to: a bounded number, dense in the recent past and sparse long ago."""

from bisect import insort
from dataclasses import dataclass

from nero.arena.team import Team
from nero.training.form import Form
from nero.training.trainer import Snapshot, Trainer

MAX_CHECKPOINTS = 40
INTERVAL = 15.0  # Game seconds.
_NOTED_WORTH = 8  # How much longer a moment just before a change is kept than a routine one.
_SCOUTED_WORTH = 4  # And one whose form is known.


@dataclass(eq=False)
class Checkpoint:
    snapshot: Snapshot
    team: Team
    note: str  # Empty for a routine one.
    played: float  # Game seconds run before it, which going back does not reduce.
    form: Form | None = None  # Against the opponent that is being scouted.


class Checkpoints:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._played = 0.0
        self.kept: list[Checkpoint] = []  # Oldest first.
        self.pinned: Checkpoint | None = None  # It is never dropped.
        self.keep("the start")

    @property
    def unkept_seconds(self) -> float:
        return self._played - self.kept[-1].played

    def advance(self, seconds: float) -> None:
        """Call after training for this much game time."""
        self._played += seconds
        if self.unkept_seconds >= INTERVAL:
            self.keep()

    def present(self, note: str = "") -> Checkpoint:
        return Checkpoint(self._trainer.snapshot(), self._trainer.team("In training"), note, self._played)

    def keep(self, note: str = "") -> None:
        self.add(self.present(note))

    def add(self, checkpoint: Checkpoint) -> None:
        insort(self.kept, checkpoint, key=lambda kept: kept.played)
        if len(self.kept) > MAX_CHECKPOINTS:
            spare = (index for index in range(1, MAX_CHECKPOINTS) if self.kept[index] is not self.pinned)
            del self.kept[min(spare, key=self._worth)]

    def pin(self, checkpoint: Checkpoint) -> None:
        self.pinned = checkpoint
        if checkpoint not in self.kept:
            self.add(checkpoint)

    def _worth(self, index: int) -> float:
        """The gap that dropping a checkpoint would leave, relative to its age."""
        before, checkpoint, after = self.kept[index - 1 : index + 2]
        # Of a burst of changes, the moment before the first matters most.
        noted = checkpoint.note and not (before.note and checkpoint.played - before.played < INTERVAL)
        age = self._played - checkpoint.played + INTERVAL
        worth = _NOTED_WORTH if noted else _SCOUTED_WORTH if checkpoint.form else 1
        return (after.played - before.played + (INTERVAL if noted else 0)) / age * worth
