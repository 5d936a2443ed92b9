"""Run independent jobs on this computer's cores, or on a Dask cluster.

A job must carry its own seed and all its data. Its result then does not depend on where or when it ran.
"""

import itertools
import logging
import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager
from functools import partial
from queue import SimpleQueue
from typing import Any, Self, TypeAlias, TypeVar

from nero import __version__
from nero.errors import NeroError
from nero.stopping import stop_signals

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")
_Starter: TypeAlias = Callable[[Callable[[Any], Any], Any], Any]  # Gives a future, of Python's or of Dask's.

CLUSTER_PATIENCE = 15  # Seconds to wait for the scheduler, and then for its first worker.
_MOST_PROCESSES = 61  # Windows allows no more.
_GIVE_WAY = 19  # The lowest priority.
_MOST_PENDING = 1000  # Jobs handed out at a time. Each takes memory, and on a cluster a copy of its data.


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Workers that take jobs until it is closed, which abandons those that are not done.

    `workers` is all cores by default; 1 runs each job in this process as it is handed in. `scheduler` is the
    address of a Dask scheduler, which takes the place of local workers. Workers in the `background` are
    always other processes, and give way to this one.
    """

    def __init__(
        self, workers: int | None = None, scheduler: str | None = None, background: bool = False
    ) -> None:
        processes = min(workers or cores(), _MOST_PROCESSES)
        self._open = ExitStack()
        self._start: _Starter | None = None
        self._losses: tuple[type[BaseException], ...] = (BrokenProcessPool, CancelledError)
        self._loss = "A worker process was stopped from outside, or ran out of memory."
        if scheduler:
            self._start, self._losses = self._open.enter_context(_cluster(scheduler))
            self._loss = f"{scheduler}: the cluster stopped before the jobs were done."
        elif processes > 1 or background:
            self._start = self._open.enter_context(_processes(processes, background))

    def submit(self, function: Callable[[Job], Outcome], job: Job) -> Future[Outcome]:
        """`function` is defined at the top of a module. Lost workers show as a NeroError from the future."""
        promise: Future[Outcome] = Future()

        def keep(outcome: Callable[[], Outcome]) -> None:
            try:
                promise.set_result(outcome())
            except self._losses:
                promise.set_exception(NeroError(self._loss))
            except Exception as error:
                promise.set_exception(error)

        if self._start is None:
            keep(lambda: function(job))
            return promise
        try:
            self._start(function, job).add_done_callback(lambda future: keep(future.result))
        except self._losses:
            promise.set_exception(NeroError(self._loss))
        return promise

    def close(self) -> None:
        self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def run_jobs(
    function: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[int, Outcome], None, None]:
    """Yield each job's index and result as it finishes. Closing the generator abandons the rest."""
    processes = min(workers or cores(), len(jobs))
    if processes <= 1 and not (scheduler and jobs):
        yield from enumerate(map(function, jobs))
        return
    finished: SimpleQueue[tuple[int, Future[Outcome]]] = SimpleQueue()
    waiting = enumerate(jobs)

    def hand_out(count: int) -> None:
        for index, job in itertools.islice(waiting, count):
            pool.submit(function, job).add_done_callback(partial(hand_in, index))

    def hand_in(index: int, future: Future[Outcome]) -> None:
        finished.put((index, future))

    with Pool(processes, scheduler) as pool:
        hand_out(_MOST_PENDING)
        for _ in jobs:
            index, future = finished.get()
            yield index, future.result()
            hand_out(1)


def map_jobs(
    function: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Outcome]:
    """The results of `run_jobs`, in the order of the jobs."""
    results = dict(run_jobs(function, jobs, workers=workers, scheduler=scheduler))
    return [results[index] for index in range(len(jobs))]


@contextmanager
def _processes(count: int, background: bool) -> Iterator[_Starter]:
    # Forking saves each worker its imports, but is only safe on Linux and with no other thread.
    forking = sys.platform == "linux" and threading.active_count() == 1 and not background
    context = multiprocessing.get_context("fork" if forking else "spawn")
    dismissal, dismiss = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(count, context, _begin_work, (dismissal, background))
    try:
        yield pool.submit
    finally:
        dismiss.send(None)  # Or shutting down would wait for the jobs under way, which can take hours.
        pool.shutdown(cancel_futures=True)  # With wait=False, a pool that is then let go cancels nothing.
        dismissal.close()
        dismiss.close()


def _begin_work(dismissal: Any, background: bool) -> None:
    if background and sys.platform != "win32":
        os.nice(_GIVE_WAY)
    follow_parent(dismissal)


def follow_parent(*dismissals: Any) -> None:
    """End silently on a stop, or once the parent writes to one of these pipes, and never outlive it."""

    def wait() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        multiprocessing.connection.wait([parent.sentinel, *dismissals])
        os._exit(1)

    for number in stop_signals():
        signal.signal(number, signal.SIG_DFL)
    threading.Thread(target=wait, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[tuple[_Starter, tuple[type[BaseException], ...]]]:
    """The way to start a job, and the errors which mean that the cluster is lost."""
    try:
        import distributed
    except ImportError:
        raise NeroError(
            '--scheduler needs Dask. In the game\'s folder, run: pip install ".[cluster]"'
        ) from None

    # It prints tracebacks for a lost scheduler, which the pool reports in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CLUSTER_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NeroError(f"{address}: no Dask scheduler answers at this address ({error})") from None
    with client:
        _check_workers(client, address)
        # The scheduler hands the jobs of a worker that dies to the others.
        yield partial(client.submit, pure=False), (CancelledError, OSError, distributed.KilledWorker)


def _check_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=CLUSTER_PATIENCE)
        versions = set(client.run(_version).values())
    except TimeoutError:
        raise NeroError(
            f"{address}: the scheduler has no workers. Start one with: dask worker {address}"
        ) from None
    except ImportError:
        versions = set()
    if versions != {__version__}:
        raise NeroError(f"{address}: every worker needs NERO {__version__} installed.")


def _version() -> str:
    return __version__
