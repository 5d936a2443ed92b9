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
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from queue import SimpleQueue
from typing import Any, TypeVar

from nero import __version__
from nero.errors import NeroError
from nero.stopping import stop_signals

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

CLUSTER_PATIENCE = 15  # Seconds to wait for the scheduler, and then for its first worker.
_MOST_PROCESSES = 61  # Windows allows no more.
_MOST_PENDING = 1000  # Jobs handed out at a time. Each takes memory, and on a cluster a copy of its data.


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    function: Callable[[Job], Outcome],
    jobs: Sequence[Job],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Generator[tuple[int, Outcome], None, None]:
    """Yield each job's index and result as it finishes. Closing the generator abandons the rest.

    `function` is defined at the top of a module. `workers` is all cores by default; 1 runs the jobs in this
    process. `scheduler` is the address of a Dask scheduler, which takes the place of local workers.
    """
    processes = min(workers or cores(), len(jobs), _MOST_PROCESSES)
    if scheduler and jobs:
        yield from _on_cluster(function, jobs, scheduler)
    elif processes > 1:
        yield from _on_pool(function, jobs, processes)
    else:
        yield from enumerate(map(function, jobs))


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


def _on_pool(
    function: Callable[[Job], Outcome], jobs: Sequence[Job], processes: int
) -> Generator[tuple[int, Outcome], None, None]:
    # Forking saves each worker its imports, but is only safe on Linux and with no other thread.
    method = "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    context = multiprocessing.get_context(method)
    dismissal, dismiss = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, follow_parent, (dismissal,))
    try:
        yield from _as_finished(lambda job: pool.submit(function, job), jobs)
    except BrokenProcessPool:
        raise NeroError("A worker process was stopped from outside, or ran out of memory.") from None
    except BaseException:
        dismiss.send(None)  # Or shutting down would wait for the jobs under way, which can take hours.
        raise
    finally:
        pool.shutdown(cancel_futures=True)  # With wait=False, a pool that is then let go cancels nothing.
        dismissal.close()
        dismiss.close()


def _as_finished(submit: Callable[[Job], Any], jobs: Sequence[Job]) -> Generator[tuple[int, Any], None, None]:
    """`submit` returns a future, of Python's or of Dask's."""
    finished: SimpleQueue[tuple[int, Any]] = SimpleQueue()
    waiting = enumerate(jobs)

    def hand_out(count: int) -> None:
        for index, job in itertools.islice(waiting, count):
            submit(job).add_done_callback(lambda future, index=index: finished.put((index, future)))

    hand_out(_MOST_PENDING)
    for _ in jobs:
        index, future = finished.get()
        yield index, future.result()
        hand_out(1)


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


def _on_cluster(
    function: Callable[[Job], Outcome], jobs: Sequence[Job], address: str
) -> Generator[tuple[int, Outcome], None, None]:
    try:
        import distributed
    except ImportError:
        raise NeroError(
            '--scheduler needs Dask. In the game\'s folder, run: pip install ".[cluster]"'
        ) from None

    # It prints tracebacks for a lost scheduler, which is reported below in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = distributed.Client(address, timeout=CLUSTER_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NeroError(f"{address}: no Dask scheduler answers at this address ({error})") from None
    with client:
        _check_workers(client, address)
        try:
            # The scheduler hands the jobs of a worker that dies to the others.
            yield from _as_finished(lambda job: client.submit(function, job, pure=False), jobs)
        except (CancelledError, OSError, distributed.KilledWorker) as error:
            raise NeroError(f"{address}: the cluster stopped before the jobs were done ({error})") from None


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
