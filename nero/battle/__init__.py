"""Squads and the matches between them."""
