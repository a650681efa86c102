"""A suite: a TOML file's options with the caller's laid over them."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.data.builtin import BUILTIN
from harness.data.paths import expanded
from harness.errors import InputError
from harness.runner.options import Problems, Run, field_name, validated

FOLDER = Path(__file__).parents[1] / "suites"
MAX_BYTES = 10_000_000


@dataclass(frozen=True)
class Suite:
    name: str | None
    problems: list[Problems]
    run: Run


def built_in() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


def load(suite: str | Path | None, given: Mapping[str, Any]) -> Suite:
    """`given` wins over each [[problems]] table, which wins over the top of the file."""
    given = _named({key: value for key, value in given.items() if value is not None}, "")
    if not isinstance(suite, str | os.PathLike | None):
        raise InputError("the first argument is a suite's name or file: pass data as data=...")
    if suite is None and "data" not in given:
        suite = "quick"
    path = None if suite is None else built_in().get(str(suite), expanded(suite))
    where = f"{path.name}: " if path else ""
    top = _read(path) if path else {}
    tables = top.pop("problems", [{}])
    if not isinstance(tables, list) or not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{where}write each group of problems under its own [[problems]] line")
    if path:
        top, *tables = (_beside(_named(table, where), path.parent) for table in (top, *tables))

    def part(values: Mapping[str, Any], of_run: bool) -> dict[str, Any]:
        return {key: value for key, value in values.items() if (key in Run.model_fields) == of_run}

    validated(Problems, {"data": None, **part(given, False)}, "")
    problems = []
    for table in tables:
        merged = _over(_over(part(top, False), table), part(given, False))
        problems.append(validated(Problems, merged, where))
        if "kernel" not in merged and (idle := merged.keys() & {"gamma", "degree", "coef0"}):
            raise InputError(f"{where}{min(idle)} has no effect on the default linear kernel: name a kernel")
    run = validated(Run, part(top, True) | part(given, True), "")
    if run.scheduler is not None and run.jobs > 1:
        raise InputError("jobs has no effect with a scheduler: each thread of a Dask worker runs one cell")
    return Suite(path.stem if path else None, problems, run)


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise InputError(f"no suite {path}. Give a TOML file, --data, or one of: {', '.join(built_in())}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is too large for a suite file. To run on a data file, use --data")
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        hint = "" if path.suffix.lower() == ".toml" else ". To run on a data file, use --data"
        raise InputError(f"{path} is not valid TOML: {error}{hint}") from None


def _named(values: Mapping[str, Any], where: str) -> dict[str, Any]:
    named = {field_name(key): value for key, value in values.items()}
    if len(named) < len(values):
        raise InputError(f"{where}a key is given twice, once with - and once with _")
    if {"C", "lambda_"} <= named.keys():
        raise InputError(f"{where}give C or lambda, not both: C = 1 / (rows × lambda)")
    return named


def _over(below: Mapping[str, Any], above: Mapping[str, Any]) -> dict[str, Any]:
    """Giving one of two alternatives withdraws the other."""
    pairs = ({"C", "lambda_"}, {"test", "test_fraction"})
    withdrawn = {key for pair in pairs if pair & above.keys() for key in pair}
    return {key: value for key, value in below.items() if key not in withdrawn} | dict(above)


def _beside(values: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Paths in a suite start from the suite's own folder."""

    def located(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [located(key, each) for each in value]
        if isinstance(value, dict) and key == "route":
            return _beside(value, folder)
        if not isinstance(value, str):
            return value
        is_path = (
            value.partition("::")[0].endswith(".py")
            if key == "route"
            else key in ("data", "test") and value not in BUILTIN
        )
        return str(folder / expanded(value)) if is_path or key == "out" else value

    return {key: located(key, value) for key, value in values.items()}
