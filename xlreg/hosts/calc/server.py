"""The extension starts this process, which answers one request at a time, until Calc closes the pipe.

Requests and answers are pickles of plain values. Both ends are this user's own processes.
"""

import os
import pickle
import traceback
from typing import Any

from xlreg.hosts.calc.extension.engine import PROTOCOL
from xlreg.hosts.calc.syntax import calc_formula
from xlreg.hosts.threads import use_one_thread
from xlreg.version import __version__


def respond(kind: str, *arguments: Any) -> Any:
    from xlreg.hosts.calc import formulas  # brings numpy, which must wait until its threads are set

    if kind == "version":
        return __version__
    if kind == "call":
        return tuple(formulas.answer(*arguments))
    if kind == "join":
        return formulas.options_to_join(*arguments)
    if kind == "spell":
        return calc_formula(*arguments)
    from xlreg.hosts.calc import commands  # brings the report's libraries, which formulas do without

    return commands.begin(*arguments) if kind == "begin" else commands.proceed(*arguments)


def serve() -> None:
    use_one_thread()
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing that is printed can pass for an answer
    while requests.peek(1):
        request = pickle.load(requests)
        try:
            answer = respond(*request), ""
        except Exception as error:  # a fault of xlreg's own in one formula must not stop the others
            answer = None, traceback.format_exception_only(error)[-1].strip()
        answers.write(pickle.dumps(answer, PROTOCOL))
        answers.flush()


if __name__ == "__main__":
    serve()
