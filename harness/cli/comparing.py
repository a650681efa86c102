"""`svm-harness compare`."""

from pathlib import Path
from typing import Annotated

import typer

import harness
from harness.errors import InputError


def compare(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="The results folder to compare with.")],
    new: Annotated[list[Path], typer.Argument(metavar="NEW...", help="One or more results folders.")],
    max_slowdown: Annotated[
        float | None, typer.Option(metavar="RATIO", help="Also fail on a cell that is slower past this.")
    ] = None,
    ignore_host: Annotated[
        bool, typer.Option("--ignore-host", help="Judge timings from equal hardware under another name.")
    ] = False,
    markdown: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write Markdown.")] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML.")] = None,
) -> None:
    """Did an upgrade change anything? Exits 1 on a finding.

    A finding is a newly failing cell or a changed answer. Changes of time and memory are listed too.
    """
    from harness.report.comparison import junit as comparison_junit
    from harness.report.comparison import markdown as comparison_markdown
    from harness.report.comparison import terminal as comparison_terminal

    for path in (markdown, junit):
        if path and path.is_dir():
            raise InputError(f"{path} is a folder, and --markdown and --junit take a file")
    gate = harness.compare(old, *new, max_slowdown=max_slowdown, ignore_host=ignore_host)
    typer.echo(comparison_terminal.text(gate))
    for path, render in ((markdown, comparison_markdown.text), (junit, comparison_junit.text)):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(render(gate), encoding="utf-8")  # In place: a CI summary may be a pipe.
    if not gate.passed:
        raise typer.Exit(1)
