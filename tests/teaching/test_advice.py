import operator

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nero.arena.rulebook import rules_named
from nero.arena.world import World
from nero.errors import NeroError
from nero.evolution.genome import FIRST_ADVICE, check_genome, hidden_nodes, make_genome
from nero.evolution.network import Networks, squash
from nero.evolution.settings import Settings
from nero.files.library import Library
from nero.files.teams import read_team, write_team
from nero.scoring.exam import examine
from nero.teaching.advice.language import MAX_CHARACTERS, AdviceError, Choice, Loop, Output, parse
from nero.teaching.advice.names import names_for
from nero.teaching.advice.neurons import BLUR, SATURATION, compile_advice, splice
from nero.teaching.advice.texts import find_advice, ready_made
from nero.teaching.lessons import Lesson
from nero.training.plan import Plan, Stage
from nero.training.plan_run import PlanRun
from nero.training.trainer import Trainer

RULES, NAMES = rules_named("nero"), names_for("nero")
SIZES = len(RULES.input_names), len(RULES.output_names)
OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
ALIASES = {"forward": ("drive", 1), "backward": ("drive", -1), "left": ("turn", 1), "right": ("turn", -1)}

# The two examples of Miikkulainen et al. (2006), section 6, with this game's names.
AROUND_THE_WALL = """
{ if wall_ahead > 0.1 then { output forward 1.0 right 0.5 } }
{ if wall_front_left > 0.5 then { output forward 1.0 right 0.1 } }
"""
TRANSITIONS = [
    ("centre", "Forward", "Forward"), ("centre", "Forward", "Forward"), ("wide_right", "Forward", "Right"),
    ("wide_left", "Forward", "Left"), ("wide_left", "Left", "Left"), ("centre", "Left", "Forward"),
    ("centre", "Right", "Forward"), ("wide_right", "Right", "Right"), ("behind", "Right", "Right"),
    ("behind", "Idle", "Right"), ("wide_left", "Idle", "Left"), ("wide_right", "Idle", "Right"),
    ("centre", "Idle", "Forward"), ("centre", "Idle", "Forward"),
]  # fmt: skip
STATE_MACHINE = "\n".join(
    f"{number}: enemy_{sector} > 0 and {state}’ > 0.6 then output {action} 1.0"
    for number, (sector, state, action) in enumerate(TRANSITIONS, 1)
)


def run(genome, ticks):
    """The outputs, by name, for each tick's senses."""
    networks = Networks([genome], 1, *SIZES, RULES.arithmetic)
    for senses in ticks:
        inputs = [senses.get(name, float(name == "bias")) for name in RULES.input_names]
        yield dict(zip(RULES.output_names, networks.step(0, 0, inputs), strict=True))


class Interpreter:
    """The meaning of advice, with no neurons. Rules are the plain tuples that `rules` generates."""

    def __init__(self):
        self.outputs, self.running, self.blurred = dict.fromkeys(RULES.output_names, 0.0), set(), False

    def tick(self, block, senses):
        last = self.outputs
        self.values = senses | {f"{name}'": value for name, value in last.items()}
        self.values |= {f"{alias}'": sign * last[name] for alias, (name, sign) in ALIASES.items()}
        self.values["idle'"] = 1 - max(abs(last["drive"]), abs(last["turn"]))
        self.values["enemy_behind"] = senses["enemy_back_left"] + senses["enemy_back_right"]
        self.totals, self.were_running, self.running = dict.fromkeys(last, 0.0), self.running, set()
        self.walk(block, (), True, True)
        self.outputs = {name: squash(SATURATION * total) for name, total in self.totals.items()}

    def holds(self, terms):
        tests = [term for term in terms if not isinstance(term, bool)]
        self.blurred |= any(1e-9 < abs(self.values[name] - value) < BLUR for name, _, value in tests)
        return False not in terms and all(OPERATORS[op](round(self.values[n], 9), v) for n, op, v in tests)

    def walk(self, block, path, reached, alive):
        for place, (kind, *parts) in enumerate(block):
            here = (*path, place)
            if kind == "output":
                for name, strength in parts[0]:
                    output, sign = ALIASES.get(name, (name, 1))
                    self.totals[output] += reached * sign * strength
            elif kind == "if":
                true = self.holds(parts[0])
                self.walk(parts[1], (*here, "then"), reached and true, alive)
                self.walk(parts[2], (*here, "else"), reached and not true, alive)
            else:
                start, stop = self.holds(parts[0]), self.holds(parts[2])
                engaged = alive and ((reached and start) or here in self.were_running)
                if going := engaged and not stop:
                    self.running.add(here)
                self.walk(parts[1], (*here, "repeat"), going, going)
                self.walk(parts[3], (*here, "then"), engaged and stop, alive)


