"""`xlreg plan` lists the designs that fit an experiment, and writes the run sheet of one."""

from argparse import Namespace
from textwrap import fill

from xlreg.errors import XlregError
from xlreg.files.new_workbook import zipped
from xlreg.hosts.cli.printing import printable
from xlreg.options.readers import read_count
from xlreg.tasks.experiment.planning.factors import read_factors
from xlreg.tasks.experiment.planning.offers import offers
from xlreg.tasks.experiment.planning.run_sheet import run_sheet


def run(call: Namespace) -> bool:
    plans = offers(read_factors(";".join(call.factors)), call.runs, read_count("--blocks", call.blocks))
    if not 1 <= call.design <= len(plans):
        raise XlregError(f"--design must be a number from 1 to {len(plans)}. Leave it out to see the list.")
    for number, each in enumerate(plans, 1):
        if not call.output or number == call.design:
            print(f"{number}. {each.title}")
            print(fill(printable(each.description), 100, initial_indent="   ", subsequent_indent="   "))
    if not call.output:
        print("For a run sheet, add --design 1 -o runs.xlsx")
        return True
    if call.output.suffix.lower() != ".xlsx":
        raise XlregError("The name of the run sheet must end in .xlsx.")
    content = zipped(run_sheet(plans[call.design - 1], call.y, call.seed))
    try:
        with call.output.open("xb") as file:
            file.write(content)
    except FileExistsError:
        raise XlregError(f"{call.output} exists, and may hold results. Choose another name.") from None
    print(f"Wrote {call.output}. Fill in the results, and then run xlreg report on it with --task experiment.")
    return True
