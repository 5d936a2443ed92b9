"""Garrison, a mode of play after Legion II: five robots that share a brain guard three towns from raiders."""
