"""What the page's engine makes of a user's clicks, tried here without a browser."""

import json
import re
from io import BytesIO

import openpyxl
import pytest

from tests.needs import shared
from xlreg.actions.examples import example_path
from xlreg.files.book import Book
from xlreg.files.evaluate import evaluate
from xlreg.hosts.browser.engine.page.requests import Page
from xlreg.hosts.browser.site import page_examples

EXAMPLES = {each["name"]: each["chosen"] for each in page_examples()}
TABLE = "a,b,w,y\n" + "".join(f"{n * 3 % 7},{n * n % 11},{1 + n % 3},{n * 5 % 13}\n" for n in range(12))
STANDARDS = "conc,area\n" + "".join(f"{n},{1000 * n}\n" for n in (0.1, 0.5, 1, 5, 10, 20))


class User:
    """Sends what static/page/workspace.js would, through JSON."""

    def __init__(self, content, name="data.csv", chosen=None):
        self.page, self.content = Page(), content.encode() if isinstance(content, str) else content
        self.page.open(name, len(self.content), self.content)
        self.view = self._shown(chosen or {})

    def _shown(self, chosen):
        return json.loads(json.dumps(self.page.show(chosen), allow_nan=False))

    def change(self, **change):
        self.view = self._shown(self.page.change(self.view["chosen"], change)["chosen"])
        return self.view

    def control(self, name):
        return next(each for each in self.view["inputs"] + self.view["more"] if each["name"] == name)

    def picked(self):
        return self.control("y")["picked"], self.control("x")["picked"]

    def column(self, label):
        report = self.view["report"]
        blocks = [*report["below"], *(block for section in report["sections"] for block in section["blocks"])]
        texts = next(each["texts"] for block in blocks for each in block.get("columns", ()) if each["label"] == label)
        return [float(text.replace(",", "").replace("−", "-")) for text in texts]

    def row(self, number):
        return next(row for row in self.view["data"]["rows"] if row["number"] == number)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), BytesIO()
    book.remove(book.active)
    for name, text in sheets.items():
        header, *lines = (line.split(",") for line in text.splitlines())
        sheet = book.create_sheet(name)
        for row in (header, *([float(cell) if cell[-1].isdigit() else cell for cell in line] for line in lines)):
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def example(name):
    return User(example_path(name).read_bytes(), f"{name}.xlsx", EXAMPLES[name])


@pytest.mark.parametrize(
    ("name", "change", "task", "function"),
    [
        ("forecasting", {}, "forecast", "AHEAD"),
        ("calibration", {}, "calibrate", "CALIBRATE"),
        ("elisa", {}, "calibrate", "CALIBRATE"),
        ("two_methods", {}, "agreement", "AGREEMENT"),
        ("stability", {}, "shelf life", "SHELFLIFE"),
        ("pay_study", {"task": "explain", "group": "grade", "x": ["years"]}, "explain", "GROUPS"),
    ],
)
def test_the_formula_gives_the_answer_that_stands_above_it(name, change, task, function):
    user = example(name)
    view = user.change(**change)
    assert view["task"] == task and view["formula"].startswith(f"=REG.{function}(")
    rows = evaluate(Book("a.xlsx", user.content), view["formula"])
    given = [cell for row in rows[1:] for cell in row[1:] if isinstance(cell, float)]
    tables = [block for block in view["report"]["below"] if block["kind"] == "table"]
    texts = [text for table in tables for column in table["columns"] for text in column["texts"]]
    shown = [text.replace(",", "").replace("−", "-") for text in [*texts, *dict(view["report"]["figures"]).values()]]
    # Whole numbers, such as counts of rows, could agree by chance.
    numbers = [float(text) for text in shown if re.fullmatch(r"-?(\d*\.\d+|\d{4,})", text)]
    assert sum(pytest.approx(number, rel=2e-3) in given for number in numbers) >= min(len(given), len(numbers)) / 2 > 0


def test_only_the_tasks_inputs_stand_outside_more_options_and_none_is_in_both():
    user = User(TABLE)
    for task, _ in user.view["tasks"]:
        view = user.change(task=task)
        own, more = ([each["name"] for each in view[part]] for part in ("inputs", "more"))
        assert view["task"] == task and 2 <= len(own) <= 5
        assert len({*own, *more}) == len(own + more) and {"y", "x", "terms", "group"} <= {*own, *more}


def test_the_groups_to_compare_and_their_control_are_picked_from_lists():
    user = example("pay_study")
    user.change(between="grade")
    assert [name for name, _ in user.control("between")["options"]] == ["grade", "sex", "years"]
    assert [name for name, _ in user.control("control")["options"]] == ["", "Analyst", "Lead", "Senior"]
    assert not user.change(control="Lead")["failure"] and not user.change(between="sex")["failure"]


def test_another_task_drops_the_last_ones_question_and_keeps_the_rest():
    user = User(TABLE)
    user.change(task="forecast", ahead="3", level="90%")
    assert user.change(task="explain")["chosen"] == {"sheet": "data", "task": "explain", "level": "90%"}


