import pytest

from harness.data.loading import load
from harness.data.spec import DataSpec


@pytest.fixture
def write(tmp_path):
    def write(contents, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    return write


@pytest.fixture
def read(write):
    """Loads file contents, with the contents of a test file if given."""

    def read(contents, test=None, **options):
        return load(DataSpec(write(contents), test=test and write(test, "test.csv"), **options))

    return read
