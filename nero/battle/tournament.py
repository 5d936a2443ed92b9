"""A round robin. Each battle has its own seed, so results depend on neither workers nor interruptions."""

import hashlib
import itertools
import math
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from nero import __version__
from nero.arena.level import Level
from nero.arena.provenance import fingerprint
from nero.arena.rulebook import STANDARD, rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.entries import SQUADS_FOLDER, Submission
from nero.battle.match import Match, Result
from nero.battle.pictures import Picture, picture_of
from nero.battle.publish import PUBLISHED_FILES, publish
from nero.battle.replay import Replay, record
from nero.battle.results import (
    MAX_BATTLES,
    MAX_ENTRANTS,
    RESULTS_FILE,
    Battle,
    Entrant,
    Results,
    Skipped,
    read_results,
    write_results,
)
from nero.battle.squad import field_squad
from nero.errors import NeroError
from nero.files.disk import explained, version_of, write_atomically
from nero.files.folders import claimed, in_use, next_archive
from nero.files.library import Library
from nero.files.saver import Saver
from nero.files.teams import encode_team, read_team
from nero.stopping import stops_deferred
from nero.workers import run_jobs

_SAVE_SECONDS = 0.5  # Between saves of the progress.
_PICTURED = 3  # Teams.
# By default each team fights about so many battles. One under the classic rules takes far longer.
_USUAL_BATTLES, _USUAL_CLASSIC_BATTLES, _MOST_USUAL_ROUNDS = 150, 20, 10


class Tournament:
    """In each round every pair fights twice, once from each side.

    Battles already recorded in `out` between the same squads on the same level are not fought again, so a
    run resumes, and a late or corrected entry costs only its own battles.
    """

    def __init__(
        self,
        files: Sequence[Submission],
        out: Path,
        level: Level,
        *,
        rounds: int | None = None,
        seed: int = 0,
        also_written: Sequence[str] = (),
    ) -> None:
        """`rounds` is `usual_rounds` by default. Files that are `also_written` are kept like its own."""
        self.out = out
        self.squads: list[Team] = []
        self._published = (*PUBLISHED_FILES, *also_written)
        self._copies: dict[Path, bytes] = {}  # Of the squads and the archive, to be written when play begins.
        entrants, skipped = [], []
        for file in files:
            try:
                entrants.append(self._enter(file, level))
            except NeroError as error:
                skipped.append(Skipped(file.file, str(error)))
        _check_size(len(entrants), rounds or 1, skipped)
        self.archive: Path | None = None  # Where `play` keeps the earlier results, if it would lose some.
        with claimed(out):
            self._record_version = version_of(out / RESULTS_FILE)
            earlier = self._earlier()
            level = _as_begun(level, earlier.level) if earlier else level
            known = self._fought(earlier) if earlier and earlier.level == level else {}
            begun = max((battle.round for battle in earlier.battles), default=0) if earlier and known else 0
            rounds = rounds or usual_rounds(len(entrants), level, begun)
            battles = []
            for number in range(1, rounds + 1):
                for (i, first), (j, second) in itertools.permutations(enumerate(entrants), 2):
                    luck = _battle_seed(seed, number, first, second)
                    battles.append(Battle(i, j, number, luck, known.get((first.squad, second.squad, luck))))
            self.results = Results(__version__, level, entrants, skipped, battles, ties=True)
            if earlier and earlier.fought > self.results.fought:
                self._archive(earlier)

    def play(self, workers: int | None = None, scheduler: str | None = None) -> Generator[Battle, None, None]:
        """Yield each battle as it ends, then write the tables and the page. Closing it keeps the progress."""
        with claimed(self.out):
            if version_of(self.out / RESULTS_FILE) != self._record_version:
                raise in_use(self.out)
            yield from self._play(workers, scheduler)

    def _play(self, workers: int | None, scheduler: str | None) -> Generator[Battle, None, None]:
        results, squads = self.results, self.squads
        for path, data in self._copies.items():
            write_atomically(path, data)
        waiting = [number for number, battle in enumerate(results.battles) if battle.result is None]
        battles = (results.battles[number] for number in waiting)
        jobs = [
            (squads[battle.first], squads[battle.second], results.level, battle.seed) for battle in battles
        ]
        self._save()
        saver = Saver(self._save, _SAVE_SECONDS)
        try:
            with closing(run_jobs(_fight, jobs, workers=workers, scheduler=scheduler)) as finished:
                for index, result in finished:
                    number = waiting[index]
                    results.battles[number] = replace(results.battles[number], result=result)
                    saver.step()
                    yield results.battles[number]
        finally:
            with stops_deferred():
                self._save()
                if results.fought == len(results.battles):
                    publish(results, self.out, list(self._pictures()))

    def _enter(self, file: Submission, level: Level) -> Entrant:
        if file.team is None:
            raise NeroError(file.reason)
        check_rules(file.team, level)
        squad = field_squad(file.team, rules_named(level.rules).squad_size)
        data = encode_team(squad, "its squad")
        fighters = sorted((fingerprint([brain]), squad.build_of(i)) for i, brain in enumerate(squad.brains))
        posts = sorted(squad.deployment.values())
        entrant = Entrant(file.file, squad.name, _digest(data), _digest(repr((fighters, posts)).encode()))
        self.squads.append(squad)
        self._copies[_squad_path(self.out, entrant)] = data
        return entrant

    def _present(self) -> list[str]:
        with explained(self.out, "cannot be read"):
            return [name for name in (RESULTS_FILE, *self._published) if (self.out / name).exists()]

    def _earlier(self) -> Results | None:
        if (present := self._present()) and RESULTS_FILE not in present:
            raise NeroError(f"{self.out / present[0]}: this file would be overwritten; choose another folder")
        return read_results(self.out) if present else None

    def _fought(self, earlier: Results) -> dict[tuple[str, str, int], Result]:
        """By the two squads and the seed. Another version wrote the same squad with other bytes."""
        digests = [entrant.squad for entrant in earlier.entrants]
        for number, entrant in enumerate(earlier.entrants):
            if (path := _squad_path(self.out, entrant)) not in self._copies:
                with suppress(NeroError):
                    digests[number] = _digest(encode_team(read_team(path), path))
        return {(digests[b.first], digests[b.second], b.seed): b.result for b in earlier.battles if b.result}

    def _archive(self, earlier: Results) -> None:
        self.archive = next_archive(self.out)
        squads = (_squad_path(self.out, entrant) for entrant in earlier.entrants)
        for path in (*filter(Path.exists, squads), *(self.out / name for name in self._present())):
            with explained(path, "cannot be read"):
                self._copies[self.archive / path.relative_to(self.out)] = path.read_bytes()

    def _pictures(self) -> Iterator[Picture]:
        """Each of the best teams, in its clearest win over the best team that it beat."""
        results, standings = self.results, self.results.standings()
        order, names = [team.entrant for team in standings], [entrant.name for entrant in results.entrants]
        for entrant in order[:_PICTURED]:
            if wins := [bout for bout in results.battles_of(entrant) if bout.outcome == "won"]:
                bout = min(wins, key=lambda bout: (order.index(bout.opponent), bout.conceded - bout.score))
                battle = results.battles[bout.number - 1]
                replay = refight(
                    (self.squads[battle.first], self.squads[battle.second]), results.level, battle
                )
                caption = f"{names[entrant]} beat {names[bout.opponent]}, {bout.score} to {bout.conceded}"
                if replay.recorded is None:
                    yield picture_of(replay, bout.side, caption)

    def _save(self) -> None:
        write_results(self.results, self.out)
        self._record_version = version_of(self.out / RESULTS_FILE)


