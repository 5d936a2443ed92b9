"""Battles over a local network. The host simulates, and both players watch the frames that it records."""
