"""Rebuilds docs/images/web.png: python -m tests.browser.page.screenshot"""

from tests.browser.driving import chromium, new_page, served_site, settle
from tests.needs import ROOT

if __name__ == "__main__":
    with served_site() as (_, address), chromium() as browser:
        page = new_page(browser, width=1360, height=900)
        page.goto(address)
        page.get_by_role("button", name="ELISA").click()
        settle(page)
        for _ in range(5):  # to a point on the curve's steep part, which is then named
            page.locator("canvas").first.press("ArrowLeft")
        page.locator("canvas").first.blur()
        page.screenshot(path=ROOT / "docs/images/web.png")
