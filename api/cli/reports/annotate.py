"""`cxr-report annotate`: the triples and labels that a report states."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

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
            _show(annotation)
    elif table is not None:
        source = table_source(table, ["findings", "impression", "report"], need_sections=False)
        job = Job("annotate", load, columns=["labels", "triples"], options={"lexicon": lexicon})
        finish(run_bulk(source, job, output, overwrite=overwrite), output)


def load_annotator(lexicon: Path | None) -> "Annotator":
    from cxr_report.clinical.annotator import Annotator, default_annotator
    from cxr_report.clinical.lexicon import Lexicon

    return default_annotator() if lexicon is None else Annotator(Lexicon(lexicon))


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
