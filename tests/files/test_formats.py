import dataclasses
import gzip
import io
import json
import zipfile
from typing import get_args

import pytest

from nero.arena.level import Enemy, Goal, Level, Rewards, RulesName, Wall
from nero.arena.rulebook import RULES
from nero.errors import NeroError
from nero.evolution.genome import FIRST_HIDDEN, FIRST_OUTPUT
from nero.files.levels import read_level, write_level
from nero.files.library import Library, team_entry
from nero.files.teams import read_team, write_team

LEVEL = Level(
    name="Café  Crème",
    rewards=Rewards(approach_flag=0.5),
    goal=Goal(reach="flag"),
    walls=(Wall((55, 45.5), (55, 75)),),
    enemies=(Enemy("turret", (140, 100), sweep="wide"),),
)
TYPED = """
FORMAT = "1"
rules = "NERO "
Name   = 'Café  Crème'   # Text keeps its own case and spaces.
[Rewards]
"Approach flag " = "0.5"
[GOAL]
reach = " Flag"
[[Walls]]
From = [ 55 , 45.5 ]
To = [55.0, 75,]
[[enemies]]
kind = "TURRET"
at = [140, 100]
Sweep = "Wide "
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.fixture
def team(random_team):
    return random_team("Équipe", 2, trained_seconds=0.1 + 0.2, origins=("a", "b"), level=LEVEL)


def genes(genomes):
    return [genome.tolist() for genome in genomes]


def edited(team, path, edit):
    write_team(team, path)
    contents = json.loads(path.read_bytes())
    edit(contents)
    path.write_text(json.dumps(contents, indent=1))
    return read_team(path)


def refusal(read, path):
    with pytest.raises(NeroError) as caught:
        read(path)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


def test_a_level_round_trips(path):
    write_level(LEVEL, path)
    assert read_level(path) == LEVEL
    assert "from = [55, 45.5]" in path.read_text(encoding="utf-8")


def test_a_level_as_typed_in_notepad_reads_the_same(path):
    path.write_text(TYPED, encoding="utf-8-sig", newline="\r\n")
    assert read_level(path) == LEVEL


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("lifetme = 3", 'unknown key "lifetme"; did you mean "lifetime"?'),
        (
            "[[flags]]\nat = [1, 1]\n[[flags]]\nplace = [1, 1]",
            'in flags #2: unknown key "place"; choose from at',
        ),
        (
            '[[enemies]]\nkind = "turet"',
            'in enemies #1, kind: unknown choice "turet"; did you mean "turret"?',
        ),
        ("[[walls]]\nfrom = [1, 1]", 'in walls #1: missing the key "to"'),
        ("lifetime = 3\nLifetime = 4", '"lifetime" is given twice'),
        ("lifetime = true", "in lifetime: expected a number, got true or false"),
        ("lifetime = nan", "in lifetime"),
        ("[[flags]]\nat = [500, 1]", "lies outside"),
        ('rules = "chess"', '"chess"'),
        ("name = Oops", "line 2"),
        ("name = “Yard”", """in 'name = “Yard”'; text goes in "straight quotes\""""),
        ("live_fire = True", "true and false in lower case"),
        ("lifetime =\xa03", "line 2 has a character that does not show: no-break space (U+00A0)"),
        ("lifetime\u202f= 3", "narrow no-break space (U+202F); type an ordinary space"),
        ("lifetime = 3\u200b", "zero width space (U+200B); delete it"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_level_is_explained(path, text, cause):
    path.write_text("format = 1\n" + text, "utf-8")
    assert cause in refusal(read_level, path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"name = 'x'", 'no "format" key'),
        (b"format = 2\nnovelty = 1", "newer version"),
        (b"format = 0", "whole number"),
        ("format =\xa01".encode(), "line 1 has a character that does not show: no-break space"),
        (b"PK\x03\x04\x14\x00\xff", "not a plain text file"),
        ("format = 1".encode("utf-16"), "save it again as UTF-8"),
    ],
)
def test_the_format_and_encoding_are_checked_first(path, data, cause):
    path.write_bytes(data)
    assert cause in refusal(read_level, path)


def test_a_missing_file_and_a_folder_are_explained(path):
    assert "cannot be read" in refusal(read_team, path)
    assert "folder" in refusal(read_team, path.parent)
    assert "cannot be read" in refusal(read_team, path / "nul\0byte")


def test_a_team_round_trips_exactly_and_gives_the_same_bytes(team, path):
    team = dataclasses.replace(team, milestones=team.brains[1:])
    team.brains[0]["weight"][:3] = 5e-324, -0.0, 1 / 3
    write_team(team, path)
    first, loaded = path.read_bytes(), read_team(path)
    assert (genes(loaded.brains), genes(loaded.milestones)) == (genes(team.brains), genes(team.milestones))
    for field in ("name", "rules", "trained_seconds", "origins", "level"):
        assert getattr(loaded, field) == getattr(team, field)
    write_team(loaded, path)
    assert path.read_bytes() == first


