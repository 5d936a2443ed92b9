"""Draws a level and a frame: the camera, the art and the effects."""
