"""Sparring in the window: the choice of opponents and arenas, and the screen that shows it."""