def replay_battle(folder: Path, number: int) -> Replay:
    """Fight a tournament's battle again, recording it. They are numbered from 1, as in its tables."""
    results = read_results(folder)
    if not 1 <= number <= len(results.battles):
        raise NeroError(f"{folder}: there is no match {number}; they run from 1 to {len(results.battles)}")
    battle = results.battles[number - 1]
    first, second = (
        read_team(_squad_path(folder, results.entrants[i])) for i in (battle.first, battle.second)
    )
    return refight((first, second), results.level, battle)


def refight(squads: tuple[Team, Team], level: Level, battle: Battle) -> Replay:
    match = Match(squads, level, seed=battle.seed)
    replay = record(match)
    if match.finish() != battle.result:  # Another version, or another kind of computer, fought it.
        replay.recorded = battle.result
    return replay


def usual_rounds(entrants: int, level: Level, begun: int = 0) -> int:
    """Enough for the order to mean something. A late entry does not undo rounds that are `begun`."""
    battles = _USUAL_BATTLES if level.rules == STANDARD.name else _USUAL_CLASSIC_BATTLES
    rounds = min(math.ceil(battles / (2 * (entrants - 1))), _MOST_USUAL_ROUNDS)
    return min(max(rounds, begun), max(MAX_BATTLES // (entrants * (entrants - 1)), 1))


def _as_begun(level: Level, earlier: Level) -> Level:
    """A tournament that began on a built-in arena before that had its ring goes on without one."""
    setup = level.battle and replace(level.battle, ring_seconds=None)
    if earlier == level or earlier != replace(level, battle=setup):
        return level
    built_in = any(entry.shipped and entry.name == level.name for entry in Library().levels())
    return earlier if built_in else level


def _fight(job: tuple[Team, Team, Level, int]) -> Result:
    first, second, level, seed = job
    return Match((first, second), level, seed=seed).finish()


def _check_size(entrants: int, rounds: int, skipped: Sequence[Skipped]) -> None:
    if entrants < 2:
        example = f" {skipped[0].file} was skipped: {skipped[0].reason}" if skipped else ""
        raise NeroError(f"A tournament needs at least two teams, and {entrants} could be read.{example}")
    if entrants > MAX_ENTRANTS or entrants * (entrants - 1) * rounds > MAX_BATTLES:
        raise NeroError(
            f"A tournament holds at most {MAX_ENTRANTS} teams and {MAX_BATTLES:,} battles; "
            f"this one has {entrants} and {entrants * (entrants - 1) * rounds:,}."
        )


def _battle_seed(seed: int, round_number: int, first: Entrant, second: Entrant) -> int:
    """32 bits. It goes by file names, so that other teams' coming and going does not change it."""
    return int(_digest(repr((seed, round_number, first.file, second.file)).encode())[:8], 16)


def _squad_path(folder: Path, entrant: Entrant) -> Path:
    return folder / SQUADS_FOLDER / f"{entrant.squad}.json"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
