"""From the names that players give to file names that suit every system, and back."""

import functools
import itertools
import re
import unicodedata
from collections.abc import Callable, Mapping
from pathlib import Path

from pathvalidate import sanitize_filename

from nero.arena.level import MAX_NAME_LENGTH
from nero.errors import NeroError
from nero.files.disk import contents_of, is_file
from nero.files.schema import fold, suggestion

STEM_LENGTH = 60  # How much of a name goes into a file's name or the name of a copy.


def plain(name: str) -> str:
    """Names that look the same are the same."""
    return unicodedata.normalize("NFC", name.strip())


def caseless(name: str) -> str:
    """As Windows and macOS compare file names."""
    return plain(name).casefold()


def name_from_file(path: Path) -> str:
    """For what has no name of its own. A file's may be too long for one, or not even be text."""
    name = re.sub(r"(?i)(\.(json|toml|txt|pop|gnm|gz))+$", "", path.name).strip() or path.name
    return name[:MAX_NAME_LENGTH].encode(errors="replace").decode()


def find_file(ref: str, shipped: Mapping[str, Path], kind: str) -> Path:
    """`ref` is a path, or one of the names of `shipped`."""
    path = Path(ref) if is_file(ref) else {fold(name): path for name, path in shipped.items()}.get(fold(ref))
    if path is None:
        raise NeroError(
            f"{ref[:MAX_NAME_LENGTH]}: there is no such file or {kind}; {suggestion(ref, shipped)}"
        )
    return path


def files_beside(document: Path) -> Callable[[str], str]:
    """Turns a name in `document` into the path of the file that it stands for, and leaves any other alone.

    Windows forgives backslashes and letter case, so a document that was written there needs the same here.
    """
    contents = functools.cache(lambda folder: {caseless(path.name): path for path in contents_of(folder)})

    def locate(name: str) -> str:
        path = document.parent / name
        if not is_file(path):
            path = document.parent / name.strip().replace("\\", "/")
        if path.suffix and not is_file(path):  # With none, it is more likely the name of something shipped.
            path = contents(path.parent).get(caseless(path.name), path)
        return str(path) if is_file(path) else name

    return locate


def safe_stem(name: str) -> str:
    """A likeness of `name` that is a legal, visible file name on every system."""
    text = name.encode(errors="replace").decode().replace(".", "_")
    return sanitize_filename(text, "_", max_len=STEM_LENGTH) or "_"


def unused(folder: Path, stem: str, suffix: str) -> Path:
    """A path that would be free on any system, with a number after `stem` if need be."""
    used = {caseless(path.name) for path in contents_of(folder)}
    names = (f"{stem}{f' {n}' if n > 1 else ''}{suffix}" for n in itertools.count(1))
    return folder / next(name for name in names if caseless(name) not in used)
