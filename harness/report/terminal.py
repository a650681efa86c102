"""What a run prints when it ends. It fits 100 columns, and stays short however many rows there are."""

import textwrap
from collections.abc import Iterator, Sequence

import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from harness.analysis.agreement import agreement
from harness.analysis.ranking import COUNTS, ranking
from harness.analysis.rows import Row, annotate, as_dicts, troubled
from harness.report import verdict, words

WIDTH = 100
MAX_ROWS, MAX_PROBLEMS, MAX_CONTENDERS, MAX_CAUSES = 80, 15, 30, 10
MAX_MESSAGE = 300
# A title and its width: negative for text, which is set to the left.
ANSWERS = {
    **{"route": -20, "strategy": -11, "verdict": -13, "objective": 12},
    **{"gap": 8, "SVs": 6, "train": 6, "test": 6, "time": 8},
}
ROUTES = {
    **{"route": -26, "certified": 10, "not separable": 13, "false claims": 12},
    **{"failed": 6, "skipped": 7, "median time": 11, "ratio": 6},
}


def print_results(console: Console, table: pd.DataFrame) -> None:
    rows = annotate(table)
    summary = (verdict.on_agreement(rows, agreement(rows)), verdict.on_outcomes(rows))
    closing = (line for sentence in summary for line in _wrapped(sentence, "bold"))
    for block in (_answers(rows), _routes(rows), _causes(rows), closing):
        if lines := list(block):
            console.print(Text("\n").join([Text(), *lines]), soft_wrap=True)


def _answers(rows: pd.DataFrame) -> Iterator[Text]:
    cases = rows["case"].unique()
    if len(rows) > MAX_ROWS:
        yield Text("One row for each problem, the fastest certified if any; results.csv has them all.")
        preferred = rows.sort_values(
            ["settled", "reference", "seconds_total"], ascending=[False, True, True], kind="stable"
        )
        rows = preferred.drop_duplicates("case").set_index("case").loc[cases[:MAX_PROBLEMS]].reset_index()
    yield from _columns(ANSWERS, list(ANSWERS), "underline")
    for case, group in rows.groupby("case", sort=False):
        yield from _wrapped(str(case), "bold")
        for row in as_dicts(group):
            style = "red" if row["failed"] else "" if row["certified"] else "dim"
            yield from _columns(ANSWERS, _answer(row), style)
    yield from _more(len(cases) - rows["case"].nunique(), "problem")


def _answer(row: Row) -> list[str]:
    return [
        *(row["contender"], row["strategy"], words.verdict(row["verdict"])),
        *(words.objective(row["primal_objective"]), words.gap(row["relative_gap"]), words.count(row["n_sv"])),
        *(words.percent(row["train_accuracy"]), words.percent(row["test_accuracy"])),
        words.seconds(row["seconds_total"]),
    ]


def _routes(rows: pd.DataFrame) -> Iterator[Text]:
    """Left out where it would only repeat the rows above."""
    if rows["case"].nunique() == 1 and not rows["false_claim"].any():
        return
    for _, alike in rows.groupby("conditions"):
        if rows["conditions"].nunique() > 1 or (alike["jobs"] > 1).any():
            yield from _wrapped(f"At {verdict.on_conditions(as_dicts(alike.head(1))[0])}:")
        yield from _columns(ROUTES, list(ROUTES), "underline")
        standings = as_dicts(ranking(alike))
        for each in standings[:MAX_CONTENDERS]:
            certified, *counts = (words.count(each[name]) for name in COUNTS)
            texts = [each["contender"], f"{certified} of {each['problems']}", *counts]
            yield from _columns(
                ROUTES, [*texts, words.seconds(each["median_seconds"]), words.times(each["ratio"])]
            )
        yield from _more(len(standings) - MAX_CONTENDERS, "route")


def _causes(rows: pd.DataFrame) -> Iterator[Text]:
    """Rows whose messages differ only in their numbers share an entry."""
    found = troubled(rows)
    messages = [words.line(text, MAX_MESSAGE) for text in found["message"].fillna("no cause was recorded")]
    found = found.assign(message=pd.Series(messages, found.index, dtype=object))
    found["kind"] = found["message"].str.replace(r"\d[\d.,e+-]*|\binf\b", "", regex=True)
    # One entry of each verdict comes before a second of any, so that a long list hides no kind of failure.
    kinds = found.drop_duplicates(["verdict", "kind"])
    shown = kinds.iloc[kinds.groupby("verdict").cumcount().argsort(kind="stable")[:MAX_CAUSES]]
    for first in as_dicts(shown):
        alike = found[(found["verdict"] == first["verdict"]) & (found["kind"] == first["kind"])]
        what = "mismatch" if first["certified"] else first["verdict"]
        who = f"{words.counted(len(alike), 'row')} of {words.listed(alike['contender'].unique(), 3)}"
        yield from _wrapped(f"{what}, {who}{', such as' if alike['message'].nunique() > 1 else ''}:")
        yield from _wrapped(first["message"], indent="  ")
    yield from _more(len(kinds) - MAX_CAUSES, "cause")


def _columns(layout: dict[str, int], texts: Sequence[str], style: str = "") -> Iterator[Text]:
    """A name that is too long for the first column gets a line of its own."""
    cells, widths = [words.line(text) for text in texts], list(layout.values())
    if cell_len(cells[0]) > -widths[0]:
        yield from _wrapped(cells[0], style, indent="  ")
        cells[0] = ""
    pads = (" " * (abs(width) - cell_len(cell)) for cell, width in zip(cells, widths, strict=True))
    padded = (c + pad if w < 0 else pad + c for c, pad, w in zip(cells, pads, widths, strict=True))
    yield from (Text(piece, style) for piece in _chopped("  " + " ".join(padded), WIDTH))


def _wrapped(text: str, style: str = "", indent: str = "") -> Iterator[Text]:
    for line in textwrap.wrap(words.line(text), WIDTH - len(indent), break_on_hyphens=False):
        yield from (Text(indent + piece, style) for piece in _chopped(line, WIDTH - len(indent)))


def _chopped(line: str, width: int) -> Iterator[str]:
    """By columns, of which a character may take two. Rich 13.0's `chop_cells` reverses the text."""
    start = used = 0
    for place, size in enumerate(map(cell_len, line)):
        if used + size > width:
            yield line[start:place]
            start, used = place, 0
        used += size
    yield line[start:]


def _more(number: int, noun: str) -> Iterator[Text]:
    if number > 0:
        yield Text(f"… and {words.counted(number, f'more {noun}')} in the report.")
