"""Where advice comes from: the ready-made texts, a file, or rules given in place."""

import os
from pathlib import Path

from nero.errors import NeroError, blaming
from nero.files.disk import MEGABYTE, read_bytes
from nero.files.schema import fold, suggestion
from nero.files.shipped import data_folder
from nero.training.advice.neurons import compile_advice


def ready_made() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("levels") / "advice").glob("*.txt"))}


def read_advice(path: Path) -> str:
    data = read_bytes(path, MEGABYTE)
    with blaming(path):
        return "\n".join(data.decode("utf-8-sig").splitlines())


def find_advice(ref: str, rules_name: str) -> str:
    """The checked text of `ref`, which is a path, the name of a ready-made text, or the rules themselves."""
    shipped = ready_made()
    by_name = {fold(name): path for name, path in shipped.items()}
    path = Path(ref) if os.path.isfile(ref) else by_name.get(fold(ref))  # noqa: PTH113 (long names)
    if path is None and not ("output" in ref.casefold() and len(ref.split()) > 2):
        raise NeroError(
            f"{ref[:200]}: there is no such file or ready-made advice; {suggestion(ref, shipped)}"
        )
    text = read_advice(path) if path else ref
    with blaming(path or "The advice"):
        compile_advice(text, rules_name)
    return text
