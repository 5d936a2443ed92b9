"""The controls for what a drill asks: reward sliders, the lifetime and the goal."""

from typing import Any

from msgspec.structs import asdict, replace

from nero.arena.level import MIN_LIFETIME, Goal, Level, Variation
from nero.training.rewards import COMPONENTS, Component
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Heading, Label, Paragraph
from nero.ui.training.session import Session

SIGNED, PENALTIES = COMPONENTS[:6], COMPONENTS[6:]
_LONGEST_LIFETIME = 60  # Of the sliders. Level files may go further.
_ANY_HITS = 11  # The top of the slider for hits taken, where it sets no limit.
_DISTANCES = {
    "enemy_distance": ("From the enemy", "Approach enemy"),
    "flag_distance": ("From the flag", "Approach flag"),
    "friend_distance": ("From friends", "Stick together"),
}
_VARIATIONS = {
    None: ("Fixed", "Everything stays where you put it. Moving or placing an object chooses this."),
    Variation(places=True): (
        "Shuffled",
        "Each lifetime, the factory, flags and enemies turn and shift together.",
    ),
    Variation(places=True, walls=3): ("Random walls", "Shuffled, with three new walls each lifetime."),
    Variation(maze=True): ("Mazes", "A new maze each lifetime."),
}


def describe_goal(level: Level) -> str:
    if not (goal := level.goal):
        return "No goal"
    conditions = [
        goal.reach and f"reach the {goal.reach}",
        goal.keep_away and f"keep {goal.keep_away:g} away",
        goal.together and f"stay within {goal.together:g} of the team",
        goal.hits and f"score {counted(goal.hits, 'hit')}",
        goal.max_hits_taken == 0 and "take no hits",
        goal.max_hits_taken and f"take at most {counted(goal.max_hits_taken, 'hit')}",
    ]
    span = "in" if goal.reach or goal.hits else "for"
    return f"{', '.join(filter(None, conditions))} {span} {level.exam_seconds:g} s".capitalize()  # type: ignore[arg-type]


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def _rewards_slider(
    screen: Screen, box: Box, session: Session, field: str, text: str, tip: str, **style: Any
) -> None:
    def change(value: float) -> None:
        session.edit(replace(session.level, rewards=replace(session.level.rewards, **{field: value})), field)

    Slider(screen, box, text, lambda: getattr(session.level.rewards, field), change, tip, default=0, **style)


def reward_slider(screen: Screen, box: Box, session: Session, component: Component) -> None:
    signed = component in SIGNED
    _rewards_slider(
        screen,
        box,
        session,
        component.name,
        component.label,
        f"{component.help}." + " Right rewards this, and left punishes it." * signed,
        span=(-1 if signed else 0, 1),
        step=0.05,
        show=lambda value: f"{value * 100:+.0f}" if value else "0",
    )


def lifetime_slider(screen: Screen, box: Box, session: Session) -> None:
    Slider(
        screen,
        box,
        "Lifetime",
        lambda: session.level.lifetime,
        lambda seconds: session.edit(replace(session.level, lifetime=seconds), "lifetime"),
        "How long a robot gets before it starts again. Short lives learn faster, but long tasks need time.",
        span=(MIN_LIFETIME, _LONGEST_LIFETIME),
        step=1,
        default=Level().lifetime,
        show="{:g} s".format,
    )


class MoreRewardsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session.app, "More rewards and layouts")
        self._session = session

    def build(self, area: Box) -> None:
        session = self._session
        body = self.frame(540, 214)
        row = body.cut_bottom(theme.BUTTON_HEIGHT, 20)
        Label(self, row.cut_left(70), "Layout")
        choices(
            self,
            row,
            _VARIATIONS,
            lambda: session.level.vary,
            lambda vary: session.edit(replace(session.level, vary=vary)),
        )
        left, right = body.columns(2, 32)
        Heading(self, left.cut_top(18), "Preferred distance")
        radius = round(session.trainer.world.rules.robot_radius)
        for field, (text, reward) in _DISTANCES.items():
            tip = f"The distance that {reward} pays most for. A robot is {2 * radius} units wide."
            _rewards_slider(
                self,
                left.cut_top(SLIDER_HEIGHT, 12),
                session,
                field,
                text,
                tip,
                span=(0, 80 * radius),
                step=1,
            )
        Heading(self, right.cut_top(18), "Penalties")
        for component in PENALTIES:
            reward_slider(self, right.cut_top(SLIDER_HEIGHT, 12), session, component)
        row = right.cut_bottom(theme.BUTTON_HEIGHT)
        Label(self, row.cut_left(110), "Friendly fire")
        choices(
            self,
            row,
            {False: ("Off", "Shots pass through team-mates."), True: ("On", "Shots can hit team-mates.")},
            lambda: session.level.friendly_fire,
            lambda on: session.edit(replace(session.level, friendly_fire=on)),
        )
        self.button("Done", self.close, "Go back to the field.", "primary")


class GoalDialog(Dialog):
    """The conditions are kept here as well as in the level, which has no goal while all of them are off."""

    def __init__(self, session: Session) -> None:
        text = (
            "The goal measures progress; only the rewards teach. A robot passes if it meets every condition."
        )
        super().__init__(session.app, "Goal", text)
        self._session = session
        self._fields = asdict(session.level.goal or Goal(reach="flag"))
        if not session.level.goal:
            self._fields["reach"] = None

    def build(self, area: Box) -> None:
        body = self.frame(540, 263)
        Paragraph(self, body.cut_bottom(40), lambda: describe_goal(self._session.level), theme.GOOD, size=14)
        cells = [cell for row in body.rows(4, 14) for cell in row.columns(2, 32)]
        row = cells[0].cut_bottom(theme.BUTTON_HEIGHT)
        Label(self, row.cut_left(44), "Reach")
        options: dict[str | None, tuple[str, str]] = {
            None: ("Nothing", "Robots need not get anywhere."),
            "flag": ("A flag", "Robots must get to a flag."),
            "enemy": ("Enemy", "Robots must get to an enemy."),
        }
        choices(self, row, options, lambda: self._fields["reach"], lambda reach: self._change("reach", reach))
        self._slider(cells[1], "within", "Within", "How near counts as reaching it.", (2, 40), 5)
        self._slider(
            cells[2], "keep_away", "Keep away", "Never come this near to an enemy.", (0, 80), 0, "off"
        )
        self._slider(cells[3], "hits", "Hits to score", "Hit enemies at least this often.", (0, 20), 0, "off")
        tip = "Be hit at most this often."
        self._slider(cells[4], "max_hits_taken", "Hits allowed", tip, (0, _ANY_HITS), _ANY_HITS, "any")
        tip = "Game seconds allowed."
        self._slider(cells[5], "seconds", "Time limit", tip, (0, _LONGEST_LIFETIME), 0, "the lifetime")
        tip = "Finish at most this far from the middle of the team."
        self._slider(cells[6], "together", "Stay together", tip, (0, 40), 0, "off")
        self.button("Done", self.close, "Go back to the field.", "primary")

    def _slider(
        self, box: Box, field: str, text: str, tip: str, span: tuple[int, int], default: int, off: str = ""
    ) -> None:
        """With `off`, the default position stands for no such condition."""
        absent = getattr(Goal(reach="flag"), field)
        Slider(
            self,
            box,
            text,
            lambda: default if self._fields[field] is None else self._fields[field],
            lambda value: self._change(field, absent if value == default else round(value)),
            tip,
            span=span,
            step=1,
            default=default,
            show=lambda value: off if off and value == default else f"{value:g}",
        )

    def _change(self, field: str, value: object) -> None:
        self._fields[field] = value
        try:
            goal = Goal(**self._fields)
        except ValueError:  # No condition is left.
            goal = None
        self._session.edit(replace(self._session.level, goal=goal), field)
