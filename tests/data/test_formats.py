import gzip
import io
import re
import struct
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from harness.data import limits
from harness.data.loading import load
from harness.data.spec import DataSpec
from harness.errors import InputError

ROWS = [["x", "kind", "y"], [0.125, "u", "no"], [2, "v", "yes"], [-3.5, "u", "yes"]]
X = [[0.125, 1, 0], [2, 0, 1], [-3.5, 1, 0]]
ARFF = """% A comment
@RELATION two words
@attribute 'the x'\tINTEGER
@attribute kind{1, 2}
@attribute seen date "yyyy-MM-dd"
@attribute y {no, yes}
@data
0.125,1,2020-01-01,no
% Another
2,2,2020-01-02,yes
{0 -3.5, 2 2020-01-03, 3 yes}
"""


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


def npz(**arrays):
    return saved(lambda file: np.savez_compressed(file, **arrays))


def idx(shape, values):
    return struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape) + bytes(values)


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return file.getvalue()


FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0], index=[7, 3, 5])
TABLES = {
    "xlsx": workbook(data=ROWS),
    "xlsx with notes": workbook(notes=[["By", "me"], ["For", "you"]], data=ROWS),
    "xlsx with a title and a margin": workbook(
        data=[[], [None, "Title"], [], *([None, *row] for row in ROWS)]
    ),
    "xlsx with a number as text": workbook(data=[*ROWS[:2], [" 2", "v", "yes"], [], ROWS[3]]),
    "parquet": saved(FRAME.to_parquet),
    "parquet with categories": saved(FRAME.astype({"kind": "category", "y": "category"}).to_parquet),
    "arff": ARFF,
    "packed arff": gzip.compress(ARFF.replace("\n", "\r\n").encode()),
}


@pytest.mark.parametrize("form", TABLES)
def test_every_table_format_gives_the_same_rows(read, form):
    data = read(TABLES[form])
    assert (data.X.tolist(), data.y.tolist()) == (X, [-1, 1, 1])


def test_a_sheet_is_chosen_by_name(read):
    book = workbook(old=ROWS[:3], new=ROWS)
    assert read(book, sheet="New").X.tolist() == X
    with pytest.raises(InputError, match=r"sheets old, new\. Choose one with --sheet"):
        read(book)
    with pytest.raises(InputError, match="no sheet 'newer'"):
        read(book, sheet="newer")


def test_libsvm_with_comments_and_a_row_without_features(read):
    data = read("# made, by hand\n+1 1:0.1 3:2 # one\n\n-1\n1.0 qid:4 2:-1e-3 3:0\n")
    assert data.X.toarray().tolist() == [[0.1, 0, 2], [0, 0, 0], [0, -0.001, 0]]
    assert (data.X.nnz, data.X.indices.dtype, data.X.has_canonical_format) == (3, np.int32, True)
    assert data.y.tolist() == [1, -1, 1]


@pytest.mark.parametrize(
    ("test", "train_row", "test_row", "padding"),
    [
        ("1 1:7\n", [5, 0], [7, 0], 0),
        ("1 3:7\n", [5, 0, 0], [0, 0, 7], 1),
        ("1 0:7\n", [0, 5, 0], [7, 0, 0], 1),
    ],
)
def test_libsvm_files_get_the_same_columns(read, test, train_row, test_row, padding):
    data = read("1 1:5\n-1 2:6\n", test=test)
    assert data.X.toarray()[0].tolist() == train_row
    assert (data.X_test.toarray()[0].tolist(), data.padding) == (test_row, padding)


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
def test_a_large_index_costs_no_memory(read, scale):
    read("1 1:1\n-1 2:1\n")
    tracemalloc.start()
    data = read("1 1:1 90000000:4\n-1 2:1\n" * 5, scale=scale, missing="impute", sample=4, test_fraction=0.2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert data.X.shape == (4, 90_000_000)
    assert data.X.data.max() == (4 if scale == "none" else 1)
    assert peak < 5e6


def test_npz_with_its_own_test_set(read):
    data = read(npz(X=[[1, 2], [3, 4]], y=["b", "a"], X_test=[[5, 6]], y_test=["a"]))
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 2], [3, 4]], [1, -1])
    assert (data.X_test.tolist(), data.y_test.tolist()) == ([[5, 6]], [-1])