def text_of(block):
    def tests(terms):
        return " and ".join(str(t) if isinstance(t, bool) else " ".join(map(str, t)) for t in terms)

    def rule(kind, *parts):
        if kind == "output":
            return "output " + " ".join(f"{name} {strength}" for name, strength in parts[0])
        if kind == "if":
            return f"if {tests(parts[0])} then {text_of(parts[1])}" + f" else {text_of(parts[2])}" * bool(
                parts[2]
            )
        loop = f"when {tests(parts[0])} repeat {text_of(parts[1])} until {tests(parts[2])}"
        return loop + f" then {text_of(parts[3])}" * bool(parts[3])

    return "{" + "\n".join(rule(*parts) for parts in block) + "}"


SENSED = ("wall_ahead", "on_target", "enemy_back_left", "enemy_back_right")
variables = st.sampled_from((*SENSED[:2] * 3, "enemy_behind", "drive'", "right'", "fire'", "idle'"))
comparisons = st.tuples(variables, st.sampled_from(list(OPERATORS)), st.sampled_from((0.0, 0.25, 0.5, 0.8)))
terms = st.lists(
    st.one_of(*[comparisons.map(tuple) for _ in range(5)], st.booleans()), min_size=1, max_size=2
)
strengths = st.tuples(st.sampled_from(list(NAMES.outputs)), st.sampled_from((1.0, 0.1, -0.2, 0.3)))
outputs = st.tuples(st.just("output"), st.lists(strengths, min_size=1, max_size=2))


def rules(depth):
    if depth == 0:
        return st.lists(outputs, min_size=1, max_size=1)
    inner = rules(depth - 1)
    choice = st.tuples(st.just("if"), terms, inner, st.just([]) | inner)
    loop = st.tuples(st.just("when"), terms, inner, terms, st.just([]) | inner)
    return st.lists(st.one_of(loop, choice, outputs), min_size=1, max_size=1 + (depth > 1))


@settings(max_examples=200)
@given(rules(3), st.integers(0, 2**32))
def test_compiled_networks_do_what_an_interpreter_does(block, seed):
    readings = np.random.default_rng(seed).choice((0.0, 0.5, 1.0, -0.5), (30, len(SENSED)))
    ticks = [dict(zip(SENSED, row, strict=True)) for row in readings]
    genome, interpreter = compile_advice(text_of(block), "nero"), Interpreter()
    check_genome(genome, *SIZES)
    for senses, outputs in zip(ticks, run(genome, ticks), strict=True):
        interpreter.tick(block, senses)
        if interpreter.blurred:
            break
        assert outputs == pytest.approx(interpreter.outputs, abs=1e-6)


def test_a_loop_remembers_in_a_recurrent_link_and_hands_over_to_the_next():
    text = """when on_target > 0 repeat output left 1 until wall_ahead > 0.5
              then when true repeat output right 1 until wall_left > 0.5"""
    genome = compile_advice(text, "nero")
    ticks = [{}, {"on_target": 1}, {}, {"wall_ahead": 1}, {}, {"wall_left": 1}, {}]
    assert [round(outputs["turn"]) for outputs in run(genome, ticks)] == [0, 1, 1, -1, -1, 0, 0]
    assert genome["recurrent"].sum() == 2


def trained(level, advice, seconds=0, **fields):
    return PlanRun(Plan((Stage(seconds, level, advice=advice, **fields),))).finish()


def passes(team, level):
    return examine(team, Library().level(level)).passed


@pytest.mark.parametrize("advice", ["approach", STATE_MACHINE])
def test_a_seeded_team_catches_the_rover_at_once_and_after_training(advice):
    assert passes(trained("rover", ()), "rover") < 20
    assert passes(trained("rover", advice), "rover") >= 45
    assert passes(trained("rover", advice, 60), "rover") >= 45


def test_the_published_wall_rules_take_robots_round_a_wall():
    steering = "if flag_wide_left > 0 then output left 0.1 if flag_wide_right > 0 then output right 1"
    steering += " if flag_behind > 0 then output left 1 output forward 1"
    assert passes(trained("wall", (steering, AROUND_THE_WALL)), "wall") >= 10 + passes(
        trained("wall", steering), "wall"
    )


