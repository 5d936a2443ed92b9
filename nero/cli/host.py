import time
from pathlib import Path

import click

from nero.arena.frame import TICKS_PER_SECOND
from nero.battle.lan.host import Host, own_addresses
from nero.cli.arena import arena_options, chosen_arena
from nero.cli.lan import replay_option, seated
from nero.cli.options import check_outputs, json_option, seed_option
from nero.cli.output import say
from nero.files.library import Library


@click.command("host")
@click.argument("team_ref", metavar="TEAM")
@arena_options
@click.option("--listen", metavar="ADDRESS", help="One of this computer's.  [default: its private network's]")
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free port.")
@click.option("--speed", type=click.IntRange(1, 10_000), default=1, metavar="N", help="Times real time.")
@seed_option
@replay_option
@json_option
def command(
    team_ref: str,
    level_ref: str | None,
    territory: bool,
    listen: str | None,
    port: int | None,
    speed: int,
    seed: int,
    replay_path: Path | None,
    as_json: bool,
) -> None:
    """Show an address and a join code, wait for a guest, and fight one battle with TEAM."""
    team = Library().team(team_ref)
    level = chosen_arena(level_ref, territory, [team.rules])
    check_outputs([replay_path], [team_ref, level_ref])
    host = Host(team, level, listen or own_addresses()[0], port, seed)
    with seated(host, replay_path, as_json) as wait:
        say(f"Waiting for a guest. Address: {host.address}  Code: {host.code.text}")
        told, started = "", 0.0
        while wait():
            if host.notice != told and (told := host.notice):
                say(told)
            if host.end and not host.connected:
                break
            if host.match:
                host.run(int((time.monotonic() - started) * speed * TICKS_PER_SECOND) - host.match.world.tick)
                if host.end:
                    host.say_goodbye()
            elif opponent := host.opponent:
                host.start()
                started = time.monotonic()
                say(f"Fighting {opponent}.")
