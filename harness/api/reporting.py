"""`harness.load_report` and `harness.write_report`."""

from collections.abc import Iterable
from pathlib import Path

from harness.analysis.evidence import Evidence
from harness.api.comparing import compare
from harness.data.paths import expanded
from harness.errors import InputError
from harness.report import files
from harness.report.document import Report
from harness.report.outline import compose
from harness.store.folder import Folder


def load_report(folder: str | Path, baseline: str | Path | None = None) -> Report:
    """A results folder's `verdict`, its `tables` as DataFrames, and its `figures` by `figure(name)`."""
    evidence = Evidence.read(Folder.open(folder))
    return compose(evidence, None if baseline is None else compare(baseline, folder))


def write_report(
    folder: str | Path,
    baseline: str | Path | None = None,
    out: str | Path | None = None,
    formats: str | Iterable[str] = tuple(files.FILES),
) -> list[Path]:
    """Writes the report as html, markdown and latex, and returns the files. It solves nothing.

    They go into the results folder, or into `out` with a copy of results.csv.
    """
    chosen = [formats] if isinstance(formats, str) else list(formats)
    if not chosen or set(chosen) - set(files.FILES):
        raise InputError(f"--format takes {', '.join(files.FILES)}, not {', '.join(chosen) or 'nothing'}")
    opened = Folder.open(folder)
    target = opened.path if out is None else expanded(out)
    if target.is_file():
        raise InputError(f"{target} is a file, and --out takes a folder")
    signature = files.signature_of(opened)
    return files.write(load_report(folder, baseline), opened, signature, target, chosen)
