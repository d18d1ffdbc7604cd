"""The reports to score and their references, read from tables or prepared data and joined by id."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cxr_report.clinical.errors import InputError, describe
from cxr_report.clinical.sections import split_sections
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_studies
from cxr_report.datasets_scripts.tables.cells import column_name
from cxr_report.evaluation.labelling import Labeller, read_text

_IDS = ["id"]  # Without them, tables would be joined by the order of their rows, which nothing guarantees.
_IDS_SHOWN = 5


@dataclass(frozen=True)
class System:
    """What one model wrote.

    Attributes:
        reports: By id. One that was refused or is unreadable has no text, and an `error` among its columns.
        labeller: Labels that came with the reports. Without it, our annotator reads them.
    """

    name: str
    reports: Mapping[str, Study]
    labeller: Labeller | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def errors(self) -> list[str]:
        """Why each such study has no report."""
        return [error for report in self.reports.values() if (error := report.columns.get("error"))]

    def texts(self, section: str, studies: Iterable[Study]) -> list[str]:
        return [getattr(self.reports[study.id], section) for study in studies]

    def cells(self, column: str, studies: Iterable[Study]) -> list[str]:
        """One of the table's other columns."""
        if not any(column_name(column) in report.columns for report in self.reports.values()):
            raise InputError(f"{self.name} has no column named {column}.")
        return [self.reports[study.id].columns.get(column_name(column), "") for study in studies]

    def only(self, studies: Iterable[Study]) -> "System":
        return replace(self, reports={study.id: self.reports[study.id] for study in studies})

    def check_ids(self, references: Sequence[Study]) -> None:
        """Scoring only the studies that both sides have would reward leaving out the hard ones."""
        expected = {study.id for study in references}
        if len(expected) != len(references):
            raise InputError("Two reference studies have the same id.")
        missing, extra = expected - self.reports.keys(), self.reports.keys() - expected
        problems = [
            f"{_some(ids)} {problem}"
            for ids, problem in ((missing, f"missing from {self.name}"), (extra, "missing from the references"))
            if ids
        ]
        if problems:
            raise InputError(f"Predictions and references are joined by id: {'; '.join(problems)}.")


def read_system(path: Path, labeller: Labeller | None = None) -> System:
    """A table of `id` and `findings`, `impression` or `report`, such as `cxr-report draft --table` writes."""
    reports = map(_empty_if_unreadable, read_studies(path, needs=_IDS, need_sections=False))
    return System(path.name, {report.id: report for report in reports}, labeller)


def read_references(path: Path, split: str) -> list[Study]:
    """One split of a prepared folder, or all of a table."""
    if not path.is_dir():
        return list(read_studies(path, needs=_IDS))
    if studies := list(load_prepared(path)[split]):
        return studies
    raise InputError(f"{path} has no {split} studies.")


def read_training_studies(path: Path) -> list[Study]:
    """The train split of a prepared folder, or all of a table."""
    return list(load_prepared(path)["train"] if path.is_dir() else read_studies(path))


def _empty_if_unreadable(report: Study) -> Study:
    """Garbled text is the system's failure and not the table's, so it costs the system that study."""
    try:
        for text in (report.findings, report.impression):
            read_text(text)
        if report.columns.get("report") and not (report.findings or report.impression):
            split_sections(report.columns["report"])
    except InputError as error:
        return replace(report, findings="", impression="", columns=report.columns | {"error": describe(error)})
    return report


def _some(ids: Collection[str]) -> str:
    shown = ", ".join(sorted(ids)[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")
    return f"{len(ids)} {'id' if len(ids) == 1 else 'ids'} ({shown})"
