"""All of MNIST, from a local folder or a cached download."""

import os
from pathlib import Path

from harness.data.readers import idx
from harness.data.rows import Rows
from harness.data.spec import DataSpec
from harness.errors import InputError

MIRROR = "https://ossci-datasets.s3.amazonaws.com/mnist/"
CHECKSUMS = {
    "train-images-idx3-ubyte.gz": "md5:f68b3c2dcbeaaa9fbdd348bbdeb94873",
    "train-labels-idx1-ubyte.gz": "md5:d53e105ee54ea40749a09fcbcd1e9432",
    "t10k-images-idx3-ubyte.gz": "md5:9fb629c4189551a2d022fa330f9573f3",
    "t10k-labels-idx1-ubyte.gz": "md5:ec29112dd5afa0611ce80d1b7f02629c",
}


def read(name: str, spec: DataSpec) -> Rows:
    root = os.environ.get("SVM_HARNESS_DATA")
    local = Path(root, "mnist") if root else None
    return idx.read(local if local and local.is_dir() else _download())


def _download() -> Path:
    import pooch

    folder = Path(pooch.os_cache("svm-harness"), "mnist")
    try:
        for name, checksum in CHECKSUMS.items():
            pooch.retrieve(MIRROR + name, checksum, fname=name, path=folder)
    except (OSError, ValueError) as error:
        raise InputError(
            f"Could not download mnist ({error}). Put its four IDX files in $SVM_HARNESS_DATA/mnist, "
            "or use mnist-5k, which needs no download."
        ) from error
    return folder
