"""The figures of docs/opennero.md. FOLDER holds OpenNERO's published team files."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks import yardstick
from nero.arena.control import decide
from nero.arena.team import Team
from nero.arena.world import World
from nero.battle.match import play_series
from nero.files.library import Library
from nero.files.teams import read_team

CPP_US, CPP_PEER_US = 98.0, 1280.0  # OpenNERO's pass, and `peer_us` on the machine that timed it.
CYCLE = ("me_-_Rambo", "synth", "EvilCowards")  # Each is said to beat the next.
DEFAULT_FOLDER = yardstick.DEFAULT_SCRIPT.parents[1] / "opennero" / "teams"
PASSES, REPEATS = 2000, 15


def pass_microseconds(team: Team) -> float:
    """One pass through every network of a team, by the call that the game's tick makes."""
    world = World(Library().level("classic"), team.brains, [len(team.brains)], seed=0)
    networks, robots = world.networks, world.robots[: len(team.brains)]
    tables = networks.shapes, networks.neurons, networks.links, networks.values
    arguments = world.arena, robots, world.terrain, np.empty((0, 2)), *tables
    world.step()
    sensors = networks.values[:, :18]
    sensors[:] = np.random.default_rng(0).random(sensors.shape)

    def passes() -> None:
        for _ in range(PASSES):
            decide(*arguments)

    return yardstick.best_of(REPEATS, passes) / PASSES * 1e6


def speed(teams: dict[str, Team], options: argparse.Namespace) -> None:
    ours = pass_microseconds(teams["SampleTeam"])
    print(f"One pass through SampleTeam's 50 networks: {ours:.2f} µs", flush=True)
    peer = yardstick.measure(baseline=options.baseline)["peer_us"]
    theirs = CPP_US * peer / CPP_PEER_US
    print(f"OpenNERO's C++, scaled by peer_us {peer:g}: {theirs:.1f} µs, {theirs / ours:.1f}x ours")


def wins(first: Team, second: Team, rounds: int, seed: int) -> int:
    return play_series((first, second), Library().level("classic"), rounds, seed).wins[0]


def cycle(teams: dict[str, Team], options: argparse.Namespace) -> None:
    for winner, loser in zip(CYCLE, CYCLE[1:] + CYCLE[:1], strict=True):
        print(f"{winner} beats {loser} in {wins(teams[winner], teams[loser], 20, options.seed)} of 20")


def challenger(teams: dict[str, Team], options: argparse.Namespace) -> None:
    ours, total = Library().team(options.team), 0
    for name, team in teams.items():
        won = wins(ours, team, options.rounds, options.seed)
        total += won
        print(f"{ours.name} beats {name} in {won} of {options.rounds}", flush=True)
    print(f"In all: {total / options.rounds / len(teams):.1%}")


def main() -> None:
    parts = {part.__name__: part for part in (speed, cycle, challenger)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, nargs="?", default=DEFAULT_FOLDER)
    parser.add_argument("--only", choices=parts)
    yardstick.add_option(parser)
    parser.add_argument("--team", default="challenger", help="to fight the published teams")
    parser.add_argument("--rounds", type=int, default=100, help="against each of them")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder; name the one that holds the published teams")
    teams = {team.name: team for team in map(read_team, sorted(options.folder.iterdir()))}
    for name in [options.only] if options.only else parts:
        parts[name](teams, options)


if __name__ == "__main__":
    main()
