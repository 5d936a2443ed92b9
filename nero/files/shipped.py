"""Where the assets, levels and teams that come with the game are."""

from pathlib import Path
from typing import Literal


def data_folder(name: Literal["assets", "levels", "teams"]) -> Path:
    # A wheel puts nero_data beside the package. An editable install has one too, elsewhere, but that is a
    # stale copy of the checkout's folders.
    root = Path(__file__).resolve().parents[2]
    installed = root / "nero_data"
    return (installed if installed.is_dir() else root) / name
