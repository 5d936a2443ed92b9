"""Playing the campaign with no player: by each mission's solution, and by doing nothing."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import Level
from nero.arena.team import Team
from nero.battle.match import round_seed
from nero.battle.report import Series
from nero.campaign.judging import Sitting, battle_score, mixed_squad, start_series
from nero.campaign.mission import CURRENT, Mission
from nero.errors import NeroError
from nero.files.library import Library
from nero.files.schema import suggestion
from nero.scoring.rivals import SELF
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun, stage_levels

# Game seconds:
DITHERING = 10  # Before the first move, as a player looks round.
IDLING = 60
EXAM_INTERVAL = 30


class Outcome(NamedTuple):
    score: int  # The best reached.
    seconds: float  # Of training, until then.
    team: Team


def solution_plan(mission: Mission, library: Library) -> Plan:
    """NeroError if it does anything that the mission does not let a player do."""
    exams: dict[object, Level] = {level.name: level for level in mission.exams}
    stages = (replace(stage, level=exams.get(stage.level, stage.level)) for stage in mission.solution)
    plan = Plan((Stage(DITHERING, mission.level), *stages), mission.name)
    levels = stage_levels(plan, library)
    for stage, level in zip(plan.stages, levels, strict=True):
        used = {
            "milestone": stage.milestone,
            "advice": stage.advice,
            "showing": stage.recordings or stage.imitation is not None,
            "sparring": stage.battles,
            "squad": mission.solution_squad,
        }
        forbidden = [name for name, value in used.items() if value and name not in mission.allows]
        if not mission.permits(level) or stage.keep_as or any(SELF in e.teams for e in level.enemies):
            forbidden.append("another field")
        if forbidden:
            raise NeroError(f'The solution of "{mission.name}" uses {forbidden[0]}, which a player cannot.')
    admitted = zip(plan.stages, map(mission.admitted, levels), strict=True)
    return replace(plan, stages=tuple(replace(stage, rewards=level.rewards) for stage, level in admitted))


def solve(
    mission: Mission, team: Team | None, winners: Mapping[str, Team], seed: int, stars: int = 1
) -> Outcome:
    """Follow the solution until it has so many stars. `winners` are the teams that won earlier missions."""
    library = Library()
    run = PlanRun(solution_plan(mission, library), seed=seed, team=team, library=library)
    if not mission.battle:
        return _train_and_examine(mission, run, seed, mission.stars[stars - 1])
    squad = team = run.finish()
    if mission.solution_squad:
        teams = {**winners, CURRENT: team}
        for key in mission.solution_squad.keys() - teams.keys():
            raise NeroError(f'The squad of "{mission.name}" names "{key}"; {suggestion(key, teams)}')
        squad = mixed_squad(team.name, teams, mission.solution_squad)
    return Outcome(_fight(start_series(mission.battle, squad, seed, library)), run.trainer.seconds, team)


def idle(mission: Mission, team: Team | None, seed: int) -> Outcome:
    """Open the mission and touch nothing. A battle is fought by the team as it stands, if it is allowed."""
    library = Library()
    seconds = DITHERING if mission.battle else IDLING
    run = PlanRun(Plan((Stage(seconds, mission.level),), mission.name), seed=seed, team=team, library=library)
    if not (battle := mission.battle):
        return _train_and_examine(mission, run, seed, mission.stars[0])
    team = run.finish()
    score = _fight(start_series(battle, team, seed, library)) if battle.platoons == 1 else 0
    return Outcome(score, seconds, team)


def play_through(
    missions: Sequence[Mission], seed: int, stars: int = 1
) -> Iterator[tuple[Mission, Outcome, Outcome]]:
    """Each mission, with the outcomes of doing nothing and of its solution, whose team carries over."""
    team: Team | None = None
    winners: dict[str, Team] = {}
    for mission in missions:
        team = None if mission.recruits else team
        solved = solve(mission, team, winners, seed, stars)
        yield mission, idle(mission, team, seed), solved
        team = winners[mission.key] = solved.team


def _train_and_examine(mission: Mission, run: PlanRun, seed: int, enough: int) -> Outcome:
    def examined() -> Outcome:
        team, tick = run.trainer.team(mission.name), run.trainer.world.tick
        return Outcome(Sitting(mission, team, round_seed(seed, tick)).finish(), run.trainer.seconds, team)

    best = examined()
    while best.score < enough and not run.done:
        run.run(EXAM_INTERVAL * TICKS_PER_SECOND)
        best = max(best, examined(), key=lambda outcome: outcome.score)
    return best


def _fight(series: Series) -> int:
    while not series.over:
        series.record(series.next_match())
    return battle_score(series)
