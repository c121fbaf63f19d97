"""The site, built and served, and a Chromium to open it in. The tests, the benchmark and the screenshot use these."""

import shutil
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from xlreg.hosts.browser.site import open_server, web

PATIENCE_MS = 90_000  # a busy machine may take long to start Python
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def served_site():
    """Gives its folder and its address."""
    with TemporaryDirectory() as folder:
        list(web(folder))
        with open_server(Path(folder), port=0) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            yield Path(folder), f"http://127.0.0.1:{server.server_port}/"
            server.shutdown()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser
        browser.close()


def new_page(browser, width=1360, height=900, **options):
    page = browser.new_page(viewport={"width": width, "height": height}, **options)
    page.set_default_timeout(PATIENCE_MS)
    return page


def settle(page, patience=PATIENCE_MS):
    """Wait for the results of the last change."""
    page.wait_for_selector("body[aria-busy=false]", state="attached", timeout=patience)
