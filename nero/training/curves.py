"""Learning curves of a plan's last stage, by exam."""

from collections.abc import Callable
from typing import NamedTuple

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.team import Team
from nero.scoring.exam import Exam
from nero.training.plan import Plan
from nero.training.plan_run import PlanRun

EXAM_INTERVAL = 5.0  # Game seconds.
LEARNED_SHARE = 0.9
_EXAM_SEED_STRIDE = 100_003  # Runs with neighbouring seeds share no exams.


class Mark(NamedTuple):
    """One exam. Seconds and evaluations count from the start of the last stage."""

    seconds: float
    evaluations: int
    passed: int
    robots: int
    hits_taken: int

    @property
    def share(self) -> float:
        return self.passed / self.robots


def learning_curve(
    plan: Plan,
    seed: int,
    *,
    every: float = EXAM_INTERVAL,
    until: float | None = None,
    team: Team | None = None,
    on_exam: Callable[[Mark], object] = lambda mark: None,
) -> list[Mark]:
    """Run the earlier stages, then examine all through the last one, stopping once a share `until` passes."""
    run = PlanRun(plan, seed=seed, team=team)
    trainer = run.trainer
    while run.stage < len(plan.stages) - 1:
        run.run(1)  # A longer step could pass the start of the last stage.
    start, evaluations = trainer.seconds, trainer.evaluations
    marks: list[Mark] = []
    while True:
        exam_seed = seed * _EXAM_SEED_STRIDE + len(marks)
        result = Exam(trainer.team(""), run.levels[-1], seed=exam_seed, rivals=trainer.sparring).finish()
        spent = trainer.evaluations - evaluations
        marks.append(
            Mark(round(trainer.seconds - start, 3), spent, result.passed, result.robots, result.hits_taken)
        )
        if run.done or (until is not None and marks[-1].share >= until):
            return marks
        on_exam(marks[-1])
        run.run(round(every * TICKS_PER_SECOND))


def time_to_learn(plan: Plan, seed: int, share: float = LEARNED_SHARE) -> Mark:
    """The first exam that `share` of the team passes, or the last one of a run that is cut off."""
    return learning_curve(plan, seed, until=share)[-1]
