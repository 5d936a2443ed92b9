"""The advice language: text in, checked rules out."""

import functools
import re
from dataclasses import dataclass
from typing import Any, TypeAlias

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken
from lark.lexer import PatternStr

from nero.errors import NeroError
from nero.files.schema import suggestion
from nero.teaching.advice.names import IDLE, Names

MAX_CHARACTERS = 10_000
MAX_DEPTH = 16
MAX_NUMBER = 100

# A numbered rule may leave out its "if". An "else" or "then" belongs to the nearest rule that can take it.
GRAMMAR = r"""
start: (rule | _LABEL rule | _LABEL numbered)*
?rule: "{" rule+ "}" -> block
     | "if"i conditions "then"i rule ["else"i rule] -> choice
     | "when"i conditions "repeat"i rule "until"i conditions ["then"i rule] -> loop
     | "output"i (NAME NUMBER ","?)+ -> output
numbered: conditions "then"i rule ["else"i rule] -> choice
conditions: term ("and"i term)*
?term: TRUE | FALSE | NAME COMPARISON NUMBER

TRUE: "true"i
FALSE: "false"i
NAME: /[a-z_]\w*'?/i
COMPARISON: "<=" | ">=" | "<" | ">" | "≤" | "≥"
NUMBER: /[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/i
_LABEL.2: /\d+[ \t]*:/
%ignore /\s+/
%ignore /(#|\/\/)[^\n]*/
"""
_WORDS = {"NAME": "a name", "NUMBER": "a number", "COMPARISON": "one of < <= > >="}
# What word processors and papers make of an apostrophe and a minus, and invisible marks that get pasted in.
_AS_TYPED = str.maketrans("\u2019\u2018\u2032\u00b4`\u2212\u2013\u2011\u200b\ufeff", "'''''---  ")
# Outside a comment, a test or an assignment of a numbered sensor, action or variable, as in "a0 = 1".
_OPENNERO = re.compile(r"^[^#/\n]*\b[sav]\d+[ \t]*[<>=]", re.MULTILINE)
_NOT_OURS = (
    "this is OpenNERO's advice language, which differs from NERO's. Here sensors and outputs have names, "
    'as in "if enemy_ahead > 0.4 then output forward 1"'
)


@dataclass(frozen=True)
class Comparison:
    name: str  # A sensor, or an output, which reads as it was on the tick before.
    operator: str
    value: float


Conditions: TypeAlias = tuple[Comparison | bool, ...]


@dataclass(frozen=True)
class Output:
    strengths: tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Choice:
    conditions: Conditions
    then: "Block"
    otherwise: "Block"


@dataclass(frozen=True)
class Loop:
    when: Conditions
    repeat: "Block"
    until: Conditions
    then: "Block"


Block: TypeAlias = tuple[Output | Choice | Loop, ...]


class AdviceError(NeroError):
    """`line` and `column` count from 1, and are 0 for a fault of the whole text."""

    def __init__(self, cause: str, line: int = 0, column: int = 0) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.line, self.column = line, column


def parse(text: str, names: Names) -> Block:
    if len(text) > MAX_CHARACTERS:
        raise AdviceError(f"advice is limited to {MAX_CHARACTERS:,} characters, and this has {len(text):,}")
    reading: Any = _parser().parse_interactive(text.translate(_AS_TYPED))
    last = None
    try:
        for token in reading.lexer_thread.lex(reading.parser_state):
            reading.feed_token(token)
            last = token
        tree = reading.feed_eof(last)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        if _OPENNERO.search(text):
            raise AdviceError(_NOT_OURS, error.line, error.column) from None
        if isinstance(error, UnexpectedCharacters):
            hint = "; compare with < <= > or >=" if error.char in "=!" else ""
            raise AdviceError(f"{error.char!r} cannot be used here{hint}", error.line, error.column) from None
        raise _unexpected(error.token, last, reading.accepts(), names) from None
    if not tree.children:
        raise AdviceError("there are no rules yet")
    return _block(tree, names, 0)


