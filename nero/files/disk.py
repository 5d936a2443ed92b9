"""Bytes to and from disk: reads are bounded, and a write either lands whole or changes nothing."""

import codecs
import os
import re
import secrets
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nero.errors import NeroError

MEGABYTE = 2**20
ZIP_SIGN = b"PK\x03\x04"  # Office documents are zip archives too.

# What macOS, Windows, KDE, office programs, git, Jupyter and this game leave in folders unasked.
_LITTER = re.compile(
    r"\.DS_Store|\._.*|\.localized|__MACOSX|Icon\r|(eh)?thumbs\.db|desktop\.ini|\.directory"
    r"|~\$.*\.(doc|xls|ppt)\w?|\.~lock\..*|\.git\w*|\.ipynb_checkpoints|\.nero[-.].*",
    re.IGNORECASE,
)
_NOT_IN_TEXT = re.compile(rb"[\x01-\x08]")


@contextmanager
def explained(path: Path, failure: str) -> Iterator[None]:
    """Turn the system's errors, and ValueError, into "PATH: FAILURE: cause"."""
    try:
        yield
    except (OSError, ValueError) as error:
        raise NeroError(f"{path}: {failure}: {getattr(error, 'strerror', None) or error}") from None


def is_file(path: Path | str) -> bool:
    """False, where `Path.is_file` would raise, for a name that is too long or a folder that is private."""
    return os.path.isfile(path)  # noqa: PTH113


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (as for `is_file`)


def is_litter(path: Path) -> bool:
    return bool(_LITTER.fullmatch(path.name))


def version_of(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file is written. None unless it is a file."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return (status.st_ino, status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def contents_of(folder: Path) -> list[Path]:
    """What is visible in a folder; nothing if it is missing or private."""
    try:
        return [path for path in folder.iterdir() if not (path.name.startswith(".") or is_litter(path))]
    except (OSError, ValueError):
        return []


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(f"it is larger than the limit of {limit // MEGABYTE} MB")


def read_bytes(path: Path, limit: int) -> bytes:
    with explained(path, "cannot be read"):
        size = path.stat().st_size
        if not path.is_file():
            raise ValueError(f"this is {'a folder, ' if path.is_dir() else ''}not a file")
        check_size(size, limit)
        return path.read_bytes()


def decode_text(data: bytes) -> str:
    if _NOT_IN_TEXT.search(data, 0, 1024) and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ValueError("it is not a plain text file, but something like an archive, document or picture")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; if you edited it, save it again as UTF-8") from None


def check_writable(path: Path) -> None:
    """Fail now rather than after the long job whose result goes to `path`."""
    with explained(path, "cannot be saved"):
        target = _target_of(path)
        folder = next(filter(Path.exists, target.parents), target.parent)  # Not even its drive may exist.
        with tempfile.TemporaryDirectory(prefix=".nero-", dir=folder) as trial:  # Asking can mislead.
            Path(trial, target.name).touch()


def write_atomically(path: Path, data: bytes) -> None:
    """After a kill, a full disk or a power cut, `path` holds either all of `data` or what it held before."""
    with explained(path, "cannot be saved"):
        target = _target_of(path)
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


def _target_of(path: Path) -> Path:
    """A save goes through a symbolic link, not over it, and replaces only a file that may be changed."""
    if path.exists() and not path.is_file():
        raise ValueError("this is a folder or a device, not a file")
    if path.exists() and not os.access(path, os.W_OK):
        raise ValueError("it is read-only")
    target = Path(os.path.realpath(path))  # `Path.resolve` would raise on a loop of links.
    if blocker := next(filter(is_file, target.parents), None):
        raise ValueError(f"{blocker} is not a folder")
    return target
