"""`cxr-report impression`: the impression of a report's findings."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer
from rich.text import Text

from cxr_report.cli.inputs import AsJson, BatchSize, Output, Overwrite, ReportFile, Table, finish, given_text
from cxr_report.cli.models import Adapters, Model, Strict, Style, load_pipeline, pipeline_job
from cxr_report.cli.output import print_json, stdout
from cxr_report.clinical.errors import InputError


def impression(
    report: ReportFile = None,
    background: Annotated[str, typer.Option(help="The history or indication, instead of the report's own.")] = "",
    model: Model = None,
    adapters: Adapters = None,
    style: Style = None,
    strict: Strict = True,
    as_json: AsJson = False,
    table: Table = None,
    output: Output = None,
    overwrite: Overwrite = False,
    batch_size: BatchSize = 16,
) -> None:
    """Write the impression of a report, of findings alone, or of each row of a table."""
    from cxr_report.bulk.runner import run_bulk
    from cxr_report.bulk.sources import table_source
    from cxr_report.clinical.sections import sections_or_findings
    from cxr_report.evaluation.drafting import impression_request

    text = given_text(report, table, output)
    if text is not None:
        sections_or_findings(text)  # Refuses a text with no findings before the model takes seconds to load.
        write = load_pipeline("radiology-impression", model, adapters, style=style)
        result = write({"findings": text, "background": background}, strict=strict)
        return print_json(result) if as_json else _show(result)
    if background:
        raise InputError("--background goes with one report. A table gives it in an `indication` column.")
    assert table is not None
    job = pipeline_job(
        "impression",
        "radiology-impression",
        impression_request,
        ["impression"],
        model=model,
        adapters=adapters,
        style=style,
        strict=strict,
        batch_size=batch_size,
    )
    return finish(run_bulk(table_source(table, ["findings", "report"]), job, output, overwrite=overwrite), output)


def _show(result: Mapping[str, Any]) -> None:
    """Copied words are underlined in a terminal."""
    text = Text(result["impression"])
    for start, end in result["copied"]:
        text.stylize("underline", start, end)
    stdout.print(text, soft_wrap=True)
