"""Join codes, and the limit on guessing them."""

import math
import secrets
import time
from collections import deque

_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that look alike on a projector.
CODE_LENGTH = 5
MAX_WRONG_GUESSES = 5  # From one address within the window.
WINDOW_SECONDS = 60


class JoinCode:
    def __init__(self) -> None:
        self.text = "".join(secrets.choice(_LETTERS) for _ in range(CODE_LENGTH))
        self._wrong: deque[tuple[float, str]] = deque()  # When, and from which address.

    def refusal(self, guess: str, address: str) -> str | None:
        """None for the right code. An address that is over the limit learns nothing from a guess."""
        now = time.monotonic()
        while self._wrong and self._wrong[0][0] <= now - WINDOW_SECONDS:
            self._wrong.popleft()
        recent = [when for when, source in self._wrong if source == address]
        if len(recent) >= MAX_WRONG_GUESSES:
            return f"Too many wrong join codes. Try again in {math.ceil(recent[0] + WINDOW_SECONDS - now)} s."
        if secrets.compare_digest("".join(filter(str.isalnum, guess)).upper().encode(), self.text.encode()):
            return None
        self._wrong.append((now, address))
        return "The join code is wrong."
