import io
import struct
import zipfile

import pytest

from nero.battle import entries
from nero.battle.entries import files_in
from nero.errors import NeroError
from nero.files.disk import MEGABYTE
from nero.files.teams import encode_team


def zipped(*members, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return stream.getvalue()


@pytest.fixture
def team(random_team):
    return encode_team(random_team(), "")


@pytest.fixture
def read(tmp_path):
    def found(data):
        (tmp_path / "class.zip").write_bytes(data)
        files = {file.file: file.reason for file in files_in(tmp_path / "class.zip")}
        assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]
        return files

    return found


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_every_file_of_a_download_is_a_team_or_has_a_reason(read, team):
    inner = zipped(
        ("work/team.json", team), ("__MACOSX/work/._team.json", b"\0"), ("more.zip", zipped(("a", team)))
    )
    files = read(
        zipped(
            ("Ann/", b""),
            ("Ann/team.json", team),
            ("Ann/team.json", team),
            ("Ann/.DS_Store", b"\0"),
            ("Bo\\work.ZIP", inner),
            ("Cy/", b""),
            ("Di/essay.docx", zipped(("word/document.xml", b""))),
            ("Ed/cut.zip", inner[:60]),
            ("Fay/none.zip", zipped()),
            ("../../up.json", team),
            ("/root.json", team),
        )
    )
    assert {file for file in files if not files[file]} == {
        *("Ann/team.json", "Ann/team.json (2)", "Bo/work.ZIP/work/team.json", "Bo/work.ZIP/more.zip/a"),
        *("../../up.json", "/root.json"),
    }
    reasons = {"Cy": "folder is empty", "Di/essay.docx": "not a team", "Ed/cut.zip": "damaged"}
    reasons["Fay/none.zip"] = "zip is empty"
    assert {file for file in files if files[file]} == reasons.keys()
    assert all(reasons[file] in files[file] for file in reasons)


def test_a_name_from_a_mac_keeps_its_accents(read, team):
    assert read(zipped(("Zo??.json", team)).replace(b"Zo??", "Zoë".encode())) == {"Zoë.json": ""}


def test_one_students_bomb_is_listed_and_the_class_goes_on(read, team):
    large = zipped(("zeros", bytes(30 * MEGABYTE)))
    deep = zipped(("a.zip", zipped(("b.zip", zipped(("c.zip", zipped(("team.json", team))))))))
    liar = bytearray(large)  # It declares 100 bytes.
    struct.pack_into("<I", liar, liar.rindex(b"PK\1\2") + 24, 100)
    files = read(
        zipped(
            ("fine.json", team),
            ("huge.json", bytes(33 * MEGABYTE)),
            ("wide.zip", zipped(*((f"{n}.zip", large) for n in range(3)))),
            ("many.zip", zipped(*((str(n), b"") for n in range(501)))),
            ("deep.zip", deep),
            ("liar.zip", bytes(liar)),
            ("odd.zip", zipped(("team.json", team), method=zipfile.ZIP_BZIP2)),
        )
    )
    reasons = {"fine.json": "", "huge.json": "32 MB", "wide.zip": "64 MB", "many.zip": "500 files"}
    reasons |= {"deep.zip": "3 deep", "liar.zip/zeros": "damaged", "odd.zip/team.json": "unusual"}
    assert files.keys() == reasons.keys() and not files["fine.json"]
    assert all(reasons[file] in files[file] for file in reasons)


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("MAX_BYTES", 1000, "more than the limit"),
        ("MAX_SEARCHED", 2, "over 2 files"),
        ("MAX_TEAMS", 2, "2 teams"),
    ],
)
def test_a_download_past_a_limit_is_refused_whole(read, team, monkeypatch, limit, value, words):
    monkeypatch.setattr(entries, limit, value)
    with pytest.raises(NeroError, match=words):
        read(zipped(*((str(n), team) for n in range(3))))


def test_what_is_neither_a_folder_nor_a_zip_is_refused(read, team, tmp_path):
    with pytest.raises(NeroError, match="not a zip"):
        read(team)
    with pytest.raises(NeroError, match="No such file"):
        files_in(tmp_path / "missing")


def test_no_damage_to_a_zip_is_a_crash(read):
    whole = zipped(("Ann/a.zip", zipped(("t", b"{}"))), ("b", b"text" * 9), method=zipfile.ZIP_STORED)
    outcomes = set()
    for place in range(len(whole)):
        for byte in (0, 255):
            try:
                outcomes.add(bool(read(whole[:place] + bytes([byte]) + whole[place + 1 :])))
            except NeroError:
                outcomes.add("refused")
    assert outcomes >= {True, "refused"}
