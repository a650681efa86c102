"""A fitted model, drawn from what `harness.svm.exhibit` kept."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from harness.report import palette, words
from harness.report.charts import canvas

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The ends of the weights' colour map, so that a class has one colour.
CLASSES = {-1: ("#8c4a08", "#fbf1e4", "s"), 1: ("#6a4aa8", "#f0ecf8", "o")}
SUPPORT = {1: "free support vector", 2: "bound support vector"}
ACROSS = 5


def plane(exhibit: dict[str, Any], classes: list[str], features: list[str]) -> "Figure":
    points, labels, support = exhibit["points"], exhibit["labels"], exhibit["support"]
    surface = exhibit["grid_x"], exhibit["grid_y"], exhibit["grid_values"]
    legend: list[canvas.Key] = [
        (f"class {words.line(name, 14)}", _mark(sign, 0)) for sign, name in zip(CLASSES, classes, strict=True)
    ]
    legend += [
        ("boundary", {"color": palette.INK}),
        ("margins", {"color": palette.INK, "ls": "--", "lw": 0.8}),
    ]
    grey = {"mec": palette.INK, "color": palette.MUTED}
    legend += [(text, _mark(1, kind) | grey) for kind, text in SUPPORT.items() if (support == kind).any()]
    with canvas.sheet(3.1, legend, left=0.95) as (figure, axes):
        reach = float(np.abs(surface[2]).max()) + 1
        axes.contourf(*surface, levels=[-reach, 0, reach], colors=[tint for _, tint, _ in CLASSES.values()])
        for level, dash, width in ((-1, "--", 0.8), (0, "-", 1.6), (1, "--", 0.8)):
            if surface[2].min() < level < surface[2].max():
                axes.contour(*surface, [level], colors=palette.INK, linestyles=dash, linewidths=width)
        for kind in (0, 2, 1):
            for sign in CLASSES:
                axes.plot(*points[(labels == sign) & (support == kind)].T, **_mark(sign, kind))
        across, up = (words.line(name, 40) for name in features or ("first feature", "second feature"))
        axes.set(xlabel=across, ylabel=up)
        axes.locator_params(nbins=5)
    return figure


def gallery(images: np.ndarray, labels: np.ndarray, margins: np.ndarray | None = None) -> "Figure":
    """All on one pair of axes, which draws much faster than a pair for each."""
    lines, spread = math.ceil(len(images) / ACROSS), {"vmin": images.min(), "vmax": images.max()}
    with canvas.sheet(1.3 * lines, left=0.1, right=0.1, below=0.02) as (figure, axes):
        for number, (image, sign) in enumerate(zip(images, labels, strict=True)):
            x, y = number % ACROSS, 1.3 * (number // ACROSS)
            box = (x + 0.05, x + 0.95, y + 0.9, y)
            axes.imshow(image, cmap="gray_r", extent=box, interpolation="none", **spread)
            text = f"y = {sign:+.0f}" + ("" if margins is None else f"\nmargin {margins[number]:z.2f}")
            axes.text(x + 0.5, y + 1.07, text, ha="center", va="center", size=8, color=CLASSES[int(sign)][0])
        axes.set(xlim=(0, ACROSS), ylim=(1.3 * lines, 0))
        axes.set_axis_off()
    return figure


def weights(image: np.ndarray) -> "Figure":
    reach = float(np.abs(image).max()) or 1
    with canvas.sheet(2.45, left=1.1, right=1.1, below=0.1) as (figure, axes):
        drawn = axes.imshow(image, cmap="PuOr", vmin=-reach, vmax=reach, interpolation="none")
        axes.set_axis_off()
        figure.colorbar(drawn, cax=axes.inset_axes((1.05, 0, 0.05, 1)), format="%.2g")
    return figure


def _mark(sign: int, support: int) -> dict[str, Any]:
    """A free support vector is a large open mark, a bound one a filled mark with a dark edge."""
    colour, _, marker = CLASSES[sign]
    kinds: list[dict[str, Any]] = [
        {"ms": 3.2, "mew": 0, "alpha": 0.55},
        {"ms": 7.5, "mfc": "white", "mec": colour, "mew": 1.8},
        {"ms": 5, "mec": palette.INK, "mew": 0.8},
    ]
    return {"color": colour, "marker": marker, "ls": ""} | kinds[support]
