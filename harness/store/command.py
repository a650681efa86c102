"""The command that repeats a stored cell."""

import json
import shlex
from typing import Any

from harness.store.record import Record


def repeat_command(record: Record) -> str:
    """Empty if the data or the route came from Python."""
    if not record.request.keys() >= {"data", "route"}:
        return ""
    words = [f"--{flag}={text}" for flag, value in record.request.items() for text in _texts(flag, value)]
    return shlex.join(["svm-harness", "run", *words])


def _texts(flag: str, value: Any) -> list[str]:
    if flag == "class-weight" and isinstance(value, dict):
        return [",".join(f"{label}={weight}" for label, weight in value.items())]
    if isinstance(value, dict):
        return [json.dumps(value)]
    if isinstance(value, list | tuple):
        joins = flag == "positive" and not any("," in each for each in value)
        return [",".join(value)] if joins else [str(each) for each in value]
    return [str(value)]
