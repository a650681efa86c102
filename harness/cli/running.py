"""`svm-harness run`. Values are passed on as text: `harness.runner.options` checks them for every caller."""

import json
from typing import Annotated, Any

import typer

from harness.errors import InputError

One = str | None
Many = list[str] | None


def _flag(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, show_default=False)


def run(
    suite: Annotated[One, typer.Argument(metavar="[SUITE]", help="A built-in suite or a TOML file.")] = None,
    data: Annotated[Many, _flag("NAME|PATH", "A built-in set, a file or an IDX folder. Repeats.")] = None,
    test: Annotated[One, _flag("PATH", "Rows to test on.")] = None,
    test_fraction: Annotated[One, _flag("F", "Hold out this share of the rows for testing.")] = None,
    sample: Annotated[Many, _flag("N", "Train on N random rows. Repeats.")] = None,
    seed: Annotated[Many, _flag("N", "For sampling and splitting; default 0. Repeats.")] = None,
    label: Annotated[One, _flag("COL", "Default: label, class, target or y, else the last.")] = None,
    positive: Annotated[Many, _flag("V,V", "The positive class; default: the greater label.")] = None,
    ignore: Annotated[Many, _flag("COL", "Leave a column out. Repeats.")] = None,
    sheet: Annotated[One, _flag("NAME", "The sheet of a workbook.")] = None,
    scale: Annotated[One, _flag("HOW", "none (default), standard or minmax.")] = None,
    missing: Annotated[One, _flag("HOW", "refuse (default), drop or impute.")] = None,
    name: Annotated[One, _flag("TEXT", "What to call the data set in the results.")] = None,
    formulation: Annotated[
        Many, _flag("NAME", "hinge-primal, hard-margin-dual or kernel-dual. Repeats.")
    ] = None,
    kernel: Annotated[Many, _flag("NAME", "linear (default), poly, rbf or precomputed. Repeats.")] = None,
    gamma: Annotated[Many, _flag("G", "A number, scale (default) or auto. Repeats.")] = None,
    degree: Annotated[Many, _flag("D", "Of poly; default 3. Repeats.")] = None,
    coef0: Annotated[Many, _flag("R", "Of poly; default 0. Repeats.")] = None,
    C: Annotated[Many, _flag("NUMBER", "The cost of a violation; default 1. Repeats.", "--C")] = None,
    lambda_: Annotated[Many, _flag("L", "Sets C = 1 / (rows × L). Repeats.", "--lambda")] = None,
    class_weight: Annotated[One, _flag("HOW", "balanced, or LABEL=WEIGHT,LABEL=WEIGHT.")] = None,
    route: Annotated[Many, _flag("NAME", "LAYER:SOLVER, LAYER, all, default or FILE.py. Repeats.")] = None,
    strategy: Annotated[Many, _flag("NAME", "auto (default), direct or working-set. Repeats.")] = None,
    settings: Annotated[Many, _flag("NAME", "tuned (default) or stock. Repeats.")] = None,
    tolerance: Annotated[One, _flag("GAP", "The relative gap that certifies; default 1e-6.")] = None,
    repeats: Annotated[One, _flag("N", "Timings per cell; default 3.")] = None,
    time_limit: Annotated[One, _flag("SECONDS", "Per repeat; default 600.")] = None,
    memory_limit: Annotated[One, _flag("GB", "Default: 80% of what is free.")] = None,
    threads: Annotated[One, _flag("N", "Default: every core.")] = None,
    jobs: Annotated[One, _flag("N", "Cells side by side; they share threads and memory.")] = None,
    scheduler: Annotated[One, _flag("ADDRESS", "Run the cells on this Dask scheduler.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 unless every row is settled.")] = False,
    out: Annotated[One, _flag("DIR", "The results folder; default results/runs/NAME.")] = None,
) -> None:
    """Solve, certify and time a suite or your data.

    With neither SUITE nor --data it runs `quick`. Flags that repeat span a grid. The same command
    resumes. Exits 0 if every problem is certified or proved not separable, 1 if not, 2 on bad input.
    """
    options = {key: value or None for key, value in locals().items() if key != "suite"}
    options["positive"] = positive[0] if positive and len(positive) == 1 else positive or None
    options["route"] = [_route(text) for text in route] if route else None

    from rich.console import Console

    from harness.api.running import Plan
    from harness.cli.progress import Progress
    from harness.report.terminal import print_results
    from harness.runner.messages import SETTLED

    plan, console = Plan.of(suite, options), Console(highlight=False)
    folder = plan.suite.run.out or plan.default_folder
    try:
        with Progress(console) as progress:
            table = plan.carry_out(folder, progress)
    except KeyboardInterrupt:
        typer.echo("Stopped. Finished cells are saved, and the same command resumes.", err=True)
        raise typer.Exit(130) from None
    except OSError as error:
        raise InputError(f"{error}. Finished cells are saved, and the same command resumes") from error
    print_results(console, table)
    typer.echo(f"Table: {folder / 'results.csv'}\nReport: {folder / 'report.html'}")
    settled = table["verdict"].isin(SETTLED)
    if not (settled if plan.suite.run.strict else settled.groupby(table["problem"]).any()).all():
        raise typer.Exit(1)


def _route(text: str) -> Any:
    """A route with solver options is written as JSON."""
    try:
        return json.loads(text) if text.startswith("{") else text
    except ValueError as error:
        raise InputError(f"--route {text} is not valid JSON: {error}") from None
