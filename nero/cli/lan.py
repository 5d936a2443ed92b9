"""What `nero host` and `nero join` share."""

from pathlib import Path

import click

from nero.battle.lan.link import Seat
from nero.battle.replay import write_replay
from nero.cli.options import PATH
from nero.cli.output import outcome, report

POLL_SECONDS = 0.02

replay_option = click.option(
    "--replay", "replay_path", type=PATH, metavar="FILE", help="Save the battle here."
)


def conclude(seat: Seat, replay_path: Path | None, as_json: bool) -> None:
    assert seat.replay is not None
    if replay_path:
        write_replay(seat.replay, replay_path)
    facts, summary = outcome(seat.replay)
    report(as_json, {**facts, "side": seat.side}, summary)
