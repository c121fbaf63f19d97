import subprocess
import sys

import openpyxl
import pytest

from tests.browser.driving import new_page, settle
from tests.office import validator_errors
from xlreg import limits
from xlreg.actions.examples import example_path
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.hosts.browser.examples import page_examples

pytestmark = pytest.mark.system

SALES = "week,price,adverts,sales\n" + "".join(
    f"w{week},{10 + week % 4},{week * 7 % 11},{100 - 3 * (week % 4) + 2 * (week * 7 % 11) + week * week % 5}\n"
    for week in range(1, 21)
)


@pytest.fixture(scope="module")
def opened(browser, site):
    page, requests, errors = new_page(browser, permissions=["clipboard-read", "clipboard-write"]), [], []
    page.context.on("request", requests.append)
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(site[1])
    yield page, requests, errors
    page.close()


@pytest.fixture
def page(opened, site):
    """Whatever a test does, the page asks only for the site's own files, and sends nothing."""
    page, requests, errors = opened
    page.set_viewport_size({"width": 1360, "height": 900})
    page.click("#home")
    yield page
    for request in requests:
        assert request.method == "GET" and "?" not in request.url
        assert request.url.removeprefix("blob:").startswith(site[1])
    assert not errors


def give(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
    settle(page)


def drop(page, content):
    """`content` is JavaScript."""
    transfer = page.evaluate_handle("new DataTransfer()")
    transfer.evaluate(f"transfer => transfer.items.add(new File([{content}], 'a.csv'))")
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})
    settle(page)


def example(page, title):
    page.locator("#examples button").filter(has=page.get_by_text(title, exact=True)).click()
    settle(page)


def set_option(page, name, text):
    box = page.locator(f"#field-{name}")
    for fold in page.locator("details:not([open])").filter(has=box).all()[::-1]:
        fold.evaluate("fold => fold.open = true")
    if box.evaluate("box => box.tagName") == "SELECT":
        box.select_option(text)
    else:
        box.fill(text)
        box.press("Enter")
    settle(page)


def downloaded(page, folder):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "xlreg", "report", *arguments], capture_output=True, text=True)


def numbers(sheet):
    return [cell for row in sheet.iter_rows(values_only=True) for cell in row if isinstance(cell, int | float)]


def test_an_example_shows_its_report_and_a_formula_that_gives_the_same(page):
    example(page, "Delivery time")
    assert page.text_content(".headline") == "time = 2.34123 + 1.61591*cases + 0.0143848*distance"
    assert page.locator(".figures dd").all_text_contents() == ["0.95959", "3.2595", "< 0.0001"]
    assert "Row 10" in page.locator(".checks li", has_text="Problem").text_content()
    assert "1.615907" in page.get_by_role("group", name="Coefficients").text_content()
    rows = evaluate(open_book(example_path("delivery_time")), page.text_content(".formula code"))
    assert page.text_content(".headline") in [cell for row in rows for cell in row]


@pytest.mark.parametrize("title", [each["title"] for each in page_examples()])
def test_every_example_gives_a_report_that_fits_a_task_pane(page, title):
    page.set_viewport_size({"width": 320, "height": 700})
    example(page, title)
    assert page.text_content("#failure") == ""
    assert page.text_content(".headline")
    assert {point for plot in page.evaluate(DRAWN) for point in plot["missing"]} == set()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_results_follow_the_controls(page):
    give(page, "sales.csv", SALES.encode())
    assert page.text_content("#report h2") == "Regression of sales on price and adverts"
    page.get_by_label("adverts", exact=True).uncheck()
    settle(page)
    assert page.text_content("#report h2") == "Regression of sales on price"
    set_option(page, "transform", "ln")
    assert page.text_content(".headline").startswith("ln(sales) =")
    set_option(page, "predict", "11.5; 12.5")
    assert page.get_by_role("group", name="Predictions").locator("tbody tr").count() == 2
    page.click("#reset")
    settle(page)
    page.get_by_label("Explain (y)").select_option(label="price")
    settle(page)
    assert page.text_content("#report h2") == "Regression of price on adverts and sales"


def test_another_sheet_starts_afresh(page):
    example(page, "Anscombe's quartet")
    set_option(page, "transform", "ln")
    page.get_by_label("Sheet").select_option("Set 3")
    settle(page)
    assert "'Set 3'!" in page.text_content(".facts")
    assert page.text_content(".headline").startswith("y = 3.00")


def test_a_wrong_option_names_its_cause_and_leaves_no_stale_report(page):
    give(page, "sales.csv", SALES.encode())
    set_option(page, "terms", "prize")
    assert 'Did you mean "price"' in page.text_content("#failure")
    assert page.text_content("#report") == "" and page.is_disabled("#download")
    set_option(page, "terms", "price")
    assert page.text_content("#failure") == "" and page.is_enabled("#download")


def test_pointing_at_a_point_names_its_row(page):
    example(page, "Study hours")
    chart = "Chart.getChart(document.querySelector('canvas'))"
    place = page.evaluate(f"({{x: {chart}.scales.x.getPixelForValue(7), y: {chart}.scales.y.getPixelForValue(88)}})")
    page.locator("canvas").first.hover(position=place)
    assert page.wait_for_function(f"{chart}.tooltip.title").json_value() == ["Row 5"]


