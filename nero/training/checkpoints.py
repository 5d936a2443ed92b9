"""Moments of a training run to go back to: a bounded number, dense in the recent past and sparse long ago."""

from dataclasses import dataclass

from nero.training.trainer import Snapshot, Trainer

MAX_CHECKPOINTS = 40
INTERVAL = 15.0  # Game seconds.
_NOTED_WORTH = 8  # How much longer a moment just before a change is kept than a routine one.


@dataclass(frozen=True, eq=False)
class Checkpoint:
    snapshot: Snapshot
    note: str  # Empty for a routine one.
    trained_seconds: float
    played: float  # Game seconds run before it, which going back does not reduce.


class Checkpoints:
    def __init__(self, trainer: Trainer) -> None:
        self._trainer = trainer
        self._played = 0.0
        self.kept: list[Checkpoint] = []  # Oldest first.
        self.keep("the start")

    def advance(self, seconds: float) -> None:
        """Call after training for this much game time."""
        self._played += seconds
        if self._played >= self.kept[-1].played + INTERVAL:
            self.keep()

    def keep(self, note: str = "", snapshot: Snapshot | None = None) -> None:
        """Keep the present moment, or a snapshot taken since the last tick."""
        snapshot = snapshot or self._trainer.snapshot()
        self.kept.append(Checkpoint(snapshot, note, self._trainer.trained_seconds, self._played))
        if len(self.kept) > MAX_CHECKPOINTS:
            del self.kept[min(range(1, MAX_CHECKPOINTS), key=self._worth)]

    def _worth(self, index: int) -> float:
        """The gap that dropping a checkpoint would leave, relative to its age."""
        before, checkpoint, after = self.kept[index - 1 : index + 2]
        # Of a burst of changes, the moment before the first matters most.
        noted = checkpoint.note and not (before.note and checkpoint.played - before.played < INTERVAL)
        age = self._played - checkpoint.played + INTERVAL
        return (
            (after.played - before.played + (INTERVAL if noted else 0)) / age * (_NOTED_WORTH if noted else 1)
        )
