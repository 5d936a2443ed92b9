"""A spell of sparring joins a learner to battles.

Battles are booked some way ahead, and their results are heard in the order of booking. What comes of it
therefore depends only on how many have been heard, never on the workers or on where it was paused.
"""

import math
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Literal, NamedTuple

import numpy as np
from msgspec import structs

from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.battle.match import round_seed
from nero.battle.squad import field_squad
from nero.chance import make_rng
from nero.evolution.blending import blend
from nero.evolution.genome import Genome
from nero.evolution.learner import Learner
from nero.evolution.records import RECORD, STRETCHES
from nero.evolution.settings import Settings
from nero.scoring.rewards import HIT, MEET
from nero.scoring.rivals import SELF
from nero.training.form import Form
from nero.training.sparring.bouts import Bout, Outcome, fight
from nero.training.sparring.contest import Contender, Contest, Pairing
from nero.training.sparring.fixtures import Fixtures
from nero.training.sparring.terms import Terms, check_terms, task_of
from nero.workers import Pool

POPULATION = 3  # In squads.
NEWBORN_SHARE = 0.75  # Of the brains in a battle.
# For so many battles every robot has a brain of its own, which finds the basics soonest. But a robot's own
# hits say little of tactics that need the whole squad, such as giving ground in a line. So then the brains
# share the robots in ever larger platoons, and their children differ less from them.
GROUNDWORK, PLATOON_GROWTH, FEWEST_PLATOONS = 50, 15, 2
FINE_STEP = 0.25  # Of the usual mutation.
# Added to Hit target, and halved after the groundwork. Brains that cannot hit anything differ only in the
# damage that they take, and would be bred to hide.
GUIDANCE = 0.6
BLENDED, UNBLENDED_EVERY = 6, 3  # Brains, and challengers.
FIRST_TRIAL, TRIAL_EVERY = 20, 4  # Battles.
# Battles booked ahead, which bounds the cores that can be used. While brains improve quickly, each result
# that is not yet heard is a loss, so the number starts small.
FEWEST_BOOKED, MOST_BOOKED = 3, 32


class Battle(NamedTuple):
    """One that has been fought."""

    opponent: str
    arena: str
    form: Form
    role: Literal["breeding", "challenger", "kept"]


@dataclass(eq=False)
class _Booking:
    bout: Bout
    pairing: Pairing
    contender: Contender | None  # In a trial.
    serials: dict[int, int]  # Otherwise: by slot, of the brain that was sent out.
    future: Future[Outcome] | None = None


