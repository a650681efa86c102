"""Pictures of fitted models, where the data has two dimensions or is images."""

from functools import partial
from typing import Any

from harness.analysis import labels
from harness.analysis.evidence import Evidence
from harness.analysis.rows import as_dicts
from harness.report import words
from harness.report.charts import pictures
from harness.report.document import Chart, Section, numbered
from harness.store.folder import exhibit_name

MAX_PLANES, MAX_IMAGE_MODELS = 6, 2


def section(evidence: Evidence) -> Section:
    planes: list[Chart] = []
    images: list[Chart] = []
    sampled: set[str] = set()
    models = evidence.rows[evidence.rows["certified"]].drop_duplicates(["instance", "data"])
    models = models.sort_values("rows", ascending=False, kind="stable")
    stored = imaged = 0
    for row in as_dicts(models):
        if not (exhibit := evidence.arrays("exhibits", exhibit_name(row["instance"], row["data"]))):
            continue
        stored += 1
        about = evidence.folder.dataset(row["data"])
        title = words.line(labels.describe(row, without=("formulation",) if row["C"] else ()))
        if "points" in exhibit and len(planes) < MAX_PLANES:
            draw = partial(pictures.plane, exhibit, about["classes"], about["feature_names"])
            cut = f"{len(exhibit['points']):,} of the rows are drawn." * (
                len(exhibit["points"]) < row["rows"]
            )
            planes.append(Chart(numbered("boundary", len(planes)), title, draw, cut))
        elif "samples" in exhibit and imaged < MAX_IMAGE_MODELS:
            images += _images(exhibit, title, about["classes"], imaged, row["dataset"] not in sampled)
            sampled.add(row["dataset"])
            imaged += 1
    note = words.first_of(len(planes) + imaged, stored)
    return Section("models", "The fitted models", note, [*planes, *images])


def _images(
    exhibit: dict[str, Any], title: str, classes: list[str], index: int, samples: bool
) -> list[Chart]:
    negative, positive = (words.line(name, 40) for name in classes)
    key = f"y = +1 is class {positive}; -1 is class {negative}."
    charts = []
    if samples:
        draw = partial(pictures.gallery, exhibit["samples"], exhibit["samples_labels"])
        charts.append(Chart(numbered("samples", index), f"Sample rows: {title}", draw, key))
    if "weights" in exhibit:
        note = f"Ink on a purple pixel speaks for class {positive}, on an orange one against it."
        draw = partial(pictures.weights, exhibit["weights"])
        charts.append(Chart(numbered("weights", index), f"The weight vector: {title}", draw, note))
    draw = partial(
        pictures.gallery, exhibit["hardest"], exhibit["hardest_labels"], exhibit["hardest_margins"]
    )
    note = f"The rows with the smallest margin y·f(x), which is negative for a misclassified one. {key}"
    return [*charts, Chart(numbered("hardest", index), f"Hardest support vectors: {title}", draw, note)]
