import multiprocessing
import os
import socket
import sys
import time
from contextlib import closing

import pytest
from distributed import LocalCluster

from nero import workers
from nero.errors import NeroError
from nero.workers import map_jobs, run_jobs


@pytest.mark.parametrize("count", [1, 2])
def test_results_come_in_the_order_of_the_jobs(count, monkeypatch):
    monkeypatch.setattr(workers, "_MOST_PENDING", 3)
    assert map_jobs(abs, range(0, -20, -1), workers=count) == list(range(20))
    assert map_jobs(abs, [], workers=count) == []


def test_stopping_early_leaves_no_worker_running():
    before = set(multiprocessing.active_children())
    with closing(run_jobs(time.sleep, [0.01] * 100_000, workers=2)) as results:
        next(results)
    assert set(multiprocessing.active_children()) <= before


def test_a_dead_worker_process_is_reported():
    with pytest.raises(NeroError, match="worker process"):
        map_jobs(os._exit, [1, 1], workers=2)


def test_a_missing_scheduler_is_reported(monkeypatch):
    monkeypatch.setattr(workers, "CLUSTER_PATIENCE", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(NeroError, match="no Dask scheduler"):
            map_jobs(abs, [1], scheduler=f"tcp://127.0.0.1:{unused.getsockname()[1]}")


def test_a_cluster_without_workers_is_reported(monkeypatch):
    monkeypatch.setattr(workers, "CLUSTER_PATIENCE", 1)
    with (
        LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster,
        pytest.raises(NeroError, match="no workers"),
    ):
        map_jobs(abs, [1], scheduler=cluster.scheduler_address)


def test_missing_dask_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(NeroError, match=r"\[cluster\]"):
        map_jobs(abs, [1], scheduler="tcp://127.0.0.1:1")
