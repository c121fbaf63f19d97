"""xlreg's process is started when it is first needed, and again if it has ended. server.py is the other end."""

from __future__ import annotations

import contextlib
import gc
import os
import pickle
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import IO, Any, Iterator

PROTOCOL = 4  # of pickle, which both Pythons must know
START_SECONDS = 30  # a first start, with a virus scanner reading numpy, takes up to about half of that
ANSWER_SECONDS = 300  # far more than any job within xlreg's limits
PAUSE_SECONDS = 2  # and twice what a failure cost, so that a sheet of formulas does not wait for each to fail in turn
CURE = 'Run "xlreg doctor --calc" in a terminal.'


class EngineError(Exception):
    """xlreg's process gave no answer. The message says why."""

    def __init__(self, cause: str, cure: str = CURE) -> None:
        super().__init__(f"{cause} {cure}")
        self.cause = cause


@contextlib.contextmanager
def _no_collecting() -> Iterator[None]:
    """Freeing one of Calc's objects waits for Calc. In the thread that keeps the time, that would hang them both."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Engine:
    def __init__(self, command: list[str], version: str) -> None:
        self._command, self._version = command, version
        self._process: Any = None
        self._log: IO[bytes] | None = None
        self._lock = threading.Lock()
        self._deadline = float("inf")
        self._failure: EngineError | None = None
        self._paused_until = 0.0

    def ask(self, *request: Any) -> Any:
        with self._lock, _no_collecting():
            start = time.monotonic()
            if self._failure and start < self._paused_until:
                raise self._failure.with_traceback(None)
            try:
                answer, fault = self._ask(request)
            except EngineError as error:
                lost = min(time.monotonic() - start, START_SECONDS)
                self._failure, self._paused_until = error, time.monotonic() + PAUSE_SECONDS + 2 * lost
                raise
        if fault:
            raise EngineError(f"xlreg has a fault: {fault}.", "Please report it.")
        return answer

    def _ask(self, request: tuple[Any, ...]) -> Any:
        """A process that has ended since the last request is no failure, so long as a new one answers."""
        if self._process:
            start = time.monotonic()
            try:
                return self._exchange(request, ANSWER_SECONDS, "stopped")
            except EngineError:
                if time.monotonic() > start + ANSWER_SECONDS:
                    raise
        self._start()
        return self._exchange(request, ANSWER_SECONDS, "stopped")

    def end(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with contextlib.suppress(OSError):  # what was left to write has nowhere to go
                process.stdin.close()
            process.stdout.close()
            process.wait()
        if self._log:
            self._log.close()

    def _start(self) -> None:
        self.end()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # it lasts as long as the process
        try:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                cwd=Path.home(),  # not the document's folder, where Windows would look for DLLs
                env={name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise EngineError(f"Python could not start: {self._command[0]}: {error.strerror}.") from error
        threading.Thread(target=self._end_when_late, args=[self._process], daemon=True).start()
        version, _ = self._exchange(("version",), START_SECONDS, "could not start")
        if version != self._version:
            self.end()
            raise EngineError(
                f"The extension is version {self._version}, but xlreg is {version}.",
                'Close LibreOffice, and run "xlreg install --calc" again.',
            )

    def _exchange(self, request: tuple[Any, ...], seconds: float, what_happened: str) -> Any:
        self._deadline = time.monotonic() + seconds
        try:
            self._process.stdin.write(pickle.dumps(request, PROTOCOL))
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            cause = f"it gave no answer in {seconds} seconds" if time.monotonic() > self._deadline else self._cause()
            self.end()
            raise EngineError(f"Python {what_happened}: {cause}.") from error
        finally:
            self._deadline = float("inf")

    def _cause(self) -> str:
        """Return the last line that the process wrote, which for a Python error is the error."""
        assert self._log
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").strip().splitlines()
        return lines[-1].rstrip(".") if lines else "it ended without a word"

    def _end_when_late(self, process: Any) -> None:
        """Ending the process ends the wait for its answer."""
        while process.returncode is None:
            if time.monotonic() > self._deadline:
                process.kill()
            time.sleep(0.5)
