"""Levels, plans and logs, saved and loaded from the training screen."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace

from nero.arena.level import Level
from nero.training.plan import read_plan, shipped_plans, with_seed, write_plan
from nero.training.plan_run import PlanRun
from nero.training.recorded import recorded_plan
from nero.training.runlog import write_csv
from nero.ui.kit.buttons import Command
from nero.ui.kit.dialogs import Confirm
from nero.ui.kit.listbox import Row
from nero.ui.pickers import pick_level, pick_or_browse
from nero.ui.pool import open_pool
from nero.ui.saving import ask_and_save, ask_and_write
from nero.ui.training.drill import move_to_level
from nero.ui.training.session import Session
from nero.ui.training.workbench import Workbench


def save_level(session: Session) -> None:
    def save(name: str, overwrite: bool) -> None:
        session.app.library.save_level(replace(session.level, name=name), overwrite)
        session.app.toast(f"Saved the level {name}")

    library, name = session.app.library, session.level.name
    shipped = any(entry.shipped and entry.name == name for entry in library.levels())
    ask_and_save(session.app, "level", f"My {name.lower()}" if shipped else name, save)


def load_level(screen: Workbench) -> None:
    def use(level: Level) -> None:
        if level.rules == screen.session.level.rules:
            screen.editor.select()
            move_to_level(screen.session, level)
            return
        text = f'{level.name} uses the "{level.rules}" rules, whose robots have other senses than this team.'
        screen.app.push(
            Confirm(screen.app, "Start a new team?", text, "New team", lambda: screen.start_anew(level))
        )

    pick_level(screen.app, "The team stays, and goes on learning there. Ctrl+Z brings this level back.", use)


def level_commands(screen: Workbench) -> list[Command]:
    return [
        ("Load level…", "Move this team to another drill.", partial(load_level, screen)),
        ("Save level…", "Save the field, the rewards and the goal.", partial(save_level, screen.session)),
    ]


def watch_plan(screen: Workbench) -> None:
    app = screen.app

    def start(path: Path) -> None:
        run = PlanRun(with_seed(read_plan(path)), library=app.library)
        if run.total_battles:
            run.pool = open_pool()
        screen.switch_to(Session(app, run.trainer, app.library.free_team_name(run.plan.name), run))
        if run.plan.migration_note:
            app.toast(run.plan.migration_note)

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
