"""Choosing teams and mixing squads, for the barracks and for battles."""
