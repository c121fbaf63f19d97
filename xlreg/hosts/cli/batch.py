"""Running many jobs, so that no failure stops another job."""

import gc
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, cast

from xlreg.errors import XlregError
from xlreg.files.request import Outcome, Paths, Request
from xlreg.hosts.cli.command_text import on_the_command_line
from xlreg.hosts.threads import use_one_thread
from xlreg.spelling import spelled

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_MOST_WORKERS = 60  # Windows cannot wait on many more pipes


def run_all(jobs: Sequence[Paths], request: Request, workers: int) -> Generator[Outcome, None, None]:
    """Yield the outcomes, in the order of the jobs."""
    if len(jobs) < 2:
        yield from (_attempt(job, request) for job in jobs)
        return
    share_a_book = request.in_place and request.into
    early: dict[int, Outcome] = {}
    due = 0
    for position, outcome in _in_workers(jobs, request, 1 if share_a_book else min(workers, _MOST_WORKERS)):
        early[position] = outcome
        while due in early:
            yield early.pop(due)
            due += 1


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


def _in_workers(jobs: Sequence[Paths], request: Request, workers: int) -> Iterator[tuple[int, Outcome]]:
    """The standard pools hang, or fail every job, when a worker dies. Here it costs only the job that it held."""
    import multiprocessing
    from multiprocessing.connection import wait

    def start_worker() -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            context.Process(target=_serve, args=(theirs, request)).start()
        return ours

    waiting = list(enumerate(jobs))[::-1]
    idle: list[Any] = []
    busy: dict[Any, int] = {}
    done: list[tuple[int, Outcome]] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                pipe = idle.pop() if idle else start_worker()
                busy[pipe], job = waiting.pop()
                with suppress(OSError):  # a dead worker shows when its answer is read
                    pipe.send(job)
            yield from done  # only now, so that no worker waits while they are printed
            done = []
            for pipe in cast(list[Any], wait(list(busy))):
                position = busy.pop(pipe)
                try:
                    outcome = pipe.recv()
                    idle.append(pipe)
                except (EOFError, OSError):
                    outcome = Outcome(jobs[position].input, error="Its process died, perhaps for want of memory.")
                done.append((position, outcome))
        yield from done
    finally:
        for pipe in [*idle, *busy]:
            pipe.close()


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