def test_the_ticks_of_x_show_the_terms_and_a_click_changes_them():
    user = User(TABLE)
    user.change(x=["a", "b", "w"])
    user.change(terms="poly(a,2) + a:b")
    assert user.picked() == (["y"], ["a", "b"])
    assert [column["role"] for column in user.view["data"]["columns"]] == ["x", "x", "", "y"]
    user.change(x=["a"])
    assert user.picked() == (["y"], ["a"]) and user.control("terms")["value"] == "a + a^2"
    user.change(x=["a", "w"])
    assert user.picked() == (["y"], ["a", "w"]) and user.control("terms")["value"] == "a + a^2 + w"
    user.change(y=["w"])
    assert user.picked() == (["w"], ["a"]) and not user.view["failure"]


def test_changing_y_keeps_the_other_choices():
    user = User(TABLE)
    user.change(x=["a", "b"], errors="HC3")
    user.change(row=4)
    user.change(y=["w"])
    assert user.picked() == (["w"], ["a", "b"])
    user.change(y=["a"])
    assert user.picked() == (["a"], ["b"])
    assert user.control("errors")["value"] == "HC3" and not user.row(4)["is_in"]
    assert "Tick at least one column for “What may explain it (x)”" in user.change(x=[])["failure"]
    assert user.picked() == (["a"], [])


def test_a_header_with_a_semicolon_can_be_ticked():
    user = User(workbook(Data=TABLE.replace("a,", "a; c,", 1)), "a.xlsx")
    (typed, name), *_ = user.control("x")["columns"]
    assert name == "a; c" and user.change(x=[typed, "b"])["report"]["title"] == "Regression of y on a; c and b"


def test_a_click_on_a_row_adds_to_the_rows_that_a_column_leaves_out():
    lines = TABLE.splitlines()
    user = User("\n".join([f"odd,{lines[0]}", *(f"{str(n == 2).upper()},{line}" for n, line in enumerate(lines[1:]))]))
    user.change(exclude="odd")
    assert user.change(row=7)["data"]["left_out"] == [4, 7] and user.picked()[1] == ["a", "b", "w"]
    assert user.change(row=4)["data"]["left_out"] == [7]


def test_a_row_that_xlreg_left_out_says_why_and_cannot_be_ticked():
    row = User(TABLE + "1,,2,3\n").row(14)
    assert (row["is_in"], row["can_change"], row["note"]) == (False, False, 'Left out: "b" is missing')


def test_plotted_rows_have_the_names_that_the_sheet_gives_them():
    user = User("town,x,y\nAyr,1,3\nEly,4,2\nRye,6,8\nUsk,7,7\nWem,11,14\n")
    assert user.view["labels"] == {"2": "Ayr", "3": "Ely", "4": "Rye", "5": "Usk", "6": "Wem"}
    assert User(TABLE).view["labels"] == {}


def test_a_wild_row_that_is_left_out_does_not_flatten_the_plot():
    user = User("x,y\n1,2\n2,4.1\n3,5.9\n4,8000\n5,10.2\n6,11.8\n")
    user.change(row=3)
    plot = user.change(row=5)["report"]["plot"]
    assert plot["series"][-1]["names"] == ["Row 3, left out"] and plot["y"]["high"] < 20


def test_the_data_opens_at_a_refused_cell_however_far_down():
    view = User("x,y\n" + "".join(f"{n},{'4x' if n == 700 else n * n % 17}\n" for n in range(1000))).view
    rows = view["data"]["rows"]
    assert rows[0]["is_header"] or rows[0]["number"] > 600
    assert [(row["number"], text) for row in rows for text, kind in row["cells"] if "refused" in kind] == [(702, "4x")]


def test_a_mended_cell_is_a_number_in_the_fit_and_in_the_download():
    user = User("x;y\n1;2,5\n2;oops\n3;6,5\n4;8,5\n")
    assert user.change(mended={"B3": "4,5"})["report"]["headline"] == "y = 0.5 + 2*x"
    assert user.row(3)["cells"][1][0] == "4,5"
    assert openpyxl.load_workbook(BytesIO(user.page.download(user.view["chosen"])["file"]))["data"]["B3"].value == 4.5


def test_a_workbook_can_be_mended_and_its_own_cells_never_stand_beside_that_report():
    book, content = openpyxl.Workbook(), BytesIO()
    book.active.title = "Notes"
    sheet = book.create_sheet("Data")
    for row in [[], [None, "x", "y"], [None, 1, 2.5], [None, 2, "oops"], [None, 3, 6.5], [None, 4, 8.5]]:
        sheet.append(row)
    book.save(content)
    user = User(content.getvalue(), "a.xlsx", {"sheet": "Data"})
    view = user.change(mended={"C4": "4.5"})
    assert view["report"]["headline"] == "y = 0.5 + 2*x" and "not calculated again" in view["notes"][-1]
    assert "new workbook" in view["download"]
    assert openpyxl.load_workbook(BytesIO(user.page.download(view["chosen"])["file"]))["Data"]["C4"].value == 4.5
    assert user.page.show({"sheet": "Data"})["download"] == ""  # as after Undo


