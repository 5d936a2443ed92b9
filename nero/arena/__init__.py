"""Levels, rules, physics, sensors, weapons and the world tick."""
