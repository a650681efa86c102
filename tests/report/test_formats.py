import csv
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup

import harness
from harness.report.formats import latex


@pytest.fixture(scope="module")
def published(study, tmp_path_factory):
    harness.write_report(study, out=(out := tmp_path_factory.mktemp("published")))
    return out


def test_markdown_keeps_names_as_text_and_finds_its_images(published, hostile):
    markdown_it = pytest.importorskip("markdown_it", reason="rendering Markdown needs markdown-it-py")
    rendered = markdown_it.MarkdownIt().enable("table").render((published / "report.md").read_text("utf-8"))
    page = BeautifulSoup(rendered, "html.parser")
    assert not page.select("script, a, em, b")
    assert sum(cell.text.startswith(hostile) for cell in page.select("td")) >= 6
    images = {published / image["src"] for image in page.select("img")}
    assert images and images == set(published.glob("figures/*"))


def test_csv_holds_no_formula(published, hostile):
    with (published / "results.csv").open(encoding="utf-8", newline="") as file:
        assert {row["dataset"] for row in csv.DictReader(file)} == {f"'{hostile}"}


def test_no_file_names_a_path_of_this_machine(published, study):
    for path in published.glob("*.*"):
        assert str(study.parent.parent) not in path.read_text("utf-8")


def test_latex_keeps_names_as_text(published):
    assert latex.escape(r"a_b&c \x{} <% 数") == r"a\_b\&c \textbackslash{}x\{\} \textless{}\% (U+6570)"
    text = (published / "report.tex").read_text("utf-8")
    assert r"a\_b\&c" in text
    assert not any(raw in text for raw in (r"\input", "<script>", "a_b"))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling the tables needs pdflatex")
def test_latex_compiles(published, tmp_path):
    command = [
        "pdflatex",
        "-draftmode",
        "-halt-on-error",
        "-interaction=nonstopmode",
        str(published / "report.tex"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
