import pytest

from nero.arena.provenance import Provenance
from nero.battle.entries import Submission
from nero.classroom.handbacks import folder_names
from nero.classroom.students import latest_attempts, students_of

# In each, Ann hands in twice, the later attempt first here, and another student once.
DOWNLOADS = {
    "folders": ("Ann/v10.json", "Ann/v9.json", "Bo/team.json"),
    "a folder round them": (
        "cs_101_2027_a/Ann/2/t.json",
        "cs_101_2027_a/Ann/1/t.json",
        "cs_101_2027_a/Bo/t.json",
    ),
    "zips": ("Ann.zip/team (1).json", "Ann.zip/team.json", "Bo.zip/team.json"),
    "Moodle": tuple(
        f"{n}_assignsubmission_file_/{f}" for n, f in (("Ann_1", "b"), ("Ann_1", "a"), ("Bo_2", "a"))
    ),
    "Canvas": ("ann_LATE_123_10000_a.json", "ann_123_9999_b.json", "bo_124_5000_a.json"),
    "Blackboard": (
        "Lab 1_ann_attempt_2027-02-01-09-00-00_a.json",
        "Lab 1_ann_attempt_2027-01-31-23-00-00_b.json",
        "Lab 1_bo_attempt_2027-01-31-23-00-00_b.json",
    ),
    "Brightspace": (
        "11-5 - Ann - Feb 1, 2027 905 AM/t.json",
        "11-5 - Ann - Jan 31, 2027 1130 PM/t.json",
        "12-5 - Bo - Jan 31, 2027 1130 PM/t.json",
    ),
}


@pytest.mark.parametrize("site", DOWNLOADS)
def test_a_students_attempts_are_told_from_another_students(site, random_team):
    files = [Submission(name, random_team()) for name in DOWNLOADS[site]]
    files.append(Submission("index.html", reason="it is not a team file"))
    assert [(s.name.lower(), len(s.files)) for s in students_of(files)] == [("ann", 2), ("bo", 1)]
    latest, earlier, other, _ = latest_attempts(files)
    assert latest.team and other.team and not earlier.team
    assert latest.file in earlier.reason


def test_equal_names_stay_apart(random_team):
    files = [Submission(f"{name}_assignsubmission_file_/t", random_team()) for name in ("Li_1", "li_2")]
    assert [student.name for student in students_of(files)] == ["Li (1)", "li (2)"]
    names = folder_names(["a/b", "A:b", "..", "CON", "", "x" * 300, "x" * 301])
    assert len({name.casefold() for name in names}) == 7
    assert not any(set(name) & set("/:.") or name == "CON" or len(name) > 64 for name in names)


def test_the_folder_of_a_group_is_not_a_student(random_team):
    files = [Submission(f"Monday/{n}.json", random_team()) for n in range(6)]
    files += [Submission(f"Friday/{n}.json", random_team(history=Provenance(student=n))) for n in "XY"]
    assert [student.name for student in students_of(files)] == [*"012345XY"]
