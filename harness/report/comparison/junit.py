"""A comparison as JUnit XML: a test suite for each new run, and a test case for each cell."""

from typing import Any
from xml.etree import ElementTree

from harness.analysis.comparison.changes import NOT_MEASURED
from harness.analysis.comparison.gate import Gate
from harness.report import words


def text(gate: Gate) -> str:
    root, table = ElementTree.Element("testsuites", name="svm-harness compare"), gate.table
    for name, comparison in gate.comparisons.items():
        rows = table[table["run"] == name]
        suite = _add(
            root,
            "testsuite",
            name=f"{name} against {gate.old}",
            tests=len(rows),
            failures=rows["fails"].sum(),
            errors=0,
            skipped=comparison.counts[NOT_MEASURED],
        )
        properties = _add(suite, "properties")
        for package, (was, now) in comparison.versions.items():
            _add(properties, "property", name=package, value=f"{was}, now {now}")
        for row in rows.to_dict("records"):
            _add_case(suite, row)
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def _add_case(suite: ElementTree.Element, row: dict[Any, Any]) -> None:
    case = _add(suite, "testcase", classname=row["run"], name=row["cell"])
    message = ": ".join(filter(None, (row["category"], row["detail"])))
    if row["fails"]:
        _add(case, "failure", type=row["category"], message=message)
    elif row["category"] == NOT_MEASURED:
        _add(case, "skipped", message=message)
    else:
        _add(case, "system-out").text = words.line(message)


def _add(parent: ElementTree.Element, tag: str, **attributes: object) -> ElementTree.Element:
    return ElementTree.SubElement(parent, tag, {key: words.line(str(v)) for key, v in attributes.items()})