@pytest.mark.parametrize(("advice", "level"), [("go-to-flag", "wall"), ("Fire on target", "range")])
def test_ready_made_rules_combine(advice, level):
    other = {"wall": "around-wall", "range": "approach"}[level]
    assert passes(trained(level, (advice, other)), level) >= 35


def test_keep_distance_does():
    world = World(Library().level("seek"), trained("seek", "keep-distance").brains[:10], [10], 0)
    for _ in range(240):
        world.step()
    assert np.all(abs(world.robots["enemy_distance"][:10] - 27.5) < 5)


def test_dodge_saves_hits():
    level = Library().level("dodge")
    teams = (trained("dodge", advice) for advice in ("approach", ("approach", "dodge")))
    plain, wary = (sum(examine(team, level, seed=n).hits_taken for n in range(4)) for team in teams)
    assert wary < 0.8 * plain


def test_every_ready_made_text_compiles_and_every_name_is_explained():
    assert {"approach", "around-wall", "keep-distance", "fire-on-target", "dodge"} <= set(ready_made())
    assert all(find_advice(name, "nero").startswith("# ") for name in ready_made())
    assert all(NAMES.meaning(name) for names in NAMES.groups.values() for name in names)


def has_advice(genome):
    return any(node >= FIRST_ADVICE for node in hidden_nodes(genome))


def test_advice_goes_to_five_leaders_and_twenty_copies_replace_the_worst():
    trainer = Trainer(Library().level("wall"))
    trainer.run(300)
    ranking, before = trainer.ranking(), list(trainer.population.genomes)
    species = trainer.population.members["species"].copy()
    champions = [
        next(slot for slot in ranking if species[slot] == kind) for kind in dict.fromkeys(species[ranking])
    ]
    trainer.teach(Lesson(("around-wall",)))
    after, genes = trainer.population.genomes, compile_advice(find_advice("around-wall", "nero"), "nero")
    leaders = [slot for slot in ranking if after[slot].tolist() == splice(before[slot], genes).tolist()]
    assert len(leaders) == 5 and set(champions[:5]) <= set(leaders)
    others = [slot for slot in ranking if slot not in leaders]
    assert all(after[slot] is before[slot] for slot in others[:25])
    assert all(has_advice(after[slot]) for slot in others[25:])


def test_advice_survives_saving_and_evolves_like_other_genes(tmp_path):
    write_team(trained("seek", ("approach", "dodge")), tmp_path / "team.json")
    trainer = Trainer(Library().level("chase"), read_team(tmp_path / "team.json"))
    genes = compile_advice(find_advice("approach", "nero"), "nero")
    assert set(hidden_nodes(genes)) <= set(hidden_nodes(trainer.population.genomes[0]))
    for _ in range(5):
        trainer.run(200)
        trainer.teach(Lesson((STATE_MACHINE,)))
    trainer.run(600)
    for genome in trainer.population.genomes:
        check_genome(genome, *SIZES)
    assert len({tuple(g["weight"][g["source"] >= FIRST_ADVICE]) for g in trainer.population.genomes}) > 10


def test_mutation_reverses_and_silences_a_rule_but_never_leaves_it_half_on():
    population = Trainer(Library().level("wall"), settings=Settings(pattern_mutation=0)).population
    genome = compile_advice("if on_target > 0 then output left 1", "nero")
    children = [population.mutant(genome) for _ in range(300)]
    turns = np.array(
        [[outputs["turn"] for outputs in run(child, [{}, {"on_target": 1}])] for child in children]
    )
    assert (abs(turns[:, 0]) < 0.05).mean() > 0.9
    assert (turns[:, 1] < -0.9).sum() > 5 and (abs(turns[:, 1]) < 0.05).sum() > 5


def test_advice_is_heard_over_a_trained_brain():
    stubborn = make_genome([(NAMES.bias, NAMES.outputs["turn"][0], 12.0, False, True)])
    advised = splice(stubborn, compile_advice("if on_target > 0 then output right 2", "nero"))
    assert [outputs["turn"] for outputs in run(advised, [{}, {"on_target": 1}])] == [1, -1]


