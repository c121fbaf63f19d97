import csv

import numpy as np
import openpyxl
import pytest

import xlreg
from tests.files.books import BODY, CLEAN, dataset, text_file, values
from xlreg import XlregError
from xlreg.examples import DELIVERY
from xlreg.files.book import open_book


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.csv"


def read(path, text, **choices):
    path.write_bytes(text.encode())
    return values(dataset(path, **choices))


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_every_dialect(path, separator, decimal, line_end, quoting):
    rows = [["Deliveries, March; by hand"], [], *DELIVERY]
    text_file(path, rows, decimal=decimal, delimiter=separator, lineterminator=line_end, quoting=quoting)
    assert values(dataset(path)) == CLEAN


@pytest.mark.parametrize("repeats", [1, 100])
@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("utf-8", "Größe вес 数量"),
        ("utf-8-sig", "Größe b c"),
        ("utf-16", "Größe вес 数量"),
        ("utf-16-le", "a b c"),
        ("cp1252", "Kästen Größe Zeit"),
        ("cp1252", "caisses distance durée"),
        ("cp1252", "Año Señal Duración"),
        ("cp1252", "a b Price(£)"),
        ("cp1252", "µg/L b c"),
        ("cp1252", "a m² c"),
        ("ascii", "a\x1bb c d"),
    ],
)
def test_encodings(path, encoding, header, repeats):
    text_file(path, [header.split(), *BODY * repeats], encoding, ",", delimiter=";")
    assert list(values(dataset(path))) == header.split()


@pytest.mark.parametrize(
    ("encoding", "header"),
    [
        ("cp1250", "Počet Vzdálenost Čas"),
        ("cp1250", "ilość odległość czas"),
        ("cp1251", "вес рост цена"),
        ("cp1253", "Κιβώτια Απόσταση Χρόνος"),
        ("cp932", "個数 距離 時間"),
        ("gbk", "数量 距离 时间"),
        ("utf-8", "\ufeffa b c"),
    ],
)
def test_an_encoding_that_is_named(path, encoding, header):
    text_file(path, [header.split(), *BODY], encoding)
    first_row = [column[0] for column in open_book(path, encoding).sheet("data").columns]
    assert first_row == header.removeprefix("\ufeff").split()


@pytest.mark.parametrize(
    ("encoding", "message"), [("ascii", "not all ascii"), ("klingon", "no encoding"), ("hex", "no e")]
)
def test_a_wrong_encoding(path, encoding, message):
    with pytest.raises(XlregError, match=message):
        open_book(text_file(path, [["é", "b", "c"], *BODY]), encoding)


@pytest.mark.parametrize(
    "text",
    [
        "# logger 7\n# gain=2,range=10,filter=on,mode=fast\nx,w,y\n2,1,5\n4,3,6\n7,3,8\n",
        "# set up,1,2,3,4\n# a;b;c\nx,w,y\n2,1,5\n4,3,6\n7,3,8\n",
        "# from the rig\nx w y\n2 1 5\n4 3 6\n7 3 8\n",
        "Run 4, March, by hand, twice\nx,w,y\n2,1,5\n4,3,6\n7,3,8\n",
        "x,w,y,,\n2,1,5\n4,3,6\n7,3,8\n",
        "x,w,y,notes\n2,1,5\nNA,NA,NA,failed\n4,3,6\n7,3,8\n",
        "x,w,y,notes\n2,1,5\n4,3,6\n" + "\n" * 600 + "7,3,8,late\n",
    ],
)
def test_lines_of_other_widths_leave_the_header_over_its_columns(path, text):
    path.write_text(text)
    columns = [list(column) for column in open_book(path).sheet("data").columns]
    row = columns[0].index("x")
    assert [column[row] for column in columns[:3]] == ["x", "w", "y"]
    assert not [cell for column in columns[1:] for cell in column[:row] if cell]


def test_a_header_may_start_like_a_comment(path):
    assert read(path, "# of cases,y\n2,1\n4,3\n9,4\n") == {"# of cases": [2, 4, 9], "y": [1, 3, 4]}


def test_a_sep_line_is_no_row(path):
    assert read(path, "sep=:\r\nx:y\r\n2:1\r\n4:3\r\n") == {"x": [2, 4], "y": [1, 3]}
    assert dataset(path).rows.tolist() == [2, 3]


@pytest.mark.parametrize(
    ("text", "y"),
    [
        ("x;y\n2;1,234\n4;2,500\n", [1.234, 2.5]),
        ("x;y\n2.5;1.234\n4;2.500\n", [1.234, 2.5]),
        ("x;y\n2.5;1.234\n4;2.500,5\n", [1234, 2500.5]),
        ("x,y\n2,1.234\n4,2.500\n", [1.234, 2.5]),
        ('x,y\n2,"1,234"\n4,999\n', [1234, 999]),
        ('x, y\n2, "1,234.5"\n4, .5\n', [1234.5, 0.5]),
        ("x\ty\n2\t1,234,567\n4\t2,345,678\n", [1234567, 2345678]),
        ("x,y\n2, -   \n4, 7.5 \n", [0, 7.5]),
        ("x,y\n2,1E-300\n4,+007\n5,\n6\n", [1e-300, 7]),
        ("Instrument,UV\nRange,200,800\n\nx,w,y\n2,1,5\n4,3,6\n7,3,8\n", [5, 6, 8]),
        ('x,y,notes\n2,1,"two\nlines; here"\n4,3,a;b\n', [1, 3]),
    ],
)
def test_numbers(path, text, y):
    assert read(path, text)["y"] == y


