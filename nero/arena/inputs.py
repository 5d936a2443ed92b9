"""The table of the standard sensors, and the column of each among a brain's inputs."""

from nero.arena.rules import Need, Sensor

# Read by kernels.
# Radar slices lie between these bearings on either side, with one slice dead ahead.
SLICE_EDGES = (3.0, 12.0, 40.0, 100.0)
SLICE_NAMES = ("ahead", "just_{}", "front_{}", "{}", "back_{}")
WALL_RAYS = {"back_left": 130, "left": 90, "front_left": 50, "just_left": 20, "ahead": 0}
FIRE_RAYS = {"left": 90, "front_left": 30}
RAY_REACH = 20.0


def _radar(thing: Need, label: str, serves: tuple[str, ...]) -> Sensor:
    bounds = list(zip((-SLICE_EDGES[0], *SLICE_EDGES), (*SLICE_EDGES, 180.0), strict=True))
    edges = (*bounds[:0:-1], bounds[0], *((-high, -low) for low, high in bounds[1:]))
    names = [name.format("left") for name in SLICE_NAMES[::-1]]
    names += [name.format("right") for name in SLICE_NAMES[1:]]
    inputs = tuple(f"{thing}_{name}" for name in names)
    middles = tuple((low + high) / 2 for low, high in edges)
    return Sensor(f"{thing}_radar", label, "radar", inputs, middles, edges, needs=thing, serves=serves)


def _rays(name: str, label: str, thing: str, left: dict[str, int], needs: Need | None, serves: str) -> Sensor:
    rays = left | {ray.replace("left", "right"): -angle for ray, angle in reversed(left.items())}
    inputs, angles = tuple(f"{thing}_{ray}" for ray in rays), tuple(map(float, rays.values()))
    return Sensor(name, label, "rays", inputs, angles, reach=RAY_REACH, needs=needs, serves=(serves,))


def _pointer(thing: Need, label: str, serves: tuple[str, ...]) -> Sensor:
    inputs = f"{thing}_ahead", f"{thing}_left", f"in_{thing}"
    return Sensor(thing, label, "value", inputs, needs=thing, sided=inputs[1:2], serves=serves)


def _zones(colour: Need) -> tuple[Sensor, Sensor]:
    label, serves = f"{colour.capitalize()} zone", (f"{colour}_zone",)
    values = Sensor(
        serves[0], label, "value", (f"{colour}_near", f"in_{colour}"), needs=colour, serves=serves
    )
    return _radar(colour, f"{colour.capitalize()} radar", serves), values


_FIGHTING = ("approach_enemy", "hit_target", "avoid_fire")
_WALLS = _rays("rangefinders", "Walls", "wall", WALL_RAYS, None, "walls")
_FIRE = _rays("line_of_fire", "Line of fire", "fire", FIRE_RAYS, "gun", "avoid_fire")
SENSORS = (
    _radar("enemy", "Enemy radar", _FIGHTING),
    Sensor("enemy_near", "Enemy near", "value", ("enemy_near",), needs="enemy", serves=_FIGHTING),
    Sensor("on_target", "On target", "value", ("on_target",), needs="enemy", serves=("hit_target",)),
    _radar("flag", "Flag radar", ("approach_flag",)),
    Sensor("flag_near", "Flag near", "value", ("flag_near",), needs="flag", serves=("approach_flag",)),
    _WALLS,
    _FIRE,
    Sensor(
        "centre_of_mass",
        "Friends",
        "value",
        ("friends_ahead", "friends_left", "friends_far"),
        needs="team",
        sided=("friends_left",),
        serves=("stick_together", "spare_friends"),
    ),
    Sensor("bias", "Bias", "value", ("bias",)),
    # New sensors go last: programs count on the columns of an environment's observations.
    Sensor(
        "self",
        "Self",
        "value",
        ("health_lost", "reloading", "just_hit"),
        needs="self",
        serves=(*_FIGHTING, "hurt", "reloading"),
    ),
    _pointer("cover", "Cover", _FIGHTING),
    _pointer("brush", "Brush", _FIGHTING),
    # `situation.py` fills in these, so that they cost nothing in a level that lacks them.
    *_zones("green"),
    *_zones("red"),
    Sensor("signal", "Signal", "value", ("signal",), needs="signal", serves=("signal",)),
)

_COLUMN = [name for sensor in SENSORS for name in sensor.inputs].index
ENEMY_RADAR, FLAG_RADAR = _COLUMN("enemy_ahead"), _COLUMN("flag_ahead")  # The middle of each.
ENEMY_NEAR, FLAG_NEAR, ON_TARGET = _COLUMN("enemy_near"), _COLUMN("flag_near"), _COLUMN("on_target")
WALLS, FIRE = _COLUMN(_WALLS.inputs[0]), _COLUMN(_FIRE.inputs[0])
FRIENDS, BIAS = _COLUMN("friends_ahead"), _COLUMN("bias")
SELF, COVER, BRUSH = _COLUMN("health_lost"), _COLUMN("cover_ahead"), _COLUMN("brush_ahead")
SLICE_BEARINGS, WALL_BEARINGS, FIRE_BEARINGS = SENSORS[0].angles, _WALLS.angles, _FIRE.angles
