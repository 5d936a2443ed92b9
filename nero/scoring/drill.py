"""The drill evaluator: it runs brains in a level, life after life, and emits score records."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from nero.arena.chassis import USUAL_BUILD, Build
from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.layouts import lay_out
from nero.arena.level import Level
from nero.arena.team import Team
from nero.arena.world import World
from nero.evolution.genome import Genome
from nero.evolution.records import START_FEATURES
from nero.jit import Records
from nero.scoring import lives
from nero.scoring.hazards import hazards_in
from nero.scoring.rewards import COMPONENT_COUNT, without_sliders
from nero.scoring.routes import Routes
from nero.scoring.weights import sliders_in_force

EDITING_PAUSE = TICKS_PER_SECOND  # Lives that an edit spoiled start again once none has come for so long.


class Drill:
    def __init__(
        self,
        level: Level,
        brains: Sequence[Genome],
        robots: int,
        seed: int,
        rivals: Mapping[str, Team],
        build: Build = USUAL_BUILD,
    ) -> None:
        """Brains for which there is no robot wait their turn."""
        self.level, self.rivals, self._seed = level, rivals, seed
        self.world = World(lay_out(level, seed), brains, [robots], seed, rivals, [build])
        self._lives = lives.make_lives(robots, len(brains))
        self.start_ease = np.zeros(START_FEATURES)  # Of each feature. Newborns are given hard starts.
        self._waiting = self._lives.counts["records"]
        self._mean_scores = (0.0,) * COMPONENT_COUNT
        self._round_began, self._round_ends, self._edits_end = 0, np.inf, np.inf  # Ticks.
        self._lay_out(restart=True)

    @property
    def evaluations(self) -> int:
        """Lives that have ended, whole or cut short, with a score."""
        return int(self._lives.counts["evaluations"][0])

    def step(self) -> bool:
        """Run one tick. True if `collect` must be called before the next."""
        world = self.world
        world.step()
        return lives.live(
            self._lives, self._routes.context,
            world.arena, world.robots, world.flags, world.terrain, world.networks.values, world.rng,
        )  # fmt: skip

    def collect(self) -> Records:
        """The records since the last call. They hold until the next tick."""
        count, self._waiting[0] = self._waiting[0], 0
        return self._lives.records[:count]

    def send_out(self, slot: int, genome: Genome) -> None:
        """Try another brain in this slot. Collect the old one's records first."""
        self.world.put_brain(slot, genome)
        self._restart(slot)

    def edit(self, level: Level, rivals: Mapping[str, Team], restart: bool) -> bool:
        """With `restart`, or on another field, all lives start again. True if earlier scores are stale."""
        old, self.level, self.rivals = self.level, level, rivals
        stale = restart or _terms(level) != _terms(old)
        if stale:
            self._lay_out(restart or (level.name, level.size, level.vary) != (old.name, old.size, old.vary))
        self.world.level = replace(self.world.level, rewards=level.rewards, name=level.name)
        return stale

    def keep_up(self, rehearsing: bool = False) -> bool:
        """Call once a second, straight after `collect`. True if everybody has been given a new start.

        While `rehearsing`, any drill runs in rounds, and so starts as an exam does. In a steady stream of
        robots, brains come to rely on what an exam lacks, such as team-mates all along the way.
        """
        self._routes.follow_enemies()
        if self.world.tick >= self._round_ends and (rehearsing or in_rounds(self.level)):
            self._lay_out(restart=True)
            return True
        if self.world.tick >= self._edits_end:
            self._edits_end = np.inf
            for body in np.flatnonzero(self._lives.bodies["spoiled"]).tolist():
                self._restart(int(self.world.robots["brain"][body]))
        return False

    def mean_scores(self) -> tuple[float, ...]:
        """Raw, by component, over all the stretches of life that have ended since the last call."""
        *sums, stretches = self._lives.rates.tolist()
        if stretches:
            self._mean_scores = tuple([total / stretches for total in sums])
            self._lives.rates.fill(0.0)
        return self._mean_scores

    def _lay_out(self, restart: bool) -> None:
        world = self.world
        if restart:
            self._round_began = world.tick
        world.set_level(lay_out(self.level, self._seed, self._round_began), self.rivals)
        if restart:
            world.restart_enemies()
            world.robots["active"][: world.crew_size] = False  # Clears the factory.
            for brain in world.robots["brain"][: world.crew_size].tolist():
                self._restart(brain)
        self._routes = Routes(world, hazards_in(self.level))
        self._routes.context.asked["hits_end_life"] = _hits_end_life(self.level)
        lifetime = int(self._routes.context.asked["lifetime"][0])
        self._round_ends = self._round_began + lifetime
        self._edits_end = np.inf if restart else world.tick + EDITING_PAUSE
        lives.spoil(self._lives, world.robots, lifetime)

    def _restart(self, brain: int) -> None:
        world = self.world
        lives.restart_brain(
            self._lives,
            brain,
            self.start_ease,
            world.arena,
            world.robots,
            world.terrain,
            world.networks.values,
            world.rng,
        )


def _terms(level: Level) -> object:
    """All that raw scores depend on."""
    return without_sliders(level), hazards_in(level), _hits_end_life(level)


def _hits_end_life(level: Level) -> bool:
    """As in an exam, where those who are done shield nobody. A goal at rest cuts no life short."""
    return bool(level.goal and level.goal.hits and sliders_in_force(level)["meet_goal"])


def in_rounds(level: Level) -> bool:
    """Whether everybody starts again together, once a lifetime.

    New layouts and live fire need that, as do chasers and rivals, which would end up sitting in the factory.
    """
    hunters = (
        enemy.kind == "rival" or (enemy.kind == "rover" and enemy.route == "chase") for enemy in level.enemies
    )
    return level.vary is not None or level.live_fire or any(hunters)
