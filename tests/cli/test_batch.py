import json
import os
import signal
import subprocess
import sys

import openpyxl
import pytest

from tests.files.grafting import run_xlreg, sheet_names, write_book
from xlreg.hosts.cli.main import main

DIES_ON_POISON = """
import multiprocessing, os, sys
def die(event, arguments):
    if event == "open" and "poison" in str(arguments[0]) and multiprocessing.parent_process():
        os._exit(9)
sys.addaudithook(die)
"""


def test_a_bad_file_or_a_dying_worker_stops_no_other(tmp_path):
    month = tmp_path / "month"
    books = [write_book(month / name) for name in ("a.xlsx", "b poison.xlsx", "c.xlsx", "d.xlsx", "e.xlsx")]
    books[2].write_bytes(books[2].read_bytes()[:900])
    (tmp_path / "sitecustomize.py").write_text(DIES_ON_POISON)
    summary = tmp_path / "summary.xlsx"
    flags = ["--in-place", "--jobs", 2, "--json", "--summary", summary]
    run = run_xlreg("report", month, *flags, env={**os.environ, "PYTHONPATH": str(tmp_path)})

    lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert [line["input"] for line in lines] == list(map(str, books))
    assert [line["output"] for line in lines] == [str(books[0]), None, None, str(books[3]), str(books[4])]
    assert ("died" in lines[1]["error"], "damaged" in lines[2]["error"]) == (True, True)
    assert (run.returncode, len(run.stderr.splitlines())) == (1, 2)
    assert [sheet_names(books[position]) for position in (0, 3, 4)] == [["Data", "Regression"]] * 3
    assert [cell.value for cell in openpyxl.load_workbook(summary).active["C"][1:]] == [line["error"] for line in lines]


def test_reports_that_share_a_book_go_in_one_after_another(tmp_path, capsys):
    house, *_ = (write_book(tmp_path / name, titles=["Own"]) for name in ("house.xlsx", "a.xlsx", "b.xlsx"))
    assert main(["report", str(tmp_path), "--into", str(house), "--in-place", "--jobs", "2"]) == 0
    assert sheet_names(house) == ["Own", "Regression", "Regression 2"]
    assert "2 done, 0 failed, 1 skipped" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal and a process group")
def test_a_terminal_shows_progress_and_ctrl_c_leaves_only_whole_files(tmp_path):
    import pty
    import termios

    content = write_book(tmp_path / "00.xlsx").read_bytes()
    for number in range(1, 60):
        (tmp_path / f"{number:02}.xlsx").write_bytes(content)
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "xlreg", "report", tmp_path, "--in-place", "--json", "--jobs", "2"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=terminal,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it as ignored
    ) as batch:
        assert batch.stdout.readline() and batch.stdout.readline()
        os.killpg(batch.pid, signal.SIGINT)
        batch.communicate(timeout=60)
    shown = os.read(screen, 100_000).decode()
    os.close(screen), os.close(terminal)

    assert (batch.returncode, "/60" in shown, "Stopped" in shown, "Traceback" in shown) == (130, True, True, False)
    changed = [path for path in tmp_path.iterdir() if path.read_bytes() != content]
    assert 2 <= len(changed) < len(list(tmp_path.iterdir())) == 60
    assert [sheet_names(path) for path in changed] == [["Data", "Regression"]] * len(changed)
