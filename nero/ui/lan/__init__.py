"""Hosting and joining a battle on a local network."""
