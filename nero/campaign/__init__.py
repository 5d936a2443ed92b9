"""The campaign: missions, how they are judged, and the player's progress."""
