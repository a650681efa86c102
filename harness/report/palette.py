"""One colour for each layer, from Okabe and Ito's set for colour-blind readers. Nothing else uses them."""

_LAYERS = {"pyomo": "#e69f00", "cvxpy": "#0072b2", "cvxopt": "#009e73", "sklearn": "#cc79a7"}
INK, MUTED, RULE = "#1c2430", "#5b6675", "#e3e6eb"
DARK, MIDDLE, LIGHT = "#3b1f6b", "#8a63c7", "#d3c1f0"
"""Told apart by lightness alone."""


def of_layer(layer: str) -> str:
    return _LAYERS.get(layer, INK)
