"""Choosing squads, and watching them fight."""
