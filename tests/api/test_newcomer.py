"""What a first-time user reaches for."""

import pandas as pd

import harness


def test_fit_takes_rows_and_labels_and_names_its_features():
    X = pd.DataFrame({"colour": ["red", "blue"] * 3, "size": [1, 2, 3, 7, 8, 9]})
    model = harness.fit(X, ["small"] * 3 + ["tall"] * 3, C=3)
    assert model.predict(X[2:4]).tolist() == ["small", "tall"]
    assert model.feature_names[abs(model.w).argmax()] == "size"
    assert repr(model).startswith("<Fitted linear SVM on 6 rows")


def test_runs_that_differ_in_scaling_are_told_apart(tmp_path):
    options = {"data": "iris", "positive": "setosa", "route": "cvxopt:structured", "repeats": 1}
    for scale in ("none", "standard"):
        harness.run(**options, formulation="hinge-primal", scale=scale, out=tmp_path)
    assert sorted(harness.load(tmp_path)["scale"]) == ["none", "standard"]
    assert "scale standard" in (tmp_path / "report.html").read_text()
