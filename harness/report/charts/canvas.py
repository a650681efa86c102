"""Figures of one width and style. Margins are fixed, since a layout engine draws everything twice."""

import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from harness.report import palette, words

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

WIDTH = 5.2
"""Inches: narrow enough to be read on a phone."""
LEGEND_LINE, LEGEND_CHARACTERS, MAX_LABEL = 0.2, 72, 34
DOTS_PER_INCH = 170
STYLE = {
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "legend.fontsize": 9,
    "legend.handletextpad": 0.45,
    "svg.fonttype": "none",
    "svg.hashsalt": "svm-harness",
    "text.parse_math": False,  # A name may hold dollar signs.
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": palette.RULE,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"), palette.INK),
    **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), palette.MUTED),
}
Key = tuple[str, dict[str, Any]]
"""An entry of a legend: its text, and the properties of its line."""


@contextmanager
def sheet(
    height: float = 2.5,
    legend: Sequence[Key] = (),
    left: float = 0.8,
    right: float = 0.25,
    below: float = 0.55,
) -> Iterator[tuple["Figure", "Axes"]]:
    """Axes of this height in inches, with the legend under them."""
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    texts = [words.line(text, MAX_LABEL) for text, _ in legend]
    across = max(LEGEND_CHARACTERS // (max(map(len, texts), default=0) + 6), 1)
    if sum(len(text) + 6 for text in texts) <= LEGEND_CHARACTERS:
        across = max(len(texts), 1)
    below += math.ceil(len(texts) / across) * LEGEND_LINE + 0.08 * bool(texts)
    total = below + height + 0.12
    with _styled():
        figure = Figure((WIDTH, total))
        axes = figure.add_axes((left / WIDTH, below / total, 1 - (left + right) / WIDTH, height / total))
        if legend:
            handles = [Line2D([], [], **look) for _, look in legend]
            figure.legend(handles, texts, loc="lower center", ncols=across, frameon=False, columnspacing=1)
        yield figure, axes


def logarithmic(axes: "Axes", name: str, show: Callable[[float], str], ticks: Sequence[float] = ()) -> None:
    """Call it once the data is drawn. Plain labels and no minor ticks read better, and draw much faster."""
    from matplotlib.ticker import FixedLocator, LogLocator, NullLocator

    axes.set(**{f"{name}scale": "log"})
    axis: Axis = getattr(axes, f"{name}axis")
    low, high = axis.get_view_interval()
    steps = (1,) if high > 200 * low else (1, 2, 5) if high > 6 * low else (1, 1.5, 2, 3, 5, 7)
    axis.set_major_locator(FixedLocator(ticks, 7) if len(ticks) else LogLocator(subs=steps, numticks=8))
    axis.set_minor_locator(NullLocator())
    label(axis, show)


def label(axis: "Axis", show: Callable[[float], str]) -> None:
    axis.set_major_formatter(lambda value, _: show(value))


def render(figure: "Figure", kind: str, creator: str = "") -> bytes:
    """As `svg` or `png`. The same figure gives the same bytes."""
    metadata: dict[str, Any] = {"Software": creator} if kind == "png" else {"Date": None, "Creator": None}
    with _styled(), io.BytesIO() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(file, format=kind, dpi=DOTS_PER_INCH, metadata=metadata)
        return file.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    """Whatever the user's own matplotlib settings are, and without changing them."""
    import matplotlib.style

    with matplotlib.style.context(["default", STYLE]):
        yield
