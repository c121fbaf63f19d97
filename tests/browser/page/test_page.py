import subprocess
import sys

import openpyxl
import pytest

from tests.browser.driving import settle
from tests.browser.page.using import SALES, example, give, paste, press, set_option
from tests.office import validator_errors
from xlreg import limits
from xlreg.actions.examples import example_path
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.hosts.browser.site import page_examples

pytestmark = pytest.mark.system

SHOPS = "shop,staff,sales\n" + "".join(
    f"{['North', 'South'][n % 2]},{n * 5 % 7},{10 + 30 * (n % 2) + 2 * (n * 5 % 7)}\n" for n in range(14)
)


def drop(page, content):
    """`content` is JavaScript."""
    transfer = page.evaluate_handle("new DataTransfer()")
    transfer.evaluate(f"transfer => transfer.items.add(new File([{content}], 'a.csv'))")
    page.dispatch_event("body", "drop", {"dataTransfer": transfer})
    settle(page)


def downloaded(page, folder, button="#download"):
    with page.expect_download() as download:
        page.click(button)
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "xlreg", "report", *arguments], capture_output=True, text=True)


def numbers(sheet):
    return [cell for row in sheet.iter_rows(values_only=True) for cell in row if isinstance(cell, int | float)]


def title(page):
    return page.text_content("#report h2")


def is_in_view(page, selector):
    box = page.locator(selector).first.bounding_box()
    middle = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    return page.locator(selector).first.evaluate("(it, at) => it.contains(document.elementFromPoint(...at))", middle)


def test_an_example_shows_its_report_and_a_formula_that_gives_the_same(page):
    example(page, "Delivery time")
    assert page.text_content(".headline") == "time = 2.34123 + 1.61591*cases + 0.0143848*distance"
    assert "Row 10" in page.locator(".checks li", has_text="Problem").text_content()
    assert "1.615907" in page.text_content("#report")
    rows = evaluate(open_book(example_path("delivery_time")), page.text_content(".formula code"))
    assert page.text_content(".headline") in [cell for row in rows for cell in row]


def test_the_results_follow_the_controls_and_a_change_can_be_undone(page):
    give(page, "sales.csv", SALES)
    assert page.get_by_role("radio", name="How does y depend on x?").is_checked()
    assert not page.is_visible("#field-transform")
    press(page, "adverts", "checkbox")
    assert title(page) == "Regression of sales on price"
    set_option(page, "transform", "ln")
    assert page.text_content(".headline").startswith("ln(sales) =")
    press(page, "Undo")
    assert page.text_content(".headline").startswith("sales =") and page.input_value("#field-transform") == ""
    press(page, "Back to what xlreg proposed")
    assert title(page) == "Regression of sales on price and adverts"


def test_new_rows_are_typed_or_pasted_into_a_grid(page):
    give(page, "shops.csv", SHOPS)
    press(page, "What will y be for new rows?", "radio")
    page.get_by_label("shop, row 1").select_option("South")
    page.get_by_label("staff, row 1").fill("2.5")
    settle(page)  # the reply to the first change must not disturb the second
    page.keyboard.press("Enter")
    page.get_by_label("shop, row 2").focus()
    paste(page, "North\t3.5\nSouth\t100\n")
    assert page.locator("#grid-predict tbody tr").count() == 4
    shown = page.locator("#report .panel td.number").all_text_contents()
    assert {45, 17, 240} <= {float(text) for text in shown if text.replace(".", "").isdecimal()}


def test_a_refused_cell_is_marked_and_can_be_mended_or_left_out(page):
    paste(page, "x\ty\n1\t2\n2\t4x\n3\t6\n4\t8\n5\t10\n")
    assert is_in_view(page, "#failure") and is_in_view(page, ".refused") and page.is_disabled("#download")
    press(page, "Use row 3", "checkbox")
    assert "4 rows used" in page.text_content(".facts")
    press(page, "Bring back row 3")
    page.get_by_label("B3").fill("4")
    page.keyboard.press("Enter")
    settle(page)
    assert "5 rows used" in page.text_content(".facts") and page.text_content("#failure") == ""


def test_a_refusal_offers_its_cures_as_buttons(page, tmp_path):
    book = openpyxl.load_workbook(example_path("study_hours"))
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "hidden.xlsx")
    give(page, "hidden.xlsx", (tmp_path / "hidden.xlsx").read_bytes())
    press(page, "Use the rows that are shown")
    assert "5 rows used" in page.text_content(".facts")


def test_a_checks_remedy_is_one_click(page):
    example(page, "Designed experiment")
    press(page, "Fit only the effects that stand out")
    assert page.input_value("#field-terms") == "temp + pressure + gate + temp:pressure"
    assert page.locator("#field-x input:checked").count() == 3


