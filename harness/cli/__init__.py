"""The command line: a thin shell over `harness.api`. Commands import what they need when they run."""

import signal
import sys
from typing import Annotated

import typer

from harness.cli import comparing, inspecting, reporting, running
from harness.errors import InputError

app = typer.Typer(
    help="Compare Pyomo, CVXPY and CVXOPT on support vector machines, with every answer certified.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
app.command("run")(running.run)
app.command("list")(inspecting.list_all)
app.command("show")(inspecting.show)
app.command("report")(reporting.report)
app.command("verify")(inspecting.verify)
app.command("compare")(comparing.compare)
app.command("export")(inspecting.export)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(version("svm-harness"))
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None: ...


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop as tidily as on Ctrl-C.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="svm-harness")
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
