"""The `nero` command. A subcommand's module is imported only when it runs, which keeps `--help` instant."""

import atexit
import difflib
import gc
import importlib
import os
from typing import Any

import click

from nero import __version__
from nero.cli.output import plain
from nero.errors import NeroError
from nero.stopping import interrupt, on_stop

# Each is `command` in the module nero.cli.NAME.
COMMANDS = {
    "train": "Train a team on a level, or by a plan.",
    "spar": "Train a team on real battles against chosen opponents.",
    "exam": "Count how many of a team's robots meet a level's goal.",
    "battle": "Fight one team against another.",
    "info": "Describe a team.",
    "tournament": "Rank a folder or a zip of teams, with a gradebook and hand-backs.",
    "assignment": "Give an assignment out, or hand a team in for it.",
    "experiment": "Run a plan over many seeds and settings, and plot the learning curves.",
    "host": "Wait for another computer to join, and fight its team.",
    "join": "Fight the team of a computer that is hosting.",
    "replay": "Watch a saved battle, or export part of it as a GIF.",
}


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if near := difflib.get_close_matches(cmd_name.lower(), COMMANDS, n=1):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {near[0]!r}?")
            return None
        # Importing numba makes a great many objects that live to the end. Searching them for garbage, as they
        # are made and again on the way out, would take a quarter of a short command's time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
        command: click.Command = importlib.import_module(f"nero.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with on_stop(interrupt):
                return super().invoke(ctx)
        except NeroError as error:
            raise BadInput(plain(str(error))) from None


@click.group(
    cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="NERO")
@click.pass_context
def main(context: click.Context) -> None:
    """NERO: train robots by evolving their brains, then send them into battle.

    With no command, opens the game. Commands need no display. A TEAM or LEVEL is a path, or the name of a
    saved or shipped one.
    """
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # Its greeting would spoil --json.
    if context.invoked_subcommand is None:
        importlib.import_module("nero.ui.loading").main()
