"""The trainer joins a learner to a drill, and applies the player's commands between ticks."""

import dataclasses
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from nero.arena.frame import TICKS_PER_SECOND, Frame
from nero.arena.level import Level
from nero.arena.team import MAX_BRAINS, Team, build_to_train
from nero.arena.world import check_rules
from nero.chance import make_rng
from nero.errors import NeroError
from nero.evolution.genome import Genome
from nero.evolution.learner import BrainReport, Learner, Memento
from nero.evolution.settings import PRESETS, Settings
from nero.files.library import Library
from nero.scoring.drill import Drill
from nero.scoring.rewards import slider_values
from nero.scoring.rivals import SELF, carrying, load_rivals, partners_of
from nero.scoring.tasks import task_for
from nero.teaching.advice.giving import advised, seeded
from nero.teaching.advice.neurons import compile_advice
from nero.teaching.demonstration.tutor import TICKS_PER_PUPIL, Tutor
from nero.teaching.lessons import Lesson, next_tutor
from nero.training.growth import GrowthWatch
from nero.training.history import Change, History, Sample, describe_edit
from nero.training.journal import Journal, Mark, Step
from nero.training.sparring.session import Sparring
from nero.training.sparring.terms import Terms

MIN_ROBOTS, USUAL_ROBOTS, MAX_ROBOTS = 2, 50, 1000
MILESTONE_BRAINS = 5  # Kept by each milestone.
MAX_MILESTONE_BRAINS = 40
GROWTH_CHECKS = 10  # Seconds apart.
TICKS_PER_TURN = 10  # The learner hears the scores and breeds this often. It divides a second.


