"""Sparring: evolving a team on real battles."""
