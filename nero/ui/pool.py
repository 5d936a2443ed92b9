"""Worker processes that fight battles while the window goes on."""

from nero.ui.app import App
from nero.workers import Pool


def open_pool() -> Pool:
    """On every core, since they give way to the window."""
    return Pool(background=True)


def close_pool(app: App, pool: Pool) -> None:
    """Off the frame: a worker that is still starting takes a second or two to stop."""
    app.worker.submit(pool.close)