class Sparring:
    def __init__(
        self,
        team: Team,
        terms: Terms,
        opponents: Mapping[str, Team],
        settings: Settings,
        seed: int,
        blank: bool,
    ) -> None:
        """A `blank` team has learned nothing, so breeding starts from random brains that suit a battle."""
        check_terms(terms, [team, *opponents.values()])
        rules = rules_named(team.rules)
        self.terms, self.opponents, self.seconds = terms, opponents, 0.0
        self.battles: list[Battle] = []
        self.promotions: list[int] = []  # The battles fought when each challenger became the kept squad.
        self._team, self._seed, self._size = team, seed, rules.squad_size
        founders = () if blank else list({str(brain.tolist()): brain for brain in team.brains}.values())
        self._task = task = task_of(terms, team.builds[0], basics=blank)
        self._learner = Learner(POPULATION * self._size, task, settings, make_rng(seed, 2), founders)
        self._contest = Contest(field_squad(team, self._size).brains, rules.hit_points, proven=not blank)
        squads = {name: field_squad(opponent, self._size) for name, opponent in opponents.items()}
        self._fixtures = Fixtures(squads, len(terms.arenas), np.random.default_rng(seed))
        self._challengers, self._blank = 0, blank
        self._booked: deque[_Booking] = deque()
        self._meet_self()
        self._book_ahead()

    @property
    def brains(self) -> tuple[Genome, ...] | None:
        """Of the kept squad, best first. None while that is still the team that began."""
        if self._blank:
            return self._blends() if self._learner.births else None
        return self._contest.kept.brains if self.promotions else None

    @property
    def form(self) -> Form:
        """Of the kept squad, in its trials."""
        return sum((each.form for trials in self._contest.kept.outcomes.values() for each in trials), Form())

    def showpiece(self) -> Bout:
        """The next battle to be heard, for whoever wants to watch one. Watching changes nothing."""
        return self._booked[0].bout

    def advance(self, pool: Pool, until: int, wait: bool = True) -> bool:
        """Hear the next result, unless `until` have been. False if there is none, or none yet."""
        for booking in islice(self._booked, max(until - len(self.battles), 0)):
            booking.future = booking.future or pool.submit(fight, booking.bout)
        future = self._booked[0].future
        if len(self.battles) >= until or future is None or not (wait or future.done()):
            return False
        try:
            outcome = future.result()
        except BaseException:  # Another pool can go on from here.
            for booking in self._booked:
                booking.future = None
            raise
        self._hear(self._booked.popleft(), outcome)
        if len(self.battles) == GROUNDWORK:
            self._end_groundwork()
        self._book_ahead()
        return True

    def _book_ahead(self) -> None:
        heard = len(self.battles)
        while len(self._booked) < min(
            FEWEST_BOOKED + math.isqrt(max(heard - GROUNDWORK, 0)) // 3, MOST_BOOKED
        ):
            number = heard + len(self._booked)
            trial = number >= FIRST_TRIAL and not self._blank and number % TRIAL_EVERY == TRIAL_EVERY - 1
            self._booked.append(self._trial(number) if trial else self._breeding(number))

    def _trial(self, number: int) -> _Booking:
        contest = self._contest
        if contest.challenger is None:
            contest.challenge(self._next_challenger())
            self._fixtures.shuffle()
        contender, pairing = contest.book(self._fixtures.pairings)
        bout = self._bout(contender.brains, pairing, number, contender.booked[pairing] % 2)
        return _Booking(bout, pairing, contender, {})

    def _next_challenger(self) -> Sequence[Genome]:
        """Blends of the best brains and, now and then, the elected team itself, which may not blend well."""
        self._challengers += 1
        return self._blends() if self._challengers % UNBLENDED_EVERY else self._learner.team[: self._size]

    def _blends(self) -> tuple[Genome, ...]:
        best = [self._learner.population.genomes[slot] for slot in self._learner.ranking()[:BLENDED]]
        return tuple(blend(brain, best) for brain in best)

    def _breeding(self, number: int) -> _Booking:
        population, pairing = self._learner.population, self._fixtures.draw(self._contest.kept)
        serials = population.members["serial"].tolist()
        sent = (pair for booking in self._booked for pair in booking.serials.items())
        platoons = max(self._size // (1 + max(number - GROUNDWORK, 0) // PLATOON_GROWTH), FEWEST_PLATOONS)
        slots = self._learner.most_telling(
            platoons, Counter(slot for slot, own in sent if serials[slot] == own)
        )
        bout = self._bout([population.genomes[slot] for slot in slots], pairing, number, number // 2 % 2)
        return _Booking(bout, pairing, None, {slot: serials[slot] for slot in slots})

    def _bout(self, brains: Sequence[Genome], pairing: Pairing, number: int, side: int) -> Bout:
        opponent, arena = self._fixtures.squads[pairing.opponent], self.terms.arenas[pairing.arena]
        seed = round_seed(self._seed, number)
        return Bout(self._squad(brains), opponent, arena, self.terms.rewards, seed, side)

    def _squad(self, brains: Sequence[Genome]) -> Team:
        team = self._team
        return Team(team.name, tuple(islice(cycle(brains), self._size)), team.rules, builds=team.builds)

    def _hear(self, booking: _Booking, outcome: Outcome) -> None:
        contest, contender, (opponent, arena) = self._contest, booking.contender, booking.pairing
        battle = Battle(opponent, self.terms.arenas[arena].name, outcome.form, "breeding")
        self.seconds += outcome.seconds
        if contender is None:
            self.battles.append(battle)
            self._breed(booking, outcome)
            return
        self.battles.append(battle._replace(role="kept" if contender is contest.kept else "challenger"))
        contender.outcomes[booking.pairing].append(outcome)
        worths = self._learner.worths_by(self._task.weights)
        if contest.decide(len(self._fixtures.pairings), len(self.battles), worths):
            self._promoted()

    def _breed(self, booking: _Booking, outcome: Outcome) -> None:
        learner, slots = self._learner, list(booking.serials)
        scores = outcome.scores - self._fixtures.ease(booking.pairing, outcome.scores.mean(axis=0))
        records = np.zeros(len(slots), RECORD)
        records["brain"], records["stretch"], records["lasted"] = slots, STRETCHES, 1.0
        records["scores"][:, : scores.shape[1]] = [
            scores[k :: len(slots)].mean(axis=0) for k in range(len(slots))
        ]
        living = learner.population.members["serial"][slots] == list(booking.serials.values())
        weights = self._task.weights.copy()
        weights[HIT] += weights[MEET] * GUIDANCE / (1 + (len(self.battles) / GROUNDWORK) ** 2)
        learner.task = replace(self._task, weights=weights)
        learner.tell(records[living], 1 / POPULATION)
        learner.hold_election()
        learner.ask(NEWBORN_SHARE * min(len(slots), self._size * FEWEST_BOOKED / (len(self._booked) + 1)))

    def _end_groundwork(self) -> None:
        population, usual = self._learner.population, self._learner.population.settings
        self._task = task_of(self.terms, self._team.builds[0])
        population.wiring = self._task.wiring
        finer = {name: getattr(usual, name) * FINE_STEP for name in ("pattern_power", "rescale")}
        population.configure(structs.replace(usual, **finer))
        if self._blank:
            self._contest.kept, self._blank = Contender(self._blends()), False
            self._promoted()

    def _promoted(self) -> None:
        self.promotions.append(len(self.battles))
        self._meet_self()

    def _meet_self(self) -> None:
        if SELF in self.terms.against:
            self._fixtures.add_self(self._squad(self._contest.kept.brains), self._contest.kept)
