"""What training by command keeps as it goes: the log, and a spare copy of the team until --out is written."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.team import Team
from nero.cli.options import check_outputs
from nero.cli.output import progress, say
from nero.errors import NeroError
from nero.files.disk import check_writable, is_file, version_of
from nero.files.home import locked
from nero.files.library import Library
from nero.files.naming import safe_stem, unused
from nero.files.saver import Saver
from nero.files.teams import encode_team, write_team
from nero.stopping import stops_deferred
from nero.training.garrison import GarrisonRun, GarrisonTrainer
from nero.training.plan_run import PlanRun
from nero.training.runlog import add_log, write_csv
from nero.training.trainer import Trainer
from nero.workers import Pool

_STEP_TICKS = 2 * TICKS_PER_SECOND  # Between chances to stop, save and show the progress.


class Keeper:
    def __init__(
        self,
        trainer: Trainer | GarrisonTrainer,
        name: str,
        out: Path,
        log: Path | None,
        library: Library,
        start: Path | None,
        inputs: Sequence[str | Path | None],
    ) -> None:
        """With no `log`, that goes in the library. `start` is the team's file, which `out` may replace.

        Whatever could not be saved is refused now, and not after the training.
        """
        in_place = bool(start and is_file(out) and out.samefile(start))
        name = name or (trainer.origin if in_place else "")
        encode_team(trainer.team(name), "--name")
        if in_place:
            check_writable(out)
            check_outputs([log], [*inputs, out])
        else:
            check_outputs([out, log], [*inputs, start])
        self.log = log
        self._trainer, self._name, self._out, self._library = trainer, name, out, library
        self._log_wanted = log is not None
        self._out_version = version_of(out)
        self._spare = _Spare(f"{safe_stem(name or out.stem)} rescued", out.parent, library)
        self._began = trainer.trained_seconds
        self._said: set[str] = set()

    def follow(self, run: PlanRun | GarrisonRun, workers: int | None, scheduler: str | None) -> None:
        """Run a plan to its end, and write the team."""
        saver, battles = Saver(self.save), run.total_battles
        units = " and ".join(
            ["game seconds"] * bool(run.total_seconds or not battles) + ["battles"] * bool(battles)
        )
        with (
            Pool(workers if battles else 1, scheduler if battles else None) as run.pool,
            stops_deferred() as stop,
        ):
            try:
                with progress(math.ceil(run.total_seconds) + battles, units) as bar:
                    while not run.done:
                        if stop.requested:  # Between ticks, when every brain is whole.
                            raise KeyboardInterrupt
                        run.run(_STEP_TICKS)
                        saver.step()
                        bar.update(int(run.trainer.seconds) + run.battles - bar.n)
                self.finish()
            except BaseException as error:  # A stop, a closed pipe or a full disk must not cost the training.
                self.rescue()
                if stop.requested and isinstance(error, NeroError):  # Ctrl+C reaches the workers too.
                    raise KeyboardInterrupt from None
                raise
            self.finish_log()
            stop.requested = False  # There is nothing left to stop.

    def save(self) -> None:
        """A failure is told, and the training goes on: the disk may have room again by the end."""
        with self._telling("No spare copy of the team was kept"):
            self._spare.write(self._trainer.team(""))
            self._say_once(f'The team so far is kept until training ends: --from "{self._spare.reference}"')
        with self._telling("No log was kept"):
            self._write_log()

    def rescue(self) -> None:
        """In place of `finish`, or after it failed."""
        with self._telling("The team could not be kept"):
            self._spare.write(self._trainer.team(""))
            seconds = self._trainer.trained_seconds - self._began
            say(f'After {seconds:.0f} game s, the team is kept: --from "{self._spare.reference}"')
        with self._telling("No log was kept"):
            self._write_log()
            if self.log:
                say(f"Log: {self.log}")

    def finish(self) -> None:
        if version_of(self._out) not in (self._out_version, None):
            raise NeroError(
                f"{self._out}: something else wrote this during the training, so it is left alone"
            )
        write_team(self._trainer.team(self._name), self._out)
        self._spare.discard()

    def finish_log(self) -> None:
        if self._log_wanted:
            self._write_log()
            return
        with self._telling("No log was kept"):  # The team is safe, and nobody asked for this file.
            self._write_log()

    def _write_log(self) -> None:
        trainer = self._trainer
        if isinstance(trainer, Trainer):
            write, wanted = partial(write_csv, trainer.history), bool(trainer.history.samples)
        else:
            write, wanted = partial(trainer.write_log), True
        if self.log:
            write(self.log)
        elif wanted or not trainer.trained_seconds > self._began:  # Sparring logs nothing.
            self.log = add_log(write, self._library, self._name or self._out.stem)

    @contextmanager
    def _telling(self, failure: str) -> Iterator[None]:
        try:
            yield
        except NeroError as error:
            self._say_once(f"{failure}: {error}")

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            say(text)


class _Spare:
    """A team in the library or, if that cannot be written, in `folder`."""

    def __init__(self, name: str, folder: Path, library: Library) -> None:
        self.reference = ""  # What --from takes.
        self._stem, self._name, self._folder, self._library = name, name, folder, library
        self._path: Path | None = None
        self._version: object = None

    def write(self, team: Team) -> None:
        if path := self._own_path():
            write_team(replace(team, name=self._name), path)
        else:
            path = self._write_new(team)
        self._path, self._version = path, version_of(path)

    def discard(self) -> None:
        if path := self._own_path():
            with suppress(OSError):
                path.unlink()

    def _own_path(self) -> Path | None:
        """The player may have opened the copy meanwhile, and saved over it. It is theirs from then on."""
        return self._path if self._path and version_of(self._path) == self._version else None

    def _write_new(self, team: Team) -> Path:
        try:
            with locked(self._library.home):
                self._name = self._library.free_team_name(self._stem)
                path = self._library.save_team(replace(team, name=self._name))
            self.reference = self._name
        except NeroError:
            write_team(replace(team, name=self._name), path := unused(self._folder, self._stem, ".json"))
            self.reference = str(path)
        return path
