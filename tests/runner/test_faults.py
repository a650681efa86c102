"""A route that misbehaves costs its own row, and the run goes on."""

import psutil
import pytest

import harness
from harness.runner import supervisor
from harness.store.folder import Folder

FAULTS = {
    "aborts": ("crashed", "the worker was ended by SIGABRT after: matrix is singular"),
    "exits": ("crashed", "the worker exited with code 0"),
    "raises": ("error", "ZeroDivisionError: division by zero"),
    "eats": ("out_of_memory", "passed the memory limit of 0.4 GB"),
    "feeds": ("out_of_memory", "passed the memory limit of 0.4 GB"),
    "orphans": ("crashed", "the worker was ended by SIGKILL"),
    "wrong": ("inaccurate", "claimed optimal, but the relative gap is"),
}


@pytest.fixture(scope="module")
def faulty(new_toys):
    toys = new_toys()
    return toys, toys.run(*FAULTS, "sound", memory_limit=0.4, repeats=2).set_index("solver")


@pytest.mark.parametrize("route", FAULTS)
def test_a_fault_is_a_row_with_its_cause(faulty, route):
    row, (verdict, message) = faulty[1].loc[route], FAULTS[route]
    assert row["verdict"] == verdict
    assert row["message"].startswith(message)


def test_the_run_goes_on_and_its_folder_is_sound(faulty):
    toys, table = faulty
    assert (table.loc["sound", "verdict"], table.loc["sound", "repeats"]) == ("certified", 2)
    assert len(harness.load(toys.out)) == len(FAULTS) + 1
    assert harness.verify(toys.out)["finding"].isna().all()


def test_what_is_unknown_is_empty(faulty):
    assert faulty[1].loc["aborts", ["primal_objective", "n_sv", "seconds_total"]].isna().all()


def test_the_log_says_where_a_route_failed(faulty):
    toys, table = faulty
    for route, function in (("aborts", "in abort"), ("raises", "in <lambda>")):
        assert function in Folder(toys.out).log(table.loc[route, "cell"])


def test_a_process_that_a_route_started_ends_with_it(faulty, until_ended):
    (helper,) = faulty[0].noted("helper")
    until_ended([process for process in psutil.process_iter() if process.pid == helper])


def test_a_hang_costs_one_row_and_larger_samples_are_skipped(toys):
    table = toys.run("hangs", "sound", sample=[20, 40], time_limit=1.5)
    assert list(table["verdict"]) == ["timeout", "certified", "skipped", "certified"]
    assert table["message"][0] == "passed the time limit of 1.5 s"
    assert table["message"][2] == "dropped after its timeout at 20 rows"


def test_a_cell_that_cannot_fit_is_skipped_with_its_estimate():
    problem = {"data": "gaussians-overlap", "sample": 100_000, "kernel": "rbf", "strategy": "direct"}
    (row,) = harness.run(**problem, route="cvxopt:structured", memory_limit=1).itertuples()
    assert row.verdict == "skipped"
    estimate = float(row.message.removeprefix("needs at least ").removesuffix(" GB, and the limit is 1 GB"))
    assert estimate >= 8 * 100_000**2 / 2**30


def test_without_fork_each_repeat_is_a_fresh_process(toys, monkeypatch):
    monkeypatch.setattr(supervisor, "FORKS", False)
    table = toys.run("aborts", "hangs", "sound", time_limit=1.5)
    assert list(table["verdict"]) == ["crashed", "timeout", "certified"]


def test_a_worker_that_cannot_start_says_why(toys, monkeypatch):
    monkeypatch.setattr(supervisor, "BOOTSTRAP", "import no_such_library")
    (row,) = toys.run().itertuples()
    assert row.verdict == "crashed"
    assert "No module named 'no_such_library'" in row.message
