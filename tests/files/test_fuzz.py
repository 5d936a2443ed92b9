"""However a sample is mangled, it gets a clear error, or else it loads and can be played with."""

import copy
import json
import random
import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
import tomli_w
from msgspec import inspect
from msgspec.structs import replace

from nero.arena.frame import TICKS_PER_SECOND
from nero.arena.level import MIN_FIELD, Level
from nero.battle.lan import messages
from nero.battle.match import Match
from nero.battle.replay import Replay, read_replay, record
from nero.battle.results import read_results
from nero.campaign.judging import Sitting
from nero.campaign.mission import read_mission
from nero.campaign.progress import read_progress
from nero.errors import NeroError
from nero.evolution.settings import Settings
from nero.files.levels import read_level
from nero.files.library import Library, team_entry
from nero.files.preferences import read_preferences
from nero.files.shipped import data_folder
from nero.files.teams import decode_team, encode_team, read_team
from nero.teaching.advice.texts import find_advice
from nero.teaching.demonstration.files import read_recording
from nero.teaching.lessons import Lesson
from nero.training.plan import Plan, read_plan
from nero.training.plan_run import PlanRun
from nero.training.trainer import Trainer

SAMPLES = Path(__file__).parents[1] / "samples" / "format-1"
ROUNDS = 100
NUMBERS = [-1, 0, 1, 2, 30, 255, 256, 512, 600, 2000, 1e-300, 1e6, 2**29 - 1, 2**29, 2**30 - 1]
ODDITIES = [2**31, 2**64, 1e308, float("nan"), float("inf"), "nan", "", " ", "\0", "é" * 300, True, [], {}]
WORDS = ["classic", "rover", "rival", "chase", "self", "enemy", "esp", "neat", "..", "team.json"]


def keep_training(trainer, ticks=TICKS_PER_SECOND + 5):
    trainer.run(ticks)
    figures = trainer.frame().figures
    assert np.isfinite([figures["x"], figures["y"], figures["heading"]]).all()
    assert np.isfinite(trainer.world.networks.values).all()
    decode_team(encode_team(trainer.team(""), "saving"), "loading")


def fight(team, level):
    replay = record(match := Match((team, team), level))
    match.run(3)
    watch(replay)


def watch(replay):
    assert replay.moment(replay.ticks).seconds_left >= 0
    replay.kills(), replay.verdict(), replay.title


def use_team(path, team):
    assert not team_entry(path).problem
    level = team.level if team.level and team.level.rules == team.rules else Level(rules=team.rules)
    keep_training(Trainer(replace(level, enemies=()), team, robots=4))
    fight(team, level)


def use_level(path, level):
    keep_training(trainer := Trainer(level, robots=4))
    fight(trainer.team(""), level)


def use_plan(path, plan):
    brief = tuple(replace(stage, seconds=min(stage.seconds, 0.2), repeat=1) for stage in plan.stages)
    run = PlanRun(replace(plan, stages=brief, robots=4))
    run.finish()
    keep_training(run.trainer, 1)


def use_lesson(lesson):
    trainer = Trainer(Level(), robots=2)
    trainer.teach(lesson)
    keep_training(trainer, 4)


def use_mission(path, mission):
    if mission.exams:
        Sitting(mission, Trainer(mission.level, robots=2).team(""), 0).step()


def nothing_more(path, loaded):
    assert loaded is not None


# Each sample's reader, and what the game goes on to do with the result.
READERS = {
    "team.json": (read_team, use_team),  # Autosaves and a guest's squad are team files too.
    "taught-team.json": (read_team, use_team),
    "opennero.pop": (read_team, use_team),
    "level.toml": (read_level, use_level),
    "plan.toml": (read_plan, use_plan),
    "recorded-plan.toml": (read_plan, use_plan),
    "advice.txt": (lambda path: find_advice(str(path), "nero"), lambda _, text: use_lesson(Lesson((text,)))),
    "recording.json": (read_recording, lambda path, _: use_lesson(Lesson(recordings=(str(path),)))),
    "battle.replay": (read_replay, lambda _, replay: watch(replay)),
    "tournament.json": (lambda path: read_results(path.parent), lambda _, results: results.standings()),
    "mission.toml": (read_mission, use_mission),
    "progress.toml": (read_progress, nothing_more),
    "preferences.toml": (lambda path: read_preferences(path.parent), nothing_more),
}
DOCUMENTS = [name for name in READERS if not name.endswith((".txt", ".pop"))]


