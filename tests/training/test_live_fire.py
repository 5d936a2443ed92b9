import pytest

from nero.arena.level import Enemy, Level, Rewards
from nero.training.trainer import Trainer


@pytest.mark.parametrize("rules", ["nero", "classic"])
@pytest.mark.parametrize("live_fire", [False, True])
def test_only_live_fire_destroys_trainees_and_they_return_with_the_next_lifetime(rules, live_fire):
    turrets = tuple(Enemy("turret", (35, y), sweep="tracking") for y in range(10, 41, 3))
    level = Level(
        rules=rules,
        size=(50, 50),
        factory=(20, 25),
        rewards=Rewards(hit_target=1),
        live_fire=live_fire,
        enemies=turrets,
    )
    trainer = Trainer(level, robots=4)
    fewest = 4
    for _ in range(300):
        fewest = min(fewest, trainer.world.robots["active"][:4].sum())
        trainer.run(1)
    assert (fewest < 4) == live_fire
    assert trainer.world.robots["active"].all()
