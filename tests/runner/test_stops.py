"""A run that is stopped loses no finished cell, leaves no process, and resumes."""

import resource
import signal
from functools import partial

import psutil
import pytest

import harness


def resumes(toys, cli, words, cells):
    kept = harness.load(toys.out).set_index("cell")["measured_at"]
    assert harness.verify(toys.out)["finding"].isna().all()
    done = cli(*words)
    assert done.returncode == 0
    assert f"{len(kept)} of {cells} rows are already measured" in done.stdout
    table = harness.load(toys.out).set_index("cell")
    assert list(table["verdict"]) == ["certified"] * cells
    assert table["measured_at"][kept.index].equals(kept)


def saved(toys):
    path = toys.out / "results.csv"
    return len(path.read_bytes().splitlines()) - 1 if path.exists() else 0


@pytest.mark.parametrize(
    ("stop", "jobs", "code"),
    [(signal.SIGINT, 1, 130), (signal.SIGTERM, 2, 130), (signal.SIGKILL, 1, -signal.SIGKILL)],
    ids=["ctrl-c", "sigterm-with-jobs", "sigkill"],
)
def test_a_signal(toys, cli, launch, until, until_ended, monkeypatch, tmp_path, stop, jobs, code):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    toys.hold.touch()
    words = toys.words("sound", "other", "held", jobs=jobs)
    # A test run in the background would otherwise pass on that it ignores Ctrl-C.
    run = launch("harness", *words, preexec_fn=partial(signal.signal, signal.SIGINT, signal.SIG_DFL))
    until(lambda: toys.noted("held") and saved(toys) == 2)
    workers = psutil.Process(run.pid).children(recursive=True)
    assert {*toys.noted("held"), *toys.noted("helper")} < {worker.pid for worker in workers}
    run.send_signal(stop)
    output, _ = run.communicate()
    assert run.returncode == code
    assert "Traceback" not in output
    until_ended(workers)
    assert not list(tmp_path.glob("svm-harness-*"))
    toys.hold.unlink()
    resumes(toys, cli, words, cells=3)


def test_a_killed_run_leaves_no_process_where_there_is_no_fork(toys, launch, until, until_ended):
    (toys.folder / "forkless.py").write_text(
        "from harness import cli\nfrom harness.runner import supervisor\nsupervisor.FORKS = False\ncli.main()"
    )
    toys.hold.touch()
    run = launch("forkless", *toys.words("held"), cwd=toys.folder)
    until(lambda: toys.noted("held"))
    workers = psutil.Process(run.pid).children(recursive=True)
    assert {*toys.noted("held"), *toys.noted("helper")} == {worker.pid for worker in workers}
    run.kill()
    until_ended(workers)


def test_a_full_disk(toys, cli, launch, monkeypatch):
    """Under a limit on file sizes the kernel cuts a write short and refuses the rest, as on a full disk."""
    words = toys.words(data="breast-cancer", scale="standard", sample=10, class_weight="balanced")
    words += [f"--C={number}e-5" for number in range(1, 20)]
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep bytecode that was cut short.
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (10_000, 10_000))
    run = launch("harness", *words, preexec_fn=limit)
    output, _ = run.communicate()
    assert run.returncode == 2
    assert "the same command resumes" in output
    assert "Traceback" not in output
    rows, records = len(harness.load(toys.out)), len(list(toys.out.glob("cells/*")))
    assert 0 < rows == records - 1 < 19  # The row that did not fit is in its record.
    done = cli(*words)
    assert f"{records} of 20 rows are already measured" in done.stdout
    assert list(harness.load(toys.out)["verdict"]) == ["certified"] * 20
    assert harness.verify(toys.out)["finding"].isna().all()


def test_a_second_run_into_the_folder_is_turned_away(toys, cli, launch, until):
    toys.hold.touch()
    first = launch("harness", *toys.words("sound", "held"))
    until(lambda: toys.noted("held"))
    assert list(harness.load(toys.out)["solver"]) == ["sound"]  # The table is current meanwhile.
    second = cli(*toys.words("other"))
    assert second.returncode == 2
    assert "another run is writing to" in second.stderr
    toys.hold.unlink()
    assert first.wait() == 0
    assert list(harness.load(toys.out)["solver"]) == ["sound", "held"]