@functools.cache
def _parser() -> Lark:
    return Lark(GRAMMAR, parser="lalr", lexer="basic", propagate_positions=True)


def _unexpected(token: Token, last: Token | None, accepted: set[str], names: Names) -> AdviceError:
    patterns = {terminal.name: terminal.pattern for terminal in _parser().terminals}
    keywords = sorted(patterns[kind].value for kind in accepted if isinstance(patterns.get(kind), PatternStr))
    if last and last.type == "NAME" and "NUMBER" in accepted and last.lower() not in names.outputs:
        # After an output, a mistyped keyword is taken for one more output.
        known = [*names.outputs, "if", "else", "when", "until", "output"]
        return _at(last, f'unknown word "{last[:40]}"; {suggestion(last, known)}')
    if last and (last.type, token.type) in (("NUMBER", "COMMA"), ("COMMA", "NUMBER")):
        return _at(token, 'write a fraction with a point, as in 0.5, and join tests with "and"')
    wanted = [word for kind, word in _WORDS.items() if kind in accepted] + [f'"{word}"' for word in keywords]
    found = "the advice ends" if token.type == "$END" else f'found "{token[:40]}"'
    return _at(token, f"expected {' or '.join(wanted)}, but {found}")


def _at(token: Token, cause: str) -> AdviceError:
    return AdviceError(cause, token.line or 1, token.column or 1)


def _block(tree: Tree[Token] | None, names: Names, depth: int) -> Block:
    """`depth` counts rules within rules. Braces count only where they hold nothing but more braces."""
    if tree is None:
        return ()
    if depth > MAX_DEPTH:
        raise AdviceError(f"rules may be nested at most {MAX_DEPTH} deep", tree.meta.line, tree.meta.column)
    match tree.data, tree.children:
        case "choice", [Tree() as conditions, Tree() as then, Tree() | None as otherwise]:
            inner = (_block(part, names, depth + 1) for part in (then, otherwise))
            return (Choice(_conditions(conditions, names), *inner),)
        case "loop", [Tree() as when, Tree() as repeat, Tree() as until, Tree() | None as then]:
            start, body = _conditions(when, names), _block(repeat, names, depth + 1)
            return (Loop(start, body, _conditions(until, names), _block(then, names, depth + 1)),)
        case "output", _:
            words = list(tree.scan_values(bool))
            pairs = zip(words[::2], words[1::2], strict=True)
            return (Output(tuple((_output(name, names), _number(value)) for name, value in pairs)),)
    parts = [part for part in tree.children if isinstance(part, Tree)]
    return tuple(
        rule for part in parts for rule in _block(part, names, depth + (part.data == tree.data == "block"))
    )


def _conditions(tree: Tree[Token], names: Names) -> Conditions:
    return tuple(
        term.type == "TRUE" if isinstance(term, Token) else _comparison(*term.scan_values(bool), names=names)
        for term in tree.children
    )


def _comparison(word: Token, operator: Token, value: Token, *, names: Names) -> Comparison:
    name = word.lower().rstrip("'")
    if name in names.senses and len(name) < len(word):
        raise _at(word, f'only outputs have a previous value; write "{name}"')
    known = [*names.senses, *names.outputs, IDLE]
    if name not in known:
        raise _at(word, f'unknown name "{word[:40]}"; {suggestion(name, known)}')
    return Comparison(name, {"≤": "<=", "≥": ">="}.get(operator, str(operator)), _number(value))


def _output(word: Token, names: Names) -> str:
    if word.lower() not in names.outputs:
        raise _at(word, f'"{word[:40]}" is not an output; {suggestion(word, names.outputs)}')
    return word.lower()


def _number(token: Token) -> float:
    if abs(float(token)) > MAX_NUMBER:
        raise _at(token, f"numbers must lie between -{MAX_NUMBER} and {MAX_NUMBER}")
    return float(token)
