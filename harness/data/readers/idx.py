"""Folders of IDX files, as MNIST and its look-alikes are published."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harness.data.limits import check_cells
from harness.data.paths import idx_files
from harness.data.readers.packing import contents
from harness.data.rows import Rows
from harness.data.words import Words
from harness.errors import InputError


def read(folder: Path) -> Rows:
    origin, files = folder.resolve().name, idx_files(folder)
    test = _rows(f"{origin} (test set)", *files[2:]) if files[2:] else None
    return replace(_rows(origin, *files[:2]), test=test)


def _rows(origin: str, image_file: Path, label_file: Path) -> Rows:
    images, labels = _array(image_file, 3), _array(label_file, 1)
    count, height, width = images.shape
    if count != len(labels):
        raise InputError(
            f"{image_file.name} has {count:,} images but {label_file.name} has {len(labels):,} labels."
        )
    return Rows(
        origin, images.reshape(count, -1), Words.of_numbers(labels), divisor=255, image_shape=(height, width)
    )


def _array(path: Path, dimensions: int) -> NDArray[np.uint8]:
    data, start = contents(path), 4 + 4 * dimensions
    if len(data) <= start or data[:4] != bytes([0, 0, 8, dimensions]):
        raise InputError(f"{path.name} is not an IDX file of unsigned bytes in {dimensions} dimensions.")
    shape = np.frombuffer(data, ">u4", dimensions, offset=4).tolist()
    check_cells(path.name, shape[0], math.prod(shape[1:]), "Its header may be damaged.")
    if math.prod(shape) != len(data) - start:
        raise InputError(
            f"{path.name} announces {math.prod(shape):,} values but has {len(data) - start:,}. Copy it again."
        )
    return np.frombuffer(data, np.uint8, offset=start).reshape(shape)
