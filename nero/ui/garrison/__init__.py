"""Garrison in the window."""
