"""Compiling every kernel ahead of need, so that the window can show progress and never stalls later."""

import contextlib
import multiprocessing
from collections.abc import Callable

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import BattleSetup, Enemy, Flag, Goal, Level, Rewards, Variation, Wall
from nero.arena.rulebook import RULES
from nero.arena.terrain import clear_distance
from nero.arena.weapons import remove_destroyed
from nero.arena.world import World
from nero.chance import make_rng
from nero.evolution.genome import make_genome
from nero.evolution.population import Population
from nero.evolution.settings import Settings
from nero.evolution.variation import draw_pattern, graft
from nero.jit import NotCachedError, cached_only
from nero.scoring.exam import examine
from nero.scoring.hints import hints
from nero.scoring.tasks import wiring_for
from nero.teaching.demonstration.examples import Examples
from nero.teaching.demonstration.recording import Recorder
from nero.training.garrison import GarrisonTrainer
from nero.training.sparring.bouts import Bout, fight
from nero.training.trainer import Trainer
from nero.workers import follow_parent

ROBOTS = 4


def warm_up_lightly(report: Callable[[float], None]) -> None:
    """Leave any compiling to another process, because the compiler never gives back its 200 MB."""
    try:
        with cached_only():
            warm_up(report)
    except NotCachedError:
        context = multiprocessing.get_context("spawn")
        shares, sender = context.Pipe(duplex=False)
        with sender:
            compiler = context.Process(target=_fill_cache, args=(sender.send,), daemon=True)
            compiler.start()
        with shares, contextlib.suppress(EOFError):
            while True:
                report(shares.recv())
        compiler.join()
        warm_up()


def _fill_cache(report: Callable[[float], None]) -> None:
    follow_parent()
    warm_up(report)


def warm_up(report: Callable[[float], None] = lambda share: None) -> None:
    """`report` is told the share of the work that is done, roughly by compile time."""
    for name in RULES:
        level = Level(
            rules=name,
            lifetime=1,
            rewards=Rewards(approach_flag=1, avoid_fire=1),
            vary=Variation(walls=1),
            goal=Goal(reach="flag"),
            walls=(Wall((60, 50), (60, 70)),),
            flags=(Flag((80, 60)),),
            enemies=(Enemy("turret", (100, 60)),),
            flags_in_order=True,
        )
        first = name == next(iter(RULES))
        steps = iter((0.1, 0.25, 0.35, 0.6, 0.7, 0.95) if first else (0.95,) * 6)
        population = Population(ROBOTS, wiring_for(level), Settings(), make_rng(0))
        report(next(steps))
        genome = population.mutant(population.genomes[0])
        graft(genome, genome, population.wiring.focus, population.rng)
        draw_pattern(population.wiring.patterns, population.rng)
        report(next(steps))
        world = World(level, population.genomes, [ROBOTS], 0)
        report(next(steps))
        world.step()
        clear_distance(world.terrain.walls, 0.0, 0.0, 1.0, 0.0, 1.0)  # The window calls it for turret arcs.
        report(next(steps))
        trainer = Trainer(level, robots=ROBOTS)
        report(next(steps))
        trainer.run(TICKS_PER_SECOND)
        trainer.milestone()
        trainer.run(TICKS_PER_SECOND)
        hints(level)
        squad = trainer.team("")
        fight(Bout(squad, squad, Level(rules=name, battle=BattleSetup(seconds=1)), Rewards(), 0, 0))
        remove_destroyed(world.robots)  # The ring calls it.
        examine(trainer.team(""), level)
        report(next(steps))
    recorder = Recorder(Level())
    recorder.step(1.0, 0.0, False)
    examples = Examples([recorder.recording("")])
    examples.matched(examples.fit(make_genome(()), 1, 0.1, 1.0, np.random.default_rng(0)))
    garrison = GarrisonTrainer(brains=ROBOTS)
    while len(garrison.readings) < 3:
        garrison.step()
    report(1.0)