def test_repeated_advice_adds_nothing_and_a_new_strength_replaces_the_old():
    first = compile_advice("if on_target > 0 then output fire 1 if wall_left > 0 then output left 1", "nero")
    assert splice(first, first).tolist() == first.tolist()
    both = splice(first, compile_advice("if on_target > 0 then output fire -1", "nero"))
    quiet, busy = run(both, [{}, {"on_target": 1, "wall_left": 1}])
    assert (quiet["fire"], quiet["turn"], busy["fire"], busy["turn"]) == (0, 0, -1, 1)


def test_rules_mean_the_same_however_they_are_typed(tmp_path):
    clean = compile_advice("if on_target >= 0.5 and drive' < 1 then output fire 1 turn -0.5", "nero")
    typed = "\ufeff// À vue\r\n{IF On_Target≥.5\tAND drive’<1 Then\xa0{Output FIRE +1, turn –.5}} # done"
    (tmp_path / "my rules").write_bytes(typed.encode())
    assert compile_advice(find_advice(str(tmp_path / "my rules"), "nero"), "nero").tolist() == clean.tolist()


def test_advice_that_is_not_utf_8_is_refused_with_the_remedy(tmp_path):
    (tmp_path / "rules.txt").write_text("output fire 1 # à vue", "cp1252")
    with pytest.raises(NeroError, match=r"rules\.txt: .*save it again as UTF-8"):
        find_advice(str(tmp_path / "rules.txt"), "nero")


def test_else_belongs_to_the_nearest_if():
    (outer,) = parse(
        "if true then if false then output fire 1 else when true repeat output gate 1 until false", NAMES
    )
    (inner,) = outer.then
    assert isinstance(inner, Choice) and not outer.otherwise
    assert isinstance(inner.then[0], Output) and isinstance(inner.otherwise[0], Loop)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("output fire 1\nif wall_ahed > 0 then output left 1", 2, 'did you mean "wall_ahead"'),
        ("\n\noutput fier 1", 3, 'did you mean "fire"'),
        ("output wall_ahead 1", 1, "not an output"),
        ("if true then output fire 1\nesle output fire -1", 2, 'did you mean "else"'),
        ("if true\noutput fire 1", 2, '"then", but found "output"'),
        ("{ output fire 1\n", 1, "the advice ends"),
        ("if on_target = 1 then output fire 1", 1, "compare with"),
        ("if wall_ahead' > 0 then output fire 1", 1, "only outputs"),
        ("output fire 1e999", 1, "between -100 and 100"),
        ("output fire 0,5", 1, "with a point"),
        ("if bias > 0,5 then output fire 1", 1, "with a point"),
        ("# Nothing", 0, "no rules"),
        ("if true then " * 700 + "output fire 1", 1, "nested"),
        ("{" * 4900 + "output fire 1" + "}" * 4900, 1, "nested"),
        (" " * MAX_CHARACTERS + "output fire 1", 0, "characters"),
        ("".join(f"if bias>.{n} then output fire 1\n" for n in range(100, 400)), 0, "neurons"),
    ],
    ids=range(16),
)
def test_faults_are_explained_at_their_line(text, line, words):
    with pytest.raises(AdviceError, match=words) as caught:
        compile_advice(text, "nero")
    assert caught.value.line == line


WORDS = "if then else when repeat until output and true { } fire drive' > 1 2: , é"


@given(st.lists(st.sampled_from(WORDS.split())))
def test_any_jumble_of_words_compiles_or_is_explained(words):
    try:
        genome = compile_advice(" ".join(words), "nero")
    except AdviceError as error:
        assert str(error)
    else:
        check_genome(genome, *SIZES)


def test_unknown_advice_gets_a_suggestion():
    with pytest.raises(NeroError, match='did you mean "approach"'):
        find_advice("aproach", "nero")
    with pytest.raises(NeroError, match='found "outptu"'):
        find_advice("if bias > 0 then outptu fire 1", "nero")
    assert find_advice("output turn-1", "nero") == "output turn-1"


@pytest.mark.parametrize(
    "text", ["if s3 > 0.4 {\n  a0 = 1\n}", "# Turn.\na1 = -0.5", "if (s0 < 1) { v0 = s2 }"]
)
def test_openneros_advice_is_named_as_such(text):
    with pytest.raises(NeroError, match="OpenNERO's advice language") as refusal:
        parse(text, names_for("nero"))
    assert parse(str(refusal.value).split('"')[1], names_for("nero"))  # The example that it gives.