def test_an_idx_folder(write, tmp_path):
    write(gzip.compress(idx((2, 1, 2), [0, 255, 51, 102])), "train-images-idx3-ubyte.gz")
    write(idx((2,), [7, 3]), "train-labels-idx1-ubyte")
    write(idx((1, 1, 2), [255, 0]), "t10k-images.idx3-ubyte")
    with pytest.raises(InputError, match="without t10k-labels-idx1-ubyte"):
        load(DataSpec(tmp_path))
    write(idx((1,), [3]), "t10k-labels.idx1-ubyte")
    data = load(DataSpec(tmp_path))
    assert (data.X.tolist(), data.y.tolist(), data.image_shape) == ([[0, 1], [0.2, 0.4]], [1, -1], (1, 2))
    assert (data.X_test.tolist(), data.y_test.tolist()) == ([[1, 0]], [-1])
    for shape, message in (((2**31, 28, 28), "over the limit"), ((2, 2, 2), "announces 8 values but has 4")):
        write(idx(shape, [0] * 4), "train-images-idx3-ubyte.gz")
        with pytest.raises(InputError, match=message):
            load(DataSpec(tmp_path))


def far_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    return saved(book.save)


def huge_npy():
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**9, 10**6)}
    array = saved(lambda file: np.lib.format.write_array_header_1_0(file, header))
    return zipped({"X.npy": array, "y.npy": array})


BAD = {
    "row 3: could not convert": lambda: "1 1:1\n\n-1 1:x\n",
    "row 2: Feature indices": lambda: "1 1:1\n-1 2:1 1:1\n",
    "row 3, column 4: inf is infinite": lambda: "# c\n1 1:1\n-1 4:inf\n",
    "1 in column 4": lambda: "1 1:1\n-1 4:nan\n",
    "row 2: a feature index is over the limit": lambda: "1 1:1\n-1 2000000000:1\n",
    "row 1: a feature index is over the limit": lambda: "1 99999999999999999999:1\n-1 1:1\n",
    "row 10, column the x": lambda: ARFF.replace("2,2,", "inf,2,"),
    "at line 10": lambda: ARFF.replace("2,2,", "2,3,"),
    "row 3, column x: '#DIV/0!'": lambda: workbook(data=[*ROWS[:2], ["#DIV/0!", "u", "no"], ROWS[3]]),
    "cannot be read as a workbook": lambda: TABLES["xlsx"][:-100],
    "cannot be read as Parquet": lambda: TABLES["parquet"][:-20],
    "column x holds neither": lambda: saved(FRAME.assign(x=[[1], [2], [3]]).to_parquet),
    "holds a, b, but not X and y": lambda: npz(a=[1], b=[2]),
    "Object arrays cannot be loaded": lambda: npz(X=np.array([[{}], [{}]]), y=[0, 1]),
    "cannot be read as arrays": huge_npy,
    "1,048,576 rows by 16,384 columns": far_cell,
    "over a table's limit of 100,000": lambda: ("1," * 100_001 + "1\n") * 2,
    "10,001 categories": lambda: "c,y\n" + "".join(f"c{n},0\nc{n},1\n" for n in range(10_001)),
    "Column c alone has 9,000": lambda: "c,y\n" + "".join(f"c{n},0\nc{n},1\n" * 2 for n in range(9000)),
}


@pytest.mark.parametrize("message", BAD)
def test_bad_files_name_their_fault(read, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(BAD[message]())


BOMBS = {
    "gzip": lambda: gzip.compress(b"0,0\n" * 2**21),
    "xlsx": lambda: zipped({"xl/worksheets/sheet1.xml": b" " * 2**23}),
    "npz": lambda: npz(X=np.zeros((2**10, 2**10)), y=np.zeros(2**10)),
    "parquet": lambda: saved(pd.DataFrame(np.zeros((2**21, 2), np.int8), columns=["x", "y"]).to_parquet),
}


@pytest.mark.parametrize("form", BOMBS)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused(read, monkeypatch, form):
    monkeypatch.setattr(limits, "ANY_RATIO_BYTES", 2**20)
    with pytest.raises(InputError, match="200 times its size"):
        read(BOMBS[form]())
