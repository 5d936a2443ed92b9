"""Check plain data against a msgspec type, forgiving how people type and explaining what is wrong."""

import difflib
import functools
import re
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

T = TypeVar("T")

_LONGEST_WORD = 200  # No key, choice or name is longer.
_TYPE_WORDS = {
    "float": "a number",
    "int": "a whole number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "null": "nothing",
}


def fold(word: str) -> str:
    """The spelling of keys and choices in schemas: " Approach-Flag" is "approach_flag"."""
    return re.sub(r"[\s_-]+", "_", word.strip()[:_LONGEST_WORD].casefold())


def suggestion(word: str, known: Collection[str]) -> str:
    """The end of a message about a word that is not among those known."""
    if near := difflib.get_close_matches(fold(word), known, n=1):
        return f'did you mean "{near[0]}"?'
    return f"choose from {', '.join(known)}"


def conform(data: Any, schema: type[T]) -> T:
    """Raise ValueError, saying where and why, unless `data` fits `schema` once its words are respelt."""
    return convert(_tidy(data, _type_info(schema), ""), schema)  # type: ignore[arg-type]


def convert(data: Any, schema: type[T]) -> T:
    """The same, but faster, for data with no words to respell. It may be JSON that is yet to be parsed."""
    try:  # Not strict, so that a number in quotes is that number.
        if isinstance(data, msgspec.Raw):
            return msgspec.json.decode(data, type=schema, strict=False)
        return msgspec.convert(data, schema, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(_reword(str(error))) from None


_type_info = functools.cache(inspect.type_info)


def _tidy(value: Any, expected: inspect.Type, where: str) -> Any:
    """Respell the keys and choices in `value`. Any other mismatch is left for msgspec to report."""
    match expected, value:
        case inspect.Metadata(), _:
            return _tidy(value, expected.type, where)
        case inspect.UnionType(), _:
            for option in expected.types:
                value = _tidy(value, option, where)
        case inspect.StructType() | inspect.DataclassType(), dict():
            return _tidy_table(value, expected.fields, where)
        case inspect.LiteralType(), str():
            choices = {fold(str(choice)): choice for choice in expected.values}
            if fold(value) not in choices:
                raise ValueError(_at(where, f'unknown choice "{value[:60]}"; {suggestion(value, choices)}'))
            return choices[fold(value)]
        case inspect.CollectionType(), list() if _has_words(expected.item_type):
            if len(value) <= (expected.max_length or len(value)):
                return _tidy_items(value, [expected.item_type] * len(value), where)
        case inspect.TupleType(), list() if len(value) == len(expected.item_types):
            return _tidy_items(value, expected.item_types, where)
        case inspect.StructType(array_like=True), list() if len(value) == len(expected.fields):
            return _tidy_items(value, [field.type for field in expected.fields], where)
    return value


def _tidy_items(items: list[Any], expected: Sequence[inspect.Type], where: str) -> list[Any]:
    return [
        _tidy(item, expected[i], f"{where}[{i}]") if isinstance(item, dict | list | str) else item
        for i, item in enumerate(items)
    ]


def _has_words(expected: inspect.Type) -> bool:
    """False for bulk data such as a brain's links, which would be slow to walk."""
    if isinstance(expected, inspect.CollectionType):
        return _has_words(expected.item_type)
    return isinstance(
        expected, inspect.StructType | inspect.LiteralType | inspect.UnionType | inspect.Metadata
    )


def _tidy_table(table: dict[str, Any], expected: Sequence[inspect.Field], where: str) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in expected}
    tidied = {}
    for key, value in table.items():
        name = key if key in fields else fold(key)
        if name not in fields:
            raise ValueError(_at(where, f'unknown key "{key[:60]}"; {suggestion(key, fields)}'))
        if name in tidied:
            raise ValueError(_at(where, f'"{name}" is given twice'))
        tidied[name] = _tidy(value, fields[name], f"{where}.{name}")
    return tidied


def _at(where: str, cause: str) -> str:
    """People count from 1: ".walls[0].from" is "walls #1, from"."""
    place = re.sub(r"\[(\d+)\]", lambda index: f" #{int(index[1]) + 1}", where)
    place = place.lstrip(". ").replace(".", ", ")
    return f"in {place}: {cause}" if place else cause


def _reword(message: str) -> str:
    cause, _, where = message.partition(" - at `$")
    cause = re.sub(
        r"`([a-z| ]+)`",
        lambda types: " or ".join(_TYPE_WORDS.get(word, f'"{word}"') for word in types[1].split(" | ")),
        cause.replace("Object missing required field", "missing the key").replace(" | null", ""),
    )
    return _at(where.rstrip("`"), cause[:1].lower() + cause[1:].replace("`", '"'))
