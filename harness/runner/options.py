"""The options of a run, under the names that flags, suite files and `harness.run` share."""

import json
import math
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from harness.data.spec import Missing, Scale
from harness.errors import InputError
from harness.routes.route import Formulation, Settings, Strategy
from harness.svm.kernel import KernelName

T = TypeVar("T")


def _listed(value: Any) -> Any:
    """One value stands for a list of one."""
    if isinstance(value, str | Mapping) or not hasattr(value, "__iter__"):
        return [value]
    return list(value)


def _sources(value: Any) -> list[Any]:
    """Only a list is a grid of data: a tuple is (X, y)."""
    return value if isinstance(value, list) else [value]


def _words(value: Any) -> list[str]:
    return [str(word) for word in _listed(value.split(",") if isinstance(value, str) else value)]


def _no_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _gamma(value: Any) -> Any:
    try:
        if value in ("scale", "auto") or 0 < float(_no_truth_value(value)) < float("inf"):
            return value if value in ("scale", "auto") else float(value)
    except (TypeError, ValueError):
        pass
    raise ValueError("should be a number greater than 0, scale or auto")


def _class_weight(value: Any) -> Any:
    if isinstance(value, Mapping) and value:
        return {str(label): weight for label, weight in value.items()}
    if value == "balanced":
        return {}
    if not isinstance(value, str) or not all("=" in pair for pair in value.split(",")):
        raise ValueError("should be balanced, or LABEL=WEIGHT pairs such as yes=5")
    return dict(pair.rsplit("=", 1) for pair in value.split(","))


def _solver_option(value: Any) -> Any:
    """As JSON holds it, since it is stored and compared in that form. Solvers take NaN without a word."""
    try:
        text = json.dumps(value, default=lambda scalar: scalar.item())
    except (AttributeError, TypeError, ValueError):
        raise ValueError("should be numbers, text, true or false") from None
    if isinstance(plain := json.loads(text), float) and math.isnan(plain):
        raise ValueError("should be numbers")
    return plain


def _moderate(value: float) -> float:
    """Past this range a cost rounds to 0 or to infinity on its way to the solver, which is another SVM."""
    if not 1e-100 <= value <= 1e100:
        raise ValueError("should lie between 1e-100 and 1e100")
    return value


Grid = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
Finite = Annotated[float, BeforeValidator(_no_truth_value), Field(allow_inf_nan=False)]
Positive = Annotated[Finite, Field(gt=0)]
Cost = Annotated[Positive, AfterValidator(_moderate)]
Whole = Annotated[int, BeforeValidator(_no_truth_value)]
Text = Annotated[str, BeforeValidator(str)]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)


class Tuning(Options):
    """A route with solver options of the user's, under a name of the user's."""

    name: Annotated[str, Field(pattern=r"^[\w.+-]+$")]
    route: Any
    options: dict[str, Annotated[Any, AfterValidator(_solver_option)]] = {}


class Problems(Options):
    """A grid of problems and routes. Every list spans a dimension."""

    data: Annotated[list[Any], BeforeValidator(_sources), Field(min_length=1)]
    name: Annotated[str, Field(min_length=1)] | None = None
    test: Any = None
    test_fraction: Annotated[Positive, Field(lt=1)] | None = None
    sample: Grid[Annotated[Whole, Field(ge=2)]] | None = None
    seed: Grid[Annotated[Whole, Field(ge=0, lt=2**63)]] = [0]
    label: Text | None = None
    positive: Annotated[list[str], BeforeValidator(_words)] = []
    ignore: Annotated[list[Text], BeforeValidator(_listed)] = []
    sheet: Text | None = None
    scale: Scale = "none"
    missing: Missing = "refuse"
    formulation: Grid[Formulation] = ["hinge-primal", "kernel-dual"]
    kernel: Grid[KernelName] = ["linear"]
    gamma: Grid[Annotated[float | Literal["scale", "auto"], BeforeValidator(_gamma)]] = ["scale"]
    degree: Grid[Annotated[Whole, Field(ge=1, le=50)]] = [3]
    coef0: Grid[Finite] = [0.0]
    C: Grid[Cost] = [1.0]
    lambda_: Grid[Cost] | None = None
    class_weight: Annotated[dict[str, Cost], BeforeValidator(_class_weight)] | None = None
    """Empty means balanced."""
    route: Grid[Any] = ["default"]
    strategy: Grid[Strategy] = ["auto"]
    settings: Grid[Settings] = ["tuned"]
    tolerance: Annotated[Positive, Field(lt=1)] = 1e-6
    repeats: Annotated[Whole, Field(ge=1, le=1000)] = 3
    time_limit: Positive = 600.0


class Run(Options):
    """What holds for a whole run."""

    description: str = ""
    memory_limit: Annotated[Positive, Field(le=1e6)] | None = None
    threads: Annotated[Whole, Field(ge=1, le=1024)] | None = None
    jobs: Annotated[Whole, Field(ge=1, le=256)] = 1
    scheduler: Any = None
    strict: bool = False
    out: Path | None = None


Model = TypeVar("Model", bound=Options)


def field_name(key: str) -> str:
    return "lambda_" if key == "lambda" else key.replace("-", "_")


def flag_name(field: str) -> str:
    return field.rstrip("_").replace("_", "-")


def validated(model: type[Model], values: Mapping[str, Any], where: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        # A misspelt key is the likely cause of a missing one, so it is told first.
        fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = flag_name(str(fault["loc"][0]))
        if fault["type"] == "extra_forbidden":
            fields = model.model_fields if model is Tuning else [*Problems.model_fields, *Run.model_fields]
            known = [flag_name(field) for field in (*fields, "problems")]
            if key in known:
                raise InputError(f"{where}{key} holds for the whole run: put it at the top") from None
            near = [name for name in known if name.lower() == key.lower()] or get_close_matches(key, known, 1)
            hint = f"Did you mean {near[0]}?" if near else f"The keys are {', '.join(known)}."
            raise InputError(f"{where}unknown key {key!r}. {hint}") from None
        if fault["type"] == "missing":
            raise InputError(f"{where}{key} is missing") from None
        cause = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise InputError(f"{where}{key} {cause}, not {fault['input']!r}") from None
