import bz2
import gzip
import lzma
import re

import numpy as np
import pytest

from harness.errors import InputError

HEADER = "income,height,town,label\n"
BODY = "1200.5,1.75,Besançon,yes\n-30.25,1.6,New York,no\n980,1.825,Besançon,no\n4000,1.5,New York,yes\n"
CLEAN = HEADER + BODY
X = [[1200.5, 1.75, 1, 0], [-30.25, 1.6, 0, 1], [980, 1.825, 1, 0], [4000, 1.5, 0, 1]]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   ").replace("New York", '"New York"'),
    "decimal commas": EUROPEAN,
    "decimal commas, no header": EUROPEAN.split("\n", 1)[1],
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("4000", "4.000"),
    "thousands spaces": EUROPEAN.replace("1200", "1\xa0200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"').replace("4000", '"4,000"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "bom and crlf": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "decomposed accent": CLEAN.replace("ç", "c\u0327", 1),
    "letter case": CLEAN.replace("yes", "Yes", 1).replace("New York", "new york", 1),
    "blank rows": "\n" + CLEAN.replace("no\n", "no\n\n  \n,,,\n"),
    "title": "Survey of 2024, final\n\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "title with a time": "Exported 12:30\n" + CLEAN,
    "title, no header": "Survey\n" + BODY,
    "comments": "# made by a script\n" + CLEAN + "# end\n",
    "header as a comment": "# " + CLEAN,
    "no header": BODY,
    "numbered header": "0,1,2,3\n" + BODY,
    "years as names": "2019,2020,2021,class\n" + BODY,
    "wavelengths as names": "400,410,420,species\n" + BODY,
    "group names": "Money,Person,,\n" + CLEAN,
    "units": HEADER + "EUR,m,-,-\n" + BODY,
    "totals": CLEAN + "Total,6.675,,\n",
    "sep line": "sep=;\n" + EUROPEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in rows only": HEADER + BODY.replace("\n", ",\n"),
    "padding": CLEAN.replace(",", ", ").replace("New York", '"New York"'),
    "saved index": "".join(f"{n},{row}\n" for n, row in zip(["", *"0123"], CLEAN.splitlines(), strict=True)),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_form_gives_the_clean_result(read, form):
    data = read(FORMS[form])
    assert data.X.tolist() == X
    assert data.y.tolist() == [1, -1, -1, 1]
    assert data.X.flags.c_contiguous
    assert data.feature_names[2].endswith("=Besançon")


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_floats_round_trip(read, separator, mark):
    random = np.random.default_rng(0)
    values = random.normal(size=500) * 10.0 ** random.integers(-100, 100, 500)
    rows = (f"{value!r}{separator}{row % 2}".replace(".", mark) for row, value in enumerate(values.tolist()))
    assert read("\n".join(rows)).X[:, 0].tolist() == values.tolist()


def test_decimal_commas_that_begin_late(read):
    assert read("a;y\n" + "1;0\n2;1\n" * 20_000 + "2,5;1\n").X[-1, 0] == 2.5


def test_a_table_of_text_alone_with_and_without_header(read):
    body = "y,n,left\nn,n,right\ny,y,left\nn,y,right\n"
    assert read(body).X.tolist() == read("tax,roads,party\n" + body).X.tolist()
    assert read(body).X.tolist() == [[0, 1, 1, 0], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 0, 1]]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "is empty"),
        ("\ufeff \n\n", "is empty"),
        (HEADER, "no data rows"),
        ("1\n2\n3\n", "only one column"),
        (bytes(range(8)) * 50, "not a kind of file"),
        (gzip.compress(CLEAN.encode())[:-12], "cannot be read as a compressed file"),
        (CLEAN + "\n5,1.5\n", "row 7 has 2 fields, not 4"),
        (HEADER + "5,1.5\n" + BODY, "row 2 has 2 fields, not 4"),
        ("5,1.5\n" + BODY, "row 1 has 2 fields, not 4"),
        ("a,b,c\n" + BODY, "3 names in its header but 4 fields"),
        (CLEAN.replace("height", "income"), "several columns named income"),
        ("Title\n\n" + CLEAN.replace("980", "98o"), "row 6, column income: '98o' is not a plain number"),
        (BODY.replace("1200.5", "oops"), "row 1, column 1: 'oops'"),
        ("x,label\noops,a\n1,b\n2,a\n3,b\n", "row 2, column x: 'oops'"),
        (re.sub(r"(,1\.\d+)", r"\1 m", CLEAN), "row 2, column height: '1.75 m'"),
        ("x,y\n" + "".join(f"{n}.5,0\n-,1\n-,0\n" for n in range(20)), "row 3, column x: '-'"),
        ('y,x,c\n0,1,u\n1,2,u\n0,3,"v\n1,4,v\n', "row 4 opens a quote that is never closed"),
        (CLEAN.replace("980", "-inf"), "row 4, column income: -inf is infinite"),
        (CLEAN.replace("980", "1e200"), "over the limit of 1e+150"),
        (CLEAN.replace("980", "?").replace("4000", "NA"), "first in row 4: 2 in column income"),
        (CLEAN.replace("New York", "", 1), "1 in column town"),
        ("a;y\n1,234;0\n2,500;1\n", "'1,234' may have a decimal or a thousands comma"),
        ("a;y\n850;0\n1.200;1\n", "'1.200' may have a decimal or a thousands point"),
        (EUROPEAN.replace("1,6", "1.6"), "'1.6' does not use the decimal mark"),
    ],
)
def test_bad_files_name_their_fault(read, contents, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(contents)
