import pytest

from xlreg.wording import shortened


@pytest.mark.parametrize(
    ("text", "most", "short"),
    [
        ("Staff: 180", 10, "Staff: 180"),
        ("Staff: 180 or more", 9, "Staff: …"),
        ("Staff: 180 or more", 11, "Staff: 180…"),
        ("Sales of 12,500.5", 12, "Sales of …"),
        ("Sales of 12,500.5", 13, "Sales of …"),
        ("Number of staff", 9, "Number o…"),
    ],
)
def test_text_is_never_cut_inside_a_number(text, most, short):
    assert shortened(text, most) == short
