"""A class from assignment to marks: assignments, checks on hand-ins, the gradebook and hand-backs."""
