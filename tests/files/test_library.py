import dataclasses
from concurrent.futures import ThreadPoolExecutor

import pytest

from nero.arena.level import Level
from nero.errors import NeroError
from nero.files.autosave import Autosave, abandoned
from nero.files.library import Library, NameTaken
from nero.files.preferences import Preferences, change_preferences, read_preferences
from nero.files.teams import read_team, write_team

AWKWARD_NAMES = [
    *("Red team", "red team", "RED TEAM", "Équipe ñ", "a/b", "a\\b", "a_b", "../up", "CON", "nul.txt", "<b>"),
    *(".", "..", ".hidden", "x.json", "x", "*?", "日本語", "é" * 200, "tab\there", "nul\0byte", "dot.", "~"),
]


def saved(entries):
    return {entry.name: entry for entry in entries if not entry.shipped}


def test_any_name_saves_shows_up_and_loads(home, random_team):
    library = Library()
    for seconds, name in enumerate(AWKWARD_NAMES):
        assert library.save_team(random_team(name, 1, trained_seconds=seconds)).parent == home / "teams"
        assert library.save_level(Level(name=name, lifetime=seconds + 1)).parent == home / "levels"
    library = Library()
    assert set(saved(library.teams())) == set(saved(library.levels())) == set(AWKWARD_NAMES)
    for seconds, name in enumerate(AWKWARD_NAMES):
        assert library.team(name).trained_seconds == seconds
        assert library.level(name).lifetime == seconds + 1
    stems = [entry.path.stem.casefold() for entry in saved(library.teams()).values()]
    assert len(set(stems)) == len(stems)
    assert not {"con", "nul"} & set(stems)


def test_overwriting_must_be_asked_for(random_team):
    library = Library()
    library.save_team(random_team("Café", 2))
    with pytest.raises(NameTaken):
        library.save_team(random_team(" Cafe\u0301", 3))
    assert len(library.team("café").brains) == 2
    library.save_team(random_team("Café", 4), overwrite=True)
    assert [entry.brains for entry in saved(library.teams()).values()] == [4]


def test_a_damaged_file_is_listed_and_never_overwritten(home, random_team):
    library = Library()
    path = library.save_team(random_team("Mine"))
    path.write_bytes(damaged := path.read_bytes()[:-40])
    assert str(path) in saved(library.teams())["Mine"].problem
    with pytest.raises(NeroError, match="damaged"):
        library.team("Mine")
    assert library.save_team(random_team("Mine"), overwrite=True) != path
    assert path.read_bytes() == damaged
    assert library.team("Mine").name == "Mine"


def test_a_file_dropped_in_without_an_extension_is_found(home, random_team):
    write_team(random_team("Guests"), home / "teams" / "from anna")
    assert Library().team("Guests").name == Library().team("from anna").name == "Guests"


def test_missing_and_ambiguous_names_are_explained(random_team):
    library = Library()
    library.save_team(random_team("Alpha"))
    library.save_team(random_team("ALPHA"))
    with pytest.raises(NeroError, match='did you mean "Alpha"'):
        library.team("Alpah")
    with pytest.raises(NeroError, match="could be"):
        library.team("aLPHa")
    with pytest.raises(NeroError, match="no such file"):
        library.level("x" * 5000)
    with pytest.raises(NeroError, match="needs a name"):
        library.save_team(random_team("  "))


def test_rename_duplicate_export_import(tmp_path, random_team):
    library = Library()
    library.save_team(random_team("A"))
    library.duplicate_team(saved(library.teams())["A"])
    with pytest.raises(NameTaken):
        library.rename_team(saved(library.teams())["A 2"], "A")
    library.rename_team(saved(library.teams())["A 2"], "a")
    library.export_team(saved(library.teams())["a"], tmp_path / "out")
    library.import_team(tmp_path / "out")
    assert set(saved(library.teams())) == {"A", "a", "a 2"}


def test_a_deleted_team_returns_even_if_its_name_was_reused(random_team):
    library = Library()
    library.save_team(random_team("A", 1))
    library.undelete(library.delete_team(saved(library.teams())["A"]))
    token = library.delete_team(saved(library.teams())["A"])
    assert not saved(library.teams())
    library.save_team(random_team("A", 2))
    library.undelete(token)
    assert {name: entry.brains for name, entry in saved(library.teams()).items()} == {"A": 2, "A 2": 1}


def test_racing_saves_of_one_name_have_one_winner(random_team):
    def save(brains):
        try:
            return Library().save_team(random_team("Same", brains))
        except NameTaken:
            return None

    with ThreadPoolExecutor(4) as pool:
        assert len([path for path in pool.map(save, range(1, 5)) if path]) == 1


def test_autosave_is_offered_only_once_its_game_has_gone(random_team):
    library = Library()
    first, second, tidy = Autosave(library), Autosave(library), Autosave(library)
    first.write(random_team("First"))
    second.write(random_team("Second"))
    tidy.write(random_team("Saved"))
    tidy.discard()
    tidy.close()
    first.close()
    assert [entry.name for entry in abandoned(library)] == ["First"]
    second.close()
    library.delete_team(next(entry for entry in abandoned(library) if entry.name == "First"))
    assert [read_team(entry.path).name for entry in abandoned(library)] == ["Second"]


def test_a_failed_autosave_is_reported(home, random_team):
    home.write_text("in the way")
    autosave = Autosave(Library())
    autosave.write(random_team())
    autosave.close()
    assert "cannot be saved" in autosave.problem


def test_an_invalid_team_or_level_replaces_nothing(random_team):
    library, team = Library(), random_team("A")
    paths = library.save_team(team), library.save_level(Level(name="A"))
    before = [path.read_bytes() for path in paths]
    team.brains[0]["weight"][0] = float("nan")
    for bad in (team, dataclasses.replace(team, brains=())):
        with pytest.raises(NeroError, match="cannot be saved"):
            library.save_team(bad, overwrite=True)
    with pytest.raises(NeroError, match="lifetime"):
        library.save_level(Level(name="A", lifetime=0), overwrite=True)
    assert [path.read_bytes() for path in paths] == before


def test_preferences_persist():
    assert read_preferences() == Preferences()
    change_preferences(full_screen=True, scale=1.5)
    change_preferences(volume=0.25)
    assert read_preferences() == Preferences(full_screen=True, scale=1.5, volume=0.25)
