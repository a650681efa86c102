"""What each layer adds to its solver's time."""

from functools import partial

from harness.analysis.evidence import Evidence
from harness.analysis.phases import PHASES, Breakdown, breakdown
from harness.report import words
from harness.report.charts import bars
from harness.report.document import Chart, Column, Section, Table, numbered
from harness.report.sections import decision

MAX_CHARTS = 3
COLUMNS = [
    Column.route(),
    *(Column.number(bars.PHASES[name][0].capitalize(), name, words.seconds) for name in PHASES),
    Column.number("Total", "seconds_total", words.seconds),
    Column.number("In the layer", "layer_share", words.percent),
]


def section(evidence: Evidence) -> Section:
    charts: list[Chart] = []
    tables = []
    for index, heat in enumerate(evidence.heats):
        if (found := breakdown(heat.rows)) is None:
            continue
        name, title = numbered("layer-cost", index), decision.title(evidence, heat)
        # One bar compares nothing, and a run of one cell is spared the loading of matplotlib.
        drawn = len(found.table) > 1 and len(charts) < MAX_CHARTS
        if drawn:
            charts.append(Chart(name, title, partial(bars.phases, found.table), _note(found)))
        heading = ". ".join(filter(None, ("Time by phase", title)))
        tables.append(Table(name, heading, found.table, COLUMNS, "" if drawn else _note(found), drawn))
    return Section("layer-cost", "What each layer costs", charts=charts, tables=tables)


def _note(found: Breakdown) -> str:
    text = (
        f"Mean over {words.counted(found.cases, 'problem')} that every route here certified. "
        "Build, translate and extract are the layer's own work. "
    )
    if found.table["no_layer"].any():
        text += "“No layer” hands the matrices straight to HiGHS."
    else:
        text += "To see a solver with no layer, add --route cvxopt:hipo."
    if found.left_out:
        text += f" Left out for certifying too few of them: {words.listed(found.left_out)}."
    return words.line(text)
