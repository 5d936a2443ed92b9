import gzip
import json
import math

import numpy as np
import pytest

from nero.battle.squad import field_squad
from nero.errors import NeroError
from nero.evolution.network import SYNCHRONOUS, Networks
from nero.files.library import Library
from nero.files.teams import read_team

GENES = ((13, 20, 2.0), (19, 21, -1.5), (20, 20, 0.5))


def genome(genes=GENES, number=7, hidden=(), outputs=2, inputs=19):
    """Each gene is (source, target, weight), then optionally the enabled flag."""
    lines = [f"genomestart {number}", "trait 1 0.1 0 0 0 0 0 0 0"]
    lines += [f"node {node} 1 1 {3 if node == inputs else 1} 0" for node in range(1, inputs + 1)]
    lines += [f"node {20 + node} 1 0 2 0" for node in range(outputs)]
    lines += [f"node {node} 0 0 0 0" for node in hidden]
    lines += [f"gene 1 {a} {b} {weight} 0 0 0 {flag[0] if flag else 1}" for a, b, weight, *flag in genes]
    return "\n".join([*lines, f"genomeend {number}", ""])


@pytest.fixture
def load(tmp_path):
    def read(text, name="team.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_team(tmp_path / name)

    return read


def links(team):
    return [brain.tolist() for brain in team.brains]


def outputs_of(brain, rows):
    network = Networks([brain], 1, 19, 2, SYNCHRONOUS)
    return np.array([network.step(0, 0, row) for row in rows])


def plain_outputs(genes, neurons, rows):
    """The 2011 arithmetic, straight from the file's own genes."""
    values, awake = dict.fromkeys(neurons, 0.0), set(range(1, 20))
    genes = [gene[:3] for gene in genes if gene[3]]
    for row in rows:
        values |= dict(enumerate(row, 1))
        for _ in range(19):
            sums = {node: sum(w * values[a] for a, b, w in genes if b == node) for node in neurons}
            for node in neurons:
                if any(b == node and a in awake for a, b, _ in genes):
                    awake.add(node)
            values |= {node: 0.5 + 0.5 * math.tanh(sums[node] / 2) for node in neurons if node in awake}
            if {20, 21} <= awake:
                break
        yield values[20], values[21]


@pytest.mark.parametrize("seed", range(30))
def test_any_tangle_of_genes_computes_as_it_did_in_2011(load, seed):
    """Loops, parallel and disabled genes, unreached neurons, huge weights, and repeated or unsorted ids."""
    rng = np.random.default_rng(seed)
    hidden = rng.integers(22, 34, 8).tolist()
    neurons = list(dict.fromkeys([20, 21, *hidden]))
    sources, sizes = [1, 5, 18, 19, *neurons], [1, 1, 1, 1, 17_000]
    genes = [
        (rng.choice(sources), rng.choice(neurons), rng.normal() * rng.choice(sizes), int(rng.random() < 0.85))
        for _ in range(5 + seed)
    ]
    rows = np.column_stack([rng.random((8, 18)), np.full(8, 0.3)])
    brain = load(genome(genes, hidden=hidden)).brains[0]
    assert outputs_of(brain, rows) == pytest.approx(
        np.array([*plain_outputs(genes, neurons, rows)]), abs=1e-6
    )


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(" ", " \t ").replace("\n", "\n\n  "),
        lambda text: text.rstrip(),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("genomestart", "/* Organism #1, from genomestart 3 */\ngenomestart"),
        lambda text: b"/* Jos\xe9 */\n" + text.encode() + b"fitness 12\n",
        lambda text: text.replace("trait", "factor 1 2\ntrait"),
        lambda text: text.replace(" 1 1 1 0\n", " 1 1 1\n").replace(" 1 1 3 0\n", " 1 1 3 Bias sensor\n"),
        lambda text: text.replace("2.0", "2e+000"),
        lambda text: text.replace("\ngenomestart", "genomestart"),
        lambda text: text.replace("genomeend 7", "gene 1 20 3 9.0 0 0 0 1\ngenomeend 7"),
    ],
)
def test_files_as_players_saved_them_read_like_clean_ones(load, spoil):
    text = genome() + genome(GENES[:2]) + genome(GENES[1:], number=8)
    clean = load(text)
    assert [len(brain) for brain in clean.brains] == [3, 2, 2]
    assert links(load(spoil(text), "team.json")) == links(clean)


