"""`cxr-report impression`: the impression of a report's findings."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import typer
from rich.text import Text

from cxr_report.bulk.runner import Job, Process, run_bulk
from cxr_report.bulk.sources import table_source
from cxr_report.cli.inputs import AsJson, BatchSize, Output, Overwrite, ReportFile, Table, finish, read_report
from cxr_report.cli.models import Adapters, Model, Strict, load_pipeline
from cxr_report.cli.output import print_json, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import sections_or_findings
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.drafting import impression_request

TASK = "radiology-impression"


def impression(
    report: ReportFile = None,
    background: Annotated[str, typer.Option(help="The history or indication, instead of the report's own.")] = "",
    model: Model = None,
    adapters: Adapters = None,
    strict: Strict = True,
    as_json: AsJson = False,
    table: Table = None,
    output: Output = None,
    overwrite: Overwrite = False,
    batch_size: BatchSize = 16,
) -> None:
    """Write the impression of a report, of findings alone, or of each row of a table."""
    text = read_report(report, table, output)
    if text is not None:
        sections = sections_or_findings(text)
        findings = {"findings": sections["findings"], "background": background or sections.get("indication")}
        result = load_pipeline(TASK, model, adapters)(findings, strict=strict)
        return print_json(result) if as_json else _show(result)
    if background:
        raise InputError("--background goes with one report. A table gives it in an `indication` column.")
    assert table is not None
    options = {"model": model, "adapters": adapters, "strict": strict}
    columns = ["impression", "adapters"] if adapters else ["impression"]
    job = Job("impression", lambda: _writing(model, adapters, strict), columns, options, batch_size)
    return finish(run_bulk(table_source(table, ["findings", "report"]), job, output, overwrite=overwrite), output)


def _writing(model: str | None, adapters: list[str] | None, strict: bool) -> Process:
    pipeline = load_pipeline(TASK, model, adapters)

    def process(studies: Sequence[Study]) -> list[Mapping[str, Any]]:
        batch = list(map(impression_request, studies))
        return pipeline(batch, batch_size=len(batch), strict=strict)

    return process


def _show(result: Mapping[str, Any]) -> None:
    """Copied words are underlined in a terminal."""
    text = Text(result["impression"])
    for start, end in result["copied"]:
        text.stylize("underline", start, end)
    stdout.print(text, soft_wrap=True)
