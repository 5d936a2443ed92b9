"""Following a plan: finding and checking all that its stages name, and then going through them."""

import dataclasses
import functools
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level, Rewards
from nero.arena.rulebook import usual_arena
from nero.arena.team import Team, build_to_train
from nero.arena.world import check_rules
from nero.errors import NeroError, blaming
from nero.files.library import LEVELS, Library
from nero.files.schema import fold
from nero.scoring.rivals import SELF, load_rivals, missing_rivals, partners_of, stand_in
from nero.teaching.demonstration.files import RECORDINGS
from nero.teaching.lessons import Lesson
from nero.training.plan import Plan, Stage
from nero.training.sparring.terms import Terms, by_name, check_terms
from nero.training.trainer import Trainer
from nero.workers import Pool


def with_lesson(plan: Plan, lesson: Lesson, library: Library, team: Team | None = None) -> Plan:
    """The plan with more advice and recordings in its first stage, as the command line gives them."""
    first, own = plan.stages[0], plan.stages[0].lesson
    recordings = (*(own.recordings or ()), *(lesson.recordings or ()))
    if lesson.imitation is not None:
        if not 0 <= lesson.imitation <= 1:
            raise NeroError(f"The imitation must be from 0 to 1, not {lesson.imitation:g}.")
        if not recordings:
            raise NeroError("There is no recording to imitate.")
        first = replace(first, imitation=lesson.imitation)
    lesson.check(stage_levels(replace(plan, stages=(first,)), library, team)[0].rules, library)
    first = replace(first, advice=own.advice + lesson.advice, recordings=recordings or None)
    return replace(plan, stages=(first, *plan.stages[1:]))


def stage_files(plan: Plan, library: Library) -> list[str | Path]:
    """The levels, recordings and advice that its stages name. Advice may be rules rather than a path."""
    files: list[str | Path] = []
    for stage in plan.stages:
        files += [library.locate(LEVELS, stage.level)] if isinstance(stage.level, str) else []
        files += [library.locate(RECORDINGS, ref) for ref in stage.lesson.recordings or ()]
        files += [library.locate(LEVELS, arena) for arena in stage.arenas if isinstance(arena, str)]
        files += stage.lesson.advice
    return files


def stage_levels(plan: Plan, library: Library, team: Team | None = None) -> list[Level]:
    """The level of each stage. NeroError for whatever would stop `team` part of the way through."""
    levels: list[Level] = []
    rivals = partners_of(team) if team else {}
    build = build_to_train(team, plan.chassis and fold(plan.chassis), plan.manoeuvres)
    level_named, check_lesson = functools.cache(library.level), functools.cache(Lesson.check)
    for number, stage in enumerate(plan.stages, 1):
        with blaming(f'Stage {number} of the plan "{plan.name}"'):
            if stage.battles:
                trainees = team or (stand_in(levels[0].rules) if levels else None)
                terms, _ = sparring_of(stage, library, rivals, trainees)
                level = levels[-1] if levels else _waiting_drill(terms.arenas[0], library, team)
                check_terms(terms, [Team(plan.name, (), level.rules, builds=(build,))])
            else:
                named = level_named(stage.level) if isinstance(stage.level, str) else stage.level
                changes = {key: getattr(stage, key) for key in ("rewards", "lifetime", "vary")}
                changes = {key: value for key, value in changes.items() if value is not None}
                level = replace(named or levels[-1], **changes)
            if stage.pass_rate and level.goal is None:
                raise ValueError("it has a pass_rate, but its level has no goal")
            if levels and level.rules != levels[0].rules:
                raise ValueError(f'its level uses the "{level.rules}" rules, unlike the first stage')
            check_lesson(stage.lesson, level.rules, library)
            stage.lesson.check_build(build)
            check_rules(Team(plan.name, (), level.rules, builds=(build,)), level)
            unborn = stand_in(level.rules)  # For the teams that training is yet to make.
            rivals |= load_rivals(level, library, rivals | {SELF: unborn})
            if stage.resume and stage.resume not in (
                earlier.keep_as for earlier in plan.stages[: number - 1]
            ):
                raise ValueError(f'it resumes "{stage.resume}", but no earlier stage has that as its keep_as')
            if stage.keep_as:
                rivals[stage.keep_as] = unborn
        levels.append(level)
    return levels


def sparring_of(
    stage: Stage, library: Library, partners: Mapping[str, Team], trainees: Team | None
) -> tuple[Terms, dict[str, Team]]:
    """A stage's terms, and its opponents under the names that those give them."""
    refs = [ref for ref in dict.fromkeys(stage.against) if ref != SELF]
    opponents = by_name(
        dataclasses.replace(partners[ref], name=ref) if ref in partners else library.team(ref) for ref in refs
    )
    fighters = [*([trainees] if trainees else []), *opponents.values()]
    usual = usual_arena([team.rules for team in fighters[:1]])
    arenas = [library.level(arena) if isinstance(arena, str) else arena for arena in stage.arenas or [usual]]
    against = (*opponents, *[SELF] * (SELF in stage.against))
    check_terms(
        terms := Terms(
            against, tuple(arenas), stage.rewards or Rewards(), bool(stage.start_over and not stage.advice)
        ),
        fighters,
    )
    return terms, opponents


