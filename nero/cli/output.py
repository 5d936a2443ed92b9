"""What commands print: the result goes to standard output, and progress to standard error."""

import io
import json
import sys
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

import click

if TYPE_CHECKING:
    from tqdm import tqdm

    from nero.battle.replay import Replay


def report(as_json: bool, facts: Mapping[str, Any], *summary: str) -> None:
    """Print `facts` as JSON, or else the lines of `summary`."""
    click.echo(json.dumps(facts) if as_json else "\n".join(map(plain, summary)))


def say(text: str) -> None:
    """News that is not the result. The terminal may have been closed, which must not stop a save."""
    from tqdm import tqdm

    with suppress(OSError), tqdm.external_write_mode(sys.stderr, nolock=True):  # Clear of the progress bar.
        click.echo(plain(text), err=True)


def outcome(replay: "Replay") -> tuple[dict[str, Any], str]:
    """The facts and the summary of a recorded battle. Lists go by side."""
    result, last = replay.result, replay.moment(replay.ticks)
    facts = {
        "teams": [side.name for side in replay.briefing.sides],
        "finished": result is not None,
        "winner": result.winner if result else None,
        "standing": last.standing,
        "score": last.holdings.score if last.holdings else None,
        "ticks": replay.ticks,
    }
    return facts, replay.verdict()


def plain(text: str) -> str:
    """Names come from strangers' files: keep them from steering the terminal or failing to encode for it."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    shown = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return shown.encode(encoding, "replace").decode(encoding)


def progress(total: float, unit: str, initial: float = 0) -> "tqdm[NoReturn]":
    """A context manager with `update(amount)`. Jobs that end within half a second show no bar."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would keep workers from being forked.
    stream = sys.stderr or io.StringIO()  # A program that is started with no console has none.
    interval = 0.1 if stream.isatty() else 5  # Seconds. A log file keeps every redraw.
    return tqdm(
        total=total,
        initial=initial,
        unit=f" {unit}",
        file=stream,
        leave=False,
        delay=0.5,
        mininterval=interval,
    )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
