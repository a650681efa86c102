import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("SVM_HARNESS_DATA")
    if not folder or not Path(folder, "libsvm").is_dir():
        pytest.skip("SVM_HARNESS_DATA does not name the folder of public data sets")
    return Path(folder)
