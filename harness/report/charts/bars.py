"""Each route's time as a bar of phases."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from harness.report import palette, words
from harness.report.charts import canvas

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The solver comes first, so that its part lines up across layers. The layer's own work is purple.
PHASES = {
    "seconds_solve": ("solve", "#9aa3af"),
    "seconds_kernel": ("kernel", "#d5d9df"),
    "seconds_build": ("build", palette.DARK),
    "seconds_translate": ("translate", palette.MIDDLE),
    "seconds_extract": ("extract", palette.LIGHT),
    "seconds_other": ("other", "#eceef1"),
}
MAX_BARS, BAR_INCHES, CHARACTER_INCHES, VISIBLE = 30, 0.21, 0.072, 0.003


def phases(table: pd.DataFrame) -> "Figure":
    table = table.head(MAX_BARS)
    totals = table["seconds_total"].to_numpy()
    names = [
        words.line(name, 26) + ", no layer" * bare
        for name, bare in zip(table["contender"], table["no_layer"], strict=True)
    ]
    places = np.arange(len(table)) + 0.45 * (table["solver"] != table["solver"].shift()).cumsum().to_numpy()
    shown = {name: look for name, look in PHASES.items() if table[name].max() > VISIBLE * totals.max()}
    legend = [(text, {"color": colour, "marker": "s", "ls": "", "ms": 9}) for text, colour in shown.values()]
    height = max((np.ptp(places) + 1.4) * BAR_INCHES, 0.9)
    left = 0.4 + CHARACTER_INCHES * max(map(len, names))
    with canvas.sheet(height, legend, left=left, right=0.32, below=0.32) as (figure, axes):
        starts = np.zeros(len(table))
        for name, (_, colour) in shown.items():
            ends = starts + table[name].fillna(0).to_numpy()
            # One outline for all bars of a phase draws several times faster than a rectangle for each.
            corners = np.column_stack([places - 0.38, places + 0.38, places + 0.38]).ravel()
            solid = np.tile([True, True, False], len(table))
            axes.fill_betweenx(corners, starts.repeat(3), ends.repeat(3), solid.tolist(), color=colour, lw=0)
            starts = ends
        beside = axes.get_yaxis_transform()
        for place, name, total in zip(places, names, totals, strict=True):
            axes.text(-0.07, place, name, ha="right", va="center", transform=beside, size=9)
            axes.text(total + 0.015 * totals.max(), place, words.seconds(total), va="center", size=8.5)
        colours = [palette.of_layer(layer) for layer in table["layer"]]
        axes.scatter([-0.035] * len(table), places, 30, colours, transform=beside, clip_on=False)
        axes.set(yticks=[], ylim=(places[-1] + 0.7, places[0] - 0.7), xlim=(0, 1.2 * totals.max()))
        axes.locator_params(axis="x", nbins=4)
        axes.grid(axis="x")
        canvas.label(axes.xaxis, lambda value: words.seconds(value) if value else "0")
    return figure
