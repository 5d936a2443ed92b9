"""Everything here listens and connects on loopback only."""

import json
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np
import pytest
from websockets.sync.client import connect

from nero.arena.level import BattleSetup, Level
from nero.battle.lan import codes, guest, link
from nero.battle.lan.guest import Guest
from nero.battle.lan.host import LOOPBACK, Host
from nero.battle.lan.messages import (
    MAX_MESSAGE_BYTES,
    VERSION,
    Hello,
    Order,
    Refusal,
    Welcome,
    decode,
    encode,
)
from nero.battle.match import Match
from nero.battle.replay import read_replay
from nero.errors import NeroError
from nero.files.teams import encode_team, write_team

ARENA = Level(name="Yard", battle=BattleSetup(seconds=4, points=((80, 60),)))


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.005)
    pytest.fail("It never happened.")


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def host(stack, random_team):
    return stack.enter_context(closing(Host(random_team("Hosts"), ARENA, LOOPBACK, 0)))


@pytest.fixture
def join(stack, host, random_team):
    def join(code=host.code.text):
        visitor = stack.enter_context(closing(Guest(random_team("Guests", seed=1), host.address, code)))
        until(lambda: visitor.notice or (visitor.opponent and host.opponent))
        return visitor

    return join


@pytest.fixture
def call(stack, host):
    """A guest played by hand, which has given the right code."""

    def call():
        connection = stack.enter_context(connect(f"ws://{host.address}", proxy=None, close_timeout=0))
        connection.send(encode(Hello(VERSION, host.code.text)))
        assert isinstance(decode(connection.recv(30)), Welcome)
        return connection

    return call


def test_both_watch_the_same_battles_and_swap_sides(host, join):
    visitor = join(f" {host.code.text.lower()} ")
    assert (host.opponent, visitor.opponent, visitor.arena) == ("Guests", "Hosts", "Yard")
    for side in (1, 0):
        host.start()
        host.run(1000)
        until(lambda side=side: visitor.side == side and visitor.end)
        assert visitor.end == host.end
        assert visitor.replay.briefing.sides[side].name == "Guests"
        assert np.array_equal(visitor.replay.rows, host.replay.rows)


def test_a_guest_orders_its_own_platoons_until_it_leaves(host, join):
    visitor = join()
    host.start()
    until(lambda: visitor.replay)
    visitor.order(7, (1, 1))
    visitor.order(0, (-5, 30))

    def targets():
        host.run(0)
        return host.match.territory.holdings().targets.tolist()

    until(lambda: targets() == [[80, 60], [0, 30]])
    visitor.close()
    until(lambda: host.opponent is None)
    assert host.notice == "The guest has left."
    assert targets() == [[80, 60], [80, 60]]
    host.run(1000)
    assert host.end


def test_a_guest_that_comes_back_gets_the_whole_battle_and_its_platoons(stack, host, join, random_team):
    first = join()
    host.start()
    host.run(10)
    first.close()
    until(lambda: host.opponent is None)
    host.run(10)
    other = stack.enter_context(closing(Guest(random_team("Guests", seed=2), host.address, host.code.text)))
    until(lambda: "only that squad can rejoin" in other.notice)
    visitor = join()
    host.run(0)
    until(lambda: visitor.replay and visitor.replay.ticks == 20)
    visitor.order(0, (5, 30))
    until(lambda: host.run(0) or host.match.territory.holdings().targets[1].tolist() == [5, 30])
    host.run(1000)
    until(lambda: visitor.end)
    assert visitor.end == host.end and np.array_equal(visitor.replay.rows, host.replay.rows)


def test_a_goodbye_waits_for_a_guest_that_is_behind(host, join, monkeypatch):
    awake, hear = threading.Event(), Guest._hear
    monkeypatch.setattr(Guest, "_hear", lambda *heard: awake.wait() and hear(*heard))
    monkeypatch.setattr(link, "PATIENCE", 600)
    visitor = join()
    host.start()
    host.run(1000)
    host.say_goodbye()
    time.sleep(link.SOCKET_OPTIONS["close_timeout"] + 0.5)  # After which the library would cut it off.
    waited = host.connected
    awake.set()
    until(lambda: visitor.notice and not host.connected)
    assert waited and visitor.end == host.end


def test_wrong_codes_are_refused_and_rate_limited(host, join, monkeypatch):
    for _ in range(codes.MAX_WRONG_GUESSES):
        assert join("WRONG").notice == "The join code is wrong."
    assert "Too many" in join().notice
    assert "Too many" in host.notice
    monkeypatch.setattr(codes, "WINDOW_SECONDS", 0)
    assert join().opponent == "Hosts"


def test_one_guessing_address_does_not_lock_out_another():
    code = codes.JoinCode()
    for _ in range(10):
        code.refusal("é", "one")
    assert code.refusal(code.text, "one")
    assert code.refusal(code.text, "other") is None