@dataclass(frozen=True, eq=False)
class Snapshot:
    seconds: float
    trained_seconds: float
    level: Level
    pass_rate: float | None
    learned: Memento
    rivals: Mapping[str, Team]
    tutor: Tutor | None
    mark: Mark
    spells: int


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
        chassis: str | None = None,
        manoeuvres: bool | None = None,
    ) -> None:
        """Brains of `team` for which there is no robot wait their turn, so that none is lost."""
        size = max(robots + settings.spare_brains, len(team.brains) if team else 0)
        if not MIN_ROBOTS <= robots <= MAX_ROBOTS or size > MAX_BRAINS:
            raise NeroError(f"Training needs {MIN_ROBOTS} to {MAX_ROBOTS} robots, not {robots}.")
        self.build = build = build_to_train(team, chassis, manoeuvres)
        check_rules(team or Team("in training", (), level.rules, builds=(build,)), level)
        self.seed, self.history = seed, History(level)
        self.origin = team.name if team else ""
        self.tutor: Tutor | None = None  # Present while the team imitates recordings.
        self.spell: Sparring | None = None  # Present while it spars, and the drill waits.
        self._spells = 0  # That it has behind it.
        self._blank = team is None  # Until it learns anything.
        self._library = library
        self._earlier_seconds = team.trained_seconds if team else 0.0
        self._told_at = 0  # Tick.
        self._growth = GrowthWatch()
        self.learner = Learner(
            size, task_for(level, build), settings, make_rng(seed), team.brains if team else ()
        )
        self.population = self.learner.population
        self.population.milestones = team.milestones if team else ()
        # Teams that rivals can name without their being saved.
        trainees = team or Team(SELF, self.learner.team, level.rules, builds=(build,))
        self.sparring = partners_of(trainees) | dict(sparring or {})
        rivals = load_rivals(level, library, self.sparring)
        self._drill = Drill(level, self.population.genomes, robots, seed, rivals, build)
        self.world = self._drill.world
        self.journal = Journal(team, seed)
        self.journal.add(Step(0, "start", level, settings=settings, robot=robots, build=build), rivals)

    @property
    def level(self) -> Level:
        return self._drill.level

    @property
    def settings(self) -> Settings:
        return self.population.settings

    @property
    def seconds(self) -> float:
        return self.world.tick / TICKS_PER_SECOND

    @property
    def trained_seconds(self) -> float:
        return self._earlier_seconds + self.seconds + (self.spell.seconds if self.spell else 0.0)

    @property
    def evaluations(self) -> int:
        return self._drill.evaluations

    @property
    def births(self) -> int:
        return self.learner.births

    @property
    def population_size(self) -> int:
        return len(self.population)

    @property
    def passing(self) -> int | None:
        """How many of the team would pass an exam, going by its members' latest lives."""
        return round(self.learner.pass_rate * self.population_size) if self.level.goal else None

    @property
    def pass_rate(self) -> float | None:
        passing = self.passing
        return None if passing is None else passing / self.population_size

    @property
    def milestones(self) -> tuple[Genome, ...]:
        return self.population.milestones

    def run(self, ticks: int) -> None:
        self.end_sparring()
        world, drill = self.world, self._drill
        for _ in range(ticks):
            if drill.step():
                self._tell()
            if world.tick % TICKS_PER_TURN == 0:
                self._breed()
            if self.tutor and self.tutor.pupils and world.tick % TICKS_PER_PUPIL == 0:
                self._teach_one(self.tutor)
            if world.tick % TICKS_PER_SECOND == 0:
                self._each_second()

    def edit(self, level: Level, *, restart: bool = False) -> None:
        """Change anything in the level. With `restart`, or on another field, all lives start again."""
        old = self.level
        if (level.rules, level.manoeuvres) != (old.rules, old.manoeuvres):
            check_rules(self.team("in training"), level)
        rivals = load_rivals(level, self._library, {**self._drill.rivals, **self.sparring})
        if level != old or restart:
            self._tell()
            self.learner.follow(task_for(level, self.build), forget=self._drill.edit(level, rivals, restart))
            self.journal.add(Step(self.world.tick, "edit", level, restart), rivals)
        if level != old:
            subject, text = describe_edit(old, level)
            self.history.add_change(Change(self.seconds, text, level, subject))

    def configure(self, settings: Settings) -> None:
        """Breed by other settings, or another method, from here on. The brains and their scores stay."""
        if settings.spare_brains != self.settings.spare_brains:
            raise NeroError("The number of spare brains is fixed when training starts.")
        text = f"method {settings.method}" if settings.method != self.settings.method else "settings changed"
        self.population.configure(settings)
        self._note(text)
        self.journal.add(Step(self.world.tick, "configure", settings=settings))

    def smite(self, robot: int) -> None:
        """Replace this robot's brain with a mutant of the best of the others, and mark down its close kin."""
        slot = self._slot(robot)
        self._install({slot: self.learner.smite(slot)}, "smite")
        self.journal.add(Step(self.world.tick, "smite", robot=robot))

    def converge(self, robot: int) -> None:
        """Make this robot's brain the team, and replace every other with a close mutant of it."""
        self._install(self.learner.converge(self._slot(robot)), "converge")
        self.journal.add(Step(self.world.tick, "converge", robot=robot))

    def milestone(self) -> None:
        best = tuple(self.population.genomes[slot] for slot in self.ranking()[:MILESTONE_BRAINS])
        self.population.milestones = (self.milestones + best)[-MAX_MILESTONE_BRAINS:]
        self.history.add_change(Change(self.seconds, "milestone", self.level))
        self.journal.add(Step(self.world.tick, "milestone"))

    def keep_as(self, name: str) -> None:
        """From here on, rivals can name the team as it is now."""
        self.sparring[name] = self.team(name)
        self.journal.add(Step(self.world.tick, "keep_as", name=name))

    def resume(self, name: str) -> None:
        """Go on from the brains that were kept under this name. The time since then still counts."""
        self._found(self.sparring[name].brains)
        self.journal.add(Step(self.world.tick, "resume", name=name))

    def drive(self, robot: int, action: tuple[float, float, bool] | None) -> None:
        """Steer an enemy by hand, or with no action let it go."""
        before = self.world.robots[robot].item()
        if action is None:
            self.world.release(robot)
        else:
            self.world.take_control(robot)
            self.world.steer(robot, *action)
        if self.world.robots[robot].item() != before:
            self.journal.add(Step(self.world.tick, "drive", robot=robot, action=action))

    def teach(self, lesson: Lesson) -> None:
        """Give advice, or change the recordings that the team imitates, or how closely."""
        rules, population = self.level.rules, self.population
        lesson.check_build(self.build)
        tutor = next_tutor(self.tutor, lesson, rules, len(population), self._library or Library())
        if lesson.advice:
            text, start_over = lesson.text(rules), bool(lesson.start_over)
            genes = compile_advice(text, rules)
            if start_over:
                brains = seeded(population, genes)
                population.milestones = ()
            else:
                brains = advised(population, self.ranking(), genes, self.dice(0))
            self._install(brains, "seeded" if start_over else "advice", Lesson((text,), start_over))
        if lesson.recordings is not None:
            shown = Lesson(recordings=lesson.recordings, imitation=tutor.imitation if tutor else None)
            self._note("shown" if tutor else "examples dropped", shown)
        elif tutor and lesson.imitation is not None:
            self._note(f"imitation {tutor.imitation:.0%}", Lesson(imitation=tutor.imitation), "imitation")
        self.tutor = tutor
        self.journal.add_lesson(self.world.tick, lesson, rules, self._library or Library())

    def begin_sparring(self, terms: Terms, opponents: Mapping[str, Team] | None = None) -> Sparring:
        """Leave the drill for battles, until `end_sparring`. Opponents that are not given are looked up."""
        self.end_sparring()
        known, library = {**self.sparring, **(opponents or {})}, self._library or Library()
        teams = {name: known.get(name) or library.team(name) for name in terms.against if name != SELF}
        seed = int(self.dice(self._spells).integers(2**31))
        blank = terms.start_over or (self._blank and not self.births)
        self.spell = Sparring(self.team(self.origin or "Trainees"), terms, teams, self.settings, seed, blank)
        return self.spell

    def end_sparring(self) -> None:
        """The squad that was kept becomes the team."""
        spell, self.spell = self.spell, None
        if spell is None or not spell.battles:
            return
        if spell.brains:
            self._found(spell.brains)
        self._earlier_seconds, self._spells = self._earlier_seconds + spell.seconds, self._spells + 1
        done = spell.terms, len(spell.battles)
        self.history.add_change(
            Change(self.seconds, "sparred", self.level, sparring=done, spells=self._spells)
        )
        self.journal.add_sparring(self.world.tick, spell)

    def dice(self, slot: int) -> np.random.Generator:
        """Chance for work that is done outside the kernels. It is the same on every run of this seed."""
        return np.random.default_rng([abs(self.seed), self.world.tick, slot])

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.seconds,
            self._earlier_seconds + self.seconds,
            self.level,
            self.pass_rate,
            self.learner.memento(),
            self._drill.rivals,
            self.tutor,
            self.journal.mark(self.world.tick),
            self._spells,
        )

    def restore(self, snapshot: Snapshot) -> None:
        """Bring back the brains, their scores and the level. The clock of the charts runs on."""
        self.end_sparring()
        self._tell()
        self.learner.follow(task_for(snapshot.level, self.build))
        self.learner.restore(snapshot.learned)
        self._send_all_out(snapshot.level, snapshot.rivals)
        self._spells = spells = snapshot.spells
        self.history.add_change(
            Change(self.seconds, "went back", self.level, back_to=snapshot.seconds, spells=spells)
        )
        self.tutor, self._earlier_seconds = snapshot.tutor, snapshot.trained_seconds - self.seconds
        self.journal.go_back(self.world.tick, snapshot.mark, self.level)

    def team(self, name: str) -> Team:
        """The proven brains, best first. While it spars, those of the squad that is kept so far."""
        brains, journal = self.learner.team, self.journal
        if self.spell and self.spell.battles:
            brains, journal = tuple(islice(cycle(self.spell.brains or brains), len(brains))), journal.fork()
            journal.add_sparring(self.world.tick, self.spell)
        team = Team(
            name,
            brains,
            self.level.rules,
            self.trained_seconds,
            milestones=self.milestones,
            level=self.level,
            seed=self.seed,
            builds=(self.build,),
        )
        return dataclasses.replace(
            carrying(team, self.sparring), history=journal.history(team, self.world.tick)
        )

    def frame(self) -> Frame:
        frame, crew = self.world.frame(), self.world.crew_size
        species = self.population.members["species"][self.world.robots["brain"][:crew]]
        frame.figures["group"][:crew] = species % 2**16
        return frame

    def report(self, robot: int) -> BrainReport | None:
        return self.learner.report(self._slot(robot)) if 0 <= robot < self.world.crew_size else None

    def ranking(self) -> list[int]:
        """Slots, best first."""
        return self.learner.ranking()

    def _slot(self, robot: int) -> int:
        if not 0 <= robot < self.world.crew_size:
            raise NeroError(f"Robot {robot} is not one of the trainees.")
        return int(self.world.robots["brain"][robot])

    def _found(self, brains: Sequence[Genome]) -> None:
        self._tell()
        self.learner.found(brains)
        self._send_all_out(self.level, self._drill.rivals)
        self._blank = False

    def _send_all_out(self, level: Level, rivals: Mapping[str, Team]) -> None:
        for slot, genome in enumerate(self.population.genomes):
            self.world.put_brain(slot, genome)
        self._drill.edit(level, rivals, restart=True)

    def _tell(self) -> None:
        ticks, self._told_at = self.world.tick - self._told_at, self.world.tick
        self.learner.tell(self._drill.collect(), ticks / TICKS_PER_SECOND / self.level.lifetime)

    def _breed(self) -> None:
        self._tell()
        # A reminder cannot undo a leap, so the closer the imitation, the fewer children make one.
        self.population.gentle_share = self.tutor.imitation if self.tutor else 0.0
        for slot in self.learner.ask():
            if self.tutor and self.tutor.imitation:
                self.learner.revise(slot, self.tutor.remind(self.population.genomes[slot], self.dice(slot)))
            self._drill.send_out(slot, self.population.genomes[slot])

    def _teach_one(self, tutor: Tutor) -> None:
        self._tell()
        slot, self.tutor = tutor.next_pupil()
        self.learner.revise(slot, tutor.teach(self.population.genomes[slot], self.dice(slot)))
        self._drill.send_out(slot, self.population.genomes[slot])

    def _install(self, newborns: Mapping[int, Genome], reason: str, lesson: Lesson | None = None) -> None:
        self._tell()
        self.learner.put(newborns)
        self._blank = False
        for slot, genome in newborns.items():
            self._drill.send_out(slot, genome)
        self._note(reason, lesson)

    def _note(self, text: str, lesson: Lesson | None = None, subject: str = "") -> None:
        self.learner.follow(self.learner.task)
        self.history.add_change(Change(self.seconds, text, self.level, subject, lesson=lesson))

    def _each_second(self) -> None:
        self.learner.hold_election()
        if self._drill.keep_up(rehearsing=self.learner.settled):
            self.learner.new_start()
        self._drill.start_ease = self.learner.start_ease()
        if self.seconds % GROWTH_CHECKS == 1:
            self.history.growth += self._growth.look_at(self.learner.team, self.world.rules, self.seconds)
        members, size = self.population.members, self.population_size
        sample = Sample(
            seconds=self.seconds,
            pass_rate=self.pass_rate,
            components=self._drill.mean_scores(),
            species=dict(Counter(members["species"].tolist())),
            mean_links=sum(members["links"].tolist()) / size,
            mean_hidden=sum(self.world.networks.shapes["hidden"][:size].tolist()) / size,
            sliders=slider_values(self.level),
            evaluations=self.evaluations,
            births=self.births,
        )
        self.history.add_sample(sample)
