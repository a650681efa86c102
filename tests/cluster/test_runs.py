"""Runs on a scheduler and two workers."""

import socket
from collections import Counter

import numpy as np
import pandas as pd
import psutil
import pytest

import harness
from harness.runner import environment


@pytest.fixture(scope="module")
def staffed(dask):
    dask.add_workers(2)
    return dask


def test_the_answers_are_those_of_a_serial_run_and_the_run_resumes(staffed, tmp_path):
    X = np.random.default_rng(0).normal(size=(30, 2))
    study = {"data": (X, X[:, 0] * X[:, 1] > 0), "kernel": ["linear", "rbf"], "gamma": 0.7, "C": 3}
    study |= {"formulation": ["kernel-dual", "hard-margin-dual"], "route": "cvxopt:structured", "repeats": 1}
    serial = harness.run(**study, threads=1)
    remote = harness.run(**study, scheduler=staffed.client, out=tmp_path)
    same = ["cell", "verdict", "primal_objective", "dual_objective", "threads", "host", "solver_version"]
    pd.testing.assert_frame_equal(remote[same], serial[same], rtol=1e-9)
    assert set(remote["verdict"]) == {"certified", "not_separable"}
    assert set(remote["jobs"]) == {2}
    assert harness.verify(tmp_path)["finding"].isna().all()
    assert harness.run(**study, scheduler=staffed.address, out=tmp_path).equals(remote)
    assert staffed.client.status == "running"  # The user's client is theirs to close.
    assert not staffed.helpers()


def test_each_data_set_travels_to_a_worker_once(staffed, toys, monkeypatch):
    from harness.runner import outpost

    sent, run = Counter(), staffed.client.run

    def counting(function, *arguments, **options):
        if function is outpost.keep:
            sent[arguments[1], *options["workers"]] += 1
        return run(function, *arguments, **options)

    monkeypatch.setattr(staffed.client, "run", counting)
    table = toys.run(seed=range(6), C=[1e-3, 1e-4, 1e-5], scheduler=staffed.client)
    assert list(table["verdict"]) == ["certified"] * 18
    assert len({fingerprint for fingerprint, _ in sent}) == 6
    assert set(sent.values()) == {1}


def test_limits_hold_on_a_worker(staffed, toys, cli):
    words = toys.words("hangs", "aborts", "sound", time_limit=1.5, scheduler=staffed.address)
    assert cli(*words).returncode == 0
    verdicts = harness.load(toys.out).set_index("solver")["verdict"].to_dict()
    assert verdicts == {"hangs": "timeout", "aborts": "crashed", "sound": "certified"}


def test_a_killed_client_leaves_no_cell_running(staffed, toys, launch, until, until_ended):
    toys.hold.touch()
    client = launch("harness", *toys.words("held", scheduler=staffed.address))
    cell = psutil.Process(*until(lambda: toys.noted("held")))
    client.kill()
    until_ended([cell])


def test_a_worker_with_other_code_is_refused(staffed, toys, monkeypatch):
    monkeypatch.setattr(environment, "code_digest", lambda: "another")
    with pytest.raises(harness.InputError, match="has another version of svm-harness"):
        toys.run(scheduler=staffed.address)


def test_a_route_that_a_worker_cannot_import_is_refused(staffed, toys, monkeypatch):
    (toys.folder / "only_here.py").write_text("SHARE = 1\n")
    monkeypatch.syspath_prepend(toys.folder)
    import only_here

    route = harness.route("toy:local")(lambda svm: only_here.SHARE * svm.C)
    with pytest.raises(harness.InputError, match="No module named 'only_here'"):
        toys.run(route=route, scheduler=staffed.address)


def test_an_unreachable_scheduler(toys, cli):
    with socket.socket() as closed:  # Bound, so that the port stays ours, but not listening.
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        done = cli(*toys.words(scheduler=address))
    assert done.returncode == 2
    assert f"error: no Dask scheduler answers at {address}" in done.stderr
    assert not toys.out.exists()
