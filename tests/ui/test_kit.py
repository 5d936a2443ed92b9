import random
import signal
import threading

import pygame
import pytest

from nero.errors import NeroError
from nero.files.autosave import abandoned
from nero.files.preferences import read_preferences
from nero.ui.kit.box import Box
from nero.ui.kit.buttons import Button
from nero.ui.kit.dialogs import AskText, Confirm, Message, Pick
from nero.ui.kit.file_dialog import PickFile
from nero.ui.kit.listbox import Row
from nero.ui.kit.progress import Progress
from nero.ui.kit.screen import Screen
from nero.ui.kit.slider import Slider
from nero.ui.kit.speed import TickClock, speed_bar
from nero.ui.kit.widgets import Label, Panel, Section, TextEntry
from nero.ui.menu import MainMenu
from tests.ui.monkey import UNSEEN


class Bench(Screen):
    def __init__(self, app):
        super().__init__(app)
        self.value, self.text, self.ticks, self.stray = 0.0, "", 0, []
        self.clock = TickClock(self.run)

    def run(self, ticks):
        self.ticks += ticks

    def build(self, area):
        box = Panel(self, area.cut_left(420)).inner
        change = lambda value: setattr(self, "value", value)  # noqa: E731
        Slider(
            self, box.cut_top(36), "Dial", lambda: self.value, change, "?", span=(-1, 1), step=0.1, default=0
        )
        typed = lambda text: setattr(self, "text", text)  # noqa: E731
        TextEntry(self, box.cut_top(36), self.text, typed, "?", placeholder="Name")
        speed_bar(self, box.cut_top(28), self.clock)
        Button(self, box.cut_top(28), "Fail", self.fail, "It fails.")
        Section(self, lambda: self.value > 0, lambda: self.value > 0 and Label(self, box, "Positive"))

    def fail(self):
        raise NeroError("<b>x.json</b>: it is damaged")

    def update(self, seconds):
        self.clock.advance(seconds)

    def handle(self, event):
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEWHEEL):
            self.stray.append(event)


@pytest.fixture
def bench(driver):
    return driver.open(Bench(driver.app))


def test_slider_takes_track_clicks_drags_wheel_arrows_and_double_clicks(driver, bench):
    driver.slide("Dial", 0.5)
    assert bench.value == 0.5
    assert driver.sees("Positive")
    driver.wheel("Dial", 2)
    assert bench.value == 0.7
    driver.press("Left")
    assert bench.value == 0.6
    driver.drag(driver.find("Dial", Slider).track.center, (0, 700))
    assert bench.value == -1
    assert not driver.sees("Positive")
    driver.click("Dial", times=2)
    assert bench.value == 0


def test_nothing_falls_through_a_panel_or_a_dialog(driver, bench):
    driver.click((200, 600))
    driver.wheel((200, 600), 1)
    driver.open(Message(driver.app, "Title", "Text"))
    driver.click((1200, 600))
    driver.press("Space")
    assert not bench.stray
    assert not bench.clock.paused
    driver.press("Esc")
    driver.click((1200, 600))
    assert len(bench.stray) == 1


def test_no_hotkey_fires_while_typing_and_text_survives_a_resize(driver, bench):
    driver.click("Name")
    driver.type("a 4n")
    driver.resize((1600, 1000))
    assert (bench.text, bench.clock.paused, bench.clock.speed) == ("a 4n", False, 1)
    assert driver.find("Name", TextEntry).get_text() == "a 4n"
    driver.press("Space")
    assert bench.clock.paused


def test_speeds_run_their_share_of_ticks_and_step_runs_one(driver, bench):
    for text, ticks in (("1×", 4), ("4×", 16), ("16×", 64), ("64×", 256), ("Pause", 0)):
        driver.click(text)
        bench.ticks = 0
        driver.frames(4)
        assert bench.ticks == ticks
    driver.click("Step")
    driver.frames(3)
    assert bench.ticks == 1
    driver.click("Max")
    driver.frames()
    assert bench.ticks > 1


def test_a_drag_acts_once_a_frame_however_often_the_mouse_reports(driver, bench, monkeypatch):
    seen = []
    monkeypatch.setattr(bench, "dispatch", seen.append)
    moves = [pygame.Event(pygame.MOUSEMOTION, pos=(x, 9), rel=(1, 0), buttons=(1, 0, 0)) for x in range(8)]
    driver.app.frame(0, moves)
    assert [(event.pos, event.rel) for event in seen] == [((7, 9), (8, 0))]


def test_a_button_acts_only_if_pressed_and_released_on_it(driver, bench):
    done = []
    Button(bench, Box(900, 600, 80, 30), "Act", lambda: done.append(1), "Act.")
    driver.drag("Act", (5, 715))
    driver.drag((5, 715), "Act")
    assert not done
    driver.click("Act")
    assert (done, pygame.key.get_repeat()[0]) == ([1], 0)


def test_an_error_becomes_a_message(driver, bench):
    driver.click("Fail")
    assert driver.sees("<b>x.json</b>: it is damaged")
    driver.press("Enter")
    assert driver.screen is bench


