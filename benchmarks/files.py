"""How long saving, loading, listing a large library and starting a command take, once compiled."""

import dataclasses
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.yardstick import best_of
from nero.files.library import Library
from nero.files.teams import encode_team

LIBRARY_SIZE = 500


def nero(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "nero", *arguments], check=True, capture_output=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        library = Library(Path(scratch))
        team = dataclasses.replace(library.team("chargers"), name="Mine")
        path = library.save_team(team)
        for number in range(1, LIBRARY_SIZE):
            path.with_stem(str(number)).write_bytes(
                encode_team(dataclasses.replace(team, name=str(number)), "")
            )
        print(f"A team of {len(team.brains)} takes {path.stat().st_size / 1000:.0f} kB")
        for label, work in {
            f"Open a library of {LIBRARY_SIZE}": lambda: Library(library.home).teams(),
            "Save a team in it": lambda: library.save_team(team, overwrite=True),
            "Load a team from it by name": lambda: library.team("Mine"),
            "nero --help": lambda: nero("--help"),
            "nero battle chargers rookies": lambda: nero("battle", "chargers", "rookies"),
        }.items():
            print(f"{label}: {best_of(5, work) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
