"""How fast brains are replaced. The law of eligibility sets it; this chooses the law's two inputs."""

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level
from nero.neat.population import ticks_between_replacements
from nero.neat.settings import Settings
from nero.training.rewards import COMPONENTS


def waited(settings: Settings, level: Level, seconds_since_change: float) -> float:
    """From 0 just after a change to 1 once the trainer is fully patient."""
    return min(seconds_since_change / (settings.patience * level.lifetime), 1.0)


def minimum_age(settings: Settings, waited: float) -> float:
    """In lifetimes. The hopeless show within seconds; finer differences take whole lives to see."""
    return settings.minimum_age + (settings.patient_age - settings.minimum_age) * waited


def births_per_tick(settings: Settings, level: Level, age: float, population: int, success: float) -> float:
    """A team that does what is asked settles down, so that few of its robots are untried experiments."""
    unrest = (1 - success) ** 2
    young_share = settings.settled_share + (settings.young_share - settings.settled_share) * unrest
    return 1 / ticks_between_replacements(age * level.lifetime * TICKS_PER_SECOND, population, young_share)


def worth_of_passing(level: Level, waited: float) -> float:
    """How far meeting the goal shows that a brain does what the sliders ask, from 0 to 1.

    It says nothing about sliders that the goal does not test, until they have had their time to be learned.
    """
    goal, sliders = level.goal, {part.name: getattr(level.rewards, part.name) for part in COMPONENTS}
    if not level.flags:
        sliders["approach_flag"] = 0.0
    if not level.enemies:
        sliders["approach_enemy"] = sliders["hit_target"] = 0.0
    if not level.has_guns:
        sliders["avoid_fire"] = 0.0
    total = sum(map(abs, sliders.values()))
    if goal is None or total == 0:
        return 0.0
    tested = (
        (goal.reach == "enemy" or goal.hits > 0, sliders["approach_enemy"]),
        (goal.reach == "flag", sliders["approach_flag"]),
        (bool(goal.keep_away), -sliders["approach_enemy"]),
        (goal.hits > 0, sliders["hit_target"]),
        (bool(goal.together), sliders["stick_together"]),
        (goal.max_hits_taken is not None, sliders["avoid_fire"]),
    )
    covered = (sum(max(weight, 0.0) for asked, weight in tested if asked) / total) ** 2
    return float(covered + (1 - covered) * waited) if covered else 0.0


def in_rounds(level: Level) -> bool:
    """Whether everybody starts again together, once a lifetime.

    New layouts and live fire need that, as do chasers and rivals, which would end up sitting in the factory.
    """
    hunters = (
        enemy.kind == "rival" or (enemy.kind == "rover" and enemy.route == "chase") for enemy in level.enemies
    )
    return level.vary is not None or level.live_fire or any(hunters)


def round_ticks(level: Level) -> int:
    return round(level.lifetime * TICKS_PER_SECOND)
