"""The web page in Chromium, served from this machine: its download, its start, and its work at several sizes."""

import gzip
from statistics import median

from tests.benchmarks.timing import measurements, shown
from tests.browser.driving import chromium, new_page, served_site, settle
from tests.needs import program

# From the click to the frame that shows the new report. It runs in the page, so the test's own messages cost nothing.
TIMED_CLICK = """(control) => new Promise((done) => {
    const start = performance.now();
    new MutationObserver((_, watcher) => {
        if (document.body.ariaBusy === "true") return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done((performance.now() - start) / 1000)));
    }).observe(document.body, { attributeFilter: ["aria-busy"] });
    control.click();
})"""
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime / 1000"


def run(sizes=(25, 10_000, 100_000), rounds=9):
    program("chromium")
    yield ["The web page", "Measured"]
    with served_site() as (folder, address), chromium() as browser:
        files = [path for path in folder.rglob("*") if path.is_file()]
        yield [
            "The whole site, gzipped",
            f"{sum(len(gzip.compress(path.read_bytes())) for path in files) / 1e6:.1f} MB",
        ]

        page = new_page(browser)
        starts = [_start(page, address) for _ in range(1 + min(rounds, 3))]
        yield ["The page shows", shown(median(painted for painted, _ in starts))]
        yield ["From the first visit to an example's report", shown(starts[0][1])]
        yield ["From a later visit to an example's report", shown(median(answered for _, answered in starts[1:]))]

        for rows in sizes:
            lines = ["a,b,c,d,e,y", *(",".join(map(str, row)) for row in measurements(rows, 6).tolist())]
            page.set_input_files(
                "#file", {"name": "a.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()}
            )
            settle(page)
            box = page.get_by_label("e", exact=True)
            # Every second click gives the model its fifth predictor again.
            times = [box.evaluate(TIMED_CLICK) for _ in range(2 * rounds)][1::2]
            assert f"{rows:,} rows used" in page.text_content(".facts")
            yield [f"A refit of {rows:,} × 5, with its whole report drawn", shown(median(times))]
            yield [f"The download of {rows:,} × 5", shown(page.locator("#download").evaluate(TIMED_CLICK))]


def _start(page, address):
    page.goto(address)
    page.get_by_role("button", name="Delivery time").evaluate(TIMED_CLICK)
    answered = page.evaluate("performance.now() / 1000")
    assert page.text_content(".headline").startswith("time =")
    return page.evaluate(PAINTED), answered
