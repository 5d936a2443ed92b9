"""Looking after saved teams, and mixing them into squads."""
