import json
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.browser import many_rows
from tests.browser.driving import new_page
from tests.needs import REFERENCE_SETS, ROOT, shared

pytestmark = pytest.mark.system

START = """async ([reference, command, script]) => {
    const python = await (await import("./python.js")).startPython(() => {});
    const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    python.unpackArchive(bytes(reference), "zip", { extractDir: "/reference" });
    python.unpackArchive(bytes(command), "zip", { extractDir: "/packages" });
    python.runPython(script);
    window.python = python;
    window.check = (name) => python.globals.get("check")(name).toJs();
}"""


def zipped(root, *patterns):
    with ZipFile(content := BytesIO(), "w") as archive:
        for path in (path for pattern in patterns for path in root.glob(pattern) if path.is_file()):
            archive.write(path, path.relative_to(root))
    return b64encode(content.getvalue()).decode()


@pytest.fixture(scope="module")
def python(browser, site):
    """The site's own Python, with the command line added for the cases that are reports."""
    page = new_page(browser)
    page.goto(site[1] + "NOTICE.txt")
    reference = zipped(shared("check_reference.py").parent, "check_reference.py", "reference/*", "data/**/*", "nist*/*")
    script = Path(__file__).with_name("reference_in_pyodide.py").read_text()
    page.evaluate(START, [reference, zipped(ROOT, "xlreg/hosts/cli/*.py", "xlreg/hosts/*.py"), script])
    yield page
    page.close()


@pytest.mark.parametrize("name", REFERENCE_SETS)
def test_reference_answers_in_a_browser(python, name):
    code, printed = python.evaluate("name => check(name)", name)
    print(printed)
    assert code == 0


def test_many_rows_give_the_same_answers_as_outside_a_browser(python):
    """There numpy has no BLAS, and its whole numbers have 32 bits. The reference's small sets show neither."""
    script = Path(many_rows.__file__).read_text() + "\nanswers()"
    found = json.loads(python.evaluate("script => python.runPython(script)", script))
    for call, cells in json.loads(many_rows.answers()).items():
        expected = [cell if isinstance(cell, str) else pytest.approx(cell, rel=1e-6, abs=1e-9) for cell in cells]
        assert found[call] == expected, call
