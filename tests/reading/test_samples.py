import numpy as np
import pytest

import xlreg
from tests.reading.support import HOURS, MARKS, read
from xlreg.cells.arrays import as_range
from xlreg.options import Options
from xlreg.reading.samples import read_samples

DATA = read(["hours", *HOURS], ["marks", *MARKS])


def samples(new_y):
    return read_samples(DATA, as_range(new_y), Options())


@pytest.mark.parametrize(
    ("new_y", "expected"),
    [
        (70, [[70]]),
        ([70, "80"], [[70], [80]]),
        ([[70, 71], [80, "n/a"]], [[70, 71], [80, np.nan]]),
        ([["sample", "first", "second"], ["a", 70, 71], ["b", 80, 81]], [[70, 71], [80, 81]]),
        ([["ID", "hours", "marks"], [1, None, 70]], [[70]]),
        ([["Sample", "reading"], [14, 70], [9, 80]], [[70], [80]]),
        ([[1, 70], [2, 80], [3, 90]], [[70], [80], [90]]),
        ([["name", "Dilution", "reading"], ["a", 10, 70]], [[70]]),
        ([["name", "pH", "Marks 1", "marks_2"], ["a", 7, 70, 72]], [[70, 72]]),
        ([["first", "second", "Mean", "SD", "%RSD"], [70, 72, 71, 1.4, 2]], [[70, 72]]),
        ([["marks", "Rep 2"], [70, 72]], [[70, 72]]),
        ([["Sample", "Duplicate"], [70.5, 72]], [[70.5, 72]]),
        ([["Rep 1", "Rep 2"], [1, 2], [2, 2], [3, 4]], [[1, 2], [2, 2], [3, 4]]),
        (["NO signal", 70], [[70]]),
        ([["marks", "marks blank"], [70, 2]], [[70]]),
        ([["Mean", "marks SD"], [71, 1.4]], [[71]]),
    ],
)
def test_which_columns_are_replicates(new_y, expected):
    np.testing.assert_array_equal(samples(new_y).responses, expected)


def test_names_and_what_was_passed_over():
    found = samples([["Site", "Dilution", "Blank", "marks"], ["River", None, 1, 70], ["Well", "1:5", 2, 80]])
    assert (found.names, found.passed_over, found.dilutions.tolist()) == (["River", "Well"], ["Blank"], [1, 5])
    found = samples([70, 80])
    assert (found.names, found.passed_over, found.dilutions) == (None, [], None)


@pytest.mark.parametrize("flag", ["<LOD", "ND", "n.d.", "OVER", "no peak"])
def test_a_response_that_is_no_number_is_no_header(flag):
    for new_y in [70, flag], flag, [[70, flag]], [flag, 70], [["River", flag], ["Well", 70]]:
        assert [text for texts in samples(new_y).unread for text in texts] == [flag]


def test_a_flag_is_no_name():
    found = samples([["<LOD", 70]])
    assert (found.names, found.unread) == (None, [["<LOD"]])


def test_minutes_and_seconds_are_read_as_the_standards_were():
    data = read(["x", 2, 4, 7], ["Time (mm:ss)", "1:10", "1:30", "1:40"])
    assert read_samples(data, as_range("1:30"), Options()).responses.item() == data.y.values[1]


@pytest.mark.parametrize("names", [["Inj 1", "Inj 2"], ["first", "second"]])
def test_samples_may_have_the_headers_of_the_standards_replicates(names):
    x, y = [["amount"], [1.0], [2.0], [3.0]], [names, [9.0, 11.0], [19.0, 21.0], [29.0, 31.0]]
    samples = [["Sample", "Dilution", *names], ["cola", 5.0, 24.0, 26.0]]
    found = dict(zip(*xlreg.call("CALIBRATE", x, y, samples, "replicates", True), strict=True))
    assert (found["Estimate"], found["Result"]) == pytest.approx((2.5, 12.5))
