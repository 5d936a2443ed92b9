"""A tournament's standings, win matrix and matches. Any match opens as a replay."""

from pathlib import Path

import numpy as np
import pygame

from nero.battle.publish import PAGE_FILE
from nero.battle.results import Results, Standing, places
from nero.battle.tournament import replay_battle
from nero.classroom.gradebook import BOOK_PAGE, Gradebook
from nero.files.disk import is_file
from nero.jit import Ints
from nero.ui.app import App
from nero.ui.field.art import SIDE_COLOURS
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.listbox import ListBox, Row
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Canvas, Heading, Label, Panel
from nero.ui.replay.screen import ReplayScreen
from nero.ui.tournament.gradebook import GradebookScreen, show_outside

_MARGIN = 22  # Of the matrix, for its numbers.
_LARGEST_CELL = 64
_COLOURS = {"won": theme.GOOD, "lost": theme.BAD, "drew": theme.TEXT}


class ResultsScreen(Screen):
    app: App

    def __init__(self, app: App, folder: Path, results: Results, book: Gradebook | None = None) -> None:
        super().__init__(app)
        self._folder, self._results, self._book = folder, results, book
        self._standings, self._labels = results.standings(), results.labels()
        self._places = places(self._standings)
        self._wins, self._draws = results.matrix()
        self._choose_team(self._standings[0].entrant)

    def build(self, area: Box) -> None:
        bar, page = title_bar(self, area, "Tournament results"), self._folder / PAGE_FILE
        tip = "Show these results in your web browser."
        Button(
            self,
            bar.cut_right(96),
            "Open page",
            lambda: show_outside(page),
            tip,
            enabled=is_file(page),
        )
        if is_file(self._folder / BOOK_PAGE):
            Button(
                self,
                bar.cut_right(100),
                "Gradebook",
                self._open_book,
                "Marks and notes, for the teacher alone.",
            )
        Label(
            self, bar, str(self._folder), theme.MUTED, size=12, tip="The page and the spreadsheets are here."
        )

        standings = Panel(self, area.cut_left(area.w * 9 // 25)).inner
        heading = standings.cut_top(20, 4)
        Heading(self, heading, "Standings")
        Label(self, heading, "won–drawn–lost   rating", theme.MUTED, size=11, align="right")
        rows: list[Row[int | None]] = [self._standing_row(standing) for standing in self._standings]
        rows += [Row(None, bad.file, "skipped", bad.reason, theme.BAD) for bad in self._results.skipped]
        tip = "Click a team to list its matches."
        ListBox(
            self, standings, rows, lambda entrant: entrant == self.team, self._choose_team, tip, focused=True
        )

        matches = Panel(self, area.cut_right(area.w * 2 // 5)).inner
        Heading(self, matches.cut_top(20, 4), lambda: f"Matches of {self._labels[self.team]}")
        Button(
            self,
            matches.cut_bottom(36),
            "Watch",
            self._watch,
            "Replay the chosen match.",
            style="primary",
            key="Enter",
            enabled=lambda: bool(self._matches),
            size=15,
        )
        ListBox(
            self,
            matches,
            lambda: self._matches,
            lambda number: number == self.match,
            lambda number: setattr(self, "match", number),
            "Double-click a match to watch it.",
            activate=lambda _: self._watch(),
        )

        matrix = Panel(self, area).inner
        Heading(self, matrix.cut_top(20, 4), "Win matrix")
        legend = "Blue: the row’s team did better. Orange: worse."
        Label(self, matrix.cut_bottom(20), legend, theme.MUTED, size=12, align="centre")
        side = min(matrix.w, matrix.h, _MARGIN + _LARGEST_CELL * len(self._standings))
        self._matrix = matrix.middle(side, side)
        Canvas(self, self._matrix, self._draw_matrix, version=lambda: self.team, tip=self._matrix_tip)

    def _open_book(self) -> None:
        """That of an earlier sitting is only in its page."""
        if self._book:
            self.app.push(GradebookScreen(self.app, self._folder, self._book))
        else:
            show_outside(self._folder / BOOK_PAGE)

    def _standing_row(self, team: Standing) -> Row[int | None]:
        detail = f"{team.wins}–{team.draws}–{team.losses}   {team.rating} ± {team.uncertainty}"
        tip = f"{team.file}\n{team.points:g} points: one for a win, and a half for a draw."
        tip += " Teams share places where luck could explain the gaps between them."
        return Row(team.entrant, f"{self._places[team.entrant]}.  {self._labels[team.entrant]}", detail, tip)

    def _choose_team(self, entrant: int | None) -> None:
        if entrant is None:
            return
        self.team = entrant
        self._matches = []
        for bout in self._results.battles_of(entrant):
            detail = f"{bout.outcome} {bout.score}–{bout.conceded}"
            tip = f"Match {bout.number}, from the {('first', 'second')[bout.side]} side."
            self._matches.append(
                Row(bout.number, self._labels[bout.opponent], detail, tip, _COLOURS[bout.outcome])
            )
        self._matches.sort(key=lambda row: row.text.casefold())
        self.match = self._matches[0].value if self._matches else 0

    def _watch(self) -> None:
        match = self.match
        swapped = self._results.battles[match - 1].second == self.team
        self.app.in_background(
            lambda: ReplayScreen(self.app, replay_battle(self._folder, match), swapped=swapped),
            self.open_if_on_top,
        )

    def _draw_matrix(self, painter: Painter, box: Box) -> None:
        count = len(self._standings)
        side_labels = box.cut_left(_MARGIN, 0)
        side_labels.cut_top(_MARGIN, 0)
        top_labels = box.cut_top(_MARGIN, 0).columns(count, 0)
        tints, roomy = self._tints(), box.w > 28 * count
        if box.w <= 12 * count:  # Too many cells to draw one by one.
            picture = pygame.surfarray.make_surface(tints.swapaxes(0, 1))
            painter.image(pygame.transform.scale(picture, box.pixels(painter.scale).size), box.center)
        for place, (team, row) in enumerate(zip(self._standings, box.rows(count, 1), strict=True)):
            chosen = team.entrant == self.team
            if box.w > 19 * count or place % (5 * (1 + count // 100)) == 4:
                beside = side_labels.middle(_MARGIN, 20).move(0, row.centery - side_labels.centery)
                for cell in (beside, top_labels[place].middle(30, 20)):
                    painter.text(
                        cell, str(place + 1), theme.TEXT if chosen else theme.MUTED, 11, chosen, "centre"
                    )
            if box.w > 12 * count:
                for other, cell, tint in zip(
                    self._standings, row.columns(count, 1), tints[place].tolist(), strict=True
                ):
                    painter.box(cell, tint, 3 * roomy)
                    if roomy and team is not other:
                        won, _, lost = self._record(team, other)
                        painter.text(cell, f"{won}–{lost}", theme.TEXT, 11, align="centre")

    def _tints(self) -> Ints:
        """(rows, columns, RGB), in the order of the standings."""
        order = np.array([team.entrant for team in self._standings])
        wins, draws = self._wins[order][:, order], self._draws[order][:, order]
        lead = (wins - wins.T) / np.maximum(wins + wins.T + draws, 1)
        strength = np.abs(lead) * np.where(order == self.team, 0.8, 0.5)[:, None]
        level = np.array(pygame.Color(theme.HOVERED)[:3])
        tints: Ints = (level + (np.array(SIDE_COLOURS)[1 * (lead < 0)] - level) * strength[..., None]).astype(
            int
        )
        tints[np.diag_indices(len(order))] = pygame.Color(theme.PANEL)[:3]
        return tints

    def _record(self, team: Standing, other: Standing) -> tuple[int, int, int]:
        pair = team.entrant, other.entrant
        return int(self._wins[pair]), int(self._draws[pair]), int(self._wins[pair[::-1]])

    def _matrix_tip(self) -> str:
        size = (self._matrix.w - _MARGIN) / len(self._standings)
        column, row = (
            int((at - edge - _MARGIN) // size)
            for at, edge in zip(self.pointer, self._matrix.topleft, strict=True)
        )
        if min(row, column) < 0 or row == column:
            return ""
        team, other = self._standings[row], self._standings[column]
        won, drawn, lost = self._record(team, other)
        pair = f"{self._labels[team.entrant]} against {self._labels[other.entrant]}"
        return f"{pair}\nWon {won}, drew {drawn}, lost {lost}."
