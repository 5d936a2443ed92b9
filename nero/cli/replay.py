from dataclasses import asdict
from pathlib import Path

import click

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.replay import read_replay, write_replay
from nero.battle.tournament import replay_battle
from nero.cli.options import PATH, Seconds, check_outputs, json_option, refuse_unused
from nero.cli.output import outcome, progress, report
from nero.errors import NeroError
from nero.files.disk import is_folder

_SECONDS = Seconds(0, 100_000)


@click.command("replay")
@click.argument("source", metavar="REPLAY", type=PATH)
@click.option(
    "--match", type=int, metavar="N", help="REPLAY is a tournament's results folder: take this match."
)
@click.option("--out", type=PATH, metavar="FILE", help="Save it as a replay file.")
@click.option("--gif", type=PATH, metavar="FILE", help="Export a clip as an animated GIF.")
@click.option("--start", type=_SECONDS, default=0, metavar="S", help="The second at which the clip starts.")
@click.option(
    "--seconds", type=_SECONDS, default=10, show_default=True, metavar="S", help="The clip's length."
)
@json_option
def command(
    source: Path,
    match: int | None,
    out: Path | None,
    gif: Path | None,
    start: float,
    seconds: float,
    as_json: bool,
) -> None:
    """Open REPLAY in the window or, with --out, --gif or --json, work with no display."""
    if not gif:
        refuse_unused("without --gif", "start", "seconds")
    if match is None and is_folder(source):
        raise NeroError(f"{source}: this is a folder; choose one of its tournament's matches with --match N")
    replay = read_replay(source) if match is None else replay_battle(source, match)
    if not (out or gif or as_json):
        from nero.ui.replay.screen import open_window

        open_window(replay)
        return
    check_outputs([out, gif], [source])
    if out:
        write_replay(replay, out)
    if gif:
        from nero.ui.replay.gif import clip_ticks, export_gif

        ticks = clip_ticks(
            replay, round(start * TICKS_PER_SECOND), round((start + seconds) * TICKS_PER_SECOND)
        )
        with progress(len(ticks), "frames") as bar:
            for _ in export_gif(replay, ticks, gif):
                bar.update()
    facts, verdict = outcome(replay)
    facts |= {
        "fought_again": replay.recorded is not None,
        "recorded": replay.recorded and asdict(replay.recorded),
    }
    report(as_json, facts, *filter(None, (verdict, replay.caveat())))
