"""Bytes to and from disk: reads are bounded, and a write either lands whole or changes nothing."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nero.errors import NeroError

MEGABYTE = 2**20


@contextmanager
def explained(path: Path, failure: str) -> Iterator[None]:
    """Turn the system's errors into "PATH: FAILURE: cause"."""
    try:
        yield
    except OSError as error:
        raise NeroError(f"{path}: {failure}: {error.strerror or error}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with explained(path, "cannot be read"):
        size = path.stat().st_size
        if not path.is_file():
            raise NeroError(f"{path}: this is {'a folder, ' if path.is_dir() else ''}not a file")
        if size > limit:
            raise NeroError(f"{path}: the file is larger than the limit of {limit // MEGABYTE} MB")
        return path.read_bytes()


def check_writable(path: Path) -> None:
    """Fail now rather than after the long job whose result goes to `path`."""
    with explained(path, "cannot be saved"):
        if path.exists() and not path.is_file():
            raise NeroError(f"{path}: cannot be saved: this is a folder or a device, not a file")
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if nearest != path and not nearest.is_dir():
            raise NeroError(f"{path}: cannot be saved: {nearest} is not a folder")
        if not os.access(nearest, os.W_OK):
            raise NeroError(f"{path}: cannot be saved: {nearest} is read-only")


def write_atomically(path: Path, data: bytes) -> None:
    """After a kill, a full disk or a power cut, `path` holds either all of `data` or what it held before."""
    check_writable(path)
    with explained(path, "cannot be saved"):
        target = path.resolve()  # Write through a symbolic link, not over it.
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".nero-{secrets.token_hex(8)}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    with suppress(OSError):  # Makes the rename durable. Windows cannot open a folder, and does not need to.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
