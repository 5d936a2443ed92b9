"""What a learner is told of a level: the weights, and which inputs and outputs are live and matter."""

import functools

from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.level import Level
from nero.arena.rulebook import rules_for
from nero.arena.rules import Sensor
from nero.arena.situation import TEST_OF
from nero.evolution.learner import Task
from nero.evolution.patterns import Bank, Output, wiring_of
from nero.evolution.wiring import Wiring
from nero.scoring.bearings import bearings_on
from nero.scoring.drill import in_rounds
from nero.scoring.weights import sliders_in_force, weights_for

# A sensor or output that serves none of a drill's topics is wired up less often. The topics are the sliders
# in force, those that bear on the goal, those of its conditions, and "walls" if the level has any.
IDLE_ODDS = 0.05
# Of triggering a module: for a sensor that no condition concerns, and for a sum over a radar or over rays.
OTHER_CUE_ODDS, SPREAD_CUE_ODDS = 0.25, 0.2
SIGNED_VALUES = ("_near", "_ahead", "signal")  # The endings of their names. Other values lie in 0..1.
SWITCH_ODDS = 0.4  # Firing and the gate are switches, with less to learn than driving and turning.
SWITCHES = {"fire": ("hit_target", "spare_friends"), "gate": ("stick_together",)}


def task_for(level: Level, build: Build = USUAL_BUILD) -> Task:
    return Task(
        wiring_for(level, build),
        weights_for(level),
        graded=sliders_in_force(level)["meet_goal"] > 0,
        steady=not in_rounds(level),
    )


def wiring_for(level: Level, build: Build = USUAL_BUILD) -> Wiring:
    sliders = sliders_in_force(level)
    topics = {name for name, value in sliders.items() if value}
    vary = level.vary
    if level.walls or level.cover or (vary and (vary.walls or vary.maze or vary.switchbacks)):
        topics.add("walls")
    if (goal := level.goal) and sliders["meet_goal"]:
        topics |= {bearing.slider for bearing in bearings_on(goal) if bearing.draws_attention}
    cues = {TEST_OF[condition].topic for condition in level.conditions}
    if level.has_signal:
        cues.add("signal")
    topics |= cues
    # In training the middle of the team lies among brains on trial. Others would steer by it as a landmark,
    # and be lost in an exam or a battle.
    teamwork = topics & {"stick_together", "spare_friends"}
    present = {
        None: True,
        "enemy": level.enemies,
        "flag": level.flags,
        "gun": level.has_guns,
        "team": teamwork,
        "green": level.zones_of("green"),
        "red": level.zones_of("red"),
        "signal": level.has_signal,
        "self": level.live_fire or level.cover or level.brush or topics & {"hurt", "reloading"},
        "cover": level.cover,
        "brush": level.brush,
    }
    return _wiring(
        level.rules,
        build,
        frozenset(need for need, there in present.items() if there),
        frozenset(topics),
        frozenset(cues),
    )


@functools.lru_cache(maxsize=256)
def _wiring(
    rules_name: str,
    build: Build,
    present: frozenset[str | None],
    topics: frozenset[str],
    cues: frozenset[str],
) -> Wiring:
    def attention(serves: tuple[str, ...]) -> float:
        return IDLE_ODDS if serves and topics.isdisjoint(serves) else 1.0

    rules = rules_for(rules_name, build)
    sensors = [sensor for sensor in rules.sensors if sensor.needs in present]
    column = rules.input_names.index

    def cue_odds(sensor: Sensor) -> float:
        if sensor.name == "bias" or rules.arithmetic.synchronous:  # Its neurons make no latch.
            return 0.0
        named = 1.0 if cues.intersection(sensor.serves) else OTHER_CUE_ODDS
        return attention(sensor.serves) * named * (1.0 if sensor.kind == "value" else SPREAD_CUE_ODDS)

    banks = [
        Bank(
            column(sensor.inputs[0]),
            attention(sensor.serves),
            not topics.isdisjoint(sensor.serves),
            sensor.angles if sensor.kind != "value" else (),
            tuple(name in sensor.sided for name in sensor.inputs),
            cue_odds(sensor),
            tuple(sensor.kind == "value" and name.endswith(SIGNED_VALUES) for name in sensor.inputs),
        )
        for sensor in sensors
    ]
    outputs = [
        Output(SWITCH_ODDS * attention(SWITCHES[name]) if name in SWITCHES else 1.0, name == "turn")
        for name in rules.output_names
    ]
    if rules.arithmetic.synchronous:
        return wiring_of(banks, outputs)
    radars = (sensor for sensor in sensors if sensor.kind == "radar" and topics.intersection(sensor.serves))
    twins = [[column(name) for name in (*radar.inputs, f"{radar.needs}_near")] for radar in radars]
    return wiring_of(banks, outputs, twins, column("bias"))
