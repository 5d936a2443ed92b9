"""Mangled assignments and histories are explained, and never crash the marking."""

import dataclasses
import json
import random
import tomllib
import zlib

import tomli_w
from msgspec.structs import replace

from nero.battle.squad import pick_squad
from nero.classroom.assignment import find_assignment, read_assignment, write_students_copy
from nero.classroom.audit import breaches, history_gaps
from nero.classroom.likeness import Profile, compare
from nero.classroom.stock_plans import plans_followed
from nero.classroom.words import history_lines, terms_of
from nero.errors import NeroError
from nero.files.library import Library
from nero.files.teams import decode_team, encode_team
from nero.training import rerun
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun
from tests.files.test_fuzz import mangle_tree

ROUNDS = 100


def test_a_mangled_assignment_is_explained_or_can_be_given_out(tmp_path):
    write_students_copy(find_assignment("lab", Library()), path := tmp_path / "lab.toml")
    rng, tree, loaded = random.Random(0), tomllib.loads(path.read_text("utf-8")), 0
    for _ in range(ROUNDS):
        path.write_text(tomli_w.dumps(mangle_tree(rng, tree)), "utf-8")
        try:
            assignment = read_assignment(path, Library())
        except NeroError as error:
            assert str(error).startswith(f"{path}: ")
        else:
            write_students_copy(assignment, tmp_path / "copy.toml")
            loaded += bool(terms_of(assignment))
    assert 0 < loaded < ROUNDS


def test_a_mangled_history_is_explained_or_gets_a_verdict(monkeypatch):
    monkeypatch.setattr(rerun, "MAX_RERUN_HOURS", 0.01)
    stages = Stage(0.5, "seek", milestone=True, keep_as="old"), Stage(0.5, "wall", advice="approach")
    team = PlanRun(Plan(stages, robots=4)).finish()
    (run,), library, rng = team.history.runs, Library(), random.Random(0)
    steps = [json.loads(line) for line in zlib.decompress(run.journal).splitlines()]
    file, lab = json.loads(encode_team(pick_squad("", [(team, 0)]), "")), find_assignment("lab", library)

    def other_journal():
        lines = "".join(f"{json.dumps(step)}\n" for step in mangle_tree(rng, steps))
        runs = (replace(run, journal=zlib.compress(lines.encode())),)
        return dataclasses.replace(team, history=replace(team.history, runs=runs))

    def other_runs():
        return decode_team(json.dumps(file | {"history": mangle_tree(rng, file["history"])}).encode(), "")

    outcomes = set()
    for mangled in [other_journal, other_runs] * ROUNDS:
        try:
            odd = mangled()
        except NeroError:
            continue
        history_gaps(odd), history_lines(odd), breaches(odd, lab), plans_followed(odd)
        assert compare(Profile(odd), Profile(team))[0] == 1
        outcomes.add(rerun.Rerun(odd, library).finish().outcome)
    assert outcomes >= {"confirmed", "differs", "unchecked"}
