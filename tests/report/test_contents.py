import inspect
import io

import numpy as np
import pytest
from matplotlib.colors import to_hex
from rich.cells import cell_len
from rich.console import Console

import harness
from formulations.cvxopt_layer import models
from harness.report import palette
from harness.report.charts import canvas
from harness.report.sections.grid import LOG_MOST
from harness.report.terminal import print_results

LATE = {"verdict": "timeout", "message": "too slow", "seconds_total": None, "relative_gap": None}


def test_the_verdict_tables_and_figures_are_available_in_python(study):
    report, rows = harness.load_report(study), harness.load(study)
    assert "The layers agree (cvxopt and cvxpy) on all 3 problems" in report.verdict
    assert "9 rows: 9 certified, 0 failed; 0 false claims" in report.verdict
    medians = report.tables["decision"].set_index("route")["median_seconds"]
    assert medians.to_dict() == rows.groupby("route")["seconds_total"].median().to_dict()
    assert report.tables["agreement"]["decision_spread"].between(0, 1e-2).all()
    counts = report.figure("c-support").axes[0].lines[0]
    assert list(counts.get_xdata()) == [0.3, 2, 7]
    assert list(counts.get_ydata()) == list(rows.groupby("C")["n_sv"].first())
    with pytest.raises(KeyError, match="layer-cost"):
        report.figure("nonesuch")


def test_a_layer_keeps_its_colour(study):
    report = harness.load_report(study)
    for name in ("profile", "time-gap"):
        (legend,) = report.figure(name).legends
        keys = {
            t.get_text(): to_hex(k.get_color()) for t, k in zip(legend.texts, legend.get_lines(), strict=True)
        }
        assert {colour for text, colour in keys.items() if "cvxpy" in text} == {palette.of_layer("cvxpy")}


def test_the_source_is_the_code_itself(study):
    (listing,) = (each for section in harness.load_report(study).sections for each in section.listings)
    assert list(listing.sources) == ["pyomo", "cvxpy", "cvxopt"]
    assert listing.sources["cvxopt"] == inspect.getsource(models.kernel_dual).rstrip()


def test_a_run_in_which_everything_failed(variant):
    folder = variant(lambda _: LATE)
    report = harness.load_report(folder)
    assert "no route is ranked" in report.verdict
    assert report.figures == []
    assert len(report.tables["failures"]) == 9
    assert all("too slow" in path.read_text("utf-8") for path in harness.write_report(folder))


def test_other_hardware_and_company_are_ranked_apart_and_said(variant):
    elsewhere = {"hardware": "a faster one", "jobs": 2, "seconds_total": 1e-6}
    report = harness.load_report(variant(lambda row: elsewhere if row["layer"] == "cvxpy" else {}, busy=1.5))
    assert set(report.tables["decision"]["layer"]) == {"cvxopt"}
    assert list(report.tables["decision-2"]["route"]) == ["cvxpy:hipo"]
    assert "cvxpy" not in report.answers[1].text
    assert "a faster one, timed in company" in report.sections[0].tables[1].title
    assert "The machine was busy" in report.scope


def test_growth_marks_timeouts(variant):
    def edit(row):
        size = {"rows": round(100 * row["C"]), "series": "one", "seconds_total": row["C"] ** 2}
        return size | (LATE if row["layer"] == "cvxpy" and row["C"] == 7 else {})

    report = harness.load_report(variant(edit))
    table = report.tables["growth"].set_index("contender")
    assert table.loc["cvxopt:hipo", "time_exponent"] == pytest.approx(2)
    assert tuple(table.loc["cvxpy:hipo", ["most_rows", "stopped_by", "stopped_at"]]) == (200, "timeout", 700)
    figure = report.figure("growth-time")
    crosses = np.concatenate([line.get_ydata() for line in figure.axes[0].lines if line.get_marker() == "x"])
    assert list(crosses[~np.isnan(crosses)]) == [600]
    assert b"p=2.0" in canvas.render(figure, "svg")


def test_images_are_drawn_from_the_exhibit(variant):
    images, signs = np.random.default_rng(0).random((3, 4, 4)), np.array([1.0, -1, 1])
    exhibit = {"samples": images, "hardest": images[::-1], "weights": images[0] - 0.5}
    exhibit |= {"samples_labels": signs, "hardest_labels": signs, "hardest_margins": np.array([-1.5, 0, 1])}
    report = harness.load_report(variant(lambda _: {}, exhibit=exhibit))
    for name, first in (("samples", images[0]), ("hardest", images[2]), ("weights", exhibit["weights"])):
        assert np.array_equal(report.figure(name).axes[0].images[0].get_array(), first)


def test_a_long_log_keeps_both_ends(variant):
    details = harness.load_report(variant(lambda _: {}, log=f"first{'.' * 10**5}last")).details()
    (log,) = {cell["log"] for cell in details.values()}
    assert log.startswith("first") and log.endswith("last") and "left out" in log
    assert len(log) < LOG_MOST + 100


def test_the_baseline_strip(study, variant):
    folder = variant(lambda row: LATE if row["layer"] == "cvxpy" and row["C"] == 7 else {})
    assert harness.load_report(folder).baseline is None
    for path in harness.write_report(folder, baseline=study, formats=["html", "latex"]):
        text = path.read_text("utf-8")
        assert text.index("Failed, variant against study: 1 newly failing") < text.index("Ratio to best")


def test_damaged_files_cost_only_their_own_part(copy):
    for kind in ("cells", "solutions", "exhibits"):
        min((copy / kind).iterdir()).write_bytes(b"PK\x03\x04 damaged")
    report = harness.load_report(copy)
    assert list(report.tables["agreement"]["certified"]) == [3, 3, 3]
    assert len([name for name in report.figures if name.startswith("boundary")]) == 2
    assert len(report.details()) == 9


def test_the_terminal_fits_100_columns(variant):
    table = harness.load(
        variant(lambda row: LATE | {"message": "\x1b[2J" + "long " * 90} if row["C"] == 7 else {})
    )
    print_results(Console(file=(screen := io.StringIO()), width=100), table)
    assert max(map(cell_len, screen.getvalue().splitlines())) <= 100
    assert "6 certified, 3 failed" in screen.getvalue()
    assert "\x1b" not in screen.getvalue()
