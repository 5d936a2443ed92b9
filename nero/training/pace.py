"""How fast brains are replaced. The law of eligibility sets it; this chooses the law's two inputs."""

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level
from nero.neat.population import ticks_between_replacements
from nero.neat.settings import Settings
from nero.training.rewards import COMPONENTS


def minimum_age(settings: Settings, level: Level, seconds_since_change: float) -> float:
    """In lifetimes. The hopeless show within seconds; finer differences take whole lives to see."""
    waited = min(seconds_since_change / (settings.patience * level.lifetime), 1.0)
    return settings.minimum_age + (settings.patient_age - settings.minimum_age) * waited


def births_per_tick(settings: Settings, level: Level, age: float, population: int, success: float) -> float:
    """A team that does what is asked settles down, so that few of its robots are untried experiments."""
    unrest = (1 - success) ** 2
    young_share = settings.settled_share + (settings.young_share - settings.settled_share) * unrest
    return 1 / ticks_between_replacements(age * level.lifetime * TICKS_PER_SECOND, population, young_share)


def goal_coverage(level: Level) -> float:
    """The share of the sliders' weight that the goal tests. Passing says nothing about the rest."""
    goal, rewards = level.goal, level.rewards
    total = sum(abs(getattr(rewards, component.name)) for component in COMPONENTS)
    if goal is None or total == 0:
        return 0.0
    tested = (
        (goal.reach == "enemy", rewards.approach_enemy),
        (goal.reach == "flag", rewards.approach_flag),
        (bool(goal.keep_away), -rewards.approach_enemy),
        (goal.hits > 0, rewards.hit_target),
        (goal.max_hits_taken is not None, rewards.avoid_fire),
    )
    return float(sum(max(weight, 0.0) for asked, weight in tested if asked) / total)


def in_rounds(level: Level) -> bool:
    """Whether everybody starts again together, once a lifetime.

    A new layout needs that, and so do chasers and rivals, which would end up sitting in the factory.
    """
    hunters = (
        enemy.kind == "rival" or (enemy.kind == "rover" and enemy.route == "chase") for enemy in level.enemies
    )
    return level.vary is not None or any(hunters)


def round_ticks(level: Level) -> int:
    return round(level.lifetime * TICKS_PER_SECOND)
