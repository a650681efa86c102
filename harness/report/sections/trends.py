"""Speed across problems, growth with rows, and the path along C."""

from functools import partial

import numpy as np
import pandas as pd

from harness.analysis import labels, trends
from harness.analysis.evidence import Evidence
from harness.analysis.rows import Row, as_dicts, grouped
from harness.report import verdict, words
from harness.report.charts import curves
from harness.report.document import Chart, Column, Entry, Section, Table, numbered
from harness.report.sections import decision

MAX_PROFILES, MAX_SERIES, MAX_PATHS, MAX_CURVES = 2, 3, 3, 14
"""Each figure takes time to draw, and a reader's patience. The tables hold everything."""
COSTS = {"seconds_total": "time", "peak_mb": "memory"}
GROWTH_NOTE = (
    f"The exponent p of cost ∝ rows^p, fitted to the {trends.FIT_FEWEST} or {trends.FIT_MOST} largest "
    "sizes that a route certified with one strategy. Memory is the process's peak, libraries included, which "
    "flattens its growth."
)


def speed(evidence: Evidence) -> Section:
    profiles: list[Chart] = []
    for heat in evidence.heats:
        for settings, rows in heat.rows[~heat.rows["reference"]].groupby("settings", sort=False):
            ratios = trends.time_ratios(rows)
            if min(ratios.shape) < 2:
                continue
            ranked = heat.ranking[heat.ranking["contender"].isin(ratios.columns)]
            which = f", {settings} settings" if heat.rows["settings"].nunique() > 1 else ""
            note = (
                f"The share of {len(ratios):,} problems that a route certified within a factor of the "
                "fastest modeling route. Higher is better; a curve that ends below 100% missed the rest. "
                f"{_cut(len(ranked))}{decision.title(evidence, heat)}"
            )
            draw = partial(curves.profile, ratios, as_dicts(ranked.head(MAX_CURVES)))
            profiles.append(
                Chart(numbered("profile", len(profiles)), f"Performance profile{which}", draw, note)
            )
    return Section("speed", "Speed and accuracy", charts=[*profiles[:MAX_PROFILES], *_gaps(evidence)])


def growth(evidence: Evidence) -> Section:
    charts, fitted = [], []
    every = trends.size_series(evidence.rows)
    for index, series in enumerate(every):
        first = series[0]
        varied = tuple(name for name in ("rows", "C", "gamma") if len(grouped(series, name)) > 1)
        title = words.line(labels.describe(first, without=varied))
        if len(evidence.heats) > 1:
            title += words.line(f", at {verdict.on_conditions(first)}")
        routes = {rows[0]["contender"]: rows for rows in grouped(series, "contender")}
        fits = {cost: {name: trends.growth(rows, cost) for name, rows in routes.items()} for cost in COSTS}
        fitted += [_fitted(title, rows, {c: fits[c][name] for c in COSTS}) for name, rows in routes.items()]
        if index < MAX_SERIES and any(row["certified"] for row in series):
            shown = dict(list(routes.items())[:MAX_CURVES])
            for cost, word in COSTS.items():
                draw = partial(curves.growth, shown, cost, fits[cost])
                name = numbered(f"growth-{word}", index)
                charts.append(Chart(name, f"{word.capitalize()}: {title}", draw, _cut(len(routes))))
    columns = [
        Column.text("Problem", "series"),
        Column.route(),
        Column.number("Most rows certified", "most_rows"),
        Column.number("Time there", "seconds_total", words.seconds),
        *(
            Column.number(f"Exponent of {word}", f"{word}_exponent", words.exponent)
            for word in COSTS.values()
        ),
        Column("Stopped by", _stop, numeric=False),
    ]
    tables = [Table("growth", "Fitted growth", pd.DataFrame(fitted), columns, GROWTH_NOTE)] if fitted else []
    return Section("growth", "Growth with rows", words.first_of(MAX_SERIES, len(every)), charts, tables)


def penalty(evidence: Evidence) -> Section:
    charts = []
    every = list(trends.penalty_paths(evidence.rows))
    for index, path in enumerate(every[:MAX_PATHS]):
        title = words.line(labels.describe(as_dicts(path.head(1))[0], without=("C",)))
        charts += [
            Chart(numbered("c-accuracy", index), f"Accuracy: {title}", partial(curves.accuracy, path)),
            Chart(numbered("c-support", index), f"Support vectors: {title}", partial(curves.support, path)),
        ]
    return Section("penalty", "Along C", words.first_of(MAX_PATHS, len(every)), charts)


def _gaps(evidence: Evidence) -> list[Chart]:
    heat = evidence.heats[0]
    answered = heat.rows[heat.rows["relative_gap"].notna() & (heat.rows["seconds_total"] > 0)]
    if np.isfinite(answered["relative_gap"]).sum() < 2:
        return []
    note = (
        "One mark for each answer; lower left is better. Gaps beyond either end of the axis, infinite ones "
        f"too, are drawn at that end. {decision.title(evidence, heat)}"
    )
    draw = partial(curves.gaps, answered, heat.conditions["tolerance"])
    return [Chart("time-gap", "Time against achieved gap", draw, note)]


def _fitted(title: str, rows: list[Row], fits: dict[str, trends.Growth | None]) -> Row:
    largest = next((row for row in reversed(rows) if row["certified"]), {})
    stop = next((row for row in rows if row["verdict"] in curves.STOPS.values()), {})
    return {
        "series": title,
        **{name: rows[0][name] for name in ("contender", "layer")},
        "most_rows": largest.get("rows"),
        "seconds_total": largest.get("seconds_total"),
        **{f"{COSTS[cost]}_exponent": fit.exponent if fit else None for cost, fit in fits.items()},
        "stopped_by": stop.get("verdict"),
        "stopped_at": stop.get("rows"),
    }


def _stop(row: Row) -> Entry:
    if row["stopped_by"] is None:
        return Entry(words.UNKNOWN)
    return Entry(f"{words.verdict(row['stopped_by'])} at {words.count(row['stopped_at'])} rows", tone="bad")


def _cut(routes: int) -> str:
    return f"The first {MAX_CURVES} of {routes} routes are drawn. " if routes > MAX_CURVES else ""
