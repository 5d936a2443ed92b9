"""The base of every screen and dialog."""

import functools
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import pygame
from pygame_gui import UIManager
from pygame_gui.core import UIAppearanceTheme
from pygame_gui.core.resource_loaders import BlockingThreadedResourceLoader
from pygame_gui.elements import UITextEntryLine

from nero.ui.kit import theme
from nero.ui.kit.box import Box
from nero.ui.kit.entry_font import EntryFont
from nero.ui.kit.painter import Painter
from nero.ui.kit.widgets import Hotkey, Widget, now

_TIP_DELAY = 0.45  # Seconds for which the pointer must rest.
_TIP_WIDTH = 280
_TOAST_RISE = 136  # Clear of the charts or buttons along the foot of a screen.
_KEY_NAMES = {pygame.K_RETURN: "enter", pygame.K_KP_ENTER: "enter", pygame.K_ESCAPE: "esc"}
_NOWHERE = (-1, -1)


class Shell(Protocol):
    """All that the kit's screens and dialogs know of the app."""

    painter: Painter
    scale: float
    pointer: tuple[int, int]
    pointer_rest: float
    double_click: bool
    folder: Path
    worker: ThreadPoolExecutor

    @property
    def area(self) -> Box: ...

    @property
    def top(self) -> "Screen | None": ...

    def push(self, screen: "Screen") -> None: ...

    def close(self, screen: "Screen") -> None: ...

    def play(self, sound: str) -> None: ...


def key_name(event: pygame.Event) -> str:
    """Such as "ctrl+shift+z". The Command key counts as Ctrl."""
    ctrl = "ctrl+" if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META) else ""
    shift = "shift+" if event.mod & pygame.KMOD_SHIFT else ""
    return ctrl + shift + _KEY_NAMES.get(event.key, pygame.key.name(event.key))


class _Theme(UIAppearanceTheme):
    def __init__(self, scale: float) -> None:
        loader = BlockingThreadedResourceLoader()
        super().__init__(loader, "en")
        self._entry_font = EntryFont(round(theme.ENTRY_FONT_SIZE * scale))
        self.load_theme(theme.gui_theme(scale))
        loader.start()
        loader.update()

    def get_font(self, combined_element_ids: list[str]) -> EntryFont:
        return self._entry_font


_loaded_theme = functools.lru_cache(maxsize=2)(_Theme)


class _Manager(UIManager):
    """Shares one theme between screens, and hovers only while its screen is on top."""

    def __init__(self, screen: "Screen") -> None:
        self._screen = screen
        super().__init__(screen.app.painter.surface.get_size(), enable_live_theme_updates=False)

    def create_new_theme(self, theme_path: Any = None) -> UIAppearanceTheme:
        return _loaded_theme(self._screen.scale)

    def _update_mouse_position(self) -> None:
        app = self._screen.app
        self.mouse_position = app.pointer if app.top is self._screen else _NOWHERE


