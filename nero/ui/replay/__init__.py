"""Watching, saving and exporting recorded battles."""
