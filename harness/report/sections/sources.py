"""Each formulation's source in the three layers, read from the files so that no layer is imported."""

import ast
from pathlib import Path

import formulations
from harness.analysis.evidence import Evidence
from harness.report.document import Listing, Section

LAYERS = ("pyomo", "cvxpy", "cvxopt")
MATHEMATICS = {
    "hinge-primal": "min ½‖w‖² + C Σ ξᵢ   subject to   yᵢ(w·xᵢ + b) + ξᵢ ≥ 1,   ξ ≥ 0",
    "hard-margin-dual": "min ½ αᵀQα − Σ αᵢ   subject to   yᵀα = 0,   α ≥ 0",
    "kernel-dual": "min ½ αᵀQα − Σ αᵢ   subject to   yᵀα = 0,   0 ≤ α ≤ C",
}
INTRODUCTION = (
    "With K the kernel matrix, Q = diag(y) K diag(y) and Z = diag(y) X. The code is a little more general "
    "than the mathematics, which has weights = 1, p = −1 and r = 0. It is that of the svm-harness that "
    "built this report."
)


def section(evidence: Evidence) -> Section:
    functions = {layer: _functions(layer) for layer in LAYERS}
    used = set(evidence.rows["formulation"])
    listings = [
        Listing(name, mathematics, {layer: functions[layer][name.replace("-", "_")] for layer in LAYERS})
        for name, mathematics in MATHEMATICS.items()
        if name in used
    ]
    return Section("source", "The same problem in three layers", [INTRODUCTION], listings=listings)


def _functions(layer: str) -> dict[str, str]:
    text = Path(formulations.__path__[0], f"{layer}_layer", "models.py").read_text(encoding="utf-8")
    nodes = (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    return {node.name: ast.get_source_segment(text, node) or "" for node in nodes}
