"""Line and scatter charts. Colour is the layer; marker and dash tell a layer's routes apart."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from harness.analysis.rows import Row
from harness.analysis.trends import Growth
from harness.report import palette, words
from harness.report.charts import canvas

if TYPE_CHECKING:
    from matplotlib.figure import Figure

STOPS = {"seconds_total": "timeout", "peak_mb": "out_of_memory"}
GAP_RANGE = (1e-16, 1e4)
MANY_POINTS = 500
_MARKERS, _DASHES = "os^Dv<>P", ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.5, 1, 1.5)))
_CROSS: dict[str, Any] = {"marker": "x", "ls": "", "ms": 8, "mew": 2}


def profile(ratios: pd.DataFrame, standings: list[Row]) -> "Figure":
    looks = _looks((row["contender"], row["layer"]) for row in standings)
    every = ratios[list(looks)].to_numpy()
    end = 1.5 * every[np.isfinite(every)].max(initial=1.5)
    with canvas.sheet(legend=list(looks.items())) as (figure, axes):
        for name, look in looks.items():
            reached = np.sort(ratios[name][np.isfinite(ratios[name])])
            shares = np.r_[0 : len(reached) + 1, len(reached)] / len(ratios)
            axes.step(np.r_[1, reached, end], shares, where="post", **look)[0].set_marker("")
            marked = slice(None, None, max(len(reached) // 4, 1))
            axes.plot(reached[marked], shares[1:-1][marked], **look)[0].set_linestyle("")
        axes.set(
            xlim=(0.95, end), ylim=(-0.03, 1.04), xlabel="time over the fastest", ylabel="problems certified"
        )
        canvas.logarithmic(axes, "x", "{:,g}×".format)
        canvas.label(axes.yaxis, "{:.0%}".format)
        axes.grid()
    return figure


def gaps(rows: pd.DataFrame, tolerance: float) -> "Figure":
    rows = rows.assign(gap=rows["relative_gap"].clip(*GAP_RANGE))
    dots: dict[str, dict[str, Any]] = {
        name: {"color": palette.of_layer(name), "marker": "o", "ls": "", "ms": 4.5} for name in rows["layer"]
    }
    limit: dict[str, Any] = {"color": palette.INK, "ls": "--", "lw": 1}
    legend: list[canvas.Key] = [*dots.items(), ("tolerance", limit)]
    legend += [("false claim", _CROSS | {"color": palette.INK, "ms": 6})] * bool(rows["false_claim"].any())
    with canvas.sheet(legend=legend) as (figure, axes):
        for layer, dot in dots.items():
            for false, look in ((False, dot | {"mew": 0}), (True, dot | _CROSS | {"ms": 6, "mew": 1.5})):
                some = rows[(rows["layer"] == layer) & (rows["false_claim"] == false)]
                axes.plot(
                    some["seconds_total"], some["gap"], alpha=0.8, rasterized=len(rows) > MANY_POINTS, **look
                )
        axes.axhline(tolerance, **limit)
        axes.set(xlabel="time", ylabel="relative gap")
        canvas.logarithmic(axes, "x", words.seconds)
        canvas.logarithmic(axes, "y", "{:.0e}".format)
        axes.grid()
    return figure


def growth(routes: Mapping[str, list[Row]], cost: str, fits: Mapping[str, Growth | None]) -> "Figure":
    looks = _looks((name, rows[0]["layer"]) for name, rows in routes.items())
    band: dict[str, Any] = {"lw": 6, "alpha": 0.22, "solid_capstyle": "round"}
    timed, every = cost == "seconds_total", [row for rows in routes.values() for row in rows]
    legend: list[canvas.Key] = [
        (f"{words.line(name, 24)}, p={words.exponent(fit.exponent)}" if (fit := fits[name]) else name, look)
        for name, look in looks.items()
    ]
    legend += [("fit of rows^p", band | {"color": palette.INK})] * any(fits.values())
    stop = STOPS[cost]
    if any(row["verdict"] == stop for row in every):
        legend.append((words.verdict(stop), _CROSS | {"color": palette.INK}))
    with canvas.sheet(legend=legend, left=1.05) as (figure, axes):
        for name, rows in routes.items():
            colour, sizes = looks[name]["color"], np.array([row["rows"] for row in rows], float)
            axes.plot(sizes, _where(rows, cost, "certified"), **looks[name])
            stopped = _where(rows, "time_limit" if timed else cost, stop)
            # Routes stop at the same size and limit, so each cross is moved a little to stay visible.
            aside = 1.04 ** (list(routes).index(name) - (len(routes) - 1) / 2)
            axes.plot(sizes * aside, stopped, color=colour, **_CROSS)
            if fit := fits[name]:
                ends = np.array([fit.first, fit.last], float)
                axes.plot(ends, fit.factor * ends**fit.exponent, color=colour, **band)
        axes.set(xlabel="training rows", ylabel="time" if timed else "peak memory")
        canvas.logarithmic(axes, "x", words.count, sorted({row["rows"] for row in every}))
        canvas.logarithmic(axes, "y", words.seconds if timed else words.megabytes)
        axes.grid()
    return figure


def accuracy(path: pd.DataFrame) -> "Figure":
    return _along_c(path, {"test_accuracy": "test", "train_accuracy": "training"}, "accuracy", words.percent)


def support(path: pd.DataFrame) -> "Figure":
    lines = {"n_sv": "all", "n_free_sv": "free, 0 < α < C", "n_bound_sv": "bound, α = C"}
    return _along_c(path, lines, "support vectors", words.figure)


def _along_c(path: pd.DataFrame, lines: dict[str, str], title: str, show: words.Format) -> "Figure":
    colours = (palette.DARK, palette.MIDDLE, palette.MUTED)
    looks: dict[str, dict[str, Any]] = {
        name: {"color": colours[n], "marker": _MARKERS[n], "ls": _DASHES[n], "ms": 4}
        for n, name in enumerate(lines)
        if path[name].notna().any()
    }
    with canvas.sheet(2.2, [(lines[name], look) for name, look in looks.items()], 0.9) as (figure, axes):
        for name, look in looks.items():
            axes.plot(path["C"], path[name].astype(float), **look)
        axes.set(xlabel="C", ylabel=title)
        canvas.logarithmic(axes, "x", "{:g}".format)
        canvas.label(axes.yaxis, show)
        axes.grid()
    return figure


def _where(rows: list[Row], name: str, verdict: str) -> np.ndarray:
    """NaN, which is not drawn, for a row with another verdict."""
    return np.array([row[name] if row["verdict"] == verdict else None for row in rows], float)


def _looks(contenders: Iterable[tuple[str, str]]) -> dict[str, dict[str, Any]]:
    """In order of name, so that a route looks the same in every chart of the same routes."""
    seen: Counter[str] = Counter()
    looks = {}
    for name, layer in sorted(contenders):
        marker, dash = _MARKERS[seen[layer] % len(_MARKERS)], _DASHES[seen[layer] % len(_DASHES)]
        looks[name] = {"color": palette.of_layer(layer), "marker": marker, "ls": dash, "ms": 4, "lw": 1.4}
        seen[layer] += 1
    return looks
