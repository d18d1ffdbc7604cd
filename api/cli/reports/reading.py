"""The commands that read reports: `annotate` for the facts that one states, and `audit` for where it disagrees."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import rich.table
import typer
from rich.text import Text

from cxr_report.cli.inputs import AsJson, Output, Overwrite, ReportFile, Table, finish, given_text, note_left_out
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Status
from cxr_report.datasets_scripts.study import Study

if TYPE_CHECKING:
    from cxr_report.clinical.annotator import Annotation, Annotator
    from cxr_report.clinical.lexicon import Lexicon

OwnLexicon = Annotated[Path | None, typer.Option("--lexicon", help="Your own lexicon, instead of the bundled one.")]

_STYLES = {Status.PRESENT: "bold red", Status.UNCERTAIN: "yellow", Status.ABSENT: "green"}


def annotate(
    report: ReportFile = None,
    as_json: AsJson = False,
    lexicon: OwnLexicon = None,
    table: Table = None,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Read the triples and labels in a report's findings and impression."""
    from cxr_report.bulk.runner import Job, Process, run_bulk
    from cxr_report.bulk.sources import table_source
    from cxr_report.clinical.reports import load_annotator
    from cxr_report.clinical.sections import read_report

    def load() -> Process:
        annotator = load_annotator(lexicon)
        return lambda studies: [annotator(_text(study, annotator.lexicon)).as_dict() for study in studies]

    text = given_text(report, table, output)
    if text is not None:
        annotator = load_annotator(lexicon)
        read = read_report(text, annotator.lexicon)
        if not read.reported:
            raise InputError("The report has no findings or impression.")
        note_left_out(read)
        annotation = annotator(read.reported)
        if as_json:
            print_json(annotation.as_dict())
        else:
            _show_facts(annotation)
    elif table is not None:
        source = table_source(table, ["findings", "impression", "report"], need_sections=False)
        job = Job("annotate", load, columns=["labels", "triples"], options={"lexicon": lexicon})
        finish(run_bulk(source, job, output, overwrite=overwrite), output)


def _text(study: Study, lexicon: "Lexicon") -> str:
    """A `report` that the bundled lexicon could not split is still among the columns."""
    from cxr_report.clinical.sections import Section, read_report

    whole = "" if study.impression else study.columns.get("report", "")
    findings = read_report(study.findings or whole, lexicon)
    impression = read_report(study.impression, lexicon, opening=Section.IMPRESSION)
    text = f"{findings.reported}\n\n{impression.reported}".strip()
    if not text:
        raise InputError("it has no findings, impression or report.")
    return text


def _show_facts(annotation: "Annotation") -> None:
    if not annotation.triples:
        print_message("The report names no finding or anatomy that the lexicon knows.")
        return
    facts = rich.table.Table("Sentence", "Triples", show_lines=True)
    for sentence in annotation.sentences:
        facts.add_row(" ".join(sentence.text.split()), "\n".join(" ".join(triple) for triple in sentence.triples))
    stdout.print(facts)
    for status, style in _STYLES.items():
        if labels := sorted(label for label, found in annotation.labels.items() if found == status):
            stdout.print(Text.assemble((f"{status.capitalize()}: ", style), ", ".join(labels)))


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
    from cxr_report.clinical.reports import load_annotator
    from cxr_report.clinical.sections import read_report

    def load() -> Process:
        annotator = load_annotator(lexicon)
        return lambda studies: [_audited(study.findings, study.impression, annotator) for study in studies]

    text = given_text(report, table, output)
    if html is not None and html.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{html}: the page's name must end in .html.")
    if html is not None and html.exists() and not overwrite:
        raise InputError(f"{html} exists. Choose another --html, or pass --overwrite.")
    with AuditPage(html) as page:
        if table is None:
            annotator = load_annotator(lexicon)
            read = read_report(text or "", annotator.lexicon)
            result = _audited(read.findings, read.impression, annotator)
            note_left_out(read)
            page.add({"id": "Report", **result})
            (print_json if as_json else _show_flags)(result)
            return
        columns = ["flags", "discrepancies", "unchecked"]
        job = Job("audit", load, columns=columns, options={"lexicon": lexicon}, watch=page.add)
        tally = run_bulk(table_source(table, ["findings", "report"]), job, output, overwrite=overwrite)
    if tally.studies:
        print_message(f"Flagged {page.flagged} of {tally.studies - tally.failed} reports.")
    if page.unjudged:
        print_message(f"{page.unjudged} with no flag could be checked only in part: see `unchecked`.")
    finish(tally, output)


def _audited(findings: str, impression: str, annotator: "Annotator") -> dict[str, Any]:
    from cxr_report.clinical.audit import audit_report

    if not (findings and impression):
        raise InputError(f"The report has no {'impression' if findings else 'findings'}, and an audit needs both.")
    return audit_report(findings, impression, annotator).as_dict()


def _show_flags(result: dict[str, Any]) -> None:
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