def test_enter_confirms_and_esc_goes_back(driver, bench):
    answers = []
    for key in ("Esc", "Enter"):
        driver.open(Confirm(driver.app, "Sure?", "", "Yes", lambda key=key: answers.append(key)))
        driver.press(key)
    driver.open(AskText(driver.app, "Name", "", "old", "Save", answers.append))
    driver.type(" Émile ")
    driver.press("Enter")
    assert answers == ["Enter", "Émile"]
    assert driver.screen is bench


def test_a_long_list_scrolls_and_takes_keys(driver, bench):
    picked, rows = [], [Row(number, f"row {number}") for number in range(40)]
    driver.open(Pick(driver.app, "Pick", "", rows, "Use", picked.append))
    driver.click("row 30")
    driver.press("Down")
    driver.press("Enter")
    driver.open(Pick(driver.app, "Pick", "", rows, "Use", picked.append))
    driver.click("row 3", times=2)
    assert picked == [31, 3]


def test_saving_a_file_adds_the_suffix_and_asks_before_replacing(driver, bench, tmp_path):
    (tmp_path / "reports").mkdir()
    (tmp_path / "reports" / "a_b.csv").touch()
    chosen = []
    driver.open(PickFile(driver.app, "Save", (".csv",), chosen.append, save_as="a/b"))
    driver.click("reports")
    driver.press("Enter")
    assert not chosen
    driver.click("Replace")
    assert chosen == [tmp_path / "reports" / "a_b.csv"]
    assert driver.screen is bench


@pytest.mark.parametrize(
    "text", ["\0\ud800", "<img src='x'>", "pygame-gui.OK", "W" * 100_000, *UNSEEN], ids=len
)
def test_any_text_is_drawn_within_its_box(driver, text):
    box, surface = Box(100, 100, 120, 40), driver.app.surface
    surface.fill("black")
    driver.app.painter.text(box, text)
    driver.app.painter.paragraph(box, text)
    surface.fill("black", box)
    assert not pygame.surfarray.array3d(surface).any()


@pytest.mark.parametrize("unseen", [*UNSEEN, "\0", "\n", "\ud800"], ids=ascii)
def test_no_text_crashes_a_text_box_however_it_is_entered_and_edited(driver, bench, monkeypatch, unseen):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: unseen)
    dialog = driver.open(AskText(driver.app, unseen, unseen, unseen, "OK", print))
    dice, box = random.Random(0), driver.find("", TextEntry).box
    keys = ["left", "right", "shift+left", "shift+right", "home", "backspace", "delete", "ctrl+a", "ctrl+v"]
    for _ in range(25):
        driver.post(pygame.TEXTINPUT, text=dice.choice([unseen, unseen, "a", " "]))
        driver.press(dice.choice(keys))
        driver.press(dice.choice(keys))
    driver.click((box.x + 12, box.centery), times=2)
    assert driver.screen is dialog


def test_a_text_box_keeps_the_unseen_characters_that_spell_a_word(driver, bench):
    driver.click("Name")
    driver.type("\u200cab\u200cc")
    assert bench.text == "\u200cab\u200cc"


def test_f1_lists_the_keys_and_controls_have_tooltips(driver, bench):
    driver.move("Fail")
    assert bench.tip_at_pointer() == "It fails."
    driver.press("F1")
    assert driver.sees("Run exactly one tick")
    driver.press("F1")
    assert driver.screen is bench


def test_f1_tells_of_sliders_only_where_there_are_some(driver, bench):
    driver.press("F1")
    assert driver.sees("Nudge a slider")
    driver.open(MainMenu(driver.app))
    driver.press("F1")
    assert not driver.sees("Nudge a slider")


def test_a_long_job_waits_for_a_stopped_one_to_tidy_up(driver, bench):
    begun, released, events = threading.Event(), threading.Event(), []

    def slow():
        try:
            begun.set()
            released.wait()
            yield 0, ""
        finally:
            events.append("tidied")

    def quick():
        events.append("started")
        yield 1, ""
        return "done"

    driver.open(Progress(driver.app, "Slow", slow(), events.append, "?"))
    begun.wait()
    driver.click("Stop")
    driver.open(Progress(driver.app, "Quick", quick(), events.append, "?"))
    released.set()
    driver.wait(lambda: driver.screen is bench)
    assert events == ["tidied", "started", "done"]


def test_settings_take_effect_and_persist(driver):
    driver.open(MainMenu(driver.app))
    driver.click("Settings")
    driver.click("110%")
    driver.click("Muted")
    driver.slide("Volume", 0.25)
    saved = read_preferences()
    assert (saved.scale, saved.muted, saved.volume) == (1.1, True, 0.25)
    assert (driver.app.scale, driver.app.sounds.muted) == (1.1, True)


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_stop_closes_the_window_and_keeps_the_training(driver, training, monkeypatch, home, name):
    driver.frames(40)
    monkeypatch.setattr(signal, "getsignal", lambda _: signal.SIG_DFL)  # Even under `nohup`.
    monkeypatch.setattr(driver.app, "next_frame", lambda: signal.raise_signal(signal.Signals[name]))
    driver.app.run()
    [entry] = abandoned(driver.app.library)
    assert entry.trained_seconds == training.session.trainer.seconds and any((home / "logs").iterdir())
