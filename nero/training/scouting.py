"""Scouting: battles in the background, which tell how a team in training would fare against an opponent.

It reads checkpoints and never touches the trainer, so it changes no result and costs no training time.
"""

from collections.abc import Generator, Iterator
from functools import partial

from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.match import round_match
from nero.battle.squad import field_squad
from nero.training.checkpoints import Checkpoint, Checkpoints
from nero.training.form import Form, form_of
from nero.workers import Pool

INTERVAL = 5.0  # The fewest game seconds between two points of the curve, while training runs.
BATTLES = 16  # For a point of the curve.
TRIAL_BATTLES = 32  # For a squad whose point looks better than the best.
MOST_BEST_BATTLES = 128  # The best fights again at each trial, until its form is this well known.
MAX_POINTS = 400
_ROUNDS_PER_JOB = 2  # One from each start.


class Scout:
    def __init__(self, checkpoints: Checkpoints, opponent: Team, arena: Level, pool: Pool, seed: int) -> None:
        check_rules(checkpoints.kept[-1].team, arena)
        check_rules(opponent, arena)
        self.opponent, self.arena = opponent, arena
        self.curve: list[tuple[float, Form]] = []  # By the trainer's seconds.
        self.best: Checkpoint | None = None
        self.best_form = Form()  # It leaves out the battles that first drew attention to the best.
        self.battles = 0  # Handed out so far. It numbers the rounds, so that no two share their luck.
        self._checkpoints, self.pool, self._seed = checkpoints, pool, seed
        self._paused = False
        self._hopeful: tuple[Checkpoint, Form] | None = None  # The highest point since the last trial began.
        self._work = (
            self._draw_curve(),
            self._hold_trials(),
        )  # Side by side, so that no trial stops the curve.
        for checkpoint in checkpoints.kept:
            checkpoint.form = None

    def poll(self, paused: bool = False) -> None:
        """Take in finished battles and hand out more. It never waits. Once `paused`, the present is read."""
        self._paused = paused
        for steps in self._work:
            next(steps)

    def _draw_curve(self) -> Iterator[None]:
        while True:
            if checkpoint := self._next_checkpoint():
                checkpoint.form = form = yield from self._fight(checkpoint.team, BATTLES)
                self._plot(checkpoint.snapshot.seconds, form)
                if self._hopeful is None or form.margin > self._hopeful[1].margin:
                    self._hopeful = checkpoint, form
            yield

    def _hold_trials(self) -> Iterator[None]:
        while True:
            hopeful, self._hopeful = self._hopeful, None
            if hopeful and (self.best is None or hopeful[1].margin > self.best_form.margin):
                yield from self._put_on_trial(hopeful[0])
            yield

    def _next_checkpoint(self) -> Checkpoint | None:
        """The present comes first, and the past fills in when there is time."""
        checkpoints = self._checkpoints
        if checkpoints.unkept_seconds >= INTERVAL or (self._paused and checkpoints.unkept_seconds):
            checkpoints.keep()
        return next((checkpoint for checkpoint in reversed(checkpoints.kept) if not checkpoint.form), None)

    def _plot(self, seconds: float, form: Form) -> None:
        curve = sorted([*self.curve, (seconds, form)], key=lambda point: point[0])
        if len(curve) > MAX_POINTS:
            del curve[min(range(1, MAX_POINTS), key=lambda index: curve[index + 1][0] - curve[index - 1][0])]
        self.curve = curve

    def _put_on_trial(self, challenger: Checkpoint) -> Iterator[None]:
        """The highest of many points is mostly luck, so only fresh battles can make a squad the best."""
        form = yield from self._fight(challenger.team, TRIAL_BATTLES)
        if self.best and self.best_form.battles < MOST_BEST_BATTLES:
            self.best_form += yield from self._fight(self.best.team, BATTLES)
        if self.best is None or form.beats(self.best_form):
            self.best, self.best_form = challenger, form
            self._checkpoints.pin(challenger)

    def _fight(self, team: Team, battles: int) -> Generator[None, None, Form]:
        size = rules_named(self.arena.rules).squad_size
        fight = partial(
            _fight, (field_squad(team, size), field_squad(self.opponent, size)), self.arena, self._seed
        )
        firsts = range(self.battles, self.battles + battles, _ROUNDS_PER_JOB)
        self.battles += battles
        jobs = [self.pool.submit(fight, first) for first in firsts]
        while not all(job.done() for job in jobs):
            yield
        return sum((job.result() for job in jobs), Form())


def _fight(squads: tuple[Team, Team], arena: Level, seed: int, first: int) -> Form:
    form = Form()
    for number in range(first, first + _ROUNDS_PER_JOB):
        form += form_of(round_match(squads, arena, seed, number).finish(), number % 2, len(squads[0].brains))
    return form
