import numpy as np
import pygame
import pytest

from nero.arena.frame import FIGURE, Frame
from nero.ui.pilot import Pilot
from nero.ui.sound import TONES, Sounds


@pytest.fixture
def mixer(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.mixer.quit()
    pygame.mixer.init()
    yield
    pygame.mixer.quit()


@pytest.mark.parametrize("name", TONES)
def test_every_sound_is_audible_at_the_chosen_volume(mixer, name):
    Sounds(0.5).play(name)
    sound = pygame.mixer.Channel(0).get_sound()
    assert sound.get_volume() == 0.5
    assert 500 < np.abs(pygame.sndarray.array(sound).astype(int)).max() < 32_000


def test_mute_is_silent(mixer):
    Sounds(muted=True).play("success")
    assert not pygame.mixer.get_busy()


def test_no_audio_device_is_no_error():
    pygame.mixer.quit()
    Sounds().play("success")
    assert pygame.mixer.get_init() is None


def test_an_event_is_heard_once_and_not_at_high_speed():
    figures = np.zeros(1, FIGURE)
    figures["shot_age"] = figures["arrival_age"] = 200
    sounds, heard = Sounds(), []
    sounds.play = heard.append
    for tick in (1, 1, 100):
        sounds.hear(Frame(tick, figures))
    assert heard == ["hit", "explosion"]


@pytest.fixture
def pilot():
    pygame.joystick.init()
    return Pilot()


def test_keys_steer_until_released_or_the_window_loses_focus(pilot):
    for key in (pygame.K_w, pygame.K_RIGHT, pygame.K_SPACE):
        assert pilot.handle(pygame.Event(pygame.KEYDOWN, key=key, mod=0))
    assert pilot.action() == (1, -1, True)
    pilot.handle(pygame.Event(pygame.KEYUP, key=pygame.K_w, mod=0))
    assert not pilot.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_s, mod=pygame.KMOD_LCTRL))
    assert pilot.action() == (0, -1, True)
    pilot.handle(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert pilot.action() == (0, 0, False)


def test_a_gamepad_steers_and_a_stick_at_rest_does_not(pilot):
    pilot.handle(pygame.Event(pygame.JOYAXISMOTION, axis=1, value=-0.8))
    pilot.handle(pygame.Event(pygame.JOYAXISMOTION, axis=0, value=0.05))
    pilot.handle(pygame.Event(pygame.JOYBUTTONDOWN, button=0))
    assert pilot.action() == (0.8, 0, True)
