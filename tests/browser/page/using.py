"""What a user does on the page, and some data to do it with."""

from tests.browser.driving import settle

SALES = "week,price,adverts,sales\n" + "".join(
    f"w{week},{10 + week % 4},{week * 7 % 11},{100 - 3 * (week % 4) + 2 * (week * 7 % 11) + week * week % 5}\n"
    for week in range(1, 21)
)
CHART = "Chart.getChart(document.querySelector('canvas'))"


def give(page, name, content):
    content = content.encode() if isinstance(content, str) else content
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})
    settle(page)


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")
    settle(page)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def example(page, title):
    page.locator("#examples button").filter(has=page.get_by_text(title, exact=True)).click()
    settle(page)


def set_option(page, name, text):
    box = page.locator(f"#field-{name}")
    if not box.is_visible():
        page.click("#more-title")
    if box.evaluate("box => box.tagName") == "SELECT":
        box.select_option(text)
    else:
        box.fill(text)
        box.press("Enter")
    settle(page)


def place_of(page, x, y):
    """In the first plot."""
    return page.evaluate(f"({{x: {CHART}.scales.x.getPixelForValue({x}), y: {CHART}.scales.y.getPixelForValue({y})}})")
