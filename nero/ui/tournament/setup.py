"""Before a tournament: its teams, from the library or from a class's hand-ins, its arena and its length."""

from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mode

import pygame

from nero.arena.level import Level
from nero.arena.rulebook import STANDARD
from nero.battle.entries import Submission, files_in, leaving_out, submission_at
from nero.battle.results import read_results
from nero.battle.tournament import Tournament, usual_rounds
from nero.classroom.assignment import Assignment
from nero.classroom.marking import Marking
from nero.classroom.students import latest_attempts
from nero.files.disk import contents_of
from nero.files.naming import safe_stem
from nero.ui.app import App
from nero.ui.battle.arenas import ArenaPicker
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.progress import Progress, Steps
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Heading, Label, Panel, Paragraph
from nero.ui.pickers import entry_row
from nero.ui.tournament.gradebook import GradebookScreen
from nero.ui.tournament.results import ResultsScreen

_ROUNDS: dict[int | None, tuple[str, str]] = {None: ("Auto", "Enough for the order to mean something.")}
_ROUNDS |= {n: (str(n), f"Each pair fights {2 * n} battles, half from each side.") for n in (1, 2, 5, 10)}
_MARKING = (
    "Choose the folder or the zip that your course site gave you, or drop it here.\n\n"
    "Each student's latest team sits the assignment's exams, fights its opponents, and meets every classmate "
    "in its arena. You get a gradebook, a page to publish, and a folder to hand back to each student."
)


