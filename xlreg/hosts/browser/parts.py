"""Other people's parts of the site are fetched once with npm and pip, byte-compiled, and kept in the user's cache."""

import gzip
import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from xlreg.errors import XlregError

NPM = ("pyodide@314.0.8", "chart.js@4.6.4")
# Wheels must be built for the Python of that Pyodide. The platform is the abi_version in its pyodide-lock.json.
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
WHEELS = (
    "numpy==2.6.0",
    "openpyxl==3.1.5",
    "et_xmlfile==2.0.0",
    "python-calamine==0.12.0",
    "chardet==7.8.0",
    "olefile==0.47",
)
COPIED = ("pyodide/pyodide.mjs", "pyodide/pyodide.asm.mjs", "pyodide/pyodide.asm.wasm", "pyodide/pyodide-lock.json")
CHARTS = "chart.js/dist/chart.umd.min.js"
# What xlreg never loads would only lengthen the download.
UNUSED = re.compile(
    r"(bin|_pyrepl|multiprocessing|unittest|wsgiref|xmlrpc|numpy/(f2py|testing|random/_examples)|olefile/doc)/"
    r"|(_pydatetime|_pydecimal|_pyio|doctest|ftplib|imaplib|mailbox|optparse|pdb|pickletools|pydoc|smtplib)\.py"
    r"|olefile/olefile2\.py|.*/(tests|include)/|.*(\.pyi|\.pxd|\.a|/RECORD|/)$"
)

HERE = Path(__file__).parent
PACKAGE = HERE.parents[1]
NOT_IN_A_BROWSER = re.compile(r"xlreg/(hosts/(?!__init__|browser/(__init__|engine/))|workbook_templates/)")


def home() -> Path:
    """Return the folder in the cache. Its name follows from this file and the compiler, so a new pin starts afresh."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or Path.home() / ".cache"
    recipe = {name: (HERE / name).read_bytes() for name in ("parts.py", "compile.mjs")}
    return Path(cache, "xlreg", f"web-{_digest(recipe)}")


def fetch() -> Iterator[str]:
    """Fill home()/lib, unless that is done, and yield lines that say what is happening."""
    if home().is_dir():
        return
    npm, pip = _program("npm"), [sys.executable, "-m", "pip"] if find_spec("pip") else [_program("pip")]
    yield f"The first run fetches about 15 MB with npm and pip, into {home()}:"
    yield f"  {', '.join(NPM + WHEELS)}"
    home().parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=home().parent) as folder, TemporaryDirectory() as wheels:
        (draft := Path(folder, "draft")).mkdir()  # it gets its name only when it is whole
        _run("npm", [npm, "install", "--prefix", draft, "--no-save", "--ignore-scripts", "--no-audit", *NPM])
        for_browser = ["--platform", PLATFORM, "--python-version", PYTHON, "--only-binary", ":all:"]
        # Unlike `install`, this heeds no setting of where packages go. An older pip would check each wheel against
        # its own Python, not the browser's.
        _run("pip", [*pip, "download", "--no-deps", "--ignore-requires-python", "-d", wheels, *for_browser, *WHEELS])

        yield "Compiling them for the browser..."
        modules, lib = draft / "node_modules", draft / "lib"
        lib.mkdir()
        for name in (*COPIED, CHARTS):
            shutil.copy(modules / name, lib)
        standard = dict(_used_files(modules / "pyodide/python_stdlib.zip"))
        libraries = dict(file for wheel in sorted(Path(wheels).iterdir()) for file in _used_files(wheel))
        _compile(draft, {lib / "python.bin": standard, lib / "libraries.bin": libraries}, docstrings=False)
        if not home().exists():  # else another run was quicker
            draft.rename(home())


def compiled_xlreg() -> Path:
    """Compile the xlreg that is running. It keeps its docstrings, which are the functions' help."""
    found = (path for path in sorted(PACKAGE.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    paths = {path.relative_to(PACKAGE.parent).as_posix(): path for path in found}
    files = {name: path.read_bytes() for name, path in paths.items() if not NOT_IN_A_BROWSER.match(name)}
    files["scipy/special.py"] = (HERE / "scipy_special.py").read_bytes()  # scipy has no wheel for a browser
    target = home() / f"xlreg-{_digest(files)}.bin"
    if not target.exists():
        with TemporaryDirectory(dir=home()) as folder:
            _compile(home(), {Path(folder, target.name): files}, docstrings=True)
            for old in set(home().glob("xlreg-*.bin")) - {target}:
                old.unlink(missing_ok=True)
            Path(folder, target.name).replace(target)
    return target


def _compile(npm_home: Path, zips: Mapping[Path, Mapping[str, bytes]], docstrings: bool) -> None:
    """Only Pyodide's own Python can write its byte code. From source, each start would take twice as long.

    Each result is a zip file that is gzipped as a whole: that is smaller, and the browser itself can unpack it. It is
    not named .gz, which some hosts would unpack on the way.
    """
    for path, files in zips.items():
        with ZipFile(path, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    pyodide = npm_home / "node_modules/pyodide/pyodide.mjs"
    _run("Node.js", [_program("node"), HERE / "compile.mjs", pyodide, "0" if docstrings else "2", *zips])
    for path in zips:
        path.write_bytes(gzip.compress(path.read_bytes(), mtime=0))


def _used_files(zip_file: Path) -> Iterator[tuple[str, bytes]]:
    with ZipFile(zip_file) as archive:
        yield from ((name, archive.read(name)) for name in archive.namelist() if not UNUSED.match(name))


def _digest(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(repr(files).encode()).hexdigest()[:12]


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    cure = "Install pip" if name == "pip" else "Install Node.js 20 or later, which has npm"
    raise XlregError(f"To build the web page, xlreg needs {name}, which is not on the PATH. {cure}, and try again.")


def _run(name: str, command: Sequence[str | Path]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        said = "\n".join(line[:200] for line in done.stderr.strip().splitlines()[-8:])
        raise XlregError(f"{name} failed while xlreg prepared the web page's parts. It said:\n{said}")
