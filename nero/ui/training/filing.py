"""Saving and loading from the training screen."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nero.arena.level import Level
from nero.training.plan import PlanRun, read_plan, shipped_plans, write_plan
from nero.training.recorded import recorded_plan
from nero.training.runlog import write_csv
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, Command
from nero.ui.kit.dialogs import Confirm, Dialog
from nero.ui.kit.listbox import Row
from nero.ui.kit.widgets import Action
from nero.ui.pickers import pick_level, pick_or_browse
from nero.ui.saving import ask_and_save, ask_and_write
from nero.ui.training.session import Session

if TYPE_CHECKING:
    from nero.ui.training.screen import TrainingScreen


def save_team(session: Session, then: Action = lambda: None) -> None:
    def save(name: str, overwrite: bool) -> None:
        session.save(name, overwrite or (session.saved_at is not None and name == session.name))
        session.app.toast(f"Saved the team {name}")
        then()

    ask_and_save(session.app, "team", session.name, save)


def save_level(session: Session) -> None:
    def save(name: str, overwrite: bool) -> None:
        session.app.library.save_level(replace(session.level, name=name), overwrite)
        session.app.toast(f"Saved the level {name}")

    library, name = session.app.library, session.level.name
    shipped = any(entry.shipped and entry.name == name for entry in library.levels())
    ask_and_save(session.app, "level", f"My {name.lower()}" if shipped else name, save)


def load_level(screen: "TrainingScreen") -> None:
    def use(level: Level) -> None:
        if level.rules == screen.session.level.rules:
            screen.editor.select()
            screen.session.edit(level)
            return
        text = f'{level.name} uses the "{level.rules}" rules, whose robots have other senses than this team.'
        screen.app.push(
            Confirm(screen.app, "Start a new team?", text, "New team", lambda: screen.start_anew(level))
        )

    pick_level(screen.app, "The team stays, and goes on learning there. Ctrl+Z brings this level back.", use)


def level_commands(screen: "TrainingScreen") -> list[Command]:
    return [
        ("Load level…", "Move this team to another drill.", partial(load_level, screen)),
        ("Save level…", "Save the field, the rewards and the goal.", partial(save_level, screen.session)),
    ]


def watch_plan(screen: "TrainingScreen") -> None:
    app = screen.app

    def start(path: Path) -> None:
        run = PlanRun(read_plan(path), library=app.library)
        screen.switch_to(Session(app, run.trainer, app.library.free_team_name(run.plan.name), run))

    text = "A plan trains a team by itself, stage by stage. Change anything to take over."
    rows = [Row(path, name, "built in") for name, path in shipped_plans().items()]
    pick_or_browse(app, "Watch a plan", text, rows, (".toml",), start, "Watch")


def save_plan(session: Session) -> None:
    write = partial(write_plan, recorded_plan(session.trainer, session.name))
    ask_and_write(session.app, "Save as a plan", session.name, ".toml", write)


def export_log(session: Session) -> None:
    ask_and_write(
        session.app, "Export the log", session.name, ".csv", partial(write_csv, session.trainer.history)
    )


class LeaveDialog(Dialog):
    def __init__(self, session: Session, leave: Action) -> None:
        super().__init__(
            session.app, "Save the team first?", f"{session.name} has training that is not saved."
        )
        self._session, self._leave = session, leave

    def build(self, area: Box) -> None:
        self.frame(440, 0)
        save = partial(save_team, self._session, self._leave)
        self.button("Save", lambda: self.finish(save), "Save the team, then go on.", "primary")
        self.cancel_button()
        tip = "Go on, and lose this training."
        Button(self, self.footer.cut_left(110), "Don't save", lambda: self.finish(self._leave), tip)
