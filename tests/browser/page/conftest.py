import pytest

from tests.browser.driving import new_page, settle


@pytest.fixture(scope="package")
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
    page.emulate_media(color_scheme="light", forced_colors="none")
    page.click("#home")
    settle(page)
    page.set_default_timeout(15_000)  # the engine's work is awaited by `settle`
    yield page
    for request in requests:
        assert request.method == "GET" and "?" not in request.url
        assert request.url.removeprefix("blob:").startswith(site[1])
    assert not errors
