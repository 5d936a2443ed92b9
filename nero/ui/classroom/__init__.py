"""Assignments for students, and the gradebook for their teacher."""
