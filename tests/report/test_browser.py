import shutil

import pytest

import harness

playwright = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright")
pytestmark = pytest.mark.skipif(
    not shutil.which("chromium"), reason="the browser tests need chromium on PATH"
)

INKED_SHARES = """() => [...document.images].map((image) => {
  const context = new OffscreenCanvas(300, 200).getContext("2d");
  context.drawImage(image, 0, 0, 300, 200);
  const { data } = context.getImageData(0, 0, 300, 200);
  let coloured = 0;
  for (let i = 0; i < data.length; i += 4) coloured += Math.abs(data[i] - data[i + 2]) > 50;
  return coloured / (300 * 200);
})"""


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser):
    """Opens a folder's report. Any error, alert or request for another file fails the test."""
    trouble = []
    page = browser.new_page(offline=True)
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda sent: sent.url.endswith("/report.html") or trouble.append(sent.url))

    def open_report(folder, width=1440):
        page.set_viewport_size({"width": width, "height": 900})
        page.goto((folder / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not trouble


@pytest.mark.parametrize("width", [1440, 390])
def test_the_page_fits_and_its_charts_show_data(visit, study, hostile, width):
    page = visit(study, width)
    shares = page.evaluate(INKED_SHARES)
    assert len(shares) == len(harness.load_report(study).figures) > 5
    assert min(shares) > 0.0005  # Axes and labels are grey, so only data is coloured.
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert hostile in page.inner_text("h1")
    assert page.locator("script").count() == 2


def test_tables_sort_and_filter_and_a_cell_opens(visit, variant):
    def edit(row):
        if row["route"] == "cvxopt:hipo":
            return {"verdict": "inaccurate", "claimed_optimal": True, "message": "<img src=x> went wrong"}
        return {"seconds_total": 0.9 if row["layer"] == "cvxpy" else 2.0}

    log = "</script><script>alert(1)</script><!--"
    harness.write_report(folder := variant(edit, log), formats="html")
    page = visit(folder)
    routes = page.locator("#table-decision tbody tr:visible td:nth-child(2)")
    page.click("#table-decision th:has-text('Median time')")
    assert routes.all_inner_texts() == ["cvxpy:hipo", "cvxopt:structured", "cvxopt:hipo"]
    page.click("#table-decision th:has-text('Median time')")
    assert routes.all_inner_texts() == ["cvxopt:structured", "cvxpy:hipo", "cvxopt:hipo"]

    page.fill("#failures input", "c=7")
    assert page.locator("#table-failures tbody tr:visible").count() == 1

    page.locator("#table-cells button:text('false claim')").first.click()
    assert page.inner_text("#cell-log") == log
    assert page.inner_text("#cell-message") == "<img src=x> went wrong"
    assert "--route=cvxopt:hipo" in page.inner_text("#cell-command")
    assert "primal_feasibility_tolerance" in page.inner_text("#cell-options")