def test_a_team_from_a_version_with_fewer_sensors_in_another_order_keeps_its_wiring(team, path):
    def as_older(contents):
        last_input, outputs = len(contents["inputs"]) - 1, len(contents["outputs"])
        contents["inputs"], contents["outputs"] = contents["inputs"][:0:-1], contents["outputs"][::-1]

        def renumber(node):
            if node < FIRST_OUTPUT:
                return last_input - node
            return node if node >= FIRST_HIDDEN else 2 * FIRST_OUTPUT + outputs - 1 - node

        contents["brains"] = [
            [[renumber(source), renumber(target), *rest] for source, target, *rest in links if source != 0]
            for links in contents["brains"]
        ]

    expected = [genome[genome["source"] != 0] for genome in team.brains]
    assert genes(edited(team, path, as_older).brains) == genes(expected)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda team: team["inputs"].append("sonar"), 'the input "sonar"'),
        (lambda team: team["outputs"].append("drive"), '"drive" twice'),
        (lambda team: team.update(arithmetic="quantum"), '"quantum" arithmetic'),
        (lambda team: team.update(brains=[]), "in brains"),
        (lambda team: team.update(origins=["a"]), "2 brains but 1 origins"),
        (lambda team: team.update(milestone=[]), 'did you mean "milestones"'),
        (lambda team: team["brains"][1].append([200, 256, 1, False, True]), "brain 2 is damaged"),
        (lambda team: team["brains"][0].append([0, 2**40, 1, False, True]), "brain 1 is damaged: in #"),
        (lambda team: team["brains"][0].append([0, 600, "nan", False, True]), "weight"),
        (lambda team: team["brains"][0].append([256, 512, 1, False, True]), "loop"),
    ],
)
def test_a_bad_team_is_explained(team, path, edit, cause):
    assert cause in refusal(lambda path: edited(team, path, edit), path)


@pytest.mark.parametrize("name", ["x" * 250, "Owls.JSON", "José.v2"])
def test_a_team_with_no_name_goes_by_its_file_and_can_be_imported(team, tmp_path, name):
    write_team(dataclasses.replace(team, name=" "), tmp_path / name)
    assert read_team(Library().import_team(tmp_path / name)).name == name[:200].removesuffix(".JSON")


def test_damage_to_json_is_reported_by_line(path):
    path.write_text('{\n"name": "ééééééééé",\n"rules": nero\n\n\n}', "utf-8")
    assert "(at line 3)" in refusal(read_team, path)


def test_a_level_can_name_every_rule_set():
    assert get_args(RulesName) == tuple(RULES)


def zipped(name, data):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as file:
        file.writestr(name, data)
    return archive.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        zipped("team.json", '{"brains": []}'),
        zipped("team.pop", "\ngenomestart 1\ngenomeend 1\n"),
        zipped("word/document.xml", "<w:document/>"),
        b"\0\0\0\1Bud1\0\0\x10\0",
        b"%PDF-1.7\n%\xe2\xe3\xcf\xd3",
        rb"{\rtf1 Homework}",
        b"format = 1",
        gzip.compress(b"Homework"),
    ],
    ids=["zip", "zip of OpenNERO's", "docx", "DS_Store", "pdf", "rtf", "level", "gzip"],
)
def test_what_never_was_a_team_is_not_called_damaged(path, data):
    path.write_bytes(data)
    assert "it is not a team file" in refusal(read_team, path)
    assert team_entry(path).problem == refusal(read_team, path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text.encode("utf-16"), "save it again as UTF-8"),
        (lambda text: text[:40].encode(), "damaged"),
        (lambda text: text[1:].encode(), "damaged"),
        (
            lambda text: text.replace('"format":', '"format":\xa0').encode(),
            "line 2 has a character that does not",
        ),
        (lambda text: text.replace('"name"', '\xa0"name"').encode(), "no-break space"),
        (lambda text: text.replace("1,", "1\u200b,", 1).encode(), "zero width space"),
    ],
)
def test_a_spoiled_team_is_still_known_for_one(path, random_team, spoil, cause):
    write_team(random_team(), path)
    path.write_bytes(spoil(path.read_text("utf-8")))
    assert cause in refusal(read_team, path)


def test_the_library_passes_over_the_systems_litter(home):
    (home / "teams").mkdir(parents=True)
    for name in (".DS_Store", "Thumbs.db", "desktop.ini", "~$notes.docx"):
        (home / "teams" / name).write_bytes(b"\0\1")
    assert all(entry.shipped for entry in Library().teams())
