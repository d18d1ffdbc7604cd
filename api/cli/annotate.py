"""`cxr-report annotate`: the triples and labels that a report states."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import rich.table
import typer
from rich.text import Text

from cxr_report.bulk.runner import Job, Process, run_bulk
from cxr_report.bulk.sources import table_source
from cxr_report.cli.inputs import AsJson, Output, Overwrite, ReportFile, Table, finish, read_report
from cxr_report.cli.output import print_json, print_message, stdout
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Status
from cxr_report.clinical.sections import reported_text
from cxr_report.datasets_scripts.study import Study

if TYPE_CHECKING:
    from cxr_report.clinical.annotator import Annotation, Annotator

LexiconFile = Annotated[Path | None, typer.Option("--lexicon", help="Your own lexicon, instead of the bundled one.")]

_STYLES = {Status.PRESENT: "bold red", Status.UNCERTAIN: "yellow", Status.ABSENT: "green"}


def annotate(
    report: ReportFile = None,
    as_json: AsJson = False,
    lexicon: LexiconFile = None,
    table: Table = None,
    output: Output = None,
    overwrite: Overwrite = False,
) -> None:
    """Read the triples and labels in a report's findings and impression."""

    def load() -> Process:
        annotator = load_annotator(lexicon)
        return lambda studies: [_result(annotator(_text(study))) for study in studies]

    text = read_report(report, table, output)
    if text is not None:
        annotator = load_annotator(lexicon)
        annotation = annotator(reported_text(text, annotator.lexicon))
        if as_json:
            print_json(_result(annotation))
        else:
            _show(annotation)
    elif table is not None:
        source = table_source(table, ["findings", "impression", "report"], need_sections=False)
        job = Job("annotate", load, columns=["labels", "triples"], options={"lexicon": lexicon})
        finish(run_bulk(source, job, output, overwrite=overwrite), output)


def load_annotator(lexicon: Path | None) -> "Annotator":
    from cxr_report.clinical.annotator import Annotator, default_annotator
    from cxr_report.clinical.lexicon import Lexicon

    return default_annotator() if lexicon is None else Annotator(Lexicon(lexicon))


def _text(study: Study) -> str:
    """A `report` with no findings under a heading may still have them before its impression."""
    report = study.columns.get("report", "")
    text = f"{study.findings or reported_text(report)}\n\n{study.impression}".strip()
    if not text:
        raise InputError("it has no findings, impression or report.")
    return text


def _result(annotation: "Annotation") -> dict[str, Any]:
    return {"triples": [triple.as_list() for triple in annotation.triples], "labels": annotation.labels}


def _show(annotation: "Annotation") -> None:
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
