"""The one exception that is meant for players' eyes."""


class NeroError(Exception):
    """Bad input or a failed save. The message names the file or value and the cause, in plain text."""
