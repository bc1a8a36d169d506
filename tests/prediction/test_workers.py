"""Long runs: any number of workers, a real Dask cluster, interruption and memory."""

import tracemalloc

import joblib
import pytest
from distributed import Client, LocalCluster

import workbench as wb
from tests.support import complete, noise
from workbench import jobs


def run(scheme, **options):
    rows = complete("bfi").iloc[:120, :6]
    return wb.cross_validate(rows, [wb.NHST(), wb.Full()], scheme, **{"progress": False} | options)


HOLDOUT = wb.Holdout([40, 60], repeats=90)


@pytest.mark.parametrize("scheme", [HOLDOUT, wb.LeaveOneOut()], ids=repr)
def test_two_workers_give_the_numbers_of_one(scheme):
    assert run(scheme, n_jobs=2) == run(scheme)


def test_a_dask_cluster_gives_the_same_numbers():
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        result = run(HOLDOUT, n_jobs=-1)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    assert result == run(HOLDOUT)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupted_run_stops_and_the_next_one_works(n_jobs):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with jobs.watched(interrupt), pytest.raises(KeyboardInterrupt):
        run(wb.Holdout(60, repeats=100_000), n_jobs=n_jobs)
    assert run(wb.KFold(), n_jobs=n_jobs) == run(wb.KFold())


def test_memory_does_not_grow_with_the_trials():
    rows, peaks = complete("bfi").iloc[:120, :6], []
    for repeats in (2, 80, 400):
        tracemalloc.start()
        wb.cross_validate(rows, wb.Full(), wb.Holdout(60, repeats=repeats), progress=False)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.3 * peaks[1]


def test_a_large_sample_is_not_copied_many_times():
    rows = noise(60_000, 20, 0)
    wb.cross_validate(rows.head(100), wb.Full())  # imports
    tracemalloc.start()
    wb.cross_validate(rows, wb.Full(), progress=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6.5 * rows.to_numpy().nbytes
