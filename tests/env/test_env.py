import pickle
import sys

import numpy as np
import pygame
import pytest
from msgspec.structs import replace
from pettingzoo.test import parallel_api_test, parallel_seed_test

import nero
from nero.arena.level import BattleSetup, Rewards
from nero.battle.match import Match
from nero.env import array_env, parallel_env
from nero.evolution.network import LAYERED, Networks
from nero.scoring.exam import Exam


def short(name, **changes):
    level = nero.load_level(name)
    return replace(level, battle=level.battle and replace(level.battle, seconds=3), **changes)


def play(env, brains, seed):
    """Run the brains from outside for an episode. Returns each agent's total reward, and the last step."""
    networks = Networks(brains, env.agents, len(env.input_names), len(env.output_names), LAYERED)
    observations, total = env.reset(seed), np.zeros(env.agents)
    while not env.done:
        step = env.step([networks.step(row, row, observations[row]) for row in range(env.agents)])
        observations, total = step.observations, total + step.rewards
    return total, step


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("level", "options"),
    [
        ("seek", {"robots": 6}),
        ("mazes", {"robots": 3}),
        ("open", {}),
        ("open", {"opponent": "chargers"}),
        ("outposts", {}),
        ("classic", {}),
    ],
)
def test_pettingzoos_own_tests(level, options):
    def make():
        return parallel_env(short(level, goal=None, lifetime=3), **options)

    parallel_api_test(make(), num_cycles=100)
    parallel_seed_test(make, num_cycles=20)
    env = make()
    observations, _ = env.reset(seed=1)
    assert all(env.observation_space(name).contains(observations[name]) for name in env.agents)


def test_brains_run_from_outside_do_what_they_do_in_an_exam():
    team = nero.load_team("chargers")
    team, env = nero.Team("", team.brains[:4]), array_env("seek", robots=4)
    exam = Exam(team, nero.load_level("seek"), seed=5)
    for _ in range(5):
        exam.step()
    networks, observations = Networks(team.brains, 4, len(env.input_names), 4, LAYERED), env.reset(5)
    for _ in range(4):
        observations = env.step([networks.step(row, row, observations[row]) for row in range(4)])[0]
    assert observations == pytest.approx(np.array([exam.world.inputs(row) for row in range(4)]), abs=1e-4)


def test_arriving_ends_an_agents_episode_and_pays_for_the_time_left():
    env = parallel_env("seek", robots=4)
    names, angles = env.arrays.input_names, {"left": 1, "right": -1}
    turns = np.array([angles.get(n.split("_")[-1], 0) * n.startswith("enemy") for n in names])
    observations, _ = env.reset(seed=0)
    totals, passed = dict.fromkeys(env.agents, 0.0), {}
    while env.agents:
        actions = {name: [1, observations[name] @ turns, 0, 0] for name in env.agents if name != "robot_0"}
        observations, rewards, terminated, truncated, infos = env.step(actions)
        for name, reward in rewards.items():
            totals[name] += reward
            if infos[name]:
                passed[name] = infos[name]["passed"], terminated[name], truncated[name]
    assert passed.pop("robot_0") == (False, False, True) and abs(totals.pop("robot_0")) < 0.5
    assert set(passed.values()) == {(True, True, False)}
    assert all(8 < total < 10.5 for total in totals.values())  # About 1 a second, for ten seconds.


def test_rewards_follow_the_sliders():
    def first_rewards(**sliders):
        env = array_env(replace(nero.load_level("seek"), rewards=Rewards(**sliders)), robots=5)
        env.reset(3)
        return sum(env.step(np.ones((5, 4))).rewards for _ in range(10))

    approach = first_rewards(approach_enemy=1)
    assert approach.all() and not first_rewards().any()
    assert first_rewards(approach_enemy=-0.5) == pytest.approx(-0.5 * approach)


def test_agents_that_stand_still_lose_a_battle():
    level = replace(nero.load_level("open"), size=(80.0, 60.0), battle=BattleSetup())
    env = array_env(level, opponent="chargers")
    statues = nero.Team("", (nero.load_team("chargers").brains[0][:0],) * 20)
    total, step = play(env, statues.brains, 4)
    result = Match((statues, nero.load_team("chargers")), level, seed=4).finish()
    assert result.winner == 1 and result.standing[0] == 0
    assert (total <= -1 + 1e-9).all() and step.terminated.any() and not env.passed.any()


def test_unseeded_resets_follow_from_the_last_seed():
    first, second = array_env("mazes", robots=2), array_env("mazes", robots=2)
    seeded = first.reset(7)
    assert (second.reset(np.int64(7)) == seeded).all()
    later = first.reset()
    assert (second.reset() == later).all() and (later != seeded).any()


@pytest.mark.parametrize("options", [{"level": "seek"}, {"level": "open", "opponent": "rookies"}])
def test_an_environment_can_be_sent_to_another_process(options):
    env = parallel_env(**options)
    first, _ = env.reset(seed=1)
    copied, _ = pickle.loads(pickle.dumps(env)).reset(seed=1)
    assert np.array_equal(list(first.values()), list(copied.values()))


def test_it_renders_to_an_array_and_to_a_window():
    env = parallel_env("open", render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    for _ in range(10):
        env.step(dict.fromkeys(env.agents, (1, 0, 1, 0)))
    assert before.shape == (600, 800, 3) and before.dtype == np.uint8 and (before != env.render()).any()

    env = parallel_env("wall", render_mode="human")
    env.reset(seed=0)
    pygame.event.post(pygame.Event(pygame.QUIT))
    env.step({})  # Closing the window does not stop the learner.
    assert env.render() is None
    env.close()


def test_mistakes_are_explained(monkeypatch):
    env = parallel_env(robots=2)
    with pytest.raises(nero.NeroError, match="reset"):
        env.step({})
    env.reset()
    for mistake, words in (
        (lambda: env.step({"robot_9": [0] * 4}), "robot_9"),
        (lambda: env.step({"robot_0": [0] * 3}), "drive, turn, fire, gate"),
        (lambda: env.step({"robot_1": [0, np.nan, 0, 0]}), "robot_1 holds a NaN"),
        (lambda: env.arrays.step(np.zeros((3, 4))), r"\(2, 4\)"),
        (lambda: env.arrays.step({"robot_0": [0] * 4}), "must be numbers"),
        (lambda: env.step(np.zeros((2, 4))), "array_env"),
        (lambda: env.reset(seed=0.5), "seed"),
        (env.render, "render_mode"),
        (lambda: array_env(render_mode="ansi"), "ansi"),
        (lambda: array_env(robots=0), "1 to"),
        (lambda: array_env("open", robots=5), "squads"),
        (lambda: array_env("seek", battle=False, opponent="rookies"), "Only a battle"),
        (lambda: array_env("classic", opponent="rookies"), "rules"),
        (lambda: array_env("seeek"), 'did you mean "seek"'),
    ):
        with pytest.raises(nero.NeroError, match=words):
            mistake()
    monkeypatch.setitem(sys.modules, "nero.env.parallel", None)
    with pytest.raises(nero.NeroError, match=r"\[env\]"):
        parallel_env()
