"""The controls for what a drill asks: reward sliders, the lifetime and the layout."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from nero.arena.level import MIN_LIFETIME, Level, Rewards, Variation
from nero.arena.situation import WORDS
from nero.scoring.rewards import COMPONENTS, MEET, Component
from nero.scoring.weights import goal_dispute
from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button, choices
from nero.ui.kit.dialogs import Dialog
from nero.ui.kit.painter import Painter
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import SLIDER_HEIGHT, Slider
from nero.ui.kit.widgets import Heading, Label
from nero.ui.training.conditions import ConditionsDialog
from nero.ui.training.session import Session

SIGNED, PENALTIES, ZONES = COMPONENTS[:6], COMPONENTS[6:MEET], COMPONENTS[MEET + 1 :]
LONGEST_LIFETIME = 60  # Of the sliders. Level files may go further.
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


class _NotedSlider(Slider):
    """With a few words after its name."""

    note: Callable[[], str] = str

    def paint(self, painter: Painter) -> None:
        super().paint(painter)
        words = Box(self.box.x, self.track.y - 24, self.box.w - 32, 20)
        words.cut_left(painter.text_width(self.caption), 2)
        painter.text(words, self.note(), theme.ACCENT, 11)


def _note(rewards: Rewards, component: Component) -> str:
    """Its preferred distance and its condition."""
    fields = (field for field, (_, label) in _DISTANCES.items() if label == component.label)
    notes = [f"at {distance:g}" for field in fields if (distance := getattr(rewards, field))]
    if component.name in rewards.conditions:
        notes.append(rewards.when(component.name).replace("_", " "))
    return ", ".join(notes)


def _strength(value: float) -> str:
    return f"{value * 100:+.0f}" if value else "0"


def _rewards_slider(
    screen: Screen, box: Box, session: Session, field: str, text: str, tip: str, **style: Any
) -> _NotedSlider:
    def change(value: float) -> None:
        session.edit(replace(session.level, rewards=replace(session.level.rewards, **{field: value})), field)

    default = getattr(Rewards(), field)
    return _NotedSlider(
        screen,
        box,
        text,
        lambda: getattr(session.level.rewards, field),
        change,
        tip,
        default=default,
        **style,
    )


def reward_slider(screen: Screen, box: Box, session: Session, component: Component) -> None:
    signed = component not in PENALTIES
    slider = _rewards_slider(
        screen,
        box,
        session,
        component.name,
        component.label,
        f"{component.help}." + " Right rewards this, and left punishes it." * signed,
        span=(-1 if signed else 0, 1),
        step=0.05,
        show=_strength,
    )
    slider.note = lambda: _note(session.level.rewards, component)


def goal_slider(screen: Screen, box: Box, session: Session) -> None:
    def idle() -> str:
        if session.admitted(Level()) != Level():
            return "locked"
        return "no goal" if session.level.goal is None else "resting" * bool(goal_dispute(session.level))

    name, label, help = COMPONENTS[MEET]
    tip = f"{help}. It rests while the other sliders ask for something else."
    _rewards_slider(screen, box, session, name, label, tip, span=(0, 1), step=0.05, show=_strength, idle=idle)


def lifetime_slider(screen: Screen, box: Box, session: Session) -> None:
    Slider(
        screen,
        box,
        "Lifetime",
        lambda: session.level.lifetime,
        lambda seconds: session.edit(replace(session.level, lifetime=seconds), "lifetime"),
        "How long a robot gets before it starts again. Short lives learn faster, but long tasks need time.",
        span=(MIN_LIFETIME, LONGEST_LIFETIME),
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
        body = self.frame(780, 118 + len(PENALTIES) * (SLIDER_HEIGHT + 12))
        row = body.cut_bottom(theme.BUTTON_HEIGHT, 20)
        Label(self, row.cut_left(70), "Layout")
        choices(
            self,
            row,
            _VARIATIONS,
            lambda: session.level.vary,
            lambda vary: session.edit(replace(session.level, vary=vary)),
        )
        left, right, zones = body.columns(3, 32)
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
        Heading(self, zones.cut_top(18), "Zones")
        for component in ZONES:
            reward_slider(self, zones.cut_top(SLIDER_HEIGHT, 12), session, component)
        Button(
            self,
            zones.cut_bottom(theme.BUTTON_HEIGHT),
            "Conditions…",
            lambda: session.app.push(ConditionsDialog(session)),
            "Make a slider count only at times, such as when hurt or after the flag.",
        )
        self.button("Done", self.close, "Go back to the field.", "primary")


def move_to_level(session: Session, level: Level) -> None:
    """A level comes with sliders of its own, which replace the player's only if the player says so."""
    level = session.admitted(level)
    if level.rewards == session.level.rewards:
        if level.lifetime != session.level.lifetime:
            session.app.toast(f"Lifetime is now {level.lifetime:g} s, as this level has it.")
        session.edit(level)
    else:
        session.app.push(SlidersDialog(session, level))


class SlidersDialog(Dialog):
    def __init__(self, session: Session, level: Level) -> None:
        text = f"{level.name or 'This level'} comes with other rewards than yours."
        if level.lifetime != session.level.lifetime:
            text += f" Either way, Lifetime becomes {level.lifetime:g} s."
        super().__init__(session.app, "Which sliders?", text)
        self._session, self._level = session, level

    def build(self, area: Box) -> None:
        level, mine = self._level, self._session.level.rewards
        labels = {component.name: component.label for component in COMPONENTS}
        labels |= {field: f"Distance {text.lower()}" for field, (text, _) in _DISTANCES.items()}
        rows = [("", "Yours", "The level's")]
        for field, label in labels.items():
            yours, its = getattr(mine, field), getattr(level.rewards, field)
            if yours != its:
                show = "{:g}".format if field in _DISTANCES else _strength
                rows.append((label, show(yours), show(its)))
            if mine.when(field) != level.rewards.when(field):
                rows.append((label, WORDS[mine.when(field)], WORDS[level.rewards.when(field)]))
        for box, (label, *values) in zip(
            self.frame(500, 24 * len(rows)).rows(len(rows), 0), rows, strict=True
        ):
            for value in reversed(values):
                Label(self, box.cut_right(150), value, theme.TEXT if label else theme.MUTED, align="right")
            Label(self, box, label)
        load = partial(self._session.edit, level)
        self.button("Use the level's", partial(self.finish, load), "Load it with its own sliders.", "primary")
        keep = partial(self._session.edit, replace(level, rewards=mine))
        self.button(
            "Keep mine", partial(self.finish, keep), "Load its field and goal, and keep your sliders."
        )
        self.cancel_button()
