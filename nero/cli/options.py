"""The options that several commands take, and the checks on what is typed."""

import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from nero.arena.chassis import CHASSIS
from nero.cli.output import say
from nero.errors import NeroError
from nero.files.disk import check_writable, is_file
from nero.files.schema import fold

PATH = click.Path(path_type=Path)  # The readers and writers explain a bad one better than click does.
SEED = click.IntRange(0, 2**32 - 1)

json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print one JSON object instead of a summary."
)
seed_option = click.option(
    "--seed", type=SEED, default=0, metavar="N", help="The same seed gives the same result."
)
folder_option = click.option("--out", type=PATH, required=True, metavar="FOLDER", help="For the results.")
workers_option = click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="Processes to use.  [default: all cores]"
)
chassis_option = click.option(
    "--chassis", metavar="NAME", help=f"One of: {', '.join(chassis.name for chassis in CHASSIS)}."
)
manoeuvres_option = click.option(
    "--manoeuvres", is_flag=True, help="A new team's outputs pick among scripted manoeuvres."
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")


class Seconds(click.FloatRange):
    """click's own range lets "nan" through."""

    name = "number of seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        if math.isnan(seconds):
            self.fail(f"{value} is not a number.", param, ctx)
        return seconds


def refuse_unused(reason: str, *names: str) -> None:
    """If any of these options was typed, although the others leave it with nothing to do."""
    context = click.get_current_context()
    for name in names:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"--{name} does nothing {reason}.")


def split_pair(text: str, form: str) -> tuple[str, str]:
    """The two sides of NAME=VALUE."""
    name, _, value = text.partition("=")
    if not value.strip(", "):
        raise ValueError(f'"{text}" must have the form {form}')
    return name, value


def number_or_word(text: str) -> float | str:
    """Python reads "+1" and ".5", which the schema library would not."""
    try:
        return float(text)
    except ValueError:
        return text.strip()


def pairs(texts: Iterable[str]) -> dict[str, bool | int | float | str]:
    sides = (split_pair(text, "NAME=VALUE") for text in texts)
    return {fold(name): number_or_word(value) for name, value in sides}


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None] = ()) -> None:
    """Before the work: refuse a file that cannot be written or is needed, and warn if one will be lost."""
    paths = [path for path in outputs if path]
    needed = {os.path.realpath(ref) for ref in inputs if ref and is_file(ref)}
    for path in paths:
        check_writable(path)
        if (real := os.path.realpath(path)) in needed:
            raise NeroError(f"{path}: the command uses this file for something else too; choose another")
        needed.add(real)
    for path in filter(is_file, paths):
        say(f"{path} exists, and will be replaced.")
