import numpy as np
import pytest

import harness

NO_ANSWER = dict.fromkeys(("primal_objective", "dual_objective", "duality_gap", "mismatch"))
TIMEOUT = NO_ANSWER | {"verdict": "timeout", "message": "passed the time limit", "arrays": None}
NOT_SEPARABLE = NO_ANSWER | {"verdict": "not_separable", "arrays": None}
SKIPPED = TIMEOUT | {"verdict": "skipped", "message": "needs 90 GB"}
MISMATCH = {"mismatch": True, "reported_objective": 10.001, "message": "its own objective is off"}
HIGHER = {"dual_objective": 10.001, "primal_objective": 10.001 + 2e-8}


def moved(by):
    return {"arrays": {"decision_values": [-2, -0.5 + by, 1, 3]}}


@pytest.mark.parametrize(
    ("old", "new", "category", "detail"),
    [
        ({}, TIMEOUT, "newly failing", "now timeout: passed the time limit"),
        (NOT_SEPARABLE, TIMEOUT, "newly failing", "was not_separable"),
        (TIMEOUT, {}, "newly passing", "was timeout"),
        (TIMEOUT, TIMEOUT, "unchanged", "timeout on both sides"),
        (TIMEOUT, TIMEOUT | {"verdict": "crashed"}, "unchanged", "now crashed"),
        ({}, NOT_SEPARABLE, "answer changed", "now not_separable"),
        (NOT_SEPARABLE, {}, "answer changed", "now certified"),
        ({}, SKIPPED, "not measured on both sides", "new run: needs 90 GB"),
        (SKIPPED, {}, "not measured on both sides", "old run"),
        ({}, HIGHER, "answer changed", "no longer overlap"),
        (HIGHER, {}, "answer changed", "no longer overlap"),
        ({"verdict": "inaccurate"}, HIGHER, "answer changed", "no longer overlap"),
        ({}, MISMATCH, "answer changed", "its own objective is off"),
        (MISMATCH, {}, "newly passing", "its own objective is off"),
        (MISMATCH, MISMATCH | {"reported_objective": 10.002}, "answer changed", "10.002"),
        ({}, moved(0.0021), "answer changed", "1 of 4 training decision values"),
        ({}, {"arrays": {"test_decision_values": [-1, np.nan]}}, "answer changed", "1 of 2 test"),
        ({}, {"arrays": {"test_decision_values": [-1, 2.1]}}, "answer changed", "1 of 2 test"),
        ({}, {"arrays": {"test_decision_values": [-1]}}, "answer changed", "were 2 test rows"),
    ],
)
def test_a_change_is_named(change, old, new, category, detail):
    row = change(old, new)
    assert row.category == category
    assert detail in row.detail


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({}, {}),
        (NOT_SEPARABLE, NOT_SEPARABLE),
        (MISMATCH, MISMATCH),
        ({}, {"dual_objective": 10 + 1e-8, "primal_objective": 10 + 5e-6}),
        ({}, moved(0.0019)),  # Each side may be off by √(2 × 2e-8) × 5 = 0.001.
        ({}, moved(0.01) | {"duality_gap": 5e-6}),
        ({}, {"arrays": {"test_decision_values": [-1, 2.01]}}),
        ({"arrays": None}, {}),
    ],
)
def test_what_the_certificates_allow_is_no_change(change, old, new):
    row = change(old, new)
    assert (row.category, row.detail) == ("unchanged", "")


def test_a_hard_margin_may_be_stretched_but_not_turned(change):
    def hard(values):
        return {"C": None, "arrays": {"decision_values": values}}

    values = np.array([-20.0, -1, 1, 30])
    assert change(hard(values), hard(values * 1.0005)).category == "unchanged"
    assert change(hard(values), hard([-20, -1, 1, 30.015])).category == "answer changed"


def test_another_file_is_another_problem(change):
    row = change({}, HIGHER | {"data": "edited"}, shift=1)
    assert (row.category, row.detail) == ("not measured on both sides", "the data differs")


def test_another_file_with_the_same_arrays_is_the_same_problem(change):
    assert change({}, HIGHER | {"data": "recompressed"}).category == "answer changed"


@pytest.mark.parametrize("new", [{}, {"source": "iris", "data": "from a newer package"}])
def test_arrays_that_an_upgrade_changed_are_still_judged(change, new):
    assert change({}, new, shift=1e-16).category == "unchanged"
    row = change({}, new | HIGHER, shift=1)
    assert row.category == "answer changed"
    assert "other arrays" in row.detail


def test_cells_are_matched_by_name_and_counted(folder):
    old = folder({"name": "kept"}, {"name": "broken"}, {"name": "gone", "software": {"scs": "3"}})
    newer = {"software": {"cvxpy": "1.9.0"}}
    new = folder({"name": "added"}, {"name": "broken"} | TIMEOUT | newer, {"name": "kept"} | newer)
    (found,) = harness.compare(old, new).comparisons.values()
    assert found.table["cell"].tolist() == ["broken", "kept", "gone", "added"]
    assert found.table["detail"].tolist()[2:] == ["only in the old run", "only in the new run"]
    counts = {category: count for category, count in found.counts.items() if count}
    assert counts == {"newly failing": 1, "unchanged": 1, "not measured on both sides": 2}
    assert found.versions == {"cvxpy": ("1.8.0", "1.9.0")}