# What each chart was given, and what reached its canvas.
DRAWN = """() => {
    dispatchEvent(new Event("beforeprint"));
    return Object.values(Chart.instances).map((chart) => {
        const [painted, texts] = [new Set(), []];
        for (const { data } of chart.getSortedVisibleDatasetMetas())
            for (const point of data) point.draw = () => painted.add(point);
        const { ctx } = chart;
        ctx.fillText = (text) => texts.push(text);
        chart.draw();
        const missing = chart.data.datasets.flatMap(({ data, label }, at) =>
            data.flatMap(({ x, y }, index) => {
                const point = chart.getDatasetMeta(at).data[index];
                const isPlaced = Math.hypot(
                    point.x - chart.scales.x.getPixelForValue(x), point.y - chart.scales.y.getPixelForValue(y)) < 0.5;
                const isDrawn = isPlaced && painted.has(point) && !point.skip;
                return isDrawn || !Number.isFinite(x + y) ? [] : [`${label} (${x}, ${y})`];
            }));
        return { title: chart.canvas.ariaLabel, missing, texts: texts.join(" "), points: painted.size };
    });
}"""
DOSES = "dose,response\n" + "".join(
    f"{dose},{100 / (1 + 1 / dose) + (run * 7 + at * 3) % 5:.2f}\n"
    for run in range(4)
    for at, dose in enumerate([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100])
)


def test_a_plot_draws_points_that_are_in_no_order(page):
    give(page, "doses.csv", DOSES.encode())
    set_option(page, "curve", "4PL")
    plots = page.evaluate(DRAWN)
    assert plots[0]["points"] >= 32 and not [point for plot in plots for point in plot["missing"]]


def test_it_works_by_keyboard(page):
    def tab_to(selector):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    titles = [each["title"] for each in page_examples()]
    tab_to(f"#examples button:nth-child({titles.index('Study hours') + 1})")
    page.keyboard.press("Enter")
    settle(page)
    tab_to("canvas")
    page.keyboard.press("ArrowLeft")
    assert page.locator("figure [role=status]").first.text_content() == "Row 7, hours: 10, marks: 95"
    give(page, "sales.csv", SALES.encode())
    page.focus("#y")
    tab_to("input[name=x]:checked")
    page.keyboard.press("Space")
    settle(page)
    assert page.text_content("#report h2") == "Regression of sales on adverts"
    assert page.evaluate("document.activeElement.parentElement.textContent") == "price"


def test_pasted_cells_and_a_dropped_file_are_fitted(page):
    page.evaluate("text => navigator.clipboard.writeText(text)", "größe\tgewicht\n1,5\t4\n2,5\t6\n3,5\t8\n4,5\t10\n")
    page.keyboard.press("Control+V")
    page.wait_for_selector("#workspace")
    settle(page)
    assert page.text_content(".headline") == "gewicht = 1 + 2*größe"
    drop(page, repr(SALES))
    assert page.text_content("#report h2") == "Regression of sales on price and adverts"


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_the_download_is_valid_and_has_the_commands_numbers(page, tmp_path, kind):
    source = tmp_path / f"data.{kind}"
    source.write_bytes(example_path("delivery_time").read_bytes() if kind == "xlsx" else SALES.encode())
    give(page, source.name, source.read_bytes())
    set_option(page, "errors", "HC3")
    path = downloaded(page, tmp_path)
    assert path.name == "data-report.xlsx"
    assert validator_errors(path) == []

    assert command(source, "--errors", "HC3", "-o", tmp_path / "native.xlsx").returncode == 0
    ours, native = (openpyxl.load_workbook(each, data_only=True) for each in (path, tmp_path / "native.xlsx"))
    assert ours.sheetnames == native.sheetnames
    for sheet in native:
        assert numbers(ours[sheet.title]) == pytest.approx(numbers(sheet), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize(
    "content", [b"", example_path("blank").read_bytes()[:900], b"x,y\n1,2\n2,3x\n3,5\n4,9\n"], ids=len
)
def test_a_bad_file_gets_the_commands_message(page, tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    give(page, "bad.csv", content)
    assert page.is_visible("#failure")
    assert page.text_content("#failure")[:60] in command(tmp_path / "bad.csv").stderr


def test_a_file_past_a_limit_is_refused(page):
    drop(page, f"new Uint8Array({limits.BROWSER_FILE_BYTES + 1})")
    assert f"the limit is {limits.BROWSER_FILE_BYTES:,}" in page.text_content("#failure")
    give(page, "wide.csv", (b"1," * 999 + b"1\n") * (limits.BROWSER_CELLS // 1000 + 1))
    assert f"{limits.BROWSER_CELLS:,}" in page.text_content("#failure")


def test_a_users_text_stays_text(page):
    name = "<img src=icon-16.png id=injected>"
    give(page, f"{name}.csv", SALES.replace("price", name).encode())
    assert name in page.text_content("#report h2") and name in page.text_content("#columns")
    assert page.locator("#injected").count() == 0