def _waiting_drill(arena: Level, library: Library, team: Team | None) -> Level:
    """For a plan that begins with sparring: the team's last drill if that is whole, or an empty field."""
    if team and team.level and not missing_rivals(team.level, library, partners_of(team)):
        return team.level
    return Level(rules=arena.rules, size=arena.size)


class PlanRun:
    """A trainer that follows a plan. Every level and rival is checked before any training starts."""

    def __init__(
        self,
        plan: Plan,
        *,
        seed: int | None = None,
        team: Team | None = None,
        library: Library | None = None,
        pool: Pool | None = None,
    ) -> None:
        """`seed` and `team` take the place of the plan's own. With no seed in either, it is 0.

        Battles are fought in this process, unless there is a `pool`.
        """
        self.pool, self.battles = pool or Pool(1), 0
        self._library = library = library or Library()
        team = team or (library.team(plan.team) if plan.team else None)
        self.plan, self.levels = plan, stage_levels(plan, library, team)
        self.stage = 0  # Index of the stage under way; the number of stages once done.
        self._round = 0
        self._new_team = team is None
        self.trainer = Trainer(
            self.levels[0],
            team,
            seed=(plan.seed or 0) if seed is None else seed,
            robots=plan.robots,
            settings=plan.all_settings(),
            library=library,
            chassis=plan.chassis and fold(plan.chassis),
            manoeuvres=plan.manoeuvres,
        )
        self._begin_stage()
        self.run(0)

    @property
    def done(self) -> bool:
        return self.stage == len(self.plan.stages)

    @property
    def total_seconds(self) -> float:
        """Of drills, at most; stages with a pass rate can end sooner."""
        return sum((stage.seconds or 0) * stage.repeat for stage in self.plan.stages)

    @property
    def total_battles(self) -> int:
        return sum((stage.battles or 0) * stage.repeat for stage in self.plan.stages)

    def run(self, ticks: int, wait: bool = True) -> None:
        """Stops early when the plan is done. Battles are heard whole, and without `wait` only if ready."""
        world = self.trainer.world
        end = world.tick + ticks
        while not self.done:
            if self._stage_over():
                self._end_stage()
            elif spell := self.trainer.spell:
                before = spell.seconds
                if world.tick >= end or not spell.advance(
                    self.pool, self.plan.stages[self.stage].battles or 0, wait
                ):
                    return
                self.battles += 1
                end -= round((spell.seconds - before) * TICKS_PER_SECOND)
            elif world.tick < end:
                next_second = (world.tick // TICKS_PER_SECOND + 1) * TICKS_PER_SECOND
                self.trainer.run(min(end, next_second, self._last_tick) - world.tick)
            else:
                return

    def finish(self) -> Team:
        while not self.done:
            self.run(60 * TICKS_PER_SECOND)
        return self.trainer.team(self.plan.name)

    def _stage_over(self) -> bool:
        if spell := self.trainer.spell:
            return len(spell.battles) == self.plan.stages[self.stage].battles
        tick, wanted = self.trainer.world.tick, self.plan.stages[self.stage].pass_rate
        # Only on whole seconds, so that the size of the caller's steps cannot change the result.
        checked = wanted is not None and tick % TICKS_PER_SECOND == 0 and tick > self._first_tick
        return tick >= self._last_tick or (checked and (self.trainer.pass_rate or 0) >= (wanted or 0))

    def _begin_stage(self) -> None:
        trainer, level = self.trainer, self.levels[self.stage]
        stage = self.plan.stages[self.stage]
        if stage.resume and self._round == 0:
            trainer.resume(stage.resume)
        self_play = not stage.battles and any(SELF in enemy.teams for enemy in level.enemies)
        if self_play:
            trainer.keep_as(SELF)
        trainer.edit(level, restart=self_play)
        if self._round == 0:
            lesson = stage.lesson
            if lesson.start_over is None:
                lesson = lesson._replace(start_over=self._new_team and self.stage == 0)
            trainer.teach(lesson)
        self._first_tick = trainer.world.tick
        self._last_tick = self._first_tick + stage.ticks
        if stage.battles:
            trainer.begin_sparring(
                *sparring_of(stage, self._library, trainer.sparring, stand_in(level.rules))
            )

    def _end_stage(self) -> None:
        stage = self.plan.stages[self.stage]
        self.trainer.end_sparring()
        self._round = (self._round + 1) % stage.repeat if stage.ticks or stage.battles else 0
        if self._round == 0:
            if stage.milestone:
                self.trainer.milestone()
            if stage.keep_as:
                self.trainer.keep_as(stage.keep_as)
            self.stage += 1
        if not self.done:
            self._begin_stage()
