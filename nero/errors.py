"""The one exception that is meant for players' eyes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class NeroError(Exception):
    """Bad input or a failed save. The message names the file or value and the cause, in plain text."""


@contextmanager
def blaming(source: Path | str) -> Iterator[None]:
    """Report a ValueError or NeroError as "SOURCE: cause"."""
    try:
        yield
    except (ValueError, NeroError) as error:
        raise NeroError(f"{source}: {error}") from None
