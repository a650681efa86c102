"""Cells side by side on one machine."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import psutil
import pytest

import harness
from harness.runner import environment
from harness.runner.bench import GB, Bench
from harness.runner.options import Run


def test_jobs_give_the_answers_of_a_serial_run():
    study = {"data": "gaussians-overlap", "sample": 30, "seed": [1, 2], "kernel": ["linear", "rbf"], "C": 3}
    study |= {"gamma": 0.7, "route": ["cvxopt:structured", "cvxopt:hipo"], "repeats": 1}
    serial, shared = harness.run(**study, threads=1), harness.run(**study, threads=2, jobs=2)
    answers = ["cell", "verdict", "primal_objective", "dual_objective", "n_sv", "threads"]
    pd.testing.assert_frame_equal(shared[answers], serial[answers], rtol=1e-9)
    assert set(serial["verdict"]) == {"certified"}
    assert (set(serial["jobs"]), set(shared["jobs"])) == ({1}, {2})


def test_a_long_cell_keeps_no_other_job_waiting(toys, until):
    toys.hold.touch()
    with ThreadPoolExecutor() as threads:
        running = threads.submit(toys.run, "held", "aborts", "raises", "wrong", "sound", "other", jobs=2)
        try:
            until(lambda: toys.noted("held") and len(harness.load(toys.out)) == 5)
        finally:
            toys.hold.unlink()
    assert list(running.result()["verdict"][:4]) == ["certified", "crashed", "error", "inaccurate"]


def test_jobs_divide_threads_and_memory():
    bench = Bench.asked(Run(jobs=3, threads=7, memory_limit=6)).placed(3)
    assert (bench.threads, bench.memory_bytes) == (2, 2 * GB)


@pytest.mark.parametrize("contents", ["max\n", f"{GB // 8}\n"])
def test_the_default_memory_limit_is_below_what_a_container_allows(tmp_path, monkeypatch, contents):
    monkeypatch.setattr(environment, "CONTAINER_MEMORY", file := tmp_path / "memory.max")
    file.write_text(contents)
    limit = Bench.asked(Run()).placed(1).memory_bytes
    assert 0 < limit < psutil.virtual_memory().total
    assert (limit < GB // 8) == (contents != "max\n")
