"""The dialogs of a mission."""

from collections.abc import Callable
from functools import partial

from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.campaign.judging import mixed_squad
from nero.campaign.mission import TEAM_SIZE, Mission
from nero.campaign.progress import Campaign
from nero.ui.app import App
from nero.ui.campaign.session import MissionSession
from nero.ui.campaign.stars import draw_stars, draw_targets
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.painter import Painter
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Action, Canvas, Label, Paragraph
from nero.ui.kit.words import clock_text

_IN_TRAINING = "In training"
_SQUAD_COLUMNS = 3


class Briefing(Dialog):
    def __init__(self, app: App, campaign: Campaign, mission: Mission) -> None:
        super().__init__(app, f"Mission {campaign.number(mission)}: {mission.name}")
        self._campaign, self._mission = campaign, mission

    def build(self, area: Box) -> None:
        mission, text = self._mission, self._mission.briefing.replace("\n", "\n\n")
        body = self.frame(500, self.app.painter.paragraph_height(text, 500, 14) + 80)
        earned = self._campaign.stars(mission)
        Canvas(self, body.cut_bottom(66), lambda painter, box: draw_targets(painter, box, mission, earned))
        Paragraph(self, body, text, theme.TEXT, size=14)
        self.button("Go", self.close, "Go to the field.", "primary")


class Victory(Dialog):
    """Training and exams wait behind it, so that the screen keeps the figure that earned the stars."""

    def __init__(self, session: MissionSession, go_on: Action) -> None:
        self._campaign, self._mission, self._go_on = session.campaign, session.mission, go_on
        self._next = self._campaign.after(self._mission)
        self._team_name, self._exam = session.name, session.last_exam
        super().__init__(session.app, "Mission complete" if self._next else "Campaign complete")

    def build(self, area: Box) -> None:
        body = self.frame(460, 148)
        Canvas(self, body.cut_top(72, 16).middle(228, 72), self._draw_stars)
        Paragraph(self, body, self._story, theme.TEXT, size=14, align="centre")
        caption = "Next mission" if self._next else "All missions"
        self.button(caption, partial(self.finish, self._go_on), "Your team and stars are saved.", "primary")
        self.button("Keep training", self.close, "Stay in this mission.  (Esc)")

    def _draw_stars(self, painter: Painter, box: Box) -> None:
        draw_stars(painter, box, self._campaign.stars(self._mission))

    def _story(self) -> str:
        mission, stars = self._mission, self._campaign.stars(self._mission)
        if stars < len(mission.stars):
            deed = "left standing, on average" if mission.battle else "that pass"
            first = f"The next star takes {mission.stars[stars]} robots {deed}."
        else:
            first = f"Full marks for {self._team_name}."
        if self._exam:
            first = f"{self._exam.score} of {TEAM_SIZE} passed. {first}"
        return f"{first}\n" + (
            f"Next: {self._next.name}." if self._next else "Save the team to take it into other battles."
        )


class WhichTeam(Dialog):
    def __init__(
        self, app: App, won: Mission, winner: Team, left: Team, begin: Callable[[Team], object]
    ) -> None:
        self._clocks = clock_text(winner.trained_seconds), clock_text(left.trained_seconds)
        text = (
            f"The team earned its stars in {won.name} with {self._clocks[0]} of training, and you left it "
            f"with {self._clocks[1]}. Training since may have made it better or worse."
        )
        super().__init__(app, "Which team goes on?", text)
        self._winner, self._left = partial(begin, winner), partial(begin, left)

    def build(self, area: Box) -> None:
        self.frame(460, 0)
        tip = "Go on with the team that earned the stars."
        self.button(f"As it won ({self._clocks[0]})", partial(self.finish, self._winner), tip, "primary")
        tip = "Go on with the team and all its training since."
        self.button(f"As I left it ({self._clocks[1]})", partial(self.finish, self._left), tip)
        self.cancel_button()


class StartOver(Dialog):
    def __init__(
        self, app: App, campaign: Campaign, mission: Mission, begin: Callable[[Team | None], object]
    ) -> None:
        text = "The field and the sliders are reset, and the team in training goes to the trash. Stars stay."
        super().__init__(app, f"Start {mission.name} over?", text)
        self._campaign, self._mission, self._begin = campaign, mission, begin

    def build(self, area: Box) -> None:
        self.frame(460, 0)

        def again() -> None:
            self._begin(self._campaign.arriving_team(self._mission))

        tip = "Begin again with the team that this mission begins with."
        self.button("Start over", partial(self.finish, again), tip, "primary")
        self.cancel_button()
        recruit = partial(self.finish, partial(self._begin, None))
        Button(self, self.footer.cut_left(120), "New recruits", recruit, "Begin again with random brains.")


class MixSquad(Dialog):
    """Unlike the squad builder, it offers only the teams that this campaign has trained."""

    def __init__(self, session: MissionSession, platoons: int, fight: Callable[[Team], object]) -> None:
        text = "Every team that won a mission has been kept. Choose how many of its best robots each sends."
        super().__init__(session.app, "Mix a squad", text)
        self._session, self._platoons, self._fight = session, platoons, fight
        self._size = rules_named(session.level.rules).squad_size
        self._winners = {mission.name: mission for mission in session.campaign.winners(session.mission)}
        self._counts = {_IN_TRAINING: self._size if platoons == 1 else 0} | dict.fromkeys(self._winners, 0)
        self._counts = dict(session.squad) or self._counts

    def build(self, area: Box) -> None:
        rows = -(-len(self._counts) // _SQUAD_COLUMNS)
        body = self.frame(720, rows * (SLIDER_HEIGHT + 12))
        cells = (cell for row in body.rows(rows, 12) for cell in row.columns(_SQUAD_COLUMNS, 28))
        for cell, name in zip(cells, self._counts, strict=False):
            mission = self._winners.get(name)
            Slider(
                self,
                cell,
                name,
                partial(self._counts.__getitem__, name),
                partial(self._set, name),
                f"The team as it was when it had to {mission.task}." if mission else "The team as it is now.",
                span=(0, self._size),
                step=1,
                default=0,
            )
        self.button("Fight", self._accept, "Send this squad into battle.", "primary", self._ready)
        self.cancel_button()
        Label(self, self.footer, self._status, lambda: theme.GOOD if self._ready() else theme.WARNING)

    def _set(self, name: str, count: float) -> None:
        """The largest of the other platoons makes room."""
        self._counts[name] = round(count)
        while sum(self._counts.values()) > self._size:
            self._counts[max(self._counts, key=lambda other: self._counts[other] * (other != name))] -= 1

    def _chosen(self) -> dict[str, int]:
        return {name: count for name, count in self._counts.items() if count}

    def _ready(self) -> bool:
        return sum(self._counts.values()) == self._size and len(self._chosen()) >= self._platoons

    def _status(self) -> str:
        wanted = f", from at least {self._platoons} teams" * (self._platoons > 1)
        return f"{sum(self._counts.values())} of {self._size} robots chosen{wanted}"

    def _accept(self) -> None:
        session, counts = self._session, self._chosen()
        session.squad = self._counts
        teams = {
            name: session.campaign.winner(self._winners[name]) if name in self._winners else session.team()
            for name in counts
        }
        self.finish(lambda: self._fight(mixed_squad(session.name, teams, counts)))
