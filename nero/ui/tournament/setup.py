"""Before a tournament: its teams, from the library or a folder, its arena and its length."""

from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mode

from nero.arena.level import Level
from nero.arena.rulebook import STANDARD
from nero.battle.entries import files_in
from nero.battle.results import read_results
from nero.battle.tournament import Tournament
from nero.files.disk import contents_of
from nero.files.library import Entry, team_entry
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
from nero.ui.kit.widgets import Heading, Label, Panel
from nero.ui.pickers import entry_row
from nero.ui.tournament.results import ResultsScreen

_ROUNDS = {n: (str(n), f"Each pair fights {2 * n} battles, half from each side.") for n in (1, 2, 5, 10)}


class TournamentScreen(Screen):
    app: App

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.arenas = ArenaPicker(app.library, STANDARD.name)
        self.rounds = 1
        self._use_library()

    def build(self, area: Box) -> None:
        bar = title_bar(self, area, "Tournament")
        Button(
            self, bar.cut_right(124), "Open results…", self._browse_results, "Look at an earlier tournament."
        )
        teams = Panel(self, area.cut_left(area.w * 2 // 5)).inner
        Heading(
            self, teams.cut_top(20, 4), lambda: f"Teams · {len(self.entered)} of {len(self._rows)} entered"
        )
        mine, folder, toggle = teams.cut_top(32).columns(3, 4)
        tip = "Your saved teams and the built-in ones."
        Button(self, mine, "My teams", self._use_library, tip, selected=lambda: self._folder is None)
        tip = "Every file in a folder, such as the teams that a class has handed in."
        Button(self, folder, "A folder…", self._browse_teams, tip, selected=lambda: self._folder is not None)
        Button(
            self,
            toggle,
            lambda: "Enter none" if self.entered else "Enter all",
            self._toggle_all,
            "Change every team at once.",
        )
        ListBox(
            self,
            teams,
            lambda: self._rows,
            lambda path: path in self.entered,
            lambda path: self._enter(self.entered ^ {path}),
            "Click a team to enter it or leave it out.",
            empty="This folder has no files.",
        )
        options = Panel(self, area.cut_bottom(80)).inner
        start = options.cut_right(options.w // 4, 16).inset(0, 4)
        tip = "Fight every pair, on all cores. Battles from an interrupted run are kept."
        Button(
            self,
            start,
            "Start",
            self._start,
            tip,
            style="primary",
            key="Enter",
            size=20,
            enabled=lambda: len(self.entered) > 1,
        )
        rounds = options.cut_left(options.w * 3 // 5, 16)
        Heading(self, rounds.cut_top(20, 4), "Rounds")
        choices(self, rounds.cut_top(32), _ROUNDS, lambda: self.rounds, partial(setattr, self, "rounds"))
        Heading(self, options.cut_top(20, 4), "Battles")
        Label(self, options.cut_top(32), self._battles, size=18, bold=True)
        self.arenas.build(self, area)

    def _battles(self) -> str:
        count = sum(not entry.problem and entry.path in self.entered for entry in self._entries)
        return f"{count * (count - 1) * self.rounds:,}"

    def _use_library(self) -> None:
        entries = self.app.library.teams()
        self._list(None, entries, {entry.path for entry in entries if entry.rules == STANDARD.name})

    def _use_folder(self, folder: Path) -> None:
        files = files_in(folder)
        self._list(folder, [team_entry(path) for path in files], set(files))

    def _list(self, folder: Path | None, entries: list[Entry], entered: set[Path]) -> None:
        self._folder, self._entries = folder, entries
        self._rows = [_row(entry, folder) for entry in entries]
        self._enter(entered)

    def _enter(self, paths: set[Path]) -> None:
        """The arenas on offer follow the rules of most entrants."""
        self.entered = paths
        rules = [entry.rules for entry in self._entries if entry.path in paths and not entry.problem]
        if rules:
            self.arenas.set_rules(mode(rules))

    def _toggle_all(self) -> None:
        self._enter(set() if self.entered else {entry.path for entry in self._entries})

    def _browse_teams(self) -> None:
        self.app.push(PickFile(self.app, "Choose a folder of teams", (), self._use_folder))

    def _browse_results(self) -> None:
        def read(folder: Path) -> None:
            self.app.in_background(
                lambda: ResultsScreen(self.app, folder, read_results(folder)), self.open_if_on_top
            )

        if contents_of(own := self.app.library.home / "tournaments"):
            self.app.folder = own
        self.app.push(PickFile(self.app, "Choose a folder of results", (), read))

    def _start(self) -> None:
        def show(results: ResultsScreen) -> None:
            self.app.play("success")
            self.app.push(results)

        level, paths = (
            self.arenas.level,
            [entry.path for entry in self._entries if entry.path in self.entered],
        )
        # The same teams and arena always use the same folder, which is how a run resumes.
        name = f"{self._folder.name if self._folder else 'My teams'} on {level.name}"
        name += " for territory" * bool(level.control_points)
        steps = self._play(paths, self.app.library.home / "tournaments" / safe_stem(name), level)
        tip = "Stop for now. Start goes on from here."
        self.app.push(Progress(self.app, "The tournament is on", steps, show, tip))

    def _play(self, paths: list[Path], out: Path, level: Level) -> Steps[ResultsScreen]:
        yield 0, "Reading the teams…"
        tournament = Tournament(paths, out, level, rounds=self.rounds, folder=self._folder)
        total, kept = len(tournament.results.battles), tournament.results.fought

        def status(fought: int) -> tuple[float, str]:
            return fought / total, f"{fought:,} of {total:,} battles fought"

        yield status(kept)
        with closing(tournament.play()) as battles:
            for fought, _ in enumerate(battles, kept + 1):
                yield status(fought)
        return ResultsScreen(self.app, tournament.out, tournament.results)


def _row(entry: Entry, folder: Path | None) -> Row[Path]:
    file = entry.path.relative_to(folder).as_posix() if folder else ""
    if entry.problem:
        return Row(entry.path, file or entry.path.name, "will be skipped", entry.problem, theme.BAD)
    return entry_row(entry, file)