def test_a_sheets_stated_options_are_filled_in_and_can_be_taken_away():
    user = example("pass_fail")
    assert user.control("trials")["value"] == "dropped" and user.view["report"]["title"].startswith("Logistic")
    assert user.change(trials="")["report"]["title"].startswith("Regression")
    assert user.change(sheet="Defects")["report"] and user.control("exposure")["value"] == "hours"


def test_a_row_of_units_is_part_of_the_header():
    user = User("x,y\n(mm),(kg)\n1,2\n2,4.1\n3,5.9\n4,8.2\n")
    assert [row["number"] for row in user.view["data"]["rows"] if row["is_header"]] == [1, 2]


@pytest.mark.parametrize(("typed", "estimate"), [("12,500", 12.5), ("250,5", 0.2505), ("1.5e3", 1.5)])
def test_a_typed_sample_is_one_number(typed, estimate):
    user = User(workbook(Data=STANDARDS), "a.xlsx")
    user.change(task="calibrate")
    names = [column["name"] for column in user.control("calibrate")["columns"]]
    view = user.change(calibrate=[dict.fromkeys(names, "") | {"area": typed}, dict.fromkeys(names, "")])
    if view["choices"]:
        assert typed == "12,500"
        user.change(**next(each["options"] for each in view["choices"] if each["options"] == {"decimal": "."}))
    assert user.column("Result") == pytest.approx([estimate], rel=1e-3)


def test_a_new_point_may_have_a_category_and_a_date():
    lines = (f"2024-01-{n + 1:02},{'NS'[n % 2]},{3 * n + 10 * (n % 2)}\n" for n in range(12))
    user = User("day,shop,sales\n" + "".join(lines))
    user.change(task="predict", y=["sales"], x=["day", "shop"])
    assert [each["levels"] for each in user.control("predict")["columns"]] == [[], ["N", "S"]]
    view = user.change(predict=[{"day": "2024-01-31", "shop": "S"}])
    assert user.column("Fitted") == pytest.approx([100])
    assert pytest.approx(100) in evaluate(Book("data.csv", user.content), view["formula"])[1]


def test_the_sheet_list_shows_the_sheet_of_the_message_or_none():
    user = User(workbook(One=TABLE, Two=TABLE.replace("3,1,2,5", "3,1,2,5x")), "a.xlsx")
    assert user.view["sheet"] == ("" if user.view["failure"] else "One")
    user.change(sheet="One", transform="sqrt")
    view = user.change(sheet="Two")
    assert view["sheet"] == "Two" and "Two!D3" in view["failure"] and "transform" not in view["chosen"]
    view = User(workbook(Notes="Read me", Two=TABLE.replace("3,1,2,5", "3,1,2,5x")), "a.xlsx").view
    assert view["sheet"] == "Two" and "Two!D3" in view["failure"]


def test_a_text_file_can_be_read_again_in_another_encoding():
    user = User("цена,спрос\n1,9\n2,7\n4,4\n7,1\n".encode("cp1251"))
    assert user.change(encoding="utf-8")["failure"].startswith("data.csv: ")
    assert [each["name"] for each in user.view["more"]] == ["encoding"]
    user.change(encoding="cp1251")
    assert user.picked() == (["спрос"], ["цена"])


def test_only_a_workbook_that_comes_back_whole_is_called_the_users_own():
    assert User(example_path("study_hours").read_bytes(), "a.xlsx").view["download"] == ""
    path = next(shared("workbooks").glob("*.ods"))
    assert "save it as xlsx" in User(path.read_bytes(), path.name).view["download"]


def test_replicates_stay_replicates_when_a_column_is_unticked():
    lines = (f"{n},{n % 3},{2 * n + 0.1},{2 * n - 0.2},{2 * n + n % 2 / 9}\n" for n in range(9))
    user = User("dose,age,OD 1,OD 2,OD 3\n" + "".join(lines))
    assert "27 rows used" in user.change(x=["dose"])["report"]["facts"][2]
    assert "18 rows used" in user.change(y=["OD 1", "OD 2"])["report"]["facts"][2]


def test_the_rows_of_data_that_runs_across_are_picked_like_columns():
    user = User("speed,4,7,9,12,15,18,20\nload,1,3,2,5,1,4,2\ndist,2,9,10,24,33,52,60\n")
    user.change(y="dist")
    assert user.picked() == (["dist"], ["speed", "load"])
    assert user.change(x=["speed"])["report"]["title"] == "Regression of dist on speed"
    assert [row["role"] for row in user.view["data"]["rows"]] == ["x", "", "y"]
    assert [name for _, name in user.control("x")["columns"]] == ["speed", "load"]
