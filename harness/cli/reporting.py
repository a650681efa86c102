"""`svm-harness report`."""

from pathlib import Path
from typing import Annotated

import typer

import harness


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    baseline: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also show what changed since this run.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write here instead, with a copy of results.csv.")
    ] = None,
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="NAME", help="html, markdown or latex; default all. Repeats."),
    ] = None,
) -> None:
    """Write the report as HTML, Markdown and LaTeX.

    It is built from the folder alone: nothing is solved, and the data is not read.
    """
    from harness.report.files import FILES

    for path in harness.write_report(folder, baseline, out, formats or FILES):
        typer.echo(path)
