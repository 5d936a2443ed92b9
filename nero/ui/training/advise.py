"""The advice editor: ready-made rules at the left, the text in the middle, the names at the right."""

import functools
from pathlib import Path

from nero.evolution.genome import hidden_nodes
from nero.files.disk import write_atomically
from nero.teaching.advice.language import AdviceError
from nero.teaching.advice.names import names_for
from nero.teaching.advice.neurons import compile_advice
from nero.teaching.advice.texts import read_advice, ready_made
from nero.teaching.lessons import Lesson
from nero.ui.app import App
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.widgets import Heading, Paragraph
from nero.ui.kit.words import counted
from nero.ui.saving import ask_and_write
from nero.ui.training.rule_box import RuleBox
from nero.ui.training.session import Session

_FORMS = (
    "if TEST and TEST\nthen RULE else RULE",
    "when TEST repeat RULE\nuntil TEST then RULE",
    "output NAME STRENGTH",
    "{ RULE RULE }",
)
_HELP = "A test is like wall_ahead > 0.5. Strength 1 is a full push, and 2 overrules a trained brain."


@functools.lru_cache(maxsize=1)
def _verdict(text: str, rules_name: str) -> AdviceError | int:
    """What is wrong with the text, or else the number of neurons that it makes."""
    try:
        return len(hidden_nodes(compile_advice(text, rules_name)))
    except AdviceError as error:
        return error


class AdviceDialog(Dialog):
    app: App
    gestures = (
        ("Ctrl+Z, Ctrl+Y", "Undo and redo typing."),
        ("Ctrl+A, C, X, V", "Select all, copy, cut and paste."),
    )

    def __init__(self, session: Session) -> None:
        super().__init__(session.app, "Advise the team")
        self._session, self._draft = session, session.advice_draft
        self._names = names_for(session.level.rules)

    @property
    def _fault(self) -> AdviceError | None:
        verdict = _verdict(self._draft.text, self._session.level.rules)
        return verdict if isinstance(verdict, AdviceError) else None

    def build(self, area: Box) -> None:
        body = self.frame(min(1080, area.w - 64), 440)
        self._build_ready_made(body.cut_left(170, 12))
        self._build_names(body.cut_right(186, 12))
        Heading(self, body.cut_top(18, 4), "Rules")
        status = body.cut_bottom(38)
        Paragraph(self, status, lambda: self._status() if self._fault else "", theme.BAD)
        Paragraph(self, status, lambda: "" if self._fault else self._status(), theme.GOOD)
        self._box = RuleBox(self, body, self._draft, lambda: self._fault)

        def sound() -> bool:
            return self._fault is None

        tip = "The best brains take the rules, and copies of them replace the worst. Ctrl+Z undoes it."
        give = functools.partial(self._give, False)
        Button(
            self,
            self.footer.cut_right(120),
            "Give advice",
            give,
            tip,
            style="primary",
            key="Ctrl+Enter",
            enabled=sound,
        )
        tip = "Replace every brain with a new one that starts from these rules. Ctrl+Z undoes it."
        self.button("Start over from it", functools.partial(self._give, True), tip, enabled=sound)
        self.button("Close", self.close, "Go back to the field. The text is kept.  (Esc)")
        Button(self, self.footer.cut_left(81), "Open…", self._open, "Add the rules of a text file.")
        Button(self, self.footer.cut_left(81), "Save…", self._save, "Write the rules to a text file.")

    def _build_ready_made(self, box: Box) -> None:
        Heading(self, box.cut_top(18, 4), "Ready-made")
        rows = [
            Row(path, name, tip=read_advice(path).split("\n")[0].lstrip("# "))
            for name, path in ready_made().items()
        ]
        tip = "Click one to add it to the rules."
        ListBox(
            self, box.cut_top(26 * len(rows) + 8, 12), rows, lambda _: False, self._add, tip, row_height=26
        )
        Heading(self, box.cut_top(18, 4), "A rule is one of")
        for form in _FORMS:
            Paragraph(self, box.cut_top(17 * len(form.split("\n")), 6), form, theme.TEXT, size=12)
        Paragraph(self, box, _HELP, size=12)

    def _build_names(self, box: Box) -> None:
        Heading(self, box.cut_top(18, 4), "Names")
        rows = []
        for group, names in self._names.groups.items():
            rows += [Row("", group.upper(), colour=theme.MUTED)] * (len(names) > 1)
            rows += [Row(name, name, tip=self._names.meaning(name)) for name in names]
        ListBox(self, box, rows, lambda _: False, self._insert, "Click a name to type it.", row_height=22)

    def _status(self) -> str:
        verdict = _verdict(self._draft.text, self._session.level.rules)
        if isinstance(verdict, int):
            return (
                f"Ready: {counted(verdict, 'neuron')} for each brain, which evolution is then free to change."
            )
        return f"{str(verdict)[0].upper()}{str(verdict)[1:]}" if self._draft.text.strip() else ""

    def _insert(self, name: str) -> None:
        """It replaces a word that is half typed or mistyped."""
        draft = self._draft
        if name and not draft.selected:
            start, end = draft.word_at(draft.cursor)
            if name[:2] == draft.text[start:end][:2]:
                draft.select(start, end)
        if name:
            self._box.type(" " * bool(draft.text[: draft.span[0]][-1:].strip()) + name + " ")

    def _add(self, path: Path) -> None:
        draft, text = self._draft, read_advice(path).strip()
        if text not in draft.text:
            draft.select(len(draft.text.rstrip()), len(draft.text))
            self._box.type("\n\n" * bool(draft.text.strip()) + text + "\n")

    def _open(self) -> None:
        self.app.push(PickFile(self.app, "Open advice", (".txt",), self._add))

    def _save(self) -> None:
        data = self._draft.text.encode()
        ask_and_write(self.app, "Save advice", "advice", ".txt", lambda path: write_atomically(path, data))

    def _give(self, start_over: bool) -> None:
        session, lesson = self._session, Lesson((self._draft.text,), start_over)
        session.act("starting over" if start_over else "advice", lambda: session.trainer.teach(lesson))
        self.close()
        who = "A new team starts from the advice." if start_over else "Half the team has the advice."
        self.app.toast(f"{who} Click a robot to see its neurons in violet. Ctrl+Z undoes it.")
