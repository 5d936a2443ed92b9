"""The trainer: a world, a population and the rewards between them. Its commands apply between ticks."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND, Frame
from nero.arena.layouts import lay_out
from nero.arena.level import Level
from nero.arena.team import MAX_BRAINS, Team
from nero.arena.world import World, check_rules
from nero.chance import make_rng
from nero.errors import NeroError
from nero.evolution.genome import Genome
from nero.evolution.methods import METHODS, smallest_brood
from nero.evolution.population import Population, Scores
from nero.evolution.settings import PRESETS, Settings
from nero.files.library import Library
from nero.jit import Records
from nero.scoring import scorebook
from nero.scoring.detours import detours_in, drill_wiring
from nero.scoring.lives import Lives
from nero.scoring.rewards import without_sliders
from nero.scoring.rivals import SELF, load_rivals, partners_of, partners_to_keep
from nero.teaching.advice.giving import advised, seeded
from nero.teaching.advice.neurons import compile_advice
from nero.teaching.demonstration.tutor import TICKS_PER_PUPIL, Tutor
from nero.teaching.lessons import Lesson, next_tutor
from nero.training.history import Change, History, Sample, describe_edit
from nero.training.pace import Pace, in_rounds
from nero.training.standings import BrainReport, Standings

MIN_ROBOTS, USUAL_ROBOTS, MAX_ROBOTS = 2, 50, 1000
MILESTONE_BRAINS = 5  # Kept by each milestone.
MAX_MILESTONE_BRAINS = 40
SMITE_KIN_SHARE = 0.2
SMITE_DISGRACE = 2.0  # In z-scores, for the closest relative.


@dataclass(frozen=True, eq=False)
class Snapshot:
    seconds: float
    trained_seconds: float
    level: Level
    pass_rate: float | None
    genomes: tuple[Genome, ...]
    milestones: tuple[Genome, ...]
    pages: Records
    rivals: Mapping[str, Team]
    tutor: Tutor | None


class Trainer:
    def __init__(
        self,
        level: Level,
        team: Team | None = None,
        *,
        seed: int = 0,
        robots: int = USUAL_ROBOTS,
        settings: Settings = PRESETS["default"],
        library: Library | None = None,
        sparring: Mapping[str, Team] | None = None,
    ) -> None:
        """Brains of `team` for which there is no robot wait their turn, so that none is lost."""
        size = max(robots + settings.spare_brains, len(team.brains) if team else 0)
        if not MIN_ROBOTS <= robots <= MAX_ROBOTS or size > MAX_BRAINS:
            raise NeroError(f"Training needs {MIN_ROBOTS} to {MAX_ROBOTS} robots, not {robots}.")
        if team:
            check_rules(team, level)
        self.level, self.settings, self.seed = level, settings, seed
        self.history = History(level)
        self.origin = team.name if team else ""
        self.tutor: Tutor | None = None  # Present while the team imitates recordings.
        self.births = 0
        self._library = library
        self._earlier_seconds = team.trained_seconds if team else 0.0
        wiring, rng = drill_wiring(level), make_rng(seed)
        founders = team.brains if team else METHODS[settings.method].founders(size, wiring, settings, rng)
        self.population = Population(size, wiring, settings, rng, founders)
        self.population.milestones = team.milestones if team else ()
        # Teams that rivals can name without their being saved.
        self.sparring = partners_of(team or Team(SELF, tuple(self.population.genomes), level.rules))
        self.sparring |= sparring or {}
        self._rivals = load_rivals(level, library, self.sparring)
        self.world = World(lay_out(level, seed), self.population.genomes, [robots], seed, self._rivals)
        self._lives = Lives(self.world, size, settings.forgetting)
        self._pages = self._lives.pages
        self._standings = Standings(self.population, self._pages)
        self._pace = Pace()
        self._births_due = 0.0
        self._laid_out_at = 0
        self._note_change(Change(0.0, "", level))

    @property
    def seconds(self) -> float:
        return self.world.tick / TICKS_PER_SECOND

    @property
    def trained_seconds(self) -> float:
        return self._earlier_seconds + self.seconds

    @property
    def evaluations(self) -> int:
        """Lives that have ended, whole or cut short, with a score."""
        return self._lives.evaluations

    @property
    def population_size(self) -> int:
        return len(self.population)

    @property
    def passing(self) -> int | None:
        """Brains whose last whole life met the goal."""
        return int(np.count_nonzero(self._pages["passed"])) if self.level.goal else None

    @property
    def pass_rate(self) -> float | None:
        passing = self.passing
        return None if passing is None else passing / self.population_size

    @property
    def milestones(self) -> tuple[Genome, ...]:
        return self.population.milestones

    def run(self, ticks: int) -> None:
        world, lives = self.world, self._lives
        for _ in range(ticks):
            world.step()
            lives.step()
            self._births_due += self._pace.births_per_tick
            if self._births_due >= self._brood:
                self._breed_all_due()
            if self.tutor and self.tutor.pupils and world.tick % TICKS_PER_PUPIL == 0:
                self._teach_one(self.tutor)
            if world.tick % TICKS_PER_SECOND == 0:
                self._each_second()

    def edit(self, level: Level, *, restart: bool = False) -> None:
        """Change anything in the level. With `restart`, or on another field, all lives start again."""
        old = self.level
        if level.rules != old.rules:
            check_rules(self.team("in training"), level)
        self._rivals = load_rivals(level, self._library, self._rivals | self.sparring)
        self.level, self.population.wiring = level, drill_wiring(level)
        if restart or (without_sliders(level), detours_in(level)) != (without_sliders(old), detours_in(old)):
            self._standings.judge()
            self._lay_out(restart or (level.name, level.size, level.vary) != (old.name, old.size, old.vary))
            scorebook.wipe(self._pages)
        self.world.level = replace(self.world.level, rewards=level.rewards, name=level.name)
        if level != old:
            subject, text = describe_edit(old, level)
            self._note_change(Change(self.seconds, text, level, subject))

    def configure(self, settings: Settings) -> None:
        """Breed by other settings, or another method, from here on. The brains and their scores stay."""
        if settings.spare_brains != self.settings.spare_brains:
            raise NeroError("The number of spare brains is fixed when training starts.")
        text = f"method {settings.method}" if settings.method != self.settings.method else "settings changed"
        self.settings, self._births_due = settings, 0.0
        self.population.configure(settings)
        self._lives.drill["forgetting"] = settings.forgetting
        self._note_change(Change(self.seconds, text, self.level))

    def smite(self, robot: int) -> None:
        """Replace this robot's brain with a mutant of the best of the others, and mark down its close kin."""
        slot, population = self._slot(robot), self.population
        kin = population.nearest(slot, max(1, round(SMITE_KIN_SHARE * len(population))))
        self._pages["disgrace"][kin] += SMITE_DISGRACE * np.linspace(1, 0.5, len(kin))
        ranking = [other for other in self.ranking() if other != slot]
        parent = next((other for other in ranking if other not in kin), ranking[0])
        self.install({slot: population.mutant(population.genomes[parent])}, "smite")

    def converge(self, robot: int) -> None:
        """Replace every other brain with a close mutant of this robot's."""
        slot, population = self._slot(robot), self.population
        others = (other for other in range(len(population)) if other != slot)
        self.install(
            {other: population.mutant(population.genomes[slot], gently=True) for other in others}, "converge"
        )

    def milestone(self) -> None:
        best = tuple(self.population.genomes[slot] for slot in self.ranking()[:MILESTONE_BRAINS])
        self.population.milestones = (self.milestones + best)[-MAX_MILESTONE_BRAINS:]
        self.history.add_change(Change(self.seconds, "milestone", self.level))

    def teach(self, lesson: Lesson) -> None:
        """Give advice, or change the recordings that the team imitates, or how closely."""
        rules, population = self.level.rules, self.population
        tutor = next_tutor(self.tutor, lesson, rules, len(population), self._library or Library())
        if lesson.advice:
            text, start_over = lesson.text(rules), bool(lesson.start_over)
            genes = compile_advice(text, rules)
            if start_over:
                brains = seeded(population, genes)
                population.milestones = ()
            else:
                brains = advised(population, self.ranking(), genes, self.dice(0))
            self.install(brains, "seeded" if start_over else "advice", Lesson((text,), start_over))
        if lesson.recordings is not None:
            shown = Lesson(recordings=lesson.recordings, imitation=tutor.imitation if tutor else None)
            self.install({}, "shown" if tutor else "examples dropped", shown)
        elif tutor and lesson.imitation is not None:
            self.note(f"imitation {tutor.imitation:.0%}", Lesson(imitation=tutor.imitation), "imitation")
        self.tutor = tutor

    def note(self, text: str, lesson: Lesson | None = None, subject: str = "") -> None:
        self._note_change(Change(self.seconds, text, self.level, subject, lesson=lesson))

    def dice(self, slot: int) -> np.random.Generator:
        """Chance for work that is done outside the kernels. It is the same on every run of this seed."""
        return np.random.default_rng([abs(self.seed), self.world.tick, slot])

    def install(self, newborns: Mapping[int, Genome], reason: str, lesson: Lesson | None = None) -> None:
        """Put brains that did not come from breeding into the given slots, and note why on the charts."""
        for slot, genome in newborns.items():
            self.population.put(slot, genome)
            self._send_out(slot)
        self.population.settle_species()
        self.note(reason, lesson)

    def snapshot(self) -> Snapshot:
        genomes, pages = tuple(self.population.genomes), self._pages.copy()
        return Snapshot(
            self.seconds,
            self.trained_seconds,
            self.level,
            self.pass_rate,
            genomes,
            self.milestones,
            pages,
            self._rivals,
            self.tutor,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Bring back the brains, their scores and the level. The clock of the charts runs on."""
        self._rivals, self.level, self.tutor = dict(snapshot.rivals), snapshot.level, snapshot.tutor
        self.population.wiring, self.population.milestones = drill_wiring(self.level), snapshot.milestones
        self._lay_out(restart=True)
        self.install(dict(enumerate(snapshot.genomes)), "went back")
        self.history.changes[-1] = Change(self.seconds, "went back", self.level, back_to=snapshot.seconds)
        scores = [name for name in scorebook.PAGE.names or () if name not in ("on_field", "shelved_at")]
        self._pages[scores] = snapshot.pages[scores]
        self._earlier_seconds = snapshot.trained_seconds - self.seconds

    def team(self, name: str) -> Team:
        brains = tuple(self.population.genomes[slot] for slot in self.ranking())
        return Team(
            name,
            brains,
            self.level.rules,
            self.trained_seconds,
            milestones=self.milestones,
            level=self.level,
            sparring=partners_to_keep(self.level, self.sparring),
            seed=self.seed,
        )

    def frame(self) -> Frame:
        frame, crew = self.world.frame(), self.world.crew_size
        species = self.population.members["species"][self.world.robots["brain"][:crew]]
        frame.figures["group"][:crew] = species % 2**16
        return frame

    def report(self, robot: int) -> BrainReport | None:
        return self._standings.report(self._slot(robot)) if 0 <= robot < self.world.crew_size else None

    def ranking(self) -> list[int]:
        """Slots, best first."""
        return self._standings.ranking()

    def _slot(self, robot: int) -> int:
        if not 0 <= robot < self.world.crew_size:
            raise NeroError(f"Robot {robot} is not one of the trainees.")
        return int(self.world.robots["brain"][robot])

    def _breed_all_due(self) -> None:
        judged = self._standings.judge()  # Once, though short lives can have several broods due in a tick.
        while self._births_due >= self._brood:
            self._births_due -= self._brood if self._breed(judged) else smallest_brood(self.population_size)
            judged -= self._brood

    def _breed(self, judged: int) -> bool:
        """False if too little is known of the brains yet, or none needs replacing."""
        method, pages = METHODS[self.settings.method], self._pages
        fitness, weights = self._standings.fitness, self._standings.weights
        if judged < method.quorum(len(pages)) or not self._pace.allows_birth(pages, fitness, weights):
            return False
        scores = Scores(fitness, self._pace.gentleness(pages), pages["z"], weights)
        for slot in method.breed(self.population, scores):
            if self.tutor and self.tutor.imitation:
                reminded = self.tutor.remind(self.population.genomes[slot], self.dice(slot))
                self.population.revise(slot, reminded)
            self._send_out(slot)
            fitness[slot] = np.nan
            self.births += 1
        return True

    def _teach_one(self, tutor: Tutor) -> None:
        slot, self.tutor = tutor.next_pupil()
        self.population.revise(slot, tutor.teach(self.population.genomes[slot], self.dice(slot)))
        self._send_out(slot)

    def _send_out(self, slot: int) -> None:
        self.world.put_brain(slot, self.population.genomes[slot])
        self._lives.welcome(slot)

    def _lay_out(self, restart: bool) -> None:
        if restart:
            self._laid_out_at = self.world.tick
        self.world.set_level(lay_out(self.level, self.seed, self._laid_out_at), self._rivals)
        if restart:
            self.world.restart_enemies()
            self._lives.restart_all()
        self._lives.follow_level()

    def _note_change(self, change: Change) -> None:
        if change.text:
            self.history.add_change(change)
        self._changed_at = change.seconds
        self._brood = METHODS[self.settings.method].brood(self.population_size)
        self._in_rounds = in_rounds(self.level)
        advised = bool(change.lesson and change.lesson.advice and not change.lesson.start_over)
        self._pace.follow(self.settings, self.level, advised)
        self._standings.follow_sliders(self.level)
        self._set_pace()

    def _set_pace(self) -> None:
        self._pace.update(self._pages, self.seconds - self._changed_at)
        self._standings.minimum_age = self._pace.minimum_age

    def _each_second(self) -> None:
        self._set_pace()
        self._lives.follow_enemies()
        if self.world.tick // TICKS_PER_SECOND % self.history.interval == 0:
            self.history.add_sample(self._sample())
        if self._in_rounds and self.world.tick - self._laid_out_at >= self._lives.drill["lifetime"][0]:
            self._standings.judge()
            scorebook.bank(self._pages, self.settings.forgetting)
            self._lay_out(restart=True)

    def _sample(self) -> Sample:
        self._standings.judge()
        members, size = self.population.members, self.population_size
        return Sample(
            seconds=self.seconds,
            pass_rate=self.pass_rate,
            components=self._standings.mean_scores(),
            species=dict(Counter(members["species"].tolist())),
            mean_links=sum(members["links"].tolist()) / size,
            mean_hidden=sum(self.world.networks.shapes["hidden"][:size].tolist()) / size,
            sliders=tuple(self._standings.weights.tolist()),
            evaluations=self.evaluations,
            births=self.births,
        )