def test_on_a_narrow_screen_a_message_or_the_result_appears_beside_the_control(page):
    page.set_viewport_size({"width": 350, "height": 640})
    give(page, "sales.csv", SALES)
    assert is_in_view(page, "#report h2")
    page.click("#controls > summary")
    set_option(page, "terms", "prize")
    assert 'Did you mean "price"' in page.text_content("#failure") and is_in_view(page, "#failure")
    assert page.text_content("#report") == "" and page.is_disabled("#download")
    set_option(page, "terms", "price")
    assert page.text_content("#peek").startswith("sales =") and is_in_view(page, "#peek")
    page.click("#peek")
    assert is_in_view(page, "#report h2") and page.is_enabled("#download")


def test_pasting_the_logo_and_back_keep_the_work(page):
    def is_as_it_was():
        page.wait_for_selector("#report h2:text-is('Regression of sales on price')")
        settle(page)

    give(page, "kept.csv", SALES)
    press(page, "adverts", "checkbox")
    paste(page, "a stray word")
    is_as_it_was()
    paste(page, "größe\tgewicht\n1,5\t4\n2,5\t6\n3,5\t8\n4,5\t10\n")
    assert page.text_content(".headline") == "gewicht = 1 + 2*größe"
    press(page, "Back to kept.csv")
    is_as_it_was()
    page.go_back()
    page.wait_for_selector("#welcome")
    press(page, "kept.csv")
    is_as_it_was()
    press(page, "xlreg")
    page.go_back()
    is_as_it_was()


def test_a_long_fit_can_be_stopped(page):
    rows = (f"{n % 97},{n * n % 89},{n * 7 % 83},{n * 13 % 101}\n" for n in range(15_000))
    give(page, "long.csv", "a,b,c,y\n" + "".join(rows))
    page.click("#more-title")
    page.fill("#field-terms", "poly(a,9)*poly(b,9)*c")
    page.keyboard.press("Enter")
    press(page, "Stop")
    assert "was stopped" in page.text_content("#failure") and page.text_content("#report") == ""
    press(page, "Undo")
    assert title(page) == "Regression of y on a, b and c"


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
    give(page, "sales.csv", SALES)
    page.focus("#field-y")
    tab_to("input[name=x]:checked")
    page.keyboard.press("Space")
    settle(page)
    assert title(page) == "Regression of sales on adverts"
    assert page.evaluate("document.activeElement.parentElement.textContent") == "price"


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


@pytest.mark.parametrize("content", [b"", example_path("blank").read_bytes()[:900]], ids=["empty", "cut short"])
def test_a_file_that_fails_to_open_is_named_and_leaves_no_former_report(page, tmp_path, content):
    drop(page, repr(SALES))
    page.mouse.wheel(0, 2000)
    (tmp_path / "bad.xlsx").write_bytes(content)
    give(page, "bad.xlsx", content)
    assert is_in_view(page, "#failure") and not page.is_visible("#report") and not page.is_visible("#download")
    name, message = page.text_content("#failure").split(": ", 1)
    assert name == "bad.xlsx" and message[:60] in command(tmp_path / "bad.xlsx").stderr


def test_a_file_past_a_limit_is_refused(page):
    drop(page, f"new Uint8Array({limits.BROWSER_FILE_BYTES + 1})")
    assert f"the limit is {limits.BROWSER_FILE_BYTES:,}" in page.text_content("#failure")
    give(page, "wide.csv", (b"1," * 999 + b"1\n") * (limits.BROWSER_CELLS // 1000 + 1))
    assert f"{limits.BROWSER_CELLS:,}" in page.text_content("#failure")


def test_a_users_text_stays_text(page):
    name = "<img src=icon-16.png id=injected>"
    give(page, f"{name}.csv", SALES.replace("price", name).encode())
    assert name in page.text_content("#report h2") and name in page.text_content("#inputs")
    assert name in page.text_content("#data") and name in page.text_content("#works")
    assert page.locator("#injected").count() == 0


def test_an_experiment_is_planned_and_its_filled_sheet_gets_the_right_report(page, tmp_path):
    press(page, "Plan an experiment")
    page.get_by_label("Name, row 1").focus()
    paste(page, "Temp\t150\t200\nTime\t10\t30\nCatalyst\tA\tB\n")
    page.get_by_label("Runs you can afford").fill("16")
    page.get_by_label("What you will measure").fill("Yield")
    press(page, "Show the designs")
    assert page.locator("#plans label").count() > 1
    shown = page.locator("#plans tbody tr").first.locator("> *").all_text_contents()

    book = openpyxl.load_workbook(downloaded(page, tmp_path, "text=Download the run sheet"))
    header, *runs = book.active.iter_rows(max_col=5)
    assert [cell.value for cell in header] == ["Run", "Temp", "Time", "Catalyst", "Yield"]
    assert [float(text) for text in shown[:3]] == [cell.value for cell in runs[0][:3]]
    for run, temp, _, catalyst, result in runs:
        result.value = temp.value / 5 + 8 * (catalyst.value == "B") + run.value * 7 % 5 / 10
    book.save(tmp_path / "filled.xlsx")
    give(page, "filled.xlsx", (tmp_path / "filled.xlsx").read_bytes())
    assert page.get_by_role("radio", name="Which factors matter").is_checked()
    assert "Temp and Catalyst" in page.text_content(".headline")