@pytest.fixture
def folder(tmp_path):
    folder = shutil.copytree(SAMPLES, tmp_path / "samples")
    shutil.copy(data_folder("levels") / "campaign" / "010-first-steps.toml", folder / "mission.toml")
    return folder


def parse(path):
    return (tomllib if path.suffix == ".toml" else json).loads(path.read_text("utf-8"))


def unparse(path, tree):
    return (tomli_w if path.suffix == ".toml" else json).dumps(tree).encode()


def slots(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in [(value, key), *slots(value[key])]]


def mangle_tree(rng, tree):
    """Mostly with a value of the right kind, so that it gets past the first checks."""
    places = slots(tree := copy.deepcopy(tree))
    for container, key in rng.sample(places, rng.choice((1, 1, 2))):
        if isinstance(container, list) and key >= len(container):
            continue
        old, (other, other_key), action = container[key], rng.choice(slots(tree) or places), rng.random()
        if action < 0.1:
            del container[key]
        elif action < 0.25:
            container[key] = rng.choice(ODDITIES)
        elif action < 0.35:
            container[key] = copy.deepcopy(other[other_key])
        elif isinstance(old, bool | list):
            container[key] = not old if isinstance(old, bool) else old[:1] + old
        else:
            container[key] = rng.choice(WORDS if isinstance(old, str) else NUMBERS)
    return tree


def mangle_words(rng, data):
    words = re.split(rb"(\s+)", data)
    for _ in range(rng.choice((1, 1, 2))):
        odd = str(rng.choice(NUMBERS + ODDITIES)).encode()
        words[rng.randrange(0, len(words), 2)] = rng.choice((odd, rng.choice(words)))
    return b"".join(words)


def mangle_bytes(rng, data):
    start = rng.randrange(len(data))
    return data[:start] + rng.randbytes(rng.randrange(3)) + data[start + rng.choice((0, 1, 20, len(data))) :]


def fuzz(path, rng, rounds):
    """The number of mangled files that loaded."""
    (read, use), original, loaded = READERS[path.name], path.read_bytes(), 0
    tree = parse(path) if path.name in DOCUMENTS else None
    for _ in range(rounds):
        if rng.random() < 0.2:
            path.write_bytes(mangle_bytes(rng, original))
        else:
            path.write_bytes(unparse(path, mangle_tree(rng, tree)) if tree else mangle_words(rng, original))
        try:
            contents = read(path)
        except NeroError as error:
            assert str(error).startswith(f"{path}: ")
            continue
        try:
            use(path, contents)
            loaded += 1
        except NeroError as error:  # A plan or a level may name what is not there, or does not suit it.
            assert path.suffix == ".toml", error
    return loaded


@pytest.mark.parametrize("name", READERS)
def test_a_mangled_file_is_explained_or_can_be_used(folder, name):
    assert 0 < fuzz(folder / name, random.Random(0), ROUNDS) < ROUNDS


def extreme(rng, kind):
    """Data that fits a schema, with optional keys at random and each number near an end of its range."""
    match kind:
        case inspect.Metadata():
            return extreme(rng, kind.type)
        case inspect.UnionType():
            return extreme(rng, rng.choice([t for t in kind.types if not isinstance(t, inspect.NoneType)]))
        case inspect.StructType():
            fields = [field for field in kind.fields if field.required or rng.random() < 0.5]
            return {field.encode_name: extreme(rng, field.type) for field in fields}
        case inspect.TupleType(item_types=(inspect.FloatType(ge=0), _)):  # A place that is on any field.
            return rng.choices((0, 1e-9, 15, MIN_FIELD), k=2)
        case inspect.TupleType():
            return [extreme(rng, item) for item in kind.item_types]
        case inspect.CollectionType():
            return [extreme(rng, kind.item_type) for _ in range(rng.randrange(4))]
        case inspect.IntType() | inspect.FloatType():
            low = 1e-300 if kind.ge is None else kind.ge
            return rng.choice((low, kind.le, min(low + 1, kind.le)))
        case inspect.LiteralType():
            return rng.choice(kind.values)
    return rng.random() < 0.5 if isinstance(kind, inspect.BoolType) else "rookies"


