"""TOML and JSON documents: a `format` number, then the fields of a msgspec Struct.

`format` is the newest that this version reads, and the one it writes. Nothing is written that would be
refused when read.
"""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import tomli_w

from nero.errors import blaming
from nero.files.disk import MEGABYTE, check_size, decode_text, read_bytes, write_atomically
from nero.files.schema import conform, convert

T = TypeVar("T")

MAX_TOML_BYTES = 2 * MEGABYTE
MAX_JSON_BYTES = 32 * MEGABYTE
# These bound the memory that parsing takes, which can be hundreds of times the size of a file.
MAX_JSON_VALUES = 4_000_000
MAX_JSON_OBJECTS = 1_000_000  # Lists, tables and texts, keys among them.
MAX_TOML_KEYS = 1000  # Different ones.
MAX_KEY_PARTS = 20  # Of a dotted key, over which tomllib takes quadratic time and memory.

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_ENDLESS_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{MAX_KEY_PARTS}}}")
_KEY = re.compile(rf"^[ \t\[]*+({_KEY_PART}(?:\.{_KEY_PART})*+)[=\]]", re.MULTILINE)
_TOO_DEEP = "its contents are nested too deeply"
_FormatNumber = Annotated[int, msgspec.Meta(ge=1, le=10**9)]


def read_toml(path: Path, schema: type[T], format: int) -> T:
    return decode_toml(read_bytes(path, MAX_TOML_BYTES), schema, format, path)


def read_json(path: Path, schema: type[T], format: int) -> T:
    return decode_json(read_bytes(path, MAX_JSON_BYTES), schema, format, path)


def write_toml(path: Path, document: msgspec.Struct, format: int) -> None:
    write_atomically(path, encode_toml(document, format, f"{path}: cannot be saved"))


def write_json(path: Path, document: msgspec.Struct, format: int) -> None:
    write_atomically(path, encode_json(document, format, f"{path}: cannot be saved"))


def decode_toml(data: bytes, schema: type[T], format: int, source: Path | str) -> T:
    with blaming(source):
        check_size(len(data), MAX_TOML_BYTES)
        return _decode(data, schema, format, _parse_toml)


def decode_json(data: bytes, schema: type[T], format: int, source: Path | str) -> T:
    with blaming(source):
        check_json_size(data)
        return _decode(data, schema, format, _parse_json)


def encode_toml(document: msgspec.Struct, format: int, source: Path | str) -> bytes:
    with blaming(source):
        data = _compact(tomli_w.dumps({"format": format, **_table(document)})).encode()
    decode_toml(data, type(document), format, source)
    return data


def encode_json(document: msgspec.Struct, format: int, source: Path | str) -> bytes:
    """One top-level key a line."""
    with blaming(source):
        # Converting also turns 5 into 5.0 where the schema says so, as reading does: the bytes then repeat.
        table = {"format": format, **_table(convert(_table(document), type(document)))}
        data = b"{\n%b\n}\n" % b",\n".join(msgspec.json.encode({key: table[key]})[1:-1] for key in table)
        check_json_size(data)
    return data


def check_json_size(data: bytes) -> None:
    """By counting punctuation, which takes no memory."""
    check_size(len(data), MAX_JSON_BYTES)
    if len(data) <= MAX_JSON_OBJECTS:
        return
    containers = data.count(b"[") + data.count(b"{")
    if containers + data.count(b",") > MAX_JSON_VALUES:
        raise ValueError(f"it holds more than the limit of {MAX_JSON_VALUES:,} values")
    if containers + data.count(b'"') // 2 > MAX_JSON_OBJECTS:
        raise ValueError(f"it holds more than the limit of {MAX_JSON_OBJECTS:,} lists, tables and texts")


def _table(document: msgspec.Struct) -> dict[str, Any]:
    def from_numpy(scalar: Any) -> Any:
        return scalar.item()

    return dict(msgspec.to_builtins(document, builtin_types=(msgspec.Raw,), enc_hook=from_numpy))


def _compact(toml: str) -> str:
    """Put each pair of numbers on one line, as a person would."""
    return re.sub(r"\[\n +([-\d.e]+),\n +([-\d.e]+),\n *\]", r"[\1, \2]", toml)


def _parse_toml(text: str) -> Any:
    if _ENDLESS_KEY.search(text):
        raise ValueError(_TOO_DEEP)
    if len(set(_KEY.findall(text))) > MAX_TOML_KEYS:
        raise ValueError(f"it holds more than the limit of {MAX_TOML_KEYS:,} different keys")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = f"it is damaged, or not TOML: {error}"
        if place := re.search(r"at line (\d+), column (\d+)\)$", cause):
            line = text.split("\n")[int(place[1]) - 1].strip("\r")
            _refuse_unseen(line[int(place[2]) - 1 :][:1], int(place[1]))
            cause += f" in {line[:60]!r}"
        if str(error).startswith("Invalid value"):
            cause += '; text goes in "straight quotes", and true and false in lower case'
        raise ValueError(cause) from None
    except ValueError:  # From int().
        raise ValueError("a number in it has too many digits") from None


def _parse_json(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except (ValueError, msgspec.DecodeError) as error:
        cause = str(error).removeprefix("JSON is malformed: ")
        if place := re.search(r"\(byte (\d+)\)", cause):
            data, byte = text.encode(), int(place[1])
            line = data.count(b"\n", 0, byte) + 1
            _refuse_unseen(data[byte : byte + 4].decode(errors="ignore")[:1], line)
            cause = cause.replace(place[0], f"(at line {line})")
        raise ValueError(f"it is damaged, or not JSON: {cause}") from None


def _refuse_unseen(letter: str, line: int) -> None:
    """`letter` is where parsing stopped. Text that is pasted from a web page has some that do not show."""
    if not letter.isascii() and (kind := unicodedata.category(letter)) in ("Zs", "Zl", "Zp", "Cf"):
        fix = "type an ordinary space in its place" if kind == "Zs" else "delete it"
        name = unicodedata.name(letter).lower()
        raise ValueError(
            f"line {line} has a character that does not show: {name} (U+{ord(letter):04X}); {fix}"
        )


def _decode(data: bytes, schema: type[T], format: int, parse: Callable[[str], Any]) -> T:
    if not data.strip():
        raise ValueError("the file is empty")
    try:
        table = parse(decode_text(data))
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    _take_format(table, format)
    return conform(table, schema)


def _take_format(table: Any, newest: int) -> None:
    """Checked before the other keys, since a newer format may have any."""
    keys = table if isinstance(table, dict) else ()
    key = next((key for key in keys if key.strip().lower() == "format"), None)
    if key is None:
        raise ValueError(f'it has no "format" key at the top; a NERO file of this kind has format {newest}')
    try:
        found = convert(table.pop(key), _FormatNumber)
    except ValueError:
        raise ValueError(f'"format" must be a whole number, such as {newest}') from None
    if found > newest:
        raise ValueError(
            f"it has format {found}, from a newer version of NERO; this one reads up to format {newest}"
        )
