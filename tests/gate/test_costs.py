import numpy as np
import pytest

import harness

FAST, SLOW = {"seconds": [1.0] * 5}, {"seconds": [3.0] * 5}


@pytest.mark.parametrize(
    ("fast", "slow", "differs"),
    [
        ([0.050, 0.051, 0.052, 0.055, 0.2], [0.075, 0.076, 0.078, 0.08, 0.09], True),
        ([10, 10.2, 10.4], [15, 15.1, 15.5], True),
        ([0.1, 0.1], [1.5, 1.6], True),
        ([1.0] * 5, [1.1] * 5, False),
        ([0.001] * 5, [0.004] * 5, False),
        ([1.0] * 5, [1, 3, 3, 3, 3], False),
        ([0.5, 1, 1, 1, 1], [1.0] * 5, False),
        ([0.02, 0.02], [0.3, 0.4], False),
        ([10, 10, 14], [15, 15, 15], False),
    ],
)
def test_a_timing_changes_only_if_the_repeats_support_it(change, fast, slow, differs):
    fast, slow = {"seconds": fast}, {"seconds": slow}
    assert change(fast, slow).category == ("slower" if differs else "unchanged")
    assert change(slow, fast).category == ("faster" if differs else "unchanged")


def test_half_as_slow_again_stands_out_of_noise(folder):
    random = np.random.default_rng(0)

    def run(factor):
        def noisy(seconds):
            hiccups = (random.random(5) < 0.1) * random.exponential(0.05, 5)
            return (factor * seconds * (1 + random.exponential(0.05, 5)) + hiccups).tolist()

        return folder(*({"seconds": noisy(seconds)} for seconds in np.geomspace(0.05, 5, 40)))

    old = run(1)
    assert set(harness.compare(old, run(1)).table["category"]) == {"unchanged"}
    assert set(harness.compare(old, run(1.5)).table["category"]) == {"slower"}


@pytest.mark.parametrize("other", [{"host": "two"}, {"hardware": "another"}, {"threads": 1}, {"jobs": 2}])
def test_costs_from_another_machine_or_share_of_it_are_not_judged(change, other):
    (name,), new = other, SLOW | other | {"peak_mb": 2000.0}
    row = change(FAST, new)
    assert row.category == "unchanged"
    assert row.untimed.startswith(name)
    assert change(FAST, new, ignore_host=True).category == ("slower" if name == "host" else "unchanged")


def test_timings_from_a_busy_machine_or_one_repeat_are_not_judged(change):
    busy, single = change(FAST, SLOW, busy=0.9), change(FAST, {"seconds": [3.0]})
    assert busy.category == single.category == "unchanged"
    assert "0.9 cores busy during the new run" in busy.untimed
    assert "one repeat" in single.untimed


def test_memory(change):
    assert change({}, {"peak_mb": 300.0}).category == "unchanged"
    assert change({"peak_mb": 4000.0}, {"peak_mb": 4400.0}).category == "unchanged"
    assert change({}, {"peak_mb": 400.0}).category == "more memory"
    both = change(FAST, SLOW | {"peak_mb": 400.0})
    assert (both.category, both.detail) == ("slower", "1 s, now 3 s (3.00×); 200 MB, now 400 MB")


@pytest.mark.parametrize(("limit", "passes"), [(None, True), (3.5, True), (2.5, False)])
def test_a_slowdown_fails_only_past_the_given_ratio(folder, limit, passes):
    assert harness.compare(folder(FAST), folder(SLOW), max_slowdown=limit).passed is passes


def test_a_ratio_that_the_repeats_do_not_support_never_fails(folder):
    assert harness.compare(folder(FAST), folder({"seconds": [1, 3, 3, 3, 3]}), max_slowdown=1.2).passed
