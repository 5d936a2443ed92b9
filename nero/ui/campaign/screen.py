"""The campaign's missions at a glance, with the chosen one's field and briefing."""

from functools import partial

from nero.arena.frame import Frame
from nero.arena.level import Level
from nero.campaign.mission import Mission, shipped_missions
from nero.campaign.progress import Campaign, set_campaign_aside
from nero.errors import NeroError
from nero.files.disk import is_file
from nero.training.trainer import Trainer
from nero.ui.app import App
from nero.ui.campaign.mission_screen import play_mission, start_over
from nero.ui.campaign.stars import draw_stars
from nero.ui.field.view import FieldView
from nero.ui.field.widget import FieldWidget
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Confirm
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.title_bar import title_bar
from nero.ui.kit.widgets import Canvas, Heading, Label, Panel, Paragraph, Section

_COLUMNS = 3


def open_campaign(app: App) -> None:
    missions = shipped_missions()
    try:
        campaign = Campaign(app.library, missions)
    except NeroError as error:
        _offer_new_campaign(app, "Your progress cannot be read", f"{error}\n\n")
    else:
        app.push(CampaignScreen(app, campaign))


def _offer_new_campaign(app: App, title: str, reason: str = "", old: Screen | None = None) -> None:
    def begin() -> None:
        set_campaign_aside(app.library)
        if old:
            old.close()
        open_campaign(app)

    text = f"{reason}A new campaign moves the old one's stars and teams to the library's trash folder."
    app.push(Confirm(app, title, text, "New campaign", begin, danger=True))


class MissionCard(Button):
    def __init__(self, screen: "CampaignScreen", box: Box, mission: Mission) -> None:
        self._campaign, self._mission = screen.campaign, mission
        is_open = self._campaign.is_open(mission)
        super().__init__(
            screen,
            box,
            mission.name,
            partial(screen.choose, mission),
            f"Your task: {mission.task}." if is_open else "Win earlier missions to open this one.",
            style="tile",
            selected=lambda: screen.chosen is mission,
            enabled=is_open,
        )

    def paint(self, painter: Painter) -> None:
        mission, stars = self._mission, self._campaign.stars(self._mission)
        box, faint = self.box.middle(self.box.w - 24, 48), "" if self.is_enabled else theme.FAINT
        colour = faint or (theme.GOOD if stars else theme.BAD if mission.battle else theme.ACCENT)
        number = box.cut_left(30, 10)
        painter.dot(number.center, 15, colour if stars else theme.BACKGROUND)
        figure = str(self._campaign.number(mission))
        painter.text(number, figure, theme.BACKGROUND if stars else colour, 14, True, "centre")
        first, second = box.rows(2, 0)
        painter.text(first, mission.name, faint or theme.TEXT, 15, True)
        if self.is_enabled:
            draw_stars(painter, second.cut_right(46, 2).middle(46, 14), stars)
        painter.text(second, mission.idea, faint or theme.MUTED, 12)


class CampaignScreen(Screen):
    app: App
    gestures = (("Double click", "Play a mission."),)

    def __init__(self, app: App, campaign: Campaign) -> None:
        super().__init__(app)
        self.campaign, self.chosen = campaign, campaign.next_to_play()

    def build(self, area: Box) -> None:
        app, missions = self.app, self.campaign.missions
        bar = title_bar(self, area, "Campaign")
        begin = partial(_offer_new_campaign, app, "Begin a new campaign?", old=self)
        Button(self, bar.cut_right(130, 20), "New campaign…", begin, "Start again from the first mission.")
        self._total_shown = self._total()
        total = f"{self._total_shown} of {3 * len(missions)}"
        Label(self, bar.cut_right(app.painter.text_width(total, bold=True), 4), total, bold=True)
        Canvas(self, bar.cut_right(18), lambda painter, box: draw_stars(painter, box, 1, 1))
        details = Panel(self, area.cut_right(area.w // 3)).inner
        grid = Panel(self, area).box.inset(10)
        cells = (cell for row in grid.rows(-(-len(missions) // _COLUMNS)) for cell in row.columns(_COLUMNS))
        for cell, mission in zip(cells, missions, strict=False):
            MissionCard(self, cell, mission)
        Section(self, lambda: self.chosen, lambda: self._build_details(Box(details)))

    def _build_details(self, box: Box) -> None:
        app, campaign, mission = self.app, self.campaign, self.chosen
        Heading(self, box.cut_top(20, 0), f"Mission {campaign.number(mission)} · {mission.idea}")
        Label(self, box.cut_top(30), mission.name, size=20, bold=True)
        row = box.cut_bottom(40)
        if begun := is_file(campaign.left_path(mission)):
            again = partial(start_over, app, campaign, mission)
            Button(self, row.cut_left(110), "Start over…", again, "Begin this mission again.")
        caption, tip = ("Continue", "Go on where you left off.") if begun else ("Play", "Begin this mission.")
        Button(self, row, caption, self._play, tip, style="primary", key="Enter", size=15)
        text = mission.briefing.replace("\n", "\n\n")
        height = min(box.w * 3 // 4, box.h - app.painter.paragraph_height(text, box.w) - 12)
        view, frame = FieldView(theme.PANEL), self._first_frame(mission.level)
        FieldWidget(
            self, box.cut_top(height, 12), view, lambda surface: view.draw(surface, mission.level, frame)
        )
        Paragraph(self, box, text, theme.TEXT)

    def _first_frame(self, level: Level) -> Frame:
        return Trainer(level, robots=20, library=self.app.library).frame()

    def choose(self, mission: Mission) -> None:
        self.chosen = mission
        if self.app.double_click:
            self._play()

    def _play(self) -> None:
        play_mission(self.app, self.campaign, self.chosen)

    def revealed(self) -> None:
        if self._total() != self._total_shown:
            self.chosen = self.campaign.next_to_play()
        self.rebuild()

    def _total(self) -> int:
        return sum(map(self.campaign.stars, self.campaign.missions))
