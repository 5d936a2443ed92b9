"""A round robin. Each battle has its own seed, so results depend on neither workers nor interruptions."""

import hashlib
import itertools
from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from nero import __version__
from nero.arena.level import Level
from nero.arena.rulebook import rules_named
from nero.arena.team import Team
from nero.arena.world import check_rules
from nero.battle.entries import SQUADS_FOLDER, check_entry
from nero.battle.match import Match, Result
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
from nero.files.saver import Saver
from nero.files.teams import encode_team, read_team
from nero.stopping import stops_deferred
from nero.workers import run_jobs

_SAVE_SECONDS = 0.5  # Between saves of the progress.


class Tournament:
    """In each round every pair fights twice, once from each side.

    Battles already recorded in `out` between the same squads on the same level are not fought again, so a
    run resumes, and a late or corrected entry costs only its own battles.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        out: Path,
        level: Level,
        *,
        rounds: int = 1,
        seed: int = 0,
        folder: Path | None = None,
    ) -> None:
        """Entries go by their paths within `folder`, or else by their files' names."""
        self.out = out
        self._squads: list[Team] = []
        self._copies: dict[Path, bytes] = {}  # Of the squads and the archive, to be written when play begins.
        entrants, skipped = [], []
        for path in paths:
            file = _storable(path.relative_to(folder).as_posix() if folder else path.name)
            try:
                entrants.append(self._enter(path, file, level))
            except NeroError as error:
                reason = str(error).removeprefix(f"{path}: ")
                skipped.append(Skipped(file, _storable(reason)))
        _check_size(len(entrants), rounds, skipped)
        battles = [
            Battle(i, j, number, _battle_seed(seed, number, first, second))
            for number in range(1, rounds + 1)
            for (i, first), (j, second) in itertools.permutations(enumerate(entrants), 2)
        ]
        self.results = Results(__version__, level, entrants, skipped, battles)
        self.archive: Path | None = None  # Where `play` keeps the earlier results, if it would lose some.
        with claimed(out):
            self._record_version = version_of(out / RESULTS_FILE)
            self._resume()

    def play(self, workers: int | None = None, scheduler: str | None = None) -> Generator[Battle, None, None]:
        """Yield each battle as it ends, then write the tables and the page. Closing it keeps the progress."""
        with claimed(self.out):
            if version_of(self.out / RESULTS_FILE) != self._record_version:
                raise in_use(self.out)
            yield from self._play(workers, scheduler)

    def _play(self, workers: int | None, scheduler: str | None) -> Generator[Battle, None, None]:
        results, squads = self.results, self._squads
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
                    publish(results, self.out)

    def _enter(self, path: Path, file: str, level: Level) -> Entrant:
        check_entry(path)
        team = read_team(path)
        check_rules(team, level)
        squad = field_squad(team, rules_named(level.rules).squad_size)
        data = encode_team(squad, path)
        entrant = Entrant(file, squad.name, _digest(data))
        self._squads.append(squad)
        self._copies[_squad_path(self.out, entrant)] = data
        return entrant

    def _resume(self) -> None:
        with explained(self.out, "cannot be read"):
            present = [name for name in (RESULTS_FILE, *PUBLISHED_FILES) if (self.out / name).exists()]
        if not present:
            return
        if RESULTS_FILE not in present:
            raise NeroError(f"{self.out / present[0]}: this file would be overwritten; choose another folder")
        earlier, results = read_results(self.out), self.results
        if (earlier.version, earlier.level) == (results.version, results.level):
            known = {_identity(earlier, battle): battle.result for battle in earlier.battles}
            results.battles = [
                replace(battle, result=known.get(_identity(results, battle))) for battle in results.battles
            ]
        if earlier.fought > results.fought:
            self._archive(earlier, present)

    def _archive(self, earlier: Results, names: Sequence[str]) -> None:
        self.archive = next_archive(self.out)
        squads = (_squad_path(self.out, entrant) for entrant in earlier.entrants)
        for path in (*filter(Path.exists, squads), *(self.out / name for name in names)):
            with explained(path, "cannot be read"):
                self._copies[self.archive / path.relative_to(self.out)] = path.read_bytes()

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
    match = Match((first, second), results.level, seed=battle.seed)
    replay = record(match)
    if match.finish() != battle.result:  # Another version, or another kind of computer, fought it.
        replay.recorded = battle.result
    return replay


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


def _identity(results: Results, battle: Battle) -> tuple[str, str, int]:
    return results.entrants[battle.first].squad, results.entrants[battle.second].squad, battle.seed


def _squad_path(folder: Path, entrant: Entrant) -> Path:
    return folder / SQUADS_FOLDER / f"{entrant.squad}.json"


def _storable(text: str) -> str:
    """A file's name can hold bytes that are not text."""
    return text.encode(errors="replace").decode()


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
