"""A batch runs its jobs in processes of their own, so that no failure stops another job."""

import gc
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from xlreg.errors import XlregError
from xlreg.files.request import Outcome, Paths, Request
from xlreg.hosts.cli.command_text import on_the_command_line
from xlreg.hosts.threads import use_one_thread
from xlreg.spelling import spelled

if TYPE_CHECKING:
    from multiprocessing.connection import Connection


def run_all(jobs: Sequence[Paths], request: Request, workers: int) -> Generator[Outcome, None, None]:
    """Yield the outcomes, in the order of the jobs.

    The standard pools of processes hang, or fail every job, when a worker dies. Here a thread waits on each worker, and
    a death costs only the job that it held.
    """
    if len(jobs) < 2:
        yield from (_attempt(job, request) for job in jobs)
        return
    from concurrent.futures import ThreadPoolExecutor

    idle: list[Connection[Paths, Outcome]] = []

    def ask_a_worker(job: Paths) -> Outcome:
        try:
            pipe = idle.pop()
        except IndexError:
            pipe = _start_worker(request)
        try:
            pipe.send(job)
            outcome = pipe.recv()
        except (EOFError, OSError):
            return Outcome(job.input, error="Its process died, perhaps for want of memory.")
        idle.append(pipe)
        return outcome

    share_a_book = request.in_place and request.into
    threads = ThreadPoolExecutor(1 if share_a_book else workers)
    try:
        yield from threads.map(ask_a_worker, jobs)
    finally:
        threads.shutdown(cancel_futures=True)
        for pipe in idle:
            pipe.close()


@contextmanager
def tuned_process() -> Iterator[None]:
    """Set up a process of xlreg's own, before numpy is imported. Most of a small job's time is its start."""
    use_one_thread()
    gc.disable()  # searching the imported modules for garbage, as they load and at exit, is a fifth of a small job
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def explained(error: Exception) -> str:
    """Word any failure as one message."""
    if isinstance(error, XlregError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Close other programs, or in a batch lower --jobs."
    return f"A fault in xlreg itself ({type(error).__name__}: {error}). The same call from Python shows where."


def _attempt(job: Paths, request: Request) -> Outcome:
    try:
        from xlreg.hosts.cli.job import run  # only a process that fits a model waits for numpy

        return run(job, request)
    except Exception as error:
        return Outcome(
            job.input, error=explained(error), choices=error.choices if isinstance(error, XlregError) else ()
        )


def _start_worker(request: Request) -> Any:
    import multiprocessing

    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    with theirs:
        context.Process(target=_serve, args=(theirs, request)).start()
    return ours


def _serve(pipe: "Connection[Outcome, Paths]", request: Request) -> None:
    """This is a worker's life. It ends when the parent closes the pipe, or dies."""
    sys.unraisablehook = _unless_interrupted
    with tuned_process(), spelled(on_the_command_line), suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            pipe.send(_attempt(pipe.recv(), request))
            gc.collect(0)  # only this job's garbage


def _unless_interrupted(failure: "sys.UnraisableHookArgs") -> None:
    """Python prints a Ctrl-C that comes while an object is being freed, and goes on. The closed pipe then stops us."""
    if failure.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(failure)