def test_the_option_decimal_overrules_the_separator(path):
    assert read(path, "x;y\n2;1.234\n4;2.500\n", decimal=".")["y"] == [1.234, 2.5]


def test_a_long_file_is_read_exactly_into_arrays(path):
    numbers = np.random.default_rng(1).standard_normal((3000, 2)) * 10.0 ** np.arange(-150, 150).repeat(10)[:, None]
    rows = [["x", "y"], *numbers.tolist()]
    rows[2000][0] = rows[2001][0] = numbers[1999:2001, 0] = np.nan
    text_file(path, [["" if cell != cell else cell for cell in row] for row in rows])
    columns = open_book(path).range("A2:B3001").areas[0].columns
    assert all(isinstance(column, np.ndarray) for column in columns)
    np.testing.assert_array_equal(np.transpose(columns), numbers)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x\ty\n2\t1.234\n4\t2.500\n", "decimal"),
        ("x;y\n2;1.234\n4;2.500\n", "decimal"),
        ("x,Volts, A,y\n2,1,5\n4,3,6\n", "header in row 1 has 4 names"),
        ("Run 4\n\nx,Volts, A,y\n2,1,5\n4,3,6\nmade by Ann, Bo, Cy, Di\n", "header in row 3 has 4 names"),
        ("x,y\n2,1\n4,3,5\n6,7\n", "Row 3 has 3 cells under a header of 2"),
        ('x,y,z\n2,1,a\n4,3,"b\n6,7,c\n', "Row 3 has a quotation mark"),
        ("x,y\n2,1e999\n4,3\n5,3\n", "B2"),
        ("<html><body><table><tr><td>1</td></tr></table>", "web page"),
        ("GIF89a\1\0\1\0\0\0\0", "neither a workbook nor text"),
        ("\n\n", "No table was found"),
    ],
)
def test_refusals(path, text, message):
    with pytest.raises(XlregError, match=message):
        read(path, text)


@pytest.mark.parametrize(("stem", "sheet"), [("a[1]'", "a_1__"), ("history", "Data"), ("x" * 40, "x" * 31)])
def test_the_sheet_has_a_name_that_excel_allows(tmp_path, stem, sheet):
    assert open_book(text_file(tmp_path / f"{stem}.csv")).sheet_names == [sheet]


def test_columns_that_only_spaces_part(path):
    assert read(path, "".join("{:>8} {:>9} {:>7}\n".format(*row) for row in DELIVERY)) == CLEAN


def test_numbers_with_units_are_refused_by_their_cell(path):
    with pytest.raises(XlregError, match=r'B2, in "length", holds "62 cm"'):
        read(path, "mass,length\n2 kg,62 cm\n3 kg,74 cm\n5 kg,71 cm\n")


@pytest.mark.parametrize(
    "codes",
    [
        ["900000000000000001", "900000000000000002", "900000000000000003"],
        ["1.1", "1.10", "1.2"],
        ["1,1", "1,10", "1,2"],
        ["02130", "2130", "9"],
    ],
)
@pytest.mark.parametrize("choices", [{"absorb": "Key"}, {"terms": "x + factor(Key)"}])
def test_a_code_keeps_its_text(path, codes, choices):
    text_file(path, [["Key", "x", "y"], *([codes[n % 3], n, n * n % 7] for n in range(12))])
    data = dataset(path, y="y", **choices)
    levels = [level.replace(",", ".") for level in data.every_row["Key"].levels]
    assert sorted(levels) == sorted(code.replace(",", ".") for code in codes)


def test_measurements_that_do_not_repeat_are_no_codes(path):
    text_file(path, [["x", "y"], ["1.10", 1], ["1.1", 2], *([f"{n}.25", n] for n in range(9))])
    assert list(open_book(path).sheet("data").columns[0])[1:3] == [1.1, 1.1]


def test_the_copy_of_a_text_file_keeps_its_codes(path):
    rows = [
        ["Account ID", "Zip", "x", "y"],
        *([f"41111111111111111{n:02}", f"0213{n % 3}", n, n * n % 7] for n in range(9)),
    ]
    saved = openpyxl.load_workbook(xlreg.report(text_file(path, rows)).output)
    assert list(map(list, saved.worksheets[0].values)) == rows


@pytest.mark.parametrize(
    "doses", [["0.5", "0.50", "2"], ["1.10", "1.25", "2.50"], ["1", "1.0", "1.00"], ["1.1", "1.10", "07"]]
)
def test_numbers_that_look_like_codes_are_still_numbers(path, doses):
    text_file(path, [["dose", "y"], *([doses[n % 3], n * n % 7] for n in range(12))])
    assert values(dataset(path))["dose"] == list(map(float, doses)) * 4
