"""Each example in the docs runs, and gives what it says."""

import doctest
import re
import shlex
import shutil

import pytest

from tests.needs import ROOT
from xlreg import limits
from xlreg.examples import HELP_SHEET
from xlreg.functions import CATALOGUE, reference
from xlreg.hosts.cli import main as cli
from xlreg.options import TASKS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ON_A_TEMPLATE = r"text (\w+\.xlsx) ?(\w*)"  # a block that names a template and a sheet holds a formula and its result


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def assert_shows(output, shown):
    """Each line that is shown must be there, in order. It may be cut short."""
    output = " ".join(output.split())
    for line in (" ".join(line.split()) for line in shown.splitlines() if line != "..."):
        assert line in output
        output = output[output.index(line) + len(line) :]


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.fixture
def in_a_copy(tmp_path, monkeypatch):
    shutil.copytree(
        ROOT / "workbook_templates", tmp_path / "workbook_templates", ignore=shutil.ignore_patterns("*-report*")
    )
    monkeypatch.chdir(tmp_path)


@pages_with("python")
def test_python_examples(page, in_a_copy):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "python")), {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(examples)
    assert result.attempted and not result.failed


@pages_with("console")
def test_commands(page, in_a_copy, capsys):
    for command, shown in re.findall(r"^\$ xlreg (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M):
        assert cli.main(shlex.split(command)) == 0, capsys.readouterr().err
        assert_shows(capsys.readouterr().out.replace("\\", "/"), shown)


@pages_with(ON_A_TEMPLATE)
def test_formulas(page, capsys):
    for template, sheet, block in blocks(page, ON_A_TEMPLATE):
        formula, shown = block.split("\n", 1)
        command = ["eval", str(ROOT / "workbook_templates" / template), formula, *["--sheet", sheet] * bool(sheet)]
        assert cli.main(command) == 0, capsys.readouterr().err
        assert_shows(capsys.readouterr().out, shown)


@pytest.mark.parametrize("name", CATALOGUE)
def test_each_functions_example(name, tmp_path, capsys):
    book = tmp_path / "deliveries.csv"
    book.write_text("\n".join(",".join(map(str, row)) for row in HELP_SHEET))
    assert cli.main(["eval", str(book), CATALOGUE[name].example]) == 0, capsys.readouterr().err
    assert capsys.readouterr().out.strip()


def test_the_reference_is_up_to_date():
    assert (ROOT / "docs/reference/functions.md").read_text(encoding="utf-8") == reference.page()


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
            assert heading in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("task", TASKS)
def test_each_task_has_a_guide_with_a_picture(task):
    name = task.replace(" ", "-")
    assert f"(../images/{name}.png)" in (ROOT / f"docs/guides/{name}.md").read_text(encoding="utf-8")


def test_every_limit_is_stated():
    text = (ROOT / "docs/reference/limits.md").read_text(encoding="utf-8")
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in text] == []
