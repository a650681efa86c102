import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from harness.data.identity import fingerprint, name
from harness.data.spec import DataSpec
from harness.errors import InputError


def test_names(write, tmp_path):
    sources = ["iris", write("1,2"), str(tmp_path), pd.DataFrame(), ([[1]], [1])]
    assert [name(DataSpec(data)) for data in sources] == [
        "iris",
        "data.csv",
        tmp_path.name,
        "dataframe",
        "arrays",
    ]


def test_a_file_is_known_by_its_contents_and_options(write):
    path = write("1,2")
    assert fingerprint(DataSpec(path)) == fingerprint(DataSpec(str(write("1,2", "moved.txt"))))
    specs = [DataSpec(path), DataSpec(write("1,3", "b")), DataSpec(path, test=path), DataSpec(path, seed=1)]
    assert len(set(map(fingerprint, specs))) == 4


@pytest.mark.parametrize(
    "make",
    [
        lambda value: (np.array([[1.0, value]]).T, ["a", "b"]),
        lambda value: (sparse.coo_array([[1.0], [value]]), [0, 1]),
        lambda value: (np.eye(2), np.array(["a", f"b{value}"], dtype=object)),
        lambda value: pd.DataFrame({"x": [1, 2], "y": ["a", f"b{value}"]}),
        lambda value: pd.DataFrame({f"x{value}": [1, 2]}),
    ],
)
def test_objects_are_known_by_their_contents(make):
    assert fingerprint(DataSpec(make(2))) == fingerprint(DataSpec(make(2))) != fingerprint(DataSpec(make(3)))


def test_unknown_names_get_suggestions(write):
    with pytest.raises(InputError, match="Did you mean breast-cancer"):
        fingerprint(DataSpec("breast_cancer"))
    with pytest.raises(InputError, match=r"Did you mean data\.csv"):
        name(DataSpec(write("").with_name("dta.csv")))


def test_identifying_imports_nothing_heavy(write):
    code = (
        "import sys; from harness.data import builtin, identity, spec;"
        "[identity.fingerprint(spec.DataSpec(data)) for data in (*builtin.BUILTIN, sys.argv[1])];"
        "print({'pandas', 'sklearn', 'scipy', 'mlxtend', 'pyarrow'} & set(sys.modules))"
    )
    run = subprocess.run([sys.executable, "-c", code, write("1,2")], capture_output=True, text=True)
    assert run.stdout.strip() == "set()"
