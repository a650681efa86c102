"""A cell is one problem on one route. Its name stays the same across library versions and machines."""

import hashlib
import json
import re
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from harness.data.spec import DataSpec, is_in_memory
from harness.routes.route import Formulation, Route, Settings, Strategy
from harness.svm.kernel import KernelName


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=repr).encode()).hexdigest()


def slug(*words: str) -> str:
    """Safe as a file name and as a word of a command."""
    return "-".join(re.sub(r"[^A-Za-z0-9_]+", "-", word).strip("-")[:32] or "data" for word in words)


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    spec: DataSpec
    fingerprint: str

    def __reduce__(self) -> tuple[Any, ...]:
        """Arrays stay behind: a worker is given the data set once, not with every cell."""
        left = {key: () for key in ("data", "test") if is_in_memory(getattr(self.spec, key))}
        return Source, (self.name, replace(self.spec, **left), self.fingerprint)  # type: ignore[arg-type]

    @cached_property
    def options(self) -> dict[str, Any]:
        """Those that differ from the defaults."""
        chosen = (field for field in fields(self.spec) if field.name not in ("data", "test"))
        return {f.name: value for f in chosen if (value := getattr(self.spec, f.name)) != f.default}


@dataclass(frozen=True, eq=False)
class Parameters:
    """Only those that the kernel and the margin use are set."""

    kernel: KernelName
    gamma: float | str | None = None
    degree: int | None = None
    coef0: float | None = None
    C: float | None = None
    lambda_: float | None = None
    class_weight: dict[str, float] | None = None

    @property
    def options(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True, eq=False, slots=True)
class Cell:
    source: Source
    parameters: Parameters
    formulation: Formulation
    route: Route
    strategy: Strategy
    settings: Settings
    tolerance: float
    repeats: int
    time_limit: float

    @property
    def instance(self) -> str:
        """Names the SVM: every formulation of it has the same optimum."""
        code = digest(self.source.name, self.source.options, self.parameters.options)
        return slug(self.source.name, self.parameters.kernel, code[:8])

    @property
    def problem(self) -> str:
        return f"{self.instance}-{self.formulation}"

    @property
    def name(self) -> str:
        code = digest(self.problem, self.route.name, self.strategy, self.settings)
        return slug(self.source.name, self.formulation, self.parameters.kernel, self.route.name, code[:10])

    @property
    def series(self) -> str:
        """Shared by the problems that differ only in how many rows they sample."""
        data = {key: value for key, value in self.source.options.items() if key != "sample"}
        return digest(self.source.name, data, self.parameters.options, self.formulation)[:10]
