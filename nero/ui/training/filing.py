"""Saving and loading from the training screen, and the menu that offers it all."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from nero.arena.level import Level
from nero.training.plan import PlanRun, read_plan, shipped_plans, write_plan
from nero.training.recorded import recorded_plan
from nero.training.runlog import write_csv
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Confirm, Dialog, Pick
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import Row
from nero.ui.kit.widgets import Action, Heading
from nero.ui.pickers import pick_level, pick_team
from nero.ui.saving import ask_and_save, ask_and_write
from nero.ui.settings import SettingsDialog
from nero.ui.training.evolution import EvolutionDialog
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
        else:
            text = (
                f'{level.name} uses the "{level.rules}" rules, whose robots have other senses than this team.'
            )
            screen.app.push(
                Confirm(screen.app, "Start a new team?", text, "New team", lambda: screen.start_anew(level))
            )

    pick_level(screen.app, "The team stays, and goes on learning there. Ctrl+Z brings this level back.", use)


def watch_plan(screen: "TrainingScreen") -> None:
    app = screen.app

    def start(path: Path) -> None:
        run = PlanRun(read_plan(path), library=app.library)
        screen.switch_to(Session(app, run.trainer, app.library.free_team_name(run.plan.name), run))

    text = "A plan trains a team by itself, stage by stage. Change anything to take over."
    rows = [Row(path, name, "built in") for name, path in shipped_plans().items()]
    browser = PickFile(app, "Watch a plan", (".toml",), start)
    app.push(Pick(app, "Watch a plan", text, rows, "Watch", start, browse=lambda: app.push(browser)))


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


class TrainingMenu(Dialog):
    def __init__(self, screen: "TrainingScreen") -> None:
        super().__init__(screen.app, "Menu")
        self._screen = screen

    def _groups(self) -> dict[str, list[tuple[str, str, Action]]]:
        app, screen, session = self.app, self._screen, self._screen.session
        return {
            "Team": [
                ("Save team…", "Save the team under a name.", lambda: save_team(session)),
                (
                    "Load team…",
                    "Train a saved team further.",
                    lambda: pick_team(
                        app, "It goes back to the drill that it was last in.", screen.switch_team
                    ),
                ),
                (
                    "New team",
                    "Start again in this level, with random brains.",
                    lambda: screen.start_anew(session.level),
                ),
                (
                    "Evolution…",
                    "Advanced settings: the method of breeding, and every number in it.",
                    lambda: app.push(EvolutionDialog(screen)),
                ),
            ],
            "Level": [
                ("Save level…", "Save the field, the rewards and the goal.", lambda: save_level(session)),
                ("Load level…", "Move this team to another drill.", lambda: load_level(screen)),
            ],
            "Plans and logs": [
                (
                    "Watch a plan…",
                    "See a team trained by a stored list of drills.",
                    lambda: watch_plan(screen),
                ),
                ("Save as plan…", "Store what you did here, to be run again.", lambda: save_plan(session)),
                ("Export log…", "Write this run's figures to a CSV file.", lambda: export_log(session)),
            ],
            "Game": [
                (
                    "Settings",
                    "Full screen, interface scale and sound.",
                    lambda: app.push(SettingsDialog(app)),
                ),
                ("Main menu", "Leave training.", screen.leave),
                ("Quit", "Close the game. Unsaved training is offered at the next start.", app.quit),
            ],
        }

    def build(self, area: Box) -> None:
        groups = self._groups()
        body = self.frame(160 * len(groups), 20 + 40 * max(map(len, groups.values())))
        for column, (title, entries) in zip(body.columns(len(groups), 16), groups.items(), strict=True):
            Heading(self, column.cut_top(18), title)
            for text, tip, action in entries:
                Button(self, column.cut_top(40 - theme.GAP), text, partial(self.finish, action), tip)
        self.button("Back to training", self.close, "Close this menu.", "primary")
