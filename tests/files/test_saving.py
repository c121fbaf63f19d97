"""Each fault is injected, and the user's file is then whole."""

import errno
import os
import stat
import sys
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import pytest

import xlreg
from tests.files.grafting import edit_book, run_xlreg, sheet_names, write_book
from xlreg import XlregError
from xlreg.files import attach
from xlreg.hosts.cli.main import main

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes, links or limits")
either_way = pytest.mark.parametrize("flags", [[], ["--in-place"]], ids=["copy", "in place"])


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path / "data.xlsx")


def files_beside(book):
    return {path.name: path.read_bytes() for path in book.parent.iterdir()}


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@either_way
def test_killed_while_writing(book, flags):
    before = book.read_bytes()
    die = "os.fsync = lambda file: (os.ftruncate(file, 100), os._exit(9))"
    run = run_xlreg("report", book, *flags, first=die)
    assert run.returncode == 9
    after = files_beside(book)
    assert after.pop(book.name) == before
    assert [Path(name).suffix for name in after] == [".tmp"]
    assert main(["report", str(book.parent), *flags]) == 0


@posix
@either_way
def test_the_disk_fills(book, flags):
    before = files_beside(book)
    limit = "sys.dont_write_bytecode = True; import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))"
    run = run_xlreg("report", book, *flags, first=limit)
    assert (run.returncode, files_beside(book)) == (1, before)
    assert "could not be written, and nothing was changed: File too large" in run.stderr


@either_way
@pytest.mark.parametrize(
    ("call", "fault", "status", "message"),
    [
        ("os.open", PermissionError(errno.EACCES, "Permission denied"), 1, "choose another folder"),
        ("os.open", OSError(errno.EROFS, "Read-only file system"), 1, "Read-only file system"),
        ("os.fsync", OSError(errno.ENOSPC, "No space left on device"), 1, "No space left"),
        ("os.replace", PermissionError(errno.EACCES, "Access is denied"), 1, "open in Excel"),
        ("os.fsync", KeyboardInterrupt(), 130, "Stopped"),
    ],
    ids=["read-only folder", "read-only disk", "late full disk", "open on Windows", "Ctrl-C"],
)
def test_a_failing_call_changes_nothing(book, flags, call, fault, status, message, monkeypatch, capsys):
    def fail(*_):
        raise fault

    xlreg.report(book)  # an earlier report must survive too
    before = files_beside(book)
    with monkeypatch.context() as patch:
        patch.setattr(call, fail)
        assert main(["report", str(book), *flags]) == status
    assert message in capsys.readouterr().err
    assert files_beside(book) == before


@pytest.mark.parametrize("lock", ["~$data.xlsx", ".~lock.data.xlsx#"])
def test_an_open_workbook_can_be_copied_but_not_replaced(book, lock):
    book.with_name(lock).write_text("owner")
    before = files_beside(book)
    with pytest.raises(XlregError, match="is open in a spreadsheet"):
        xlreg.report(book, in_place=True, force=True)
    assert files_beside(book) == before
    assert xlreg.report(book).output.exists()


def test_a_read_only_workbook_is_not_replaced(book, monkeypatch):
    before = files_beside(book)
    monkeypatch.setattr("os.access", lambda path, how: how != os.W_OK)  # a mode would not stop root
    with pytest.raises(XlregError, match="read-only"):
        xlreg.report(book, in_place=True)
    assert files_beside(book) == before


@pytest.fixture
def meanwhile(monkeypatch):
    """Sets what the user does while the report is being rendered."""
    render = attach.render
    return lambda act: monkeypatch.setattr(attach, "render", lambda *given, **named: act() and render(*given, **named))


def test_an_input_that_changes_keeps_its_change(book, meanwhile):
    edited = {}
    meanwhile(lambda: edited.setdefault(book.name, edit_book(book)))
    with pytest.raises(XlregError, match="changed while"):
        xlreg.report(book, in_place=True)
    assert files_beside(book) == edited


def test_a_copy_holds_the_data_that_was_fitted(book, meanwhile):
    meanwhile(lambda: write_book(book, titles=["Changed"]))
    assert sheet_names(xlreg.report(book).output) == ["Data", "Regression"]
    assert sheet_names(book) == ["Changed"]


def test_a_report_that_is_edited_meanwhile_is_kept(book, meanwhile):
    output, edited = xlreg.report(book).output, []
    meanwhile(lambda: edited.append(edit_book(output)) or True)
    with pytest.raises(XlregError, match="force=True"):
        xlreg.report(book)
    assert [output.read_bytes()] == edited


def add_a_part(path):
    with ZipFile(path, "a") as archive:  # keeps the zip's comment
        archive.writestr("note.txt", "mine")


@pytest.mark.parametrize(
    "edit",
    [edit_book, add_a_part, lambda path: path.write_bytes(path.read_bytes() + b" "), lambda path: path.write_text("")],
)
def test_only_an_untouched_output_is_replaced_without_force(book, edit):
    output = xlreg.report(book).output
    assert xlreg.report(book, level=0.9).output == output
    edit(output)
    before = files_beside(book)
    with pytest.raises(XlregError, match="not as xlreg left it"):
        xlreg.report(book)
    assert files_beside(book) == before
    assert sheet_names(xlreg.report(book, force=True).output) == ["Data", "Regression"]


