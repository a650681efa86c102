"""The commands that look at what is there: `list`, `show`, `verify` and `export`."""

from pathlib import Path
from typing import Annotated

import typer

import harness

Results = Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")]
CellName = Annotated[str, typer.Argument(metavar="CELL", help="A cell's name, or a part that only it has.")]


def list_all() -> None:
    """Suites, data sets and routes, with versions."""
    from harness.cli.catalogue import lines

    typer.echo("\n".join(lines()))


def show(folder: Results, cell: CellName) -> None:
    """One cell: answer, options, phases, log, and how to repeat it."""
    from harness.cli.cell_page import lines
    from harness.store.folder import Folder

    opened = Folder.open(folder)
    typer.echo("\n".join(lines(opened, opened.resolve(cell))))


def verify(folder: Results) -> None:
    """Certify the stored solutions again, with no solver. Exits 1 on a finding."""
    checked = harness.verify(folder)
    findings = checked.dropna(subset="finding")
    for cell, finding in zip(findings["cell"], findings["finding"], strict=True):
        typer.echo(f"{cell}: {finding}")
    typer.echo(f"Rows checked: {len(checked)}. With a finding: {len(findings)}.")
    if len(findings):
        raise typer.Exit(1)


def export(
    folder: Results,
    cell: CellName,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: CELL.mps in DIR.")] = None,
    conditioned: Annotated[
        bool, typer.Option("--conditioned", help="As a tuned route first states it.")
    ] = False,
) -> None:
    """Write a cell's QP as MPS, for a solver's bug tracker."""
    typer.echo(harness.export(folder, cell, out, conditioned))
