"""Rewards, the trainer, exams and plans."""
