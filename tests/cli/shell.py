"""Run the `nero` command in this process."""

import json

from click.testing import CliRunner

from nero.cli.main import main


def nero(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)


def facts(*arguments):
    result = nero(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)
