"""What one robot senses, drawn on the field around it."""

import math

import pygame

from nero.arena.rules import Rules, Sensor
from nero.jit import Floats, Record
from nero.ui.field import shapes
from nero.ui.field.art import ENEMY, FLAG, GROUND, LEAF, SAND, SUCCESS, WHITE, Colour, mix
from nero.ui.field.camera import Camera, Pair

_SILENT = 0.02  # Weaker readings are not drawn.
_RADAR_RADII = 16  # A slice that reads 1 is this many robot radii long.


def draw_senses(
    surface: pygame.Surface, camera: Camera, rules: Rules, figure: Record, inputs: Floats
) -> None:
    """Radar slices grow with their reading, and rays end where they meet something."""
    centre, heading = camera.to_screen((float(figure["x"]), float(figure["y"]))), float(figure["heading"])
    readings = dict(zip(rules.input_names, inputs.tolist(), strict=True))
    radar_length = max(_RADAR_RADII * rules.robot_radius * camera.scale, 50)

    def toward(degrees: float, pixels: float) -> Pair:
        angle = heading + math.radians(degrees)
        return centre[0] + pixels * math.cos(angle), centre[1] - pixels * math.sin(angle)

    def arrowhead(bearing: float, colour: Colour) -> None:
        corners = ((bearing + 12, 0.32), (bearing, 0.4), (bearing - 12, 0.32))
        pygame.draw.aalines(
            surface, colour, False, [toward(way, share * radar_length) for way, share in corners]
        )

    clip = surface.get_clip()
    surface.set_clip(camera.viewport.clip(clip))
    for sensor in rules.sensors:
        colour = _colour(sensor)
        for index, name in enumerate(sensor.inputs):
            reading = 1 - readings[name] if sensor.reads_distance else readings[name]
            if sensor.kind == "radar" and reading > _SILENT:
                low, high = sensor.edges[index]
                start, end = heading + math.radians(low), heading + math.radians(low + (high - low) % 360)
                wedge = [centre, *shapes.arc(centre, reading * radar_length, start, end, 12)]
                shapes.wash(surface, colour, 60, wedge)
                pygame.draw.aalines(surface, mix(colour, GROUND, 0.3), True, wedge)
            elif sensor.kind == "rays" and (reading > _SILENT or sensor.needs is None):
                tip = toward(sensor.angles[index], (1 - reading) * sensor.reach * camera.scale)
                shapes.line(surface, mix(colour, GROUND, 0.3 if reading > _SILENT else 0.78), centre, tip)
                if reading > _SILENT:
                    pygame.draw.aacircle(surface, colour, tip, 3)
    if readings.get("on_target"):
        reach = min(
            rules.chassis[figure["chassis"]].gun_range * camera.scale, math.hypot(*camera.viewport.size)
        )
        shapes.dashes(surface, ENEMY, [centre, toward(0, reach)])
    ahead, left = readings.get("friends_ahead", 0), readings.get("friends_left", 0)
    if math.hypot(ahead, left) + readings.get("friends_distance", 0) > _SILENT:
        turns = readings.get("friends_bearing", 0.5 + math.atan2(left, ahead) / math.tau)
        arrowhead(360 * turns - 180, SUCCESS)
    for thing, colour in (("cover", SAND), ("brush", mix(LEAF, WHITE, 0.3))):
        ahead, left = readings.get(f"{thing}_ahead", 0), readings.get(f"{thing}_left", 0)
        if math.hypot(ahead, left) > _SILENT:
            arrowhead(math.degrees(math.atan2(left, ahead)), colour)
    surface.set_clip(clip)


def _colour(sensor: Sensor) -> Colour:
    return {"flag": FLAG, "enemy": ENEMY, "gun": ENEMY}.get(sensor.needs or "", WHITE)
