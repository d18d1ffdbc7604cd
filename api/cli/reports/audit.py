"""`cxr-report audit`: where impressions disagree with their findings."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import rich.table
import typer

from cxr_report.cli.inputs import AsJson, Output, Overwrite, ReportFile, Table, finish, given_text, note_left_out
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.cli.reports.annotate import OwnLexicon, load_annotator
from cxr_report.clinical.errors import InputError

if TYPE_CHECKING:
    from cxr_report.clinical.annotator import Annotator


def audit(
    report: ReportFile = None,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option("--html", help="Also write the flags as a self-contained page.")] = None,
    lexicon: OwnLexicon = None,
    table: Table = None,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Flag a chest report whose impression omits, adds to, contradicts or changes its findings."""
    from cxr_report.bulk.runner import Job, Process, run_bulk
    from cxr_report.bulk.sources import table_source
    from cxr_report.clinical.audit.page import AuditPage
    from cxr_report.clinical.sections import read_report

    def load() -> Process:
        annotator = load_annotator(lexicon)
        return lambda studies: [_result(study.findings, study.impression, annotator) for study in studies]

    text = given_text(report, table, output)
    if html is not None and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{html}: the page's name must end in .html.")
    if html is not None and html.exists() and not overwrite:
        raise InputError(f"{html} exists. Choose another --html, or pass --overwrite.")
    with AuditPage(html) as page:
        if table is None:
            annotator = load_annotator(lexicon)
            read = read_report(text or "", annotator.lexicon)
            result = _result(read.findings, read.impression, annotator)
            note_left_out(read)
            page.add({"id": "Report", **result})
            (print_json if as_json else _show)(result)
            return
        columns = ["flags", "discrepancies", "unchecked"]
        job = Job("audit", load, columns=columns, options={"lexicon": lexicon}, watch=page.add)
        tally = run_bulk(table_source(table, ["findings", "report"]), job, output, overwrite=overwrite)
    if tally.studies:
        print_message(f"Flagged {page.flagged} of {tally.studies - tally.failed} reports.")
    if page.unjudged:
        print_message(f"{page.unjudged} with no flag could be checked only in part: see `unchecked`.")
    finish(tally, output)


def _result(findings: str, impression: str, annotator: "Annotator") -> dict[str, Any]:
    from cxr_report.clinical.audit import audit_report

    if not (findings and impression):
        raise InputError(f"The report has no {'impression' if findings else 'findings'}, and an audit needs both.")
    return audit_report(findings, impression, annotator).as_dict()


def _show(result: dict[str, Any]) -> None:
    table = rich.table.Table("Flag", "Findings", "Impression", show_lines=True)
    for flag in result["discrepancies"]:
        table.add_row(flag["message"], "\n".join(flag["findings_sentences"]), "\n".join(flag["impression_sentences"]))
    if result["flags"]:
        stdout.print(table)
    else:
        stdout.print("No discrepancy found." if result["passed"] else "No discrepancy found in what was understood.")
    shown = {
        text for flag in result["discrepancies"] for text in flag["findings_sentences"] + flag["impression_sentences"]
    }
    for sentence in result["unchecked"]:
        if sentence not in shown:
            stdout.print(f"Not understood, so not checked: {sentence}", soft_wrap=True)