def test_another_version_and_a_second_guest_are_told_so(host, join, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(guest, "VERSION", "9.9")
        assert re.search("versions .* 9.9", join().notice)
    first = join()
    assert join().notice == "The host already has a guest."
    assert (first.notice, host.opponent) == ("", "Guests")


def test_bad_squads_are_refused_and_the_host_goes_on(host, call, join, random_team):
    valid = encode_team(random_team(), "")
    for squad, cause in (
        (valid[:-20], "damaged"),
        (valid.replace(b'"bias"', b'"sonar"'), "sonar"),
        (encode_team(random_team(brains=21), ""), "limit is 20"),
    ):
        connection = call()
        connection.send(squad)
        refusal = decode(connection.recv(30))
        assert isinstance(refusal, Refusal)
        assert cause in refusal.reason
        assert cause in host.notice
    with pytest.raises(Exception, match=r"too big|no close frame"):
        connection = call()
        connection.send(bytes(MAX_MESSAGE_BYTES + 1))
        connection.recv(30)
    until(lambda: "larger than the limit" in host.notice)
    assert join().opponent == "Hosts"


@pytest.mark.parametrize(
    ("mishap", "notice"),
    [
        (lambda connection: None, "stopped responding"),
        (lambda connection: connection.socket.shutdown(socket.SHUT_RDWR), "was lost"),
        (lambda connection: connection.send(encode(Order(0, (1e9, 0)))), "does not understand"),
    ],
    ids=["stalled", "dropped", "garbled"],
)
def test_the_battle_outlasts_a_failing_guest(host, call, random_team, monkeypatch, mishap, notice):
    connection = call()
    connection.send(encode_team(random_team(), ""))
    until(lambda: host.opponent)
    host.start()
    if "responding" in notice:
        monkeypatch.setattr(link, "PATIENCE", 0.2)
        connection.send(encode(Order(0, None)))
    mishap(connection)
    until(lambda: host.opponent is None)
    assert notice in host.notice
    host.run(1000)
    assert host.end


def test_a_guest_is_told_when_the_host_goes_and_then_nothing_listens(host, join):
    visitor = join()
    host.start()
    host.run(10)
    host.close()
    until(lambda: visitor.notice)
    assert (visitor.notice, visitor.replay.ticks, visitor.end) == ("The host has left.", 10, None)
    assert "No game answers" in join().notice


@pytest.mark.parametrize("address", ["", "localhost:port", "localhost:99999", "localhost/path", "[::"])
def test_a_mistyped_address_is_explained(random_team, address):
    with pytest.raises(NeroError, match="not an address"):
        Guest(random_team(), address, "")


@pytest.fixture
def nero(stack):
    def nero(*arguments):
        command = [sys.executable, "-m", "nero", *map(str, arguments), "--json"]
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            command, cwd=Path(__file__).parents[2], stdout=pipe, stderr=pipe, text=True
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    return nero


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_host_that_is_stopped_saves_the_battle_so_far(tmp_path, stack, nero, random_team):
    hosting = nero("host", "rookies", "--listen", LOOPBACK, "--port", 0, "--replay", tmp_path / "a")
    address, code = re.search(r"Address: (\S+)  Code: (\S+)", hosting.stderr.readline()).groups()
    visitor = stack.enter_context(closing(Guest(random_team(), address, code)))
    assert "Fighting" in hosting.stderr.readline()
    hosting.terminate()
    assert not json.loads(hosting.communicate()[0])["finished"]
    until(lambda: visitor.notice)
    assert np.array_equal(read_replay(tmp_path / "a").rows, visitor.replay.rows)


def test_a_guest_whose_host_goes_saves_the_battle_so_far(tmp_path, host, nero):
    joining = nero("join", host.address, host.code.text, "rookies", "--replay", tmp_path / "b")
    assert "Joined" in joining.stderr.readline()
    until(lambda: host.opponent)
    host.start()
    host.run(10)
    host.close()
    assert "The host has left." in joining.communicate()[1]
    assert read_replay(tmp_path / "b").ticks == 10


def test_two_processes_fight_the_battle_that_one_would(tmp_path, nero, random_team):
    teams = random_team("Hosts"), random_team("Guests", seed=1)
    for team in teams:
        write_team(team, tmp_path / team.name)
    (tmp_path / "arena").write_text("format = 1\n[battle]\nseconds = 5")
    expected = Match(teams, Level(battle=BattleSetup(seconds=5))).finish()

    options = ["--listen", LOOPBACK, "--port", 0, "--speed", 100, "--level", tmp_path / "arena"]
    hosting = nero("host", tmp_path / "Hosts", *options, "--replay", tmp_path / "a")
    address, code = re.search(r"Address: (\S+)  Code: (\S+)", hosting.stderr.readline()).groups()
    joining = nero("join", address, code, tmp_path / "Guests", "--replay", tmp_path / "b")
    for side, process in enumerate((hosting, joining)):
        facts = json.loads(process.communicate(timeout=120)[0])
        assert (facts["side"], facts["standing"]) == (side, list(expected.standing))
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
