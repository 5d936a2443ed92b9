"""Does the debrief's drill help? Varied losing pairs, before and after five game minutes in it."""

import argparse
import dataclasses
from collections import Counter
from typing import NamedTuple

import numpy as np

import nero
from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.debrief import Debrief, debrief
from nero.battle.match import round_match
from nero.battle.replay import record
from nero.training.form import Form, form_of
from nero.training.trainer import Trainer
from nero.workers import map_jobs

DRILL_SECONDS, BATTLES, DEBRIEFED = 300, 10, 3
ARENAS = "open", "orchard", "pass", "hallways", "maze", "trenches", "thicket"
BUILT_IN = "rookies", "chargers", "snipers", "veterans"
DRILLS = "seek", "range", "rover", "wall", "dodge", "chase"


class Pair(NamedTuple):
    label: str
    team: nero.Team
    opponent: nero.Team
    arena: nero.Level
    before: Form


def some_team(dice: np.random.Generator, least_drills: int) -> nero.Team:
    """A built-in team, or one such as players make: a few drills, and perhaps a little sparring."""
    if dice.random() < 0.35:
        return nero.load_team(str(dice.choice(BUILT_IN)))
    drills = [*map(str, dice.choice(DRILLS, dice.integers(least_drills, 3))), "range"][: 2 + least_drills]
    training = nero.Training(drills[0], seed=int(dice.integers(2**31)))
    for drill in drills:
        training.set_level(drill)
        training.run(int(dice.integers(20, 90)))
    if dice.random() < 0.5 - 0.3 * least_drills:
        training.spar(str(dice.choice(BUILT_IN)), 48)
        drills.append("sparring")
    return training.team("+".join(drills))


def form(team: nero.Team, opponent: nero.Team, arena: nero.Level, seed: int) -> Form:
    matches = (round_match((team, opponent), arena, seed, number) for number in range(BATTLES))
    return sum(
        (form_of(m.finish(), number % 2, len(m.squads[0].brains)) for number, m in enumerate(matches)), Form()
    )


def losing_pair(seed: int) -> Pair:
    dice = np.random.default_rng(seed)
    while True:
        team, opponent = some_team(dice, 1), some_team(dice, 0)
        arena = nero.load_level(str(dice.choice(ARENAS)))
        for first, second in ((team, opponent), (opponent, team)):
            if form(first, second, arena, seed).win_rate <= 0.3:
                label = f"{first.name} v {second.name} in {arena.name}"
                return Pair(label, first, second, arena, form(first, second, arena, seed + 10**6))


def debrief_of(pair: Pair, seed: int) -> Debrief:
    battles = []
    for number in range(DEBRIEFED):
        match = round_match((pair.team, pair.opponent), pair.arena, seed, number)
        battles.append((record(match), number % 2))
        match.finish()
    return debrief(battles)


def after_drill(pair: Pair, advice: Debrief, seed: int) -> Form:
    opponent = dataclasses.replace(pair.opponent, name="opponent")
    trainer = Trainer(advice.drill("opponent"), pair.team, seed=seed, sparring={"opponent": opponent})
    if advice.cause.approach:
        trainer.milestone()
    trainer.run(DRILL_SECONDS * TICKS_PER_SECOND)
    return form(trainer.team("after"), pair.opponent, pair.arena, seed + 10**6)


def trial(seed: int) -> tuple[str, str, float, float]:
    pair = losing_pair(seed)
    advice = debrief_of(pair, seed)
    return (
        pair.label,
        advice.cause.name,
        pair.before.margin,
        after_drill(pair, advice, seed).margin,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=7000, help="the drills were tuned on seeds below this")
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    rows = map_jobs(trial, range(args.seed, args.seed + args.pairs), workers=args.workers)
    for label, cause, before, after in rows:
        print(f"{before:+.2f} to {after:+.2f}  {cause:10} {label}")
    helped = Counter(cause for _, cause, before, after in rows if after > before)
    for cause, count in Counter(row[1] for row in rows).most_common():
        print(f"{cause}: {helped[cause]} of {count}")
    before, after = np.mean([row[2:] for row in rows], axis=0)
    print(f"Improved: {helped.total()} of {len(rows)}. Mean margin {before:+.2f} to {after:+.2f}.")


if __name__ == "__main__":
    main()
