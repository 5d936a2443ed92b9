"""Evaluation: rewards, goals and paths, and the drills and exams that score brains by them."""
