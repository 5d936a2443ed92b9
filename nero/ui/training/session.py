"""One sitting with one team: its trainer, with undo, checkpoints and autosave around it."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from nero.arena.level import Level
from nero.arena.team import Team
from nero.errors import NeroError
from nero.files.autosave import Autosave
from nero.scoring.rivals import SELF, rival_names
from nero.training.checkpoints import Checkpoint, Checkpoints
from nero.training.history import describe_edit
from nero.training.plan_run import PlanRun
from nero.training.runlog import keep_log
from nero.training.scouting import Scout
from nero.training.trainer import Snapshot, Trainer
from nero.ui.app import App
from nero.ui.kit.words import clock_text
from nero.ui.pool import close_pool, open_pool
from nero.ui.training.best_squad import BestSquad
from nero.ui.training.text_buffer import TextBuffer

UNDO_DEPTH = 100
AUTOSAVE_INTERVAL = 15.0  # Real seconds.


class Step(NamedTuple):
    """What undo returns to. Undoing an edit of the level keeps what the team has learned since."""

    text: str
    state: Level | Snapshot


class Session:
    def __init__(self, app: App, trainer: Trainer, name: str, plan: PlanRun | None = None) -> None:
        self.app, self.trainer, self.name = app, trainer, name
        self.plan = plan  # It gives the orders until it is done, or the player changes something.
        self.checkpoints = Checkpoints(trainer)
        self.scout: Scout | None = None
        self.undos: deque[Step] = deque(maxlen=UNDO_DEPTH)
        self.redos: deque[Step] = deque()
        self.advice_draft = TextBuffer()
        self.unsaved = False
        self.saved_at: float | None = None  # In the app's time, if this sitting has saved under `name`.
        self.autosave = Autosave(app.library)
        self.best_squad = BestSquad(app, self.checkpoints)
        self._autosaved_at = app.time
        self._autosave_stale = False
        self._gesture: object = None

    @property
    def level(self) -> Level:
        return self.trainer.level

    @property
    def layout(self) -> Level:
        """The level as it stands on the field. If it varies between lives, editing this fixes it in place."""
        return self.trainer.world.level

    def team(self) -> Team:
        return self.trainer.team(self.name)

    @property
    def seconds_left(self) -> float:
        """Of the training time that the team may have."""
        return math.inf

    @property
    def just_sparred(self) -> bool:
        changes = self.trainer.history.changes
        return bool(changes and changes[-1].sparring and changes[-1].seconds == self.trainer.seconds)

    @property
    def partners(self) -> dict[str, Team]:
        """The rivals that are at hand without being in the library, but for the trainees themselves."""
        return {name: team for name, team in self.trainer.sparring.items() if team.brains and name != SELF}

    @property
    def missing(self) -> list[str]:
        """Teams that the drill's rivals come from, and which are not to be had. Training waits for them."""
        sparring = self.trainer.sparring
        return [name for name in rival_names(self.level) if name in sparring and not sparring[name].brains]

    @property
    def waiting_text(self) -> str:
        names = " and ".join(f'"{name}"' for name in self.missing)
        return (
            f"Training waits: this drill's rivals come from {names}, which your library lacks. Click a "
            "rival to choose other teams, or import what is missing and open this team again."
        )

    def run(self, ticks: int) -> None:
        if self.missing:
            return
        before = self.trainer.seconds
        if self.plan:
            self._follow_plan(self.plan, ticks)
        else:
            self.trainer.run(ticks)
        if not self.trainer.spell:
            self.checkpoints.advance(self.trainer.seconds - before)
        if not self._just_saved():
            self.touch()

    def _follow_plan(self, plan: PlanRun, ticks: int) -> None:
        try:
            plan.run(ticks, wait=False)
        except NeroError:  # Its workers were lost.
            self._drop_plan()
            raise
        if plan.done:
            self._drop_plan()
            self.app.toast(
                "The plan is finished." + " The team trains on in its last drill." * (not self.just_sparred)
            )

    def _drop_plan(self) -> None:
        if self.plan:
            close_pool(self.app, self.plan.pool)
        self.plan = None

    def _just_saved(self) -> bool:
        """Training never stops for a save. As little of it as a crash would lose is not worth a question."""
        return self.saved_at is not None and self.app.time < self.saved_at + AUTOSAVE_INTERVAL

    def touch(self) -> None:
        self.unsaved = self._autosave_stale = True

    def admitted(self, level: Level) -> Level:
        """The level as the player may have it."""
        return level

    def edit(self, level: Level, gesture: str = "") -> None:
        """Edits that name the same gesture, with no new click between them, are undone together."""
        level, before, key = self.admitted(level), self.level, gesture and (gesture, self.app.clicks)
        if level == before:
            return
        if key and key == self._gesture:
            self.trainer.edit(level)
            self.touch()
        else:
            self._record(describe_edit(before, level)[1], lambda: self.trainer.edit(level), before)
            self._gesture = key

    def act(self, text: str, change: Callable[[], object]) -> None:
        """Change the brains, such that undo brings back the team as it is now."""
        self._record(text, change, None)

    def _record(self, text: str, change: Callable[[], object], level: Level | None) -> None:
        self.end_sparring()
        before = self.checkpoints.present(f"before {text}")
        change()
        if self.plan:
            self._drop_plan()
            self.app.toast("You have taken over from the plan.")
        self.checkpoints.add(before)
        self.undos.append(Step(text, level or before.snapshot))
        self.redos.clear()
        self._gesture = None
        self.touch()

    def go_back(self, checkpoint: Checkpoint) -> None:
        self.act("going back", lambda: self.trainer.restore(checkpoint.snapshot))
        self.app.toast(f"Back at {clock_text(checkpoint.snapshot.trained_seconds)}. Ctrl+Z undoes it.")

    def end_sparring(self) -> None:
        spell = self.trainer.spell
        self.trainer.end_sparring()
        if spell and spell.battles:
            self.checkpoints.keep("after sparring")

    def start_scouting(self, opponent: Team, arena: Level) -> None:
        pool = self.scout.pool if self.scout else open_pool()
        self.scout = Scout(self.checkpoints, opponent, arena, pool, self.trainer.seed)

    def stop_scouting(self) -> None:
        if self.scout:
            close_pool(self.app, self.scout.pool)
        self.scout = None

    def keep_scouting(self, paused: bool) -> None:
        try:
            if self.scout and not self.trainer.spell:
                self.scout.poll(paused)
        except NeroError as error:
            self.stop_scouting()
            raise NeroError(f"Scouting has stopped. {error}") from None

    def undo(self) -> None:
        self._move(self.undos, self.redos, "Undone")

    def redo(self) -> None:
        self._move(self.redos, self.undos, "Redone")

    def _move(self, source: deque[Step], target: deque[Step], verb: str) -> None:
        text, state = source[-1]
        present = self.level if isinstance(state, Level) else self.trainer.snapshot()
        if isinstance(state, Level):
            self.trainer.edit(state)
        else:
            self.trainer.restore(state)
        source.pop()
        target.append(Step(text, present))
        self._gesture = None
        self.touch()
        self.app.toast(f"{verb}: {text}")

    def save(self, name: str, overwrite: bool) -> None:
        self.app.library.save_team(team := self.trainer.team(name), overwrite)
        self.best_squad.saved(team)
        self.name, self.saved_at = name, self.app.time
        self.forget_changes()

    def forget_changes(self) -> None:
        self.unsaved = self._autosave_stale = False
        self.autosave.discard()

    def keep_safe(self, at_once: bool = False) -> None:
        """Write the autosave, if there is anything new and it is time."""
        if self._autosave_stale and (at_once or self.app.time >= self._autosaved_at + AUTOSAVE_INTERVAL):
            self.autosave.write(self.team())
            self._autosaved_at, self._autosave_stale = self.app.time, False
        self.best_squad.keep_safe(self.name)

    def close(self) -> None:
        self.stop_scouting()
        self._drop_plan()
        self.keep_safe(at_once=True)
        self.autosave.close()
        self.best_squad.close(self.team())
        if self.trainer.history.samples:
            with suppress(NeroError):  # A full disk must not stop the player leaving.
                keep_log(self.trainer.history, self.app.library, self.name)
