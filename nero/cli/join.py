from pathlib import Path

import click

from nero.battle.lan.guest import Guest
from nero.cli.lan import replay_option, seated
from nero.cli.options import check_outputs, json_option
from nero.cli.output import say
from nero.errors import NeroError
from nero.files.library import Library


@click.command("join")
@click.argument("address")
@click.argument("code")
@click.argument("team_ref", metavar="TEAM")
@replay_option
@json_option
def command(address: str, code: str, team_ref: str, replay_path: Path | None, as_json: bool) -> None:
    """Send TEAM to the host at ADDRESS, with its join CODE, for one battle."""
    team = Library().team(team_ref)
    check_outputs([replay_path], [team_ref])
    guest = Guest(team, address, code)
    with seated(guest, replay_path, as_json) as wait:
        greeted = False
        while wait() and not (guest.end or guest.notice):
            if guest.opponent is not None and not greeted:
                greeted = True
                say(f"Joined {guest.opponent}.")
    if guest.end is None:
        raise NeroError(guest.notice)