def try_extremes(path, rng):
    """Whether a plan with an extreme level and extreme settings made sense, in which case it must run."""
    level, settings = (extreme(rng, inspect.type_info(schema)) for schema in (Level, Settings))
    level["lifetime"], settings["spare_brains"] = 1, rng.choice((0, 3))  # To breed within a short run.
    plan = {"format": 1, "robots": rng.choice((2, 9)), "settings": settings}
    path.write_bytes(unparse(path, plan | {"stages": [{"seconds": 4, "level": level, "milestone": True}]}))
    try:
        run = PlanRun(read_plan(path))
    except NeroError:
        return False
    fight(run.finish(), run.trainer.level)
    keep_training(run.trainer)
    return True


def test_levels_and_settings_at_the_ends_of_their_ranges_train_and_fight(tmp_path):
    rng = random.Random(0)
    assert sum(try_extremes(tmp_path / "plan.toml", rng) for _ in range(40)) > 15


def respelt(value, change):
    if isinstance(value, dict):
        return {change(key): item if key == "stars" else respelt(item, change) for key, item in value.items()}
    return [respelt(item, change) for item in value] if isinstance(value, list) else value


def essence(contents):
    if isinstance(contents, Replay):
        return contents.briefing, contents.result
    if isinstance(contents, Plan):
        return replace(contents, settings={}), contents.all_settings()
    with np.printoptions(threshold=10**6):
        return repr(contents)


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_file_saved_on_windows_with_shouted_keys_and_rules_reads_the_same(folder, name):
    path, (read, _) = folder / name, READERS[name]
    clean = essence(read(path))
    text = unparse(path, respelt(parse(path), lambda key: f" {key.upper().replace('_', '-')}")).decode()
    path.write_text(text.replace('"nero"', '"Nero "').strip(), "utf-8-sig", newline="\r\n")
    assert essence(read(path)) == clean


@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_mistyped_key_is_named(folder, name):
    path, (read, _) = folder / name, READERS[name]
    tree = parse(path)
    for table, key in slots(tree):
        if isinstance(key, str) and key != "format" and table is not tree.get("stars"):
            table[f"{key}x"] = table.pop(key)
            path.write_bytes(unparse(path, tree))
            with pytest.raises(NeroError, match=f'unknown key "{key}x"'):
                read(path)
            table[key] = table.pop(f"{key}x")


def test_a_mangled_network_message_is_garbled_or_can_be_used():
    rng, replay, team = random.Random(0), read_replay(SAMPLES / "battle.replay"), Library().team("rookies")
    match = Match((team, team), replay.briefing.level)
    originals = [
        messages.Hello(messages.VERSION, "ABCDE"),
        messages.Order(0, (2, 3)),
        messages.Start(replay.briefing, 1, b"frame"),
        messages.End(replay.result, ((True, 3, 2, 1),)),
    ]
    understood = set()
    for original in originals * ROUNDS:
        try:
            message = messages.decode(json.dumps(mangle_tree(rng, json.loads(messages.encode(original)))))
        except messages.Garbled:
            continue
        understood.add(type(message))
        if isinstance(message, messages.Start):  # Any row at all must be fit to show.
            shown = Replay(message.briefing)
            shown.rows.append(np.frombuffer(rng.randbytes(2 * message.briefing.row_length), np.uint16))
            watch(shown)
        elif isinstance(message, messages.End):
            replay.result = message.result
            watch(replay)
        elif isinstance(message, messages.Order):
            match.territory.order(0, 0, message.target)
            match.run(1)
    assert understood == set(map(type, originals))