def test_a_workbook_changed_in_place_is_still_the_users_own(book):
    with ZipFile(book, "a") as archive:
        archive.comment = b"mine"
    xlreg.report(book, in_place=True)
    assert ZipFile(book).comment == b"mine"
    with pytest.raises(XlregError, match="not as xlreg left it"):
        xlreg.report(write_book(book.with_name("other.xlsx")), output=book)


@posix
def test_in_place_keeps_the_mode_and_follows_a_link(book):
    link = book.with_name("link.xlsx")
    link.symlink_to(book.name)
    book.chmod(0o664)
    os.utime(book, (0, 0))
    xlreg.report(link, in_place=True)
    assert (link.is_symlink(), mode(book), sheet_names(book)) == (True, 0o664, ["Data", "Regression"])
    assert book.stat().st_mtime > 0


@posix
@pytest.mark.parametrize(("given", "expected"), [(0o600, 0o600), (0o640, 0o640), (0o444, 0o644), (0o777, 0o644)])
def test_an_output_is_no_more_readable_than_its_input(book, given, expected):
    book.chmod(given)
    umask = os.umask(0o022)
    try:
        house = write_book(book.with_name("house.xlsx"))
        assert main(["report", str(book), "--into", str(house), "--summary", str(book.with_name("all.xlsx"))]) == 0
    finally:
        os.umask(umask)
    assert mode(book.with_name("data-report.xlsx")) == mode(book.with_name("all.xlsx")) == expected


@pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can give a file away")
def test_owners_and_groups(book):
    os.chown(book, 1234, 5678)
    book.chmod(0o640)
    assert mode(xlreg.report(book).output) == 0o600  # its group is not the one that may read the input
    xlreg.report(book, in_place=True)
    assert (book.stat().st_uid, book.stat().st_gid, mode(book)) == (1234, 5678, 0o640)


def test_another_input_of_the_same_name_replaces_no_report(tmp_path):
    january, february = (write_book(tmp_path / month / "data.xlsx") for month in ("jan", "feb"))
    outputs = [xlreg.report(book, output=tmp_path / "out", force=True).output for book in [january, february] * 2]
    assert [output.name for output in outputs] == ["data-report.xlsx", "data-2-report.xlsx"] * 2
    before = files_beside(outputs[0])
    with pytest.raises(XlregError, match="another input"):
        xlreg.report(february, output=outputs[0])
    assert files_beside(outputs[0]) == before
    assert xlreg.report(february, output=outputs[0], force=True).output == outputs[0]


def test_a_folder_that_is_moved_still_knows_its_reports(tmp_path):
    xlreg.report(write_book(tmp_path / "old" / "data.xlsx"))
    (tmp_path / "old").rename(tmp_path / "new")
    assert xlreg.report(tmp_path / "new" / "data.xlsx").output.name == "data-report.xlsx"


def test_a_summary_is_replaced_only_by_a_run_on_all_its_inputs(tmp_path, capsys):
    a, b = (write_book(tmp_path / name) for name in ("a.xlsx", "b.xlsx"))
    runs = [a], [b], [a, b], [a]
    flags = "--summary", str(tmp_path / "all.xlsx"), "--jobs", "1"
    assert [main(["report", *map(str, run), *flags]) for run in runs] == [0, 1, 0, 1]
    assert "another input" in capsys.readouterr().err


def test_two_runs_that_share_a_workbook_both_add_their_sheet(book, monkeypatch):
    """The second starts between the first one's check and its renaming, and has time to finish if nothing stops it."""
    house, rename = write_book(book.with_name("house.xlsx")), Path.replace
    second = Thread(target=lambda: xlreg.report(book, into=house, in_place=True))

    def late(temporary, target):
        if second.ident is None:
            second.start()
            second.join(1)
        return rename(temporary, target)

    monkeypatch.setattr(Path, "replace", late)
    xlreg.report(book, into=house, in_place=True)
    second.join()
    assert (sheet_names(house), len(files_beside(book))) == (["Data", "Regression", "Regression 2"], 2)


def test_a_lock_that_was_left_behind_is_named(book, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Path, "rmdir", lambda path: None)
        xlreg.report(book)
    (lock,) = book.parent.glob("*.lock")
    monkeypatch.setattr("xlreg.files.saving.PATIENCE", 0)
    with pytest.raises(XlregError, match=f"delete {lock.name}"):
        xlreg.report(book)


@posix
@either_way
def test_the_mark_of_a_download_goes_to_the_new_file(book, flags, monkeypatch):
    """Here a stream is a file of its own, which stays under the temporary name. On NTFS it moves with its file."""
    monkeypatch.setattr("xlreg.files.saving.HAS_STREAMS", True)
    Path(f"{book}:Zone.Identifier").write_bytes(mark := b"[ZoneTransfer]\r\nZoneId=3\r\n")
    assert main(["report", str(book), *flags]) == 0
    assert [path.read_bytes() for path in book.parent.glob("*.tmp:Zone.Identifier")] == [mark]
