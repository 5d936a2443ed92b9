"""Random input through every screen: nothing may crash, and no team may be lost."""

import argparse
import os
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.ui.monkey import play
from tests.ui.routes import all_screens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    options = parser.parse_args()
    os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
    events: Counter[str] = Counter()
    seed, failures = options.seed, 0
    while events.total() < options.events and failures < 10:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                events += play(Path(folder), seed)
            except Exception:
                failures += 1
                traceback.print_exc()
        print(
            f"seed {seed}: {events.total():,} events on {len(events)} screens, {failures} failures",
            flush=True,
        )
        seed += 1
    print(dict(events.most_common()))
    missed = all_screens() - set(events)
    print(f"Screens never reached: {sorted(missed)}")
    raise SystemExit(bool(failures or missed))


if __name__ == "__main__":
    main()
