import hashlib
import struct
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pooch
import pytest
from sklearn.svm import SVC

from harness.data.loading import load
from harness.data.sets import mnist
from harness.data.spec import DataSpec
from harness.errors import InputError

EVEN = ("0", "2", "4", "6", "8")


@pytest.mark.parametrize(
    ("name", "positive", "shape", "positives", "largest"),
    [
        ("breast-cancer", (), (569, 30), 212, 4254),
        ("iris", ("setosa",), (150, 4), 50, 7.9),
        ("wine", ("class_1",), (178, 13), 71, 1680),
        ("digits", EVEN, (1797, 64), 891, 1),
        ("mnist-5k", EVEN, (5000, 784), 2500, 1),
    ],
)
def test_bundled_sets(name, positive, shape, positives, largest):
    data = load(DataSpec(name, positive=positive))
    assert (data.X.shape, (data.y > 0).sum(), data.X.max()) == (shape, positives, largest)
    assert np.prod(data.image_shape or len(data.feature_names)) == shape[1]


@pytest.mark.parametrize("seed", range(3))
def test_separable_gaussians_stay_separable_at_any_size(seed):
    data = load(DataSpec("gaussians-separable", sample=50_001, test_fraction=0.3, seed=seed))
    assert data.X.shape == (50_001, 2)
    assert (data.y * data.X.sum(axis=1)).min() > 0.499


def test_overlapping_gaussians_need_a_kernel():
    data = load(DataSpec("gaussians-overlap"))
    linear, rbf = (
        SVC(kernel=k, C=3, gamma=0.5).fit(data.X, data.y).score(data.X, data.y) for k in ("linear", "rbf")
    )
    assert len(data.y) == 200
    assert linear + 0.1 < rbf < 0.97
    assert load(DataSpec("gaussians-overlap", seed=1)).X[0, 0] != data.X[0, 0]


def test_mnist_from_the_data_folder(public_data):
    data = load(DataSpec("mnist", positive=EVEN, sample=1000))
    assert (data.X.shape, data.X_test.shape, data.image_shape) == ((1000, 784), (10_000, 784), (28, 28))
    assert ((data.y > 0).sum(), (data.y_test > 0).sum(), data.X.max()) == (492, 4926, 1)


@pytest.fixture
def mirror(tmp_path, write, monkeypatch):
    files = {
        "train-images-idx3-ubyte.gz": struct.pack(">4I2B", 0x803, 2, 1, 1, 0, 255),
        "train-labels-idx1-ubyte.gz": struct.pack(">2I2B", 0x801, 2, 3, 8),
    }
    checksums = {
        write(data, name).name: "md5:" + hashlib.md5(data).hexdigest() for name, data in files.items()
    }
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.delenv("SVM_HARNESS_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setattr(mnist, "MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr(mnist, "CHECKSUMS", checksums)
        yield [tmp_path / name for name in files]
        server.shutdown()


def test_mnist_is_downloaded_once(mirror):
    assert load(DataSpec("mnist")).X.tolist() == [[0], [1]]
    for path in mirror:
        path.unlink()
    assert load(DataSpec("mnist")).y.tolist() == [-1, 1]


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b"other"), lambda path: path.unlink()])
def test_a_failed_download_says_what_to_do(mirror, spoil):
    spoil(mirror[0])
    with pytest.raises(InputError, match=r"(?s)Could not download mnist.*SVM_HARNESS_DATA"):
        load(DataSpec("mnist"))