class TournamentScreen(Screen):
    app: App
    gestures = (("Drop a folder or a zip", "Enter the teams in it."),)

    def __init__(self, app: App, assignment: Assignment | None = None) -> None:
        super().__init__(app)
        self.arenas = ArenaPicker(app.library, STANDARD.name)
        self.rounds: int | None = None
        self.verify = False
        self._assignment = assignment
        self._source: Path | None = None  # Of the hand-ins, which are `_files`.
        self._files: list[Submission] = []
        if assignment:
            self._list([], {}, set())
        else:
            self._use_library()

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Mark hand-ins" if self._assignment else "Tournament")
        Button(
            self, bar.cut_right(124), "Open results…", self._browse_results, "Look at an earlier tournament."
        )
        self._build_teams(Panel(self, area.cut_left(area.w * 2 // 5)).inner)
        self._build_options(Panel(self, area.cut_bottom(80)).inner)
        if self._assignment:
            box = Panel(self, area).inner.inset(8)
            Label(self, box.cut_top(36, 10), self._assignment.name, size=22, bold=True)
            Paragraph(self, box, _MARKING, theme.TEXT, size=14)
        else:
            self.arenas.build(self, area)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.DROPFILE:
            self.use_hand_ins(Path(event.file))

    def use_hand_ins(self, source: Path) -> None:
        def show(files: list[Submission]) -> None:
            self._source, self._files = source, files
            counted = latest_attempts(files) if self._assignment else files
            rules = {file.file: file.team.rules for file in counted if file.team}
            self._list([_row(file) for file in counted], rules, {file.file for file in files})

        self.app.in_background(lambda: files_in(source), show)

    def _build_teams(self, box: Box) -> None:
        Heading(self, box.cut_top(20, 4), lambda: f"Teams · {self._count} of {len(self._rows)} entered")
        cells = box.cut_top(32).columns(3 if self._assignment else 4, 4)
        if not self._assignment:
            tip = "Your saved teams and the built-in ones."
            Button(self, cells[0], "My teams", self._use_library, tip, selected=lambda: self._source is None)
        tip = "The teams that a class has handed in. It also gets a gradebook and hand-backs."
        for cell, text, suffixes in ((cells[-3], "A folder…", ()), (cells[-2], "A zip…", (".zip",))):
            Button(self, cell, text, partial(self._browse_teams, suffixes), tip)
        tip = "Change every team at once."
        Button(self, cells[-1], lambda: "Enter none" if self.entered else "Enter all", self._toggle_all, tip)
        ListBox(
            self,
            box,
            lambda: self._rows,
            lambda key: key in self.entered,
            lambda key: self._enter(self.entered ^ {key}),
            "Click a team to enter it or leave it out.",
            empty="No files yet.",
        )

    def _build_options(self, box: Box) -> None:
        tip = "Fight every pair, on all cores. Battles from an interrupted run are kept."
        start = box.cut_right(box.w // 5, 12).inset(0, 4)
        Button(
            self,
            start,
            "Start",
            self._start,
            tip,
            style="primary",
            key="Enter",
            size=20,
            enabled=lambda: self._count > 1,
        )
        rounds, check = box.cut_left(box.w // 2, 12), box.cut_left(box.w // 2, 12)
        Heading(self, rounds.cut_top(20, 4), "Rounds")
        choices(self, rounds.cut_top(32), _ROUNDS, lambda: self.rounds, partial(setattr, self, "rounds"))
        Heading(self, check.cut_top(20, 4), "Histories")
        Button(
            self,
            check.cut_top(32),
            "Run again",
            lambda: setattr(self, "verify", not self.verify),
            "Check each hand-in by training it again from its history. This takes longer.",
            selected=lambda: self.verify,
            enabled=lambda: self._source is not None,
        )
        Heading(self, box.cut_top(20, 4), "Battles")
        Label(self, box.cut_top(32), self._battles, size=18, bold=True)

    @property
    def _level(self) -> Level:
        return self._assignment.arena if self._assignment else self.arenas.level

    @property
    def _count(self) -> int:
        return len(self.entered & self._rules.keys())

    def _battles(self) -> str:
        pairs = self._count * (self._count - 1)
        return f"{pairs and pairs * (self.rounds or usual_rounds(self._count, self._level)):,}"

    def _use_library(self) -> None:
        entries, self._source = self.app.library.teams(), None
        listed = (entry_row(entry, "") for entry in entries)
        rows = [Row(str(row.value), row.text, row.detail, row.tip, row.colour) for row in listed]
        rules = {str(entry.path): entry.rules for entry in entries if not entry.problem}
        self._list(rows, rules, {key for key in rules if rules[key] == STANDARD.name})

    def _list(self, rows: list[Row[str]], rules: dict[str, str], entered: set[str]) -> None:
        """`rules` are those of each row that is a team."""
        self._rows, self._rules = rows, rules
        self._enter(entered)

    def _enter(self, keys: set[str]) -> None:
        """The arenas on offer follow the rules of most entrants."""
        self.entered = keys
        if rules := [self._rules[key] for key in self._rules if key in keys]:
            self.arenas.set_rules(mode(rules))

    def _toggle_all(self) -> None:
        self._enter(set() if self.entered else {row.value for row in self._rows})

    def _browse_teams(self, suffixes: tuple[str, ...]) -> None:
        title = f"Choose a {'zip' if suffixes else 'folder'} of teams"
        self.app.push(PickFile(self.app, title, suffixes, self.use_hand_ins))

    def _browse_results(self) -> None:
        def read(folder: Path) -> None:
            self.app.in_background(
                lambda: ResultsScreen(self.app, folder, read_results(folder)), self.open_if_on_top
            )

        if contents_of(own := self.app.library.home / "tournaments"):
            self.app.folder = own
        self.app.push(PickFile(self.app, "Choose a folder of results", (), read))

    def _start(self) -> None:
        def show(screens: list[Screen]) -> None:
            self.app.play("success")
            for screen in screens:
                self.app.push(screen)

        level, source = self._level, self._source
        # The same teams and arena always use the same folder, which is how a run resumes.
        name = f"{source.name.removesuffix('.zip') if source else 'My teams'} on {level.name}"
        name += " for territory" * bool(level.control_points)
        if self.arenas.ring_seconds is not None:
            name += f" with ring {self.arenas.ring_seconds}"
        out = self.app.library.home / "tournaments" / safe_stem(name)
        steps = self._mark(out, level) if source else self._play(out, level)
        self.app.push(
            Progress(self.app, "The tournament is on", steps, show, "Stop for now. Start goes on from here.")
        )

    def _play(self, out: Path, level: Level) -> Steps[list[Screen]]:
        yield 0, "Reading the teams…"
        files = [submission_at(Path(row.value)) for row in self._rows if row.value in self.entered]
        tournament = Tournament(files, out, level, rounds=self.rounds)
        total, kept = len(tournament.results.battles), tournament.results.fought
        with closing(tournament.play()) as battles:
            for fought, _ in enumerate(battles, kept + 1):
                yield fought / total, f"{fought:,} of {total:,} battles"
        return [ResultsScreen(self.app, out, tournament.results)]

    def _mark(self, out: Path, level: Level) -> Steps[list[Screen]]:
        yield 0, "Reading the teams…"
        files = leaving_out(self._files, {file.file for file in self._files if file.team} - self.entered)
        marking = Marking(files, out, level, self._assignment, rounds=self.rounds, verify=self.verify)
        with closing(marking.run()) as steps:
            for task, done, total in steps:
                yield done / total, f"{done:,} of {total:,} {task}"
        results = ResultsScreen(self.app, out, marking.tournament.results, marking.book)
        return [results, GradebookScreen(self.app, out, marking.book)] if self._assignment else [results]


def _row(file: Submission) -> Row[str]:
    if file.team is None:
        return Row(file.file, file.file, "will be skipped", file.reason, theme.BAD)
    return Row(file.file, file.team.name, file.file, file.file)
