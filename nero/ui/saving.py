"""Saving under a name that the player types: to the library, or to a file of their choice."""

from collections.abc import Callable
from pathlib import Path

from nero.files.library import NameTaken
from nero.ui.app import App
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import AskText, Confirm, Dialog
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.widgets import Action


def ask_and_save(app: App, what: str, name: str, save: Callable[[str, bool], object], text: str = "") -> None:
    """Ask for a name and call `save(name, overwrite)`, asking again before anything is replaced."""

    def attempt(name: str) -> None:
        try:
            save(name, False)
        except NameTaken as taken:
            ask_and_save(app, what, name, save, str(taken) if taken.shipped else "")
            if not taken.shipped:
                asking = app.screens[-1]

                def overwrite() -> None:
                    asking.close()
                    save(name, True)

                app.push(Confirm(app, f"Replace the {what}?", str(taken), "Replace", overwrite, danger=True))

    app.push(AskText(app, f"Save the {what}", text, name, "Save", attempt))


def ask_and_write(app: App, title: str, name: str, suffix: str, write: Callable[[Path], object]) -> None:
    """Ask for a file, and call `write` on another thread."""

    def use(path: Path) -> None:
        app.in_background(lambda: write(path), lambda _: app.toast(f"Saved {path}"))

    app.push(PickFile(app, title, (suffix,), use, save_as=name + suffix))


class LeaveDialog(Dialog):
    """The question before unsaved training is left. `save` and `give_up` each go on afterwards."""

    def __init__(self, app: App, team: str, save: Action, give_up: Action, note: str = "") -> None:
        super().__init__(
            app, "Save the team first?", f"{team} has training that is not saved. {note}".strip()
        )
        self._save, self._give_up = save, give_up

    def build(self, area: Box) -> None:
        self.frame(440, 0)
        self.button("Save", lambda: self.finish(self._save), "Save the team, then go on.", "primary")
        self.cancel_button()
        tip = "Go on, and lose this training."
        Button(self, self.footer.cut_left(110), "Don't save", lambda: self.finish(self._give_up), tip)
