"""Choosing a file to open or to write. pygame-gui's dialog can delete files, so this is our own."""

from collections.abc import Callable
from pathlib import Path

from nero.errors import NeroError
from nero.files.disk import contents_of
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Confirm, Dialog
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.screen import Shell
from nero.ui.kit.widgets import Label, TextEntry


class PickFile(Dialog):
    """Opens a file, or with `save_as` (a suggested name) picks one to write, asking before it replaces any.

    With no suffixes it picks a folder.
    """

    def __init__(
        self,
        app: Shell,
        title: str,
        suffixes: tuple[str, ...],
        action: Callable[[Path], object],
        *,
        save_as: str | None = None,
    ) -> None:
        super().__init__(app, title)
        self._suffixes, self._action, self._saving = suffixes, action, save_as is not None
        self._name = "".join("_" if c in '/\\:*?"<>|' else c for c in save_as or "")
        self._rows = self._list(app.folder) if contents_of(app.folder) else []

    def build(self, area: Box) -> None:
        body = self.frame(560, 392)
        top = body.cut_top(theme.BUTTON_HEIGHT)
        Button(self, top.cut_left(56), "Up", lambda: self._enter(self.app.folder.parent), "The folder above.")
        Label(self, top, str(self.app.folder), theme.MUTED, tip=str(self.app.folder))
        tip = "A name in this folder, or a whole path."
        TextEntry(
            self, body.cut_bottom(36), self._name, self._typed, tip, limit=1000, placeholder=tip, focused=True
        )
        ListBox(
            self,
            body,
            self._rows,
            lambda path: path.name == self._name,
            self._clicked,
            "Click a folder to go into it.",
            activate=lambda _: self._accept(),
            empty="No folders or suitable files here.",
        )
        verb = "Save" if self._saving else "Open" if self._suffixes else "Use this folder"
        self.button(
            verb, self._accept, "Use this path.", "primary", lambda: bool(self._name or not self._suffixes)
        )
        self.cancel_button()

    def _list(self, folder: Path) -> list[Row[Path]]:
        try:
            paths = sorted((p for p in folder.iterdir() if p.name[0] != "."), key=lambda p: p.name.casefold())
            folders = [Row(path, path.name, "folder", colour=theme.ACCENT) for path in paths if path.is_dir()]
            files = [p for p in paths if p.name.lower().endswith(self._suffixes) and p.is_file()]
        except OSError as error:
            raise NeroError(f"{folder}: {error.strerror}") from error
        return folders + [Row(path, path.name) for path in files]

    def _typed(self, name: str) -> None:
        self._name = name

    def _enter(self, folder: Path) -> None:
        self._rows = self._list(folder)
        self.app.folder = folder
        self.rebuild()

    def _clicked(self, path: Path) -> None:
        if not path.is_dir():
            self._name = path.name
            self.rebuild()
        elif not self.app.double_click:  # Its first click has already opened a folder.
            self._enter(path)

    def _accept(self) -> None:
        try:
            path = (self.app.folder / Path(self._name.strip()).expanduser()).resolve()
            is_folder = path.is_dir()
            if self._saving and not is_folder and not path.name.lower().endswith(self._suffixes):
                path = path.with_name(path.name + "".join(self._suffixes[:1]))
            taken = self._saving and path.is_file()
        except (OSError, RuntimeError, ValueError) as error:
            raise NeroError(f"{self._name}: not a usable path ({error})") from error

        def use() -> None:
            self.finish(lambda: self._action(path))

        if is_folder and self._suffixes:
            self._name = ""
            self._enter(path)
        elif taken:
            self.app.push(
                Confirm(self.app, "Replace the file?", f"{path} exists.", "Replace", use, danger=True)
            )
        else:
            use()
