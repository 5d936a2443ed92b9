"""A human at the controls of one robot, by keyboard or gamepad."""

import pygame

CONTROLS = "W A S D or the arrow keys drive, Space fires. On a gamepad: left stick and any button."

_FORWARD, _BACK = {pygame.K_w, pygame.K_UP}, {pygame.K_s, pygame.K_DOWN}
_LEFT, _RIGHT = {pygame.K_a, pygame.K_LEFT}, {pygame.K_d, pygame.K_RIGHT}
_KEYS = _FORWARD | _BACK | _LEFT | _RIGHT | {pygame.K_SPACE}
_DEAD_ZONE = 0.15  # A stick at rest does not read exactly zero.


class Pilot:
    def __init__(self) -> None:
        # A gamepad sends events only while it is held open.
        self._pads = [pygame.Joystick(index) for index in range(pygame.joystick.get_count())]
        self.let_go()

    def let_go(self) -> None:
        """Forget what is held down, for when the releases will go elsewhere."""
        self._keys: set[int] = set()
        self._buttons: set[int] = set()
        self._stick = [0.0, 0.0]  # Right and down are positive.

    def handle(self, event: pygame.event.Event) -> bool:
        """True if the event was one of the controls."""
        if event.type == pygame.KEYDOWN and event.key in _KEYS:
            if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
                return False  # Ctrl+S still saves.
            self._keys.add(event.key)
        elif event.type == pygame.KEYUP and event.key in _KEYS:
            self._keys.discard(event.key)
        elif event.type == pygame.JOYAXISMOTION and event.axis < 2:
            self._stick[event.axis] = event.value if abs(event.value) > _DEAD_ZONE else 0.0
        elif event.type == pygame.JOYHATMOTION:
            self._stick = [event.value[0], -event.value[1]]
        elif event.type == pygame.JOYBUTTONDOWN:
            self._buttons.add(event.button)
        elif event.type == pygame.JOYBUTTONUP:
            self._buttons.discard(event.button)
        else:
            if event.type == pygame.JOYDEVICEADDED:
                self._pads.append(pygame.Joystick(event.device_index))
            elif event.type in (pygame.WINDOWFOCUSLOST, pygame.JOYDEVICEREMOVED):
                self.let_go()
            return False
        return True

    def action(self) -> tuple[float, float, bool]:
        """Drive (forward positive) and turn (left positive), each from -1 to 1, and whether to fire."""
        drive = bool(self._keys & _FORWARD) - bool(self._keys & _BACK)
        turn = bool(self._keys & _LEFT) - bool(self._keys & _RIGHT)
        fire = pygame.K_SPACE in self._keys or bool(self._buttons)
        return drive or -self._stick[1], turn or -self._stick[0], fire
