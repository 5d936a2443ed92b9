"""Polite stops: Ctrl+C, a closed terminal and a request to terminate all mean "keep the work, then end"."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

# SIGBREAK is Windows's Ctrl+Break, and Windows has no SIGHUP.
_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


@dataclass
class Stop:
    """Not a `threading.Event`, whose lock a second signal could find taken by the first."""

    requested: bool = False


def stop_signals() -> list[signal.Signals]:
    """Less those that the process was told to ignore, as by `nohup`."""
    return [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]


@contextmanager
def on_stop(action: Callable[[], object]) -> Iterator[None]:
    """Within this, a stop calls `action`. Only the main thread gets signals; on others it does nothing."""
    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for number in stop_signals():
                handlers.callback(signal.signal, number, signal.signal(number, lambda *_: action()))
        yield


def interrupt() -> None:
    """Raise KeyboardInterrupt, unless the program is already tidying up after one."""
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    if error is None:
        raise KeyboardInterrupt


@contextmanager
def stops_deferred() -> Iterator[Stop]:
    """For work that must not be cut at just any line. A stop is noted, and interrupts as the block ends."""
    stop = Stop()
    with on_stop(lambda: setattr(stop, "requested", True)):
        yield stop
    if stop.requested:
        interrupt()
