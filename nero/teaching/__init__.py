"""Teaching by advice and by demonstration."""
