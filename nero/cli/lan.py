"""What `nero host` and `nero join` share."""

import copy
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import click

from nero.battle.lan.link import Seat
from nero.battle.replay import write_replay
from nero.cli.options import PATH
from nero.cli.output import outcome, report
from nero.errors import NeroError
from nero.files.saver import Saver
from nero.stopping import stops_deferred

_POLL_SECONDS = 0.02

replay_option = click.option(
    "--replay", "replay_path", type=PATH, metavar="FILE", help="Save the battle here."
)


@contextmanager
def seated(seat: Seat, replay_path: Path | None, as_json: bool) -> Iterator[Callable[[], bool]]:
    """However the block ends, close the connection, and save and report as much as there is of the battle.

    It is given a function that waits a moment, and returns False once the command is to stop.
    """

    def save() -> None:
        if replay_path and seat.replay:
            still = copy.copy(seat.replay)  # A guest's grows on another thread.
            still.rows = list(still.rows)
            write_replay(still, replay_path)

    def wait() -> bool:
        time.sleep(_POLL_SECONDS)
        with suppress(NeroError):  # The battle goes on, and the last save reports it.
            saver.step()
        return not stop.requested

    saver = Saver(save)
    with stops_deferred() as stop:
        try:
            with closing(seat):
                yield wait
        finally:
            if seat.replay:
                try:
                    save()
                finally:
                    facts, summary = outcome(seat.replay)
                    report(as_json, {**facts, "side": seat.side}, summary)
