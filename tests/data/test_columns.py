import re

import pytest

from harness.errors import InputError

TABLE = (
    "ID,name,size,colour,Class,weight\n1,ann,1,red,b,5\n2,bob,3,blue,a,6\n3,cy,5,red,b,7\n4,di,7,red,a,8\n"
)


def test_the_label_is_found_and_identifiers_are_left_out(read):
    data = read(TABLE)
    assert data.feature_names == ("size", "weight", "colour=blue", "colour=red")
    assert data.X.tolist() == [[1, 5, 0, 1], [3, 6, 1, 0], [5, 7, 0, 1], [7, 8, 0, 1]]
    assert (data.classes, data.y.tolist()) == (("a", "b"), [1, -1, 1, -1])
    assert data.summary == (
        "data.csv: 4 rows, 4 features (2 from text columns); label Class, positive b (2) against a (2).\n"
        "Left out: column ID (identifier), column name (identifier)."
    )


def test_label_and_ignore_by_name_or_position(read):
    data = read(TABLE, label="Colour", ignore=("3", "class"), positive=("blue",))
    assert (data.feature_names, data.y.tolist()) == (("weight",), [-1, 1, -1, -1])


def test_numeric_labels_are_compared_as_numbers(read):
    assert read("x,y\n1,10\n2,9\n3,10.0\n").y.tolist() == [1, -1, 1]
    assert read("x,y\n1,1\n2,+1\n3,1.0\n4,2\n5,3\n", positive=("+1", "3.0")).y.tolist() == [1, 1, 1, -1, 1]


def test_a_few_recurring_codes_are_categories(read):
    data = read("doors,y\n" + "2,0\n4,1\nmore,1\n" * 5)
    assert data.feature_names == ("doors=2", "doors=4", "doors=more")


def test_true_and_false_are_one_and_zero(read):
    assert read("member,y\nTRUE,0\nfalse,1\nTrue,1\n").X.tolist() == [[1], [0], [1]]


def test_case_tells_short_codes_apart(read):
    assert read("gene,y\n" + "AA,0\nAa,1\naa,1\n" * 2).X.shape == (6, 3)


def test_test_columns_are_matched_by_name_and_scaled_as_in_training(read):
    data = read(TABLE, test="class,Weight,extra,colour,size\na,11,0,green,4\nb,5,0,blue,13\n", scale="minmax")
    assert data.X_test.tolist() == [[0.5, 2, 0, 0], [2, 0, 1, 0]]
    assert data.y_test.tolist() == [-1, 1]


def test_a_test_file_without_header_is_matched_by_position(read):
    assert read(TABLE, test="9,ed,2,blue,a,3\n8,flo,4,blue,a,1\n").X_test.tolist() == [
        [2, 3, 1, 0],
        [4, 1, 1, 0],
    ]


GAPS = "x,c,y\n1,u,0\n?,v,1\n5,,1\n6,v,1\n100,u,NA\n"


def test_missing_rows_are_dropped(read):
    data = read(GAPS, missing="drop")
    assert data.X.tolist() == [[1, 1, 0], [6, 0, 1]]
    assert "3 rows with missing values" in data.summary


def test_imputing_learns_from_training_rows_and_never_invents_a_label(read):
    data = read(GAPS, test="x,c,y\n,,1\n50,u,0\n", missing="impute")
    assert data.X.tolist() == [[1, 1, 0], [4, 0, 1], [5, 0, 1], [6, 0, 1]]
    assert data.X_test.tolist() == [[4, 0, 1], [50, 1, 0]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "color"}, "no column 'color'. Did you mean colour?"),
        ({"label": "size"}, "4 label values: 1 (1 row), 3 (1 row), 5 (1 row), 7 (1 row)"),
        ({"label": "size", "ignore": ("size",)}, "both --label and --ignore"),
        ({"ignore": ("size", "colour", "weight")}, "no feature columns"),
        ({"positive": ("c",)}, "has no label c. Its labels are a (2 rows), b (2 rows)"),
        ({"positive": ("a", "b")}, "only one class"),
        ({"test": "size,colour,Class\n1,red,a\n"}, "lacks the training data's column weight"),
        ({"test": TABLE.replace(",a,", ",c,")}, "row 3: the label 'c' is not among the training labels a, b"),
        ({"test": TABLE.replace(",7\n", ",x\n")}, "test.csv, row 4, column weight: 'x'"),
        ({"test": TABLE, "test_fraction": 0.5}, "not both"),
        ({"test_fraction": 1}, "below 1"),
        ({"test_fraction": 0.9}, "leaves 0 of 4 rows"),
        ({"sample": 5}, "--sample 5 is more than the 4 rows"),
        ({"sample": 1}, "at least 2"),
        ({"seed": -1}, "--seed must be"),
        ({"scale": "unit"}, "one of none, standard, minmax"),
    ],
)
def test_bad_options_name_their_fault(read, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(TABLE, **options)


def test_one_class_after_dropping(read):
    with pytest.raises(InputError, match=r"only one class: 1 \(2 rows\)"):
        read("x,y\n?,0\n2,1\n3,1\n", missing="drop")


def test_keys_dates_and_names_entered_twice_are_left_out(read):
    rows = [f"{900 + i},{i % 3},2026-03-{1 + i % 15:02},name {i}x,{i},{i % 2}" for i in range(40)]
    data = read("\n".join(["customer_id,storeId,signup,name,paid,y", *rows, rows[0]]))
    assert data.feature_names == ("storeId", "paid")
    assert "customer_id (identifier), column signup (dates), column name (identifier)" in data.summary


def test_a_column_that_dwarfs_the_others_is_named_unless_scaled(read):
    table = "a,code,b,y\n1,90000,2,0\n2,10000,1,1\n3,50000,5,1\n"
    assert "Column code dwarfs" in read(table).summary
    assert "dwarfs" not in (scaled := read(table, scale="standard").summary)
    assert "standard scaling" in scaled


def test_a_likelier_label_is_suggested(read):
    with pytest.raises(InputError, match="did you mean --label sick"):
        read("sick,a,b\nyes,1,0.1\nno,2,0.2\nno,3,0.3\n")
