"""The columns of `results.csv` and `repeats.csv`, and those files' text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from harness.errors import InputError


def _typed(dtype: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), dtype)


TEXT, COUNT, NUMBER, FLAG = "object", "Int64", "float64", "boolean"
_COST = _typed(
    NUMBER,
    "seconds_kernel seconds_build seconds_translate seconds_solve seconds_extract seconds_total "
    "seconds_certify seconds_predict peak_mb",
)
RESULTS = {
    **_typed(TEXT, "cell dataset"),
    **_typed(COUNT, "rows features"),
    **_typed(TEXT, "formulation kernel"),
    "gamma": NUMBER,
    "degree": COUNT,
    **_typed(NUMBER, "coef0 C lambda"),
    **_typed(TEXT, "layer solver strategy settings verdict"),
    "claimed_optimal": FLAG,
    **_typed(TEXT, "solver_status message"),
    "iterations": COUNT,
    "options": TEXT,
    **_typed(NUMBER, "primal_objective dual_objective duality_gap relative_gap reported_objective"),
    **_typed(NUMBER, "infeasibility intercept margin"),
    **_typed(COUNT, "n_sv n_free_sv n_bound_sv"),
    **_typed(NUMBER, "train_accuracy test_accuracy"),
    "test_correct": COUNT,
    **_COST,
    **_typed(TEXT, "layer_version solver_version"),
    **_typed(COUNT, "threads jobs"),
    **_typed(TEXT, "host measured_at hardware route requested_strategy class_weight scale"),
    **_typed(COUNT, "seed repeats attempts"),
    **_typed(NUMBER, "tolerance time_limit reported_intercept"),
    "mismatch": FLAG,
    **_typed(TEXT, "problem instance series"),
}
REPEATS = {"cell": TEXT, "repeat": COUNT, **_COST}

# A spreadsheet would run text that starts like a formula, so such text gets an apostrophe in front.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def lines(rows: Iterable[Mapping[str, Any]], columns: Mapping[str, str], header: bool = False) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    if header:
        writer.writerow(columns)
    for row in rows:
        values = (row.get(name) for name in columns)
        writer.writerow(f"'{v}" if isinstance(v, str) and _FORMULA.match(v) else v for v in values)
    return text.getvalue().encode(errors="backslashreplace")


def read(path: Path, columns: Mapping[str, str]) -> pd.DataFrame:
    try:
        # Numbers go through Python's parser, which is exact. That of older pandas is not.
        types: Any = {name: TEXT if dtype == NUMBER else dtype for name, dtype in columns.items()}
        table = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=[""])
        table = table.astype({name: NUMBER for name in table if columns.get(str(name)) == NUMBER})
    except (OSError, TypeError, ValueError) as error:
        raise InputError(
            f"cannot read {path}: {error}. Running the same command again rebuilds it"
        ) from error
    if missing := [name for name in columns if name not in table]:
        raise InputError(f"{path} has no column {missing[0]}. Running the same command again rebuilds it")
    for name in (name for name, dtype in columns.items() if dtype == TEXT):
        guarded = [isinstance(v, str) and v[0] == "'" and bool(_FORMULA.match(v)) for v in table[name]]
        if any(guarded):
            table.loc[guarded, name] = table.loc[guarded, name].str[1:]
    return table
