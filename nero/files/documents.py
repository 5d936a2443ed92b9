"""TOML and JSON documents: a `format` number, then the fields of a msgspec Struct.

`format` is the newest that this version reads, and the one it writes. Nothing is written that would be
refused when read.
"""

import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import tomli_w

from nero.errors import blaming
from nero.files.disk import MEGABYTE, read_bytes, write_atomically
from nero.files.schema import conform, fold

T = TypeVar("T")

MAX_TOML_BYTES = 2 * MEGABYTE
MAX_JSON_BYTES = 32 * MEGABYTE
MAX_JSON_VALUES = 4_000_000  # Bounds the memory that parsing takes.
# tomllib takes quadratic time and memory over the parts of a dotted key.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){100}""")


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
        _check_size(data, MAX_TOML_BYTES)
        return _decode(data, schema, format, "TOML", _parse_toml)


def decode_json(data: bytes, schema: type[T], format: int, source: Path | str) -> T:
    with blaming(source):
        _check_size(data, MAX_JSON_BYTES)
        _check_values(data)
        return _decode(data, schema, format, "JSON", msgspec.json.decode)


def encode_toml(document: msgspec.Struct, format: int, source: Path | str) -> bytes:
    with blaming(source):
        data = _compact(tomli_w.dumps({"format": format, **_table(document)})).encode()
    decode_toml(data, type(document), format, source)
    return data


def encode_json(document: msgspec.Struct, format: int, source: Path | str) -> bytes:
    """One top-level key a line."""
    with blaming(source):
        # Conforming also turns 5 into 5.0 where the schema says so, as reading does: the bytes then repeat.
        table = {"format": format, **_table(conform(_table(document), type(document)))}
        data = b"{\n%b\n}\n" % b",\n".join(msgspec.json.encode({key: table[key]})[1:-1] for key in table)
        _check_size(data, MAX_JSON_BYTES)
        _check_values(data)
    return data


def _table(document: msgspec.Struct) -> dict[str, Any]:
    def from_numpy(scalar: Any) -> Any:
        return scalar.item()

    return dict(msgspec.to_builtins(document, enc_hook=from_numpy))


def _compact(toml: str) -> str:
    """Put each pair of numbers on one line, as a person would."""
    return re.sub(r"\[\n +([-\d.e]+),\n +([-\d.e]+),\n *\]", r"[\1, \2]", toml)


def _parse_toml(text: str) -> Any:
    if _ENDLESS_KEY.search(text):
        raise RecursionError
    return tomllib.loads(text)


def _check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise ValueError(f"it is larger than the limit of {limit // MEGABYTE} MB")


def _check_values(json: bytes) -> None:
    if sum(map(json.count, b",[{")) > MAX_JSON_VALUES:
        raise ValueError(f"it holds more than the limit of {MAX_JSON_VALUES:,} values")


def _decode(data: bytes, schema: type[T], format: int, language: str, parse: Callable[[str], Any]) -> T:
    if not data.strip():
        raise ValueError("the file is empty")
    try:
        table = parse(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("it is not UTF-8 text; if you edited it, save it again as UTF-8") from None
    except RecursionError:
        raise ValueError("its contents are nested too deeply") from None
    except (ValueError, msgspec.DecodeError) as error:
        raise ValueError(f"it is damaged, or not {language}: {error}") from None
    key = next((key for key in table if fold(key) == "format"), None) if isinstance(table, dict) else None
    if key is None:
        raise ValueError(f'it has no "format" key at the top; a NERO file of this kind has format {format}')
    found = str(table.pop(key)).strip().removesuffix(".0")
    if not re.fullmatch(r"[1-9][0-9]{0,8}", found):
        raise ValueError(f'"format" must be a whole number, such as {format}')
    if int(found) > format:
        raise ValueError(
            f"it has format {found}, from a newer version of NERO; this one reads up to format {format}"
        )
    return conform(table, schema)