class Screen:
    """Subclasses keep their state in attributes and make widgets in `build`, which runs on every resize.

    Only the top screen gets input. An `overlay` leaves the screen below it running and in view. A screen
    that needs more of the app than a `Shell` declares `app: App`.
    """

    overlay = False
    gestures: tuple[tuple[str, str], ...] = ()  # What F1 lists beside the hotkeys: (input, effect).

    manager: UIManager
    toast_bottom: int  # `build` raises it where a toast would hide something.

    def __init__(self, app: Shell) -> None:
        self.app = app
        self.widgets: list[Widget] = []

    def build(self, area: Box) -> None:
        """Make the widgets. `area` is the whole window, and at least 1024 x 640."""

    def handle(self, event: pygame.Event) -> None:
        """An event that no widget or hotkey took. Positions are in pixels."""

    def update(self, seconds: float) -> None:
        """Advance by the real time since the last frame."""

    def draw(self, painter: Painter) -> None:
        """Draw what lies behind the widgets."""

    @property
    def animated(self) -> bool:
        """While this is false and the player does nothing, the game sleeps between frames."""
        return False

    def back(self) -> None:
        """Esc was pressed."""
        self.close()

    def covered(self) -> None:
        """Another screen, now `app.top`, has taken the input: let go of held keys and drags."""

    def revealed(self) -> None:
        """This is the top screen again."""

    def closing(self) -> None:
        """The screen is being left, or the game is quitting or has crashed: keep the player's work."""

    def close(self) -> None:
        self.app.close(self)

    def open_if_on_top(self, screen: "Screen") -> None:
        """For a screen that was made in the background, while the player may have gone elsewhere."""
        if self.app.top is self:
            self.app.push(screen)

    def rebuild(self) -> None:
        self.widgets = []
        pygame.key.set_repeat(0)  # The widget that has the focus turns it on.
        self.manager = _Manager(self)
        self.toast_bottom = self.app.area.bottom - _TOAST_RISE
        self.build(self.app.area)

    @property
    def scale(self) -> float:
        return self.app.scale

    @property
    def double_click(self) -> bool:
        return self.app.double_click

    def click(self) -> None:
        self.app.play("click")

    @property
    def pointer(self) -> tuple[float, float]:
        """In interface units."""
        x, y = self.app.pointer if self.app.top is self else _NOWHERE
        return x / self.app.scale, y / self.app.scale

    @property
    def pointer_on_widget(self) -> bool:
        pointer = self.pointer
        return any(widget.solid and widget.box.collidepoint(pointer) for widget in self.widgets)

    @property
    def typing(self) -> bool:
        focused = self.manager.get_focus_set() or ()
        return any(isinstance(item, UITextEntryLine) and item.alive() for item in focused)

    @property
    def hotkeys(self) -> list[Hotkey]:
        return [widget for widget in self.widgets if isinstance(widget, Hotkey)]

    def dispatch(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._dispatch_key(event)
            return
        blocked = event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL) and self.pointer_on_widget
        consumed = self.manager.process_events(event)
        # A release always goes through, to end a drag that strayed over a panel.
        if self.app.top is self and (event.type == pygame.MOUSEBUTTONUP or not (blocked or consumed)):
            self.handle(event)

    def _dispatch_key(self, event: pygame.Event) -> None:
        name = key_name(event)
        hotkey = next((hotkey for hotkey in reversed(self.hotkeys) if hotkey.key.lower() == name), None)
        if name == "esc":
            self.back()
        elif self.typing and not (hotkey and name in ("enter", "ctrl+enter")):
            self.manager.process_events(event)
        elif not self.typing and self.manager.process_events(event):
            return
        elif hotkey:
            hotkey.action()
        else:
            self.handle(event)

    def refresh_widgets(self) -> None:
        for widget in self.widgets:  # Sections come before their members, and append those they remake.
            widget.refresh()

    def refresh(self, seconds: float) -> None:
        self.refresh_widgets()
        self.manager.update(seconds)

    def render(self, painter: Painter) -> None:
        self.draw(painter)
        for widget in self.widgets:
            widget.paint_behind(painter)
        self.manager.draw_ui(painter.surface)
        for widget in self.widgets:
            widget.paint(painter)

    def tip_at_pointer(self) -> str:
        pointer = self.pointer
        tips = (now(widget.tip) for widget in reversed(self.widgets) if widget.box.collidepoint(pointer))
        return next(filter(None, tips), "")

    def render_tip(self, painter: Painter) -> None:
        if self.app.pointer_rest < _TIP_DELAY or not (tip := self.tip_at_pointer()):
            return
        width = min(_TIP_WIDTH, max(painter.text_width(line, 12) for line in tip.split("\n")) + 2)
        x, y = self.pointer
        box = Box(x + 10, y + 22, width + 20, painter.paragraph_height(tip, width, 12) + 14)
        if box.bottom > self.app.area.bottom:
            box.bottom = int(y) - 12
        box.clamp_ip(self.app.area.inset(4))
        painter.box(box, theme.BACKGROUND, 6, border=theme.FAINT)
        painter.paragraph(box.inset(10, 7), tip, theme.TEXT, 12)
