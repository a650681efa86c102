"""The least memory that a cell needs, worked out before anything is allocated."""

from scipy import sparse

from harness.routes.solving import Method, strategy_for
from harness.svm import columns, conditioning, features
from harness.svm.problem import Svm


def least_bytes(svm: Svm, method: Method) -> int:
    """An underestimate: a cell that might fit is given its chance."""
    route, m = method.route, len(svm.y)
    if strategy_for(svm, method) == "working-set":
        return 0
    if method.formulation != "hinge-primal" and not conditioning.is_factored(svm, method.tuned):
        return route.bytes_per_entry * m * m
    if svm.kernel.name != "linear":
        return route.bytes_per_entry * m * (features.dimension(svm.X, svm.kernel) or 0)
    entries = svm.X.nnz if sparse.issparse(svm.X) else int((svm.X != 0).sum())
    smaller = min(m, len(columns.nonzero_columns(svm.X)))
    return int(route.bytes_per_entry * max(entries, smaller**2 if route.solver == "structured" else 0))
