"""Genomes, their variation, species and compiled networks. Knows nothing of the game."""
