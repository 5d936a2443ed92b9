"""Where the player's files are kept."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    return Path(
        os.environ.get("NERO_HOME") or platformdirs.user_data_dir("nero", appauthor=False)
    ).expanduser()
