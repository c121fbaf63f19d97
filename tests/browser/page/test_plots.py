import numpy as np
import pytest

from tests.browser.driving import settle
from tests.browser.page.using import CHART, example, give, place_of, press, set_option
from xlreg.hosts.browser.site import page_examples

pytestmark = pytest.mark.system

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
# The green of each pixel of a PNG file, which is most of its brightness.
GREENS = """async (bytes) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
    const ctx = new OffscreenCanvas(image.width, image.height).getContext("2d");
    ctx.drawImage(image, 0, 0);
    return Array.from({ length: image.height }, (_, y) =>
        [...ctx.getImageData(0, y, image.width, 1).data].filter((_, at) => at % 4 === 1).join(" "));
}"""
DOSES = "dose,response\n" + "".join(
    f"{dose},{100 / (1 + 1 / dose) + (run * 7 + at * 3) % 5:.2f}\n"
    for run in range(4)
    for at, dose in enumerate([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100])
)


def test_a_plot_draws_points_that_are_in_no_order(page):
    give(page, "doses.csv", DOSES)
    press(page, "How does y depend on x?", "radio")
    set_option(page, "curve", "4PL")
    plots = page.evaluate(DRAWN)
    assert plots[0]["points"] >= 32 and not [point for plot in plots for point in plot["missing"]]


@pytest.mark.parametrize("title", [each["title"] for each in page_examples()])
def test_every_example_draws_all_its_points_on_a_narrow_screen(page, title):
    page.set_viewport_size({"width": 320, "height": 700})
    example(page, title)
    assert page.text_content("#failure") == "" and page.text_content(".headline")
    plots = page.evaluate(DRAWN)
    assert len(plots) == page.locator("canvas").count() > 0
    assert not [point for plot in plots for point in plot["missing"]]
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_a_long_label_is_drawn_whole(page):
    page.set_viewport_size({"width": 350, "height": 700})
    rows = (f"Number of sales staff: {100 + 40 * (n % 3)},{n % 3 * 9 + n * 7 % 5}\n" for n in range(24))
    give(page, "staff.csv", "Kind of shop,Sales\n" + "".join(rows))
    page.click("#controls > summary")
    press(page, "Do the groups differ?", "radio")
    assert "Number of sales staff: 180" in " ".join(plot["texts"] for plot in page.evaluate(DRAWN))


def test_a_point_is_named_and_a_click_leaves_it_out_and_brings_it_back(page):
    example(page, "Study hours")
    page.locator("canvas").first.hover(position=place_of(page, 7, 88))
    assert page.wait_for_function(f"{CHART}.tooltip.title").json_value() == ["Row 5"]
    for facts in ("5 rows used, 1 left out", "6 rows used, none left out"):
        page.locator("canvas").first.click(position=place_of(page, 7, 88))
        page.wait_for_selector(f".facts:has-text('{facts}')")
        settle(page)


@pytest.mark.parametrize("forced_colors", ["none", "active"])
def test_a_plot_is_light_on_dark_in_a_dark_theme(page, forced_colors):
    page.emulate_media(color_scheme="dark", forced_colors=forced_colors)
    example(page, "Study hours")
    greens = np.loadtxt(page.evaluate(GREENS, list(page.locator("canvas").first.screenshot())))
    assert np.median(greens) < 40
    assert greens[:, :40].max() > 180 and greens[20:-80, 70:-20].max() > 180  # the axis's text, and the fitted line
