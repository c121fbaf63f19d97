"""A whole report has what its task says, and where it all came from."""

from dataclasses import replace

from xlreg.design.time.derived_columns import input_columns
from xlreg.numerics.precise import quiet
from xlreg.reading.dataset import Variable
from xlreg.reports import formula as recipe
from xlreg.results import glossary
from xlreg.results.field import Units
from xlreg.results.formats import date_format
from xlreg.results.glossary import titles
from xlreg.results.report import Definitions, Paragraph, Report, Section, Source
from xlreg.tables.residuals import receipt_table
from xlreg.tasks.for_each import report_of_each
from xlreg.tasks.job import Study, jobs_for, report_of
from xlreg.version import __version__
from xlreg.wording import counted, joined, shortened


@quiet
def compose(study: Study, source: Source) -> Report:
    model, job = study.model, jobs_for(study.questions)[-1]
    report = replace(
        report_of_each(study) if study.parts else report_of(study),
        facts=_facts(study, source),
        formula=job.formula_groups(study) if study.parts else job.formula(study),
        recipe=study.recipe,
        formats=_formats(study),
        date1904=model.data.date1904,
    )
    answers = [each._replace(is_answer=True) for each in report.sections if each.title in study.answers]
    details = [each for each in report.sections if each.title not in study.answers]
    return replace(report, sections=(*answers, *details, *_notes(report), _about(report, study, source)))


def _facts(study: Study, source: Source) -> tuple[str, ...]:
    def placed(variable: Variable) -> str:
        return shortened(variable.name) + (f" ({variable.address})" if variable.address else "")

    model, responses = study.model, [data.y for data in study.responses if data.y]
    left_out = len(model.data.rows) - model.n
    without_x = "the order of the rows" if model.values or not model.options.random else "none"
    return (
        f"y: {joined(map(placed, responses or [model.y]), most=3)}",
        f"x: {joined(map(placed, input_columns(model.data)), most=3) or without_x}",
        f"{counted(model.n, 'row')} used, " + (f"{left_out:,} left out" if left_out else "none left out"),
        *(shortened(text) for text in (*recipe.options_in_words(model), source.file) if text),
    )


def _formats(study: Study) -> dict[Units, str]:
    model = study.model
    x = model.data.predictors[model.numeric[0]] if len(model.numeric) == 1 else None
    y = model.y if len({data.y.number_format for data in study.responses if data.y}) < 2 else None
    variables = {Units.Y: y, Units.FIT: None if model.transform else y, Units.X: x}
    formats = {
        units: date_format(variable.values) if variable.is_date else variable.number_format
        for units, variable in variables.items()
        if variable
    }
    return {units: shown for units, shown in formats.items() if shown}


def _notes(report: Report) -> list[Section]:
    """Explain only what the report shows. The statistics have their meanings beside them."""
    tables = list(report.tables())
    columns = dict.fromkeys(field for table in tables for field in table.fields)
    shown = {*columns, *(field for table in tables for field in table.row_fields)}
    readings = [Paragraph(note) for field, note in glossary.READING_NOTES.items() if field in shown]
    meanings = Definitions({field.label: field.meaning for field in columns if field.meaning})
    return [Section(titles.NOTES, (*readings, meanings))] if readings or meanings.texts else []


def _about(report: Report, study: Study, source: Source) -> Section:
    facts = {
        "File": source.file,
        "Chosen": " ".join(study.notes),
        "Options": "; ".join(recipe.options_in_words(study.model)) or "The defaults",
        "Command": source.command,
        "Formula": report.formula,
        "Made with": f"xlreg {__version__}",
    }
    known = Definitions({label: text for label, text in facts.items() if text})
    return Section(titles.ABOUT, (known, receipt_table(study.model)))
