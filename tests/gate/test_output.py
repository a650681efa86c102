from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import harness
from harness.report.comparison import junit as comparison_junit
from harness.report.comparison import markdown as comparison_markdown
from harness.report.comparison import terminal as comparison_terminal

MARKUP = "a|b <b>c</b> [red]*d* [e](f) `g` &amp; \\"
BROKEN = {"verdict": "error", "message": f"{MARKUP}\x1b[2J\x00\n# " + "long " * 40}


def test_the_command_writes_every_format_and_fails(folder, command, tmp_path):
    old, new = folder({}, {}, {}), folder({}, BROKEN | {"software": {"cvxpy": "1.9.0"}})
    done = command("compare", old, new, "--markdown", "out/gate.md", "--junit", "out/gate.xml")
    assert done.returncode == 1
    assert done.stdout.splitlines()[-1] == "Failed, run2 against run1: 1 newly failing."
    assert "| cvxpy | 1.8.0 | 1.8.0, 1.9.0 |" in (tmp_path / "out/gate.md").read_text(encoding="utf-8")
    (suite,) = ElementTree.parse(tmp_path / "out/gate.xml").getroot()
    assert [suite.get(name) for name in ("tests", "failures", "skipped")] == ["3", "1", "1"]
    outcomes = {case.get("name"): case[0].tag for case in suite.iter("testcase")}
    assert outcomes == {"cell0": "system-out", "cell1": "failure", "cell2": "skipped"}


def test_the_command_takes_the_timing_flags(folder, command):
    words = "compare", folder({}), folder({"seconds": [0.2] * 5, "host": "two"}), "--max-slowdown", 1.5
    elsewhere = command(*words)
    assert elsewhere.returncode == 0
    assert "not judged: host was one and is now two" in elsewhere.stdout
    assert command(*words, "--ignore-host").returncode == 1


def test_bad_input_exits_with_2(folder, command, tmp_path):
    old = folder({})
    for words, cause in (([tmp_path], "not a results folder"), ([old, "--junit", tmp_path], "is a folder")):
        done = command("compare", old, *words)
        assert done.returncode == 2
        assert cause in done.stderr


@pytest.mark.parametrize("ratio", [0.2, float("nan"), float("inf")])
def test_a_ratio_that_makes_no_sense_is_refused(folder, ratio):
    with pytest.raises(harness.InputError, match="at least 1"):
        harness.compare(folder({}), folder({}), max_slowdown=ratio)


def test_comparing_nothing_is_no_pass(folder):
    with pytest.raises(harness.InputError, match=r"no cell is measured in both.*only in the old run"):
        harness.compare(folder({}), folder({"name": "other"}))
    with pytest.raises(harness.InputError, match="both are empty"):
        harness.compare(folder(), folder())


def test_users_text_stays_text(folder):
    gate = harness.compare(folder({}), folder(BROKEN, name="<i>_new_"))
    terminal = comparison_terminal.text(gate)
    assert MARKUP in terminal
    assert all(line.isprintable() and len(line) <= 100 for line in terminal.splitlines())

    tokens = MarkdownIt().enable("table").parse(comparison_markdown.text(gate))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert any(MARKUP in child.content for child in inline)

    failure = ElementTree.fromstring(comparison_junit.text(gate)).find(".//failure")
    assert MARKUP in failure.get("message")


def test_many_runs_share_one_table(folder, tmp_path):
    names = [f"a-rather-long-environment-{number}" for number in range(6)]
    runs = [
        folder({"software": {"numpy": f"2.{number}.0"}}, BROKEN if number > 3 else {}, name=name)
        for number, name in enumerate(names)
    ]
    gate = harness.compare(*runs)
    assert gate.table.query("fails")["run"].tolist() == names[4:]
    markdown, terminal = comparison_markdown.text(gate), comparison_terminal.text(gate)
    assert "| newly failing | 0 | 0 | 0 | 1 | 1 |" in markdown
    assert markdown.count("| cell1 |") == 1
    assert str(tmp_path) not in markdown
    assert max(map(len, terminal.splitlines())) <= 100
    assert all(f"2.{number}.0" in terminal for number in range(6))


def test_folders_of_one_name_are_told_apart(folder):
    old, new = folder({}, name="before/quick"), folder({}, name="after/quick")
    gate = harness.compare(old, new, new)
    assert [gate.old, *gate.comparisons] == ["before/quick", "after/quick", "after/quick (2)"]
