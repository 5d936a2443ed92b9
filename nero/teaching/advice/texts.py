"""Where advice comes from: the ready-made texts, a file, or rules given in place."""

import re
from pathlib import Path

from nero.errors import blaming
from nero.files.disk import MEGABYTE, decode_text, is_file, read_bytes
from nero.files.naming import find_file
from nero.files.shipped import data_folder
from nero.teaching.advice.neurons import compile_advice

MAX_FILE_BYTES = MEGABYTE
_SIGN_OF_RULES = re.compile(r"(?i)[<>\n]|output\s+[a-z]+\W+\d")  # Tells them from a missing file's name.


def ready_made() -> dict[str, Path]:
    return {path.stem: path for path in sorted((data_folder("levels") / "advice").glob("*.txt"))}


def read_advice(path: Path) -> str:
    data = read_bytes(path, MAX_FILE_BYTES)
    with blaming(path):
        return "\n".join(decode_text(data).splitlines())


def find_advice(ref: str, rules_name: str) -> str:
    """The checked text of `ref`, which is a path, the name of a ready-made text, or the rules themselves."""
    is_rules = _SIGN_OF_RULES.search(ref) and not is_file(ref)
    path = None if is_rules else find_file(ref, ready_made(), "ready-made advice")
    text = read_advice(path) if path else ref
    with blaming(path or "The advice"):
        compile_advice(text, rules_name)
    return text
