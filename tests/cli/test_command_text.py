import shlex
from pathlib import Path

import pytest

from xlreg.files.request import Request
from xlreg.hosts.cli.command_text import command_text


def test_the_command_names_the_choices_and_no_folder():
    options = {"terms": "a + b^2", "through": -1.5, "exclude": ["9", "22"], "intercept": True}
    asked = {"y": "time", "x": ("a", "b"), **options, "predict": "F1:G3"}
    request = Request(asked, into=Path("/private/house.xlsx"), force=True)
    assert command_text(request, Path("/private/my data.xlsx")) == (
        'xlreg report "my data.xlsx" -y time -x a -x b --terms "a + b^2" --through=-1.5 --exclude 9 --exclude 22 '
        "--intercept True --predict F1:G3"
    )


@pytest.mark.parametrize("text", ["$A$1:$B$9", 'a"b', "it's", "`date`; ls", "a\\", "50%", "yes!", ""])
def test_a_shell_gives_each_text_back(text):
    command = command_text(Request({"y": text}), Path("-a.csv"))
    assert shlex.split(command) == ["xlreg", "report", "./-a.csv", "-y", text]
    assert not any(f'"{text}"' in command for sign in "$`!" if sign in text)  # double quotes would not stop these


@pytest.mark.parametrize("options", [{"weights": [1, 2, 3]}, {"exclude": [True, False]}])
def test_values_that_no_command_can_give_leave_no_command(options):
    assert command_text(Request(options), Path("a.csv")) == ""
