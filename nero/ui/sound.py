"""Sound effects, synthesised when first played."""

import io
import math
import wave
from typing import NamedTuple

import numpy as np
import pygame

from nero.arena.frame import Frame

_RATE = 22_050  # Samples a second.
_CHANNELS = 16
_MAX_GAP = 8  # Ticks between frames. A game that runs faster would be one long roar, so it is silent.


class Tone(NamedTuple):
    """Notes played one after another, each a sine that slides in pitch and dies away, mixed with noise."""

    hertz: tuple[float, ...]
    seconds: float  # Of each note.
    loudness: float
    slide: float = 1.0  # The last pitch of a note over its first.
    noise: float = 0.0  # Share of the mix.


TONES = {
    "click": Tone((900,), 0.035, 0.2, slide=0.7),
    "place": Tone((260,), 0.1, 0.45, slide=0.5, noise=0.15),
    "erase": Tone((500,), 0.12, 0.3, slide=0.3, noise=0.4),
    "error": Tone((220, 165), 0.13, 0.4),
    "go": Tone((440, 440, 880), 0.11, 0.35),
    "success": Tone((523, 659, 784, 1047), 0.13, 0.4),
    "defeat": Tone((392, 330, 262, 196), 0.18, 0.4),
    "shot": Tone((1100,), 0.09, 0.08, slide=0.25, noise=0.3),
    "hit": Tone((320,), 0.07, 0.14, slide=0.6, noise=0.6),
    "explosion": Tone((90,), 0.55, 0.55, slide=0.35, noise=0.7),
    "arrival": Tone((1175, 1568), 0.05, 0.07),
}


def synthesise(tone: Tone) -> bytes:
    """The tone as a WAV file, which the mixer converts to whatever the device wants."""
    time = np.linspace(0, 1, round(tone.seconds * _RATE))
    envelope = np.minimum(time * tone.seconds / 0.003, 1) * (1 - time) ** 2
    notes = []
    for hertz in tone.hertz:
        sine = np.sin(np.cumsum(math.tau * hertz * tone.slide**time / _RATE))
        # Noise takes the note's pitch too: low notes rumble and high ones hiss.
        grains = np.random.default_rng(0).uniform(-1, 1, round(8 * hertz * tone.seconds))
        noise = np.interp(time, np.linspace(0, 1, len(grains)), grains)
        notes.append(((1 - tone.noise) * sine + tone.noise * noise) * envelope)
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, _RATE, 0, "NONE", ""))
        writer.writeframes((np.concatenate(notes) * tone.loudness * 32767).astype(np.int16).tobytes())
    return file.getvalue()


class Sounds:
    """Needs `pygame.init()` first, and stays silent if that found no audio device."""

    def __init__(self, volume: float = 1.0, muted: bool = False) -> None:
        self.volume, self.muted = volume, muted  # Volume runs from 0 to 1.
        self._sounds: dict[str, pygame.mixer.Sound] = {}
        self._tick = 0
        if pygame.mixer.get_init():
            pygame.mixer.set_num_channels(_CHANNELS)

    def play(self, name: str) -> None:
        if self.muted or not pygame.mixer.get_init():
            return
        if name not in self._sounds:
            self._sounds[name] = pygame.mixer.Sound(io.BytesIO(synthesise(TONES[name])))
        sound = self._sounds[name]
        if sound.get_num_channels() < 3:  # Fifty guns must not be fifty times as loud as one.
            sound.set_volume(self.volume)
            sound.play()

    def hear(self, frame: Frame) -> None:
        """Play what has happened since the frame last heard."""
        gap, self._tick = frame.tick - self._tick, frame.tick
        if not 0 < gap <= _MAX_GAP:
            return
        figures = frame.figures
        hurt = figures["hurt_age"] < gap
        events = {
            "shot": figures["shot_age"] < gap,
            "hit": hurt,
            "explosion": hurt & (figures["health"] == 0),
            "arrival": figures["arrival_age"] < gap,
        }
        for name, robots in events.items():
            if robots.any():
                self.play(name)
