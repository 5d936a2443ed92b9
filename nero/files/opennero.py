"""Reading OpenNERO's rtNEAT team files, as teams for the classic rules."""

import gzip
import io
import logging
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from nero.arena.rulebook import CLASSIC
from nero.arena.team import MAX_BRAINS, Team
from nero.errors import blaming
from nero.evolution.genome import (
    FIRST_ADVICE,
    FIRST_HIDDEN,
    FIRST_OUTPUT,
    MAX_LINKS,
    Genome,
    check_genome,
    make_genome,
)
from nero.files.disk import MEGABYTE
from nero.files.documents import MAX_JSON_BYTES

MAX_TEXT_BYTES = MAX_JSON_BYTES  # Unpacked. The largest published team has half a megabyte.
MAX_LINES = 1_000_000
MAX_GENOME_LINES = 4 * MAX_LINKS
HIDDEN, INPUT, OUTPUT, BIAS = range(4)  # A node's role.
_GENE_WORDS = 9  # The most that are read of any line.

_GZIP = b"\x1f\x8b"
_NERO_JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{(?!.*"team_ai"\s*:)', re.DOTALL)
_LATER_JSON = re.compile(rb'"team_ai"\s*:')
_Q_LEARNER = b"serialization::archive"
# Players joined files by hand, so a genome can start on the line that ends the one before.
_BOUNDARY = re.compile(
    rb"^(?:\xef\xbb\xbf|[ \t])*+(?:genomeend[ \t]*+(?P<end>-?\d*+))?"
    rb"(?:(?:\xef\xbb\xbf|[ \t])*+genomestart[ \t]*+(?P<start>-?\d*+)|(?(end)|(?!)))",
    re.MULTILINE,
)
_FOUR_OUTPUTS = (
    "a team from OpenNERO of October 2014 or later, whose networks have four outputs and other sensors; "
    "NERO plays only the two-output teams of 2011"
)


def is_opennero(data: bytes) -> bool:
    """By content alone, since these files go by any extension."""
    signs = b"genomestart", b'"team_ai"', _Q_LEARNER
    return data.startswith(_GZIP) or (any(sign in data for sign in signs) and not _NERO_JSON.match(data))


def decode_opennero(data: bytes, path: Path) -> Team:
    """These teams have no names."""
    with blaming(path):
        text = _unpack(data) if data.startswith(_GZIP) else data
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if text.count(b"\n") > MAX_LINES:
            raise ValueError(f"it has more than the limit of {MAX_LINES:,} lines")
        _refuse_other_agents(text)
        brains = []
        for number, (first_line, body) in enumerate(list(_blocks(text)), 1):
            with blaming(f"OpenNERO genome {number}"):
                brains.append(_genome(body, first_line))
        if not brains:
            raise ValueError("it is not a team file: it holds no OpenNERO genomes")
    if b"<message" in text:
        logging.getLogger(__name__).warning(
            "%s: its statistics suggest OpenNERO of 2012 or 2013; it will play by the rules of 2011", path
        )
    return Team("", tuple(brains), CLASSIC.name)


def _unpack(data: bytes) -> bytes:
    try:
        text = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_TEXT_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError(f"it is a damaged gzip file: {error}") from None
    if len(text) > MAX_TEXT_BYTES:
        raise ValueError(f"unpacked, it is larger than the limit of {MAX_TEXT_BYTES // MEGABYTE} MB")
    return text


def _refuse_other_agents(text: bytes) -> None:
    """Playing only the genomes of a mixed team would pass off another team under its name."""
    later = _LATER_JSON.search(text)
    if later and b"genomestart" in text:
        raise ValueError(f"this is {_FOUR_OUTPUTS}")
    if _Q_LEARNER in text or (later and b'"qlearning"' in text):
        among = " among its rtNEAT genomes" if b"genomestart" in text else ""
        raise ValueError(f"this OpenNERO team has Q-learning agents{among}; NERO plays only rtNEAT networks")
    if later:
        raise ValueError("this is a JSON team from OpenNERO of 2015 or later, and it has no rtNEAT networks")


def _blocks(text: bytes) -> Iterator[tuple[int, bytes]]:
    """The text of each genome, with the number of the line that it starts on."""
    opening, line, counted_to, count = None, 1, 0, 0
    for boundary in _BOUNDARY.finditer(text):
        if opening:
            line += text.count(b"\n", counted_to, opening.end())
            counted_to = opening.end()
            if boundary["end"] is None:
                break
            if boundary["end"].lstrip(b"0") != opening["start"].lstrip(b"0"):
                raise ValueError(f"the genome that starts on line {line} ends with another genome's id")
            if (count := count + 1) > MAX_BRAINS:
                raise ValueError(f"it holds more than the limit of {MAX_BRAINS} genomes")
            yield line, text[opening.end() : boundary.start()]
        elif boundary["end"] is not None:
            line += text.count(b"\n", counted_to, boundary.end())
            raise ValueError(f'the genome that ends on line {line} has no "genomestart"')
        opening = None if boundary["start"] is None else boundary
    if opening:
        line += text.count(b"\n", counted_to, opening.end())
        raise ValueError(f'the genome that starts on line {line} has no "genomeend"; is the file cut short?')


def _genome(body: bytes, first_line: int) -> Genome:
    if body.count(b"\n") > MAX_GENOME_LINES:
        raise ValueError(f"it has more than the limit of {MAX_GENOME_LINES} lines")
    nodes, genes = [], []
    for line, text in enumerate(body.split(b"\n"), first_line):
        words = text.split(maxsplit=_GENE_WORDS)
        try:
            match words:
                case [b"node", *_]:
                    nodes.append((int(words[1]), (HIDDEN, INPUT, OUTPUT, BIAS).index(int(words[4]))))
                case [b"gene", *_] if int(words[8]):
                    genes.append((line, int(words[2]), int(words[3]), float(words[4])))
        except (ValueError, IndexError):
            raise ValueError(f"the {words[0].decode()} on line {line} is damaged") from None
        if _is_mistyped_gene(words):
            raise ValueError(f'unknown word "{words[0][:40].decode()}" on line {line}; did you mean "gene"?')

    numbers = _number_nodes(nodes)
    weights: dict[tuple[int, int], float] = defaultdict(float)  # Parallel genes add up.
    for line, source, target, weight in genes:
        if source not in numbers or target not in numbers:
            raise ValueError(f"the gene on line {line} joins a node that is not declared")
        if numbers[target] >= FIRST_OUTPUT:  # A link into a sensor does nothing.
            weights[numbers[source], numbers[target]] += weight
    # Every link from a neuron carries the value of the tick before, whatever its recurrent flag says.
    genome = make_genome((*ends, weight, ends[0] >= FIRST_OUTPUT, True) for ends, weight in weights.items())
    check_genome(genome, len(CLASSIC.input_names), len(CLASSIC.output_names))
    return genome


def _is_mistyped_gene(words: list[bytes]) -> bool:
    """Unknown lines are skipped, as in OpenNERO. Only a gene could go missing that way unnoticed."""
    shaped = len(words) == _GENE_WORDS and words[0].isalpha() and words[-1] in (b"0", b"1")
    return shaped and words[0] not in (b"gene", b"node", b"trait")


def _number_nodes(nodes: list[tuple[int, int]]) -> dict[int, int]:
    """Our id for each of the file's. A node that is declared twice keeps its first."""
    numbers: dict[int, int] = {}
    inputs = outputs = hidden = 0
    for node, role in nodes:
        if role == HIDDEN:
            # Neurons wake in the order of their ids, so ours must rise. Where the file's do too they are
            # kept, so that the same node still lines up between relatives that are trained on.
            number = hidden = max(hidden + 1, FIRST_HIDDEN + abs(node) % (FIRST_ADVICE // 2))
        elif role == OUTPUT:
            number, outputs = FIRST_OUTPUT + outputs, outputs + 1
        else:
            number, inputs = inputs, inputs + 1
        numbers.setdefault(node, number)
    wanted = len(CLASSIC.input_names), len(CLASSIC.output_names)
    if (inputs, outputs) == (wanted[0], 4):
        raise ValueError(f"it belongs to {_FOUR_OUTPUTS}")
    if (inputs, outputs) != wanted:
        raise ValueError(
            f"it has {inputs} inputs and {outputs} outputs; those of 2011 have {wanted[0]} and {wanted[1]}"
        )
    return numbers