def test_the_team_takes_its_name_from_the_file_and_fields_its_first_fifty(load):
    team = load("".join(genome([(1, 20, n)]) for n in range(70)), "Night.Owls.pop.txt.gz")
    assert (team.name, team.rules, len(team.brains)) == ("Night.Owls", "classic", 70)
    assert [brain["weight"][0] for brain in field_squad(team, 50).brains] == list(range(50))


def test_it_can_be_imported_or_just_dropped_into_the_library(load, tmp_path):
    library, team = Library(), load(genome(), "owls.txt")
    assert links(read_team(library.import_team(tmp_path / "owls.txt"))) == links(team)
    (library.home / "teams" / "foxes.pop.gz").write_bytes(gzip.compress(genome().encode()))
    library.undelete(library.delete_team(library.teams()[0]))
    assert links(library.team("foxes")) == links(team)


def test_a_nero_team_is_never_taken_for_one(random_team):
    name = 'genomestart "team_ai": serialization::archive'
    assert read_team(Library().save_team(random_team(name))).name == name


def test_statistics_of_a_later_year_draw_a_warning(load, caplog):
    assert len(load(genome() + '<message><content class="stats"/></message>').brains) == 1
    assert "2012" in caplog.text


Q_LEARNER = "22 serialization::archive 9 0 0 0.8 0.8 0.1 3 5 27 OpenNero::TableApproximator 1 0\n\n"


def later(kind, args):
    return json.dumps({"team_ai": "rtneat", "agents": [{"agent_ai": kind, "args": args}]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (Q_LEARNER, "has Q-learning agents;"),
        (genome() + Q_LEARNER, "Q-learning agents among its rtNEAT genomes"),
        (gzip.compress(Q_LEARNER.encode()), "Q-learning"),
        (later("qlearning", []), "Q-learning"),
        (genome(outputs=4), "2014 or later, whose networks have four outputs"),
        (later("neat", ["Organism #1", *genome(outputs=4).splitlines()]), "four outputs"),
        (later("turret", []), "no rtNEAT networks"),
        (genome([], inputs=12), "12 inputs and 2 outputs"),
        (genome() + genome()[:-30], 'line 28 has no "genomeend"'),
        (genome().replace("genomeend 7", "") + genome(), 'line 1 has no "genomeend"'),
        (genome().replace("genomeend 7", "genomeend 8"), "another genome's id"),
        (
            genome() + genome([(1, 99, 1.0)]),
            "genome 2: the gene on line 51 joins a node that is not declared",
        ),
        (genome() + genome().replace("genomestart", "genomstart"), 'line 54 has no "genomestart"'),
        (genome().replace("gene 1 19", "Gene 1 19"), 'unknown word "Gene" on line 25'),
        (genome([(1, 20, "heavy")]), "gene on line 24 is damaged"),
        (genome().replace("node 3 1 1 1 0", "node 3"), "node on line 5 is damaged"),
        (genome([(1, 20, "nan")]), "weight is not a number"),
        (gzip.compress(genome().encode())[:-20], "damaged gzip"),
        (gzip.compress(b"a shopping list"), "no OpenNERO genomes"),
        ("genomestart 1\ngenomeend 1\n" * 2001, "limit of 2000 genomes"),
        (genome([(1, 20, 1.0)] * 20_000), "limit of 16384 lines"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "gzip",
)
def test_what_cannot_be_played_is_named(load, text, cause):
    with pytest.raises(NeroError, match=r"team\.txt: ") as refusal:
        load(text)
    assert cause in str(refusal.value)


def test_the_published_networks_give_the_outputs_of_the_original(opennero_folder):
    reference = json.loads((opennero_folder / "activations.json").read_text())
    for file in reference["files"]:
        brains = list(read_team(opennero_folder / "teams" / file["file"]).brains)
        if file["file"].startswith("caipirinha"):  # The original loses the genome after its fused line.
            text = gzip.decompress((opennero_folder / "teams" / file["file"]).read_bytes())
            del brains[text.split(b"80genomestart")[0].count(b"genomestart")]
        assert len(brains) == file["genomes_loaded"]
        for sample in file["genomes"]:
            outputs = outputs_of(brains[sample["index"]], reference["inputs"])
            assert outputs == pytest.approx(np.array(sample["outputs"]), abs=1e-9)
