"""The composite model's processors."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from cxr_report.modeling.common.base import JsonProcessor
from cxr_report.modeling.common.hub import hub_options
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.modeling.suite.configuration import CxrReportConfig
from cxr_report.modeling.triples.processing import TripleExtractorProcessor

PART_PROCESSORS: dict[str, type[JsonProcessor]] = {
    "triples": TripleExtractorProcessor,
    "report": ReportGeneratorProcessor,
    "impression": ImpressionProcessor,
}


class CxrReportProcessor(JsonProcessor):
    """Holds the processors `triples`, `report` and `impression`, each saved beside its model."""

    triples: TripleExtractorProcessor
    report: ReportGeneratorProcessor
    impression: ImpressionProcessor

    def __init__(self, **parts: JsonProcessor) -> None:
        super().__init__()
        for name in PART_PROCESSORS:
            setattr(self, name, parts.get(name))

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], **options: Any) -> Self:
        hub = hub_options(options)
        saved = [part for part in CxrReportConfig.from_pretrained(name, **hub).parts if part in PART_PROCESSORS]
        return cls(**{part: PART_PROCESSORS[part].from_pretrained(name, **hub) for part in saved})

    def save_pretrained(self, save_directory: str | PathLike[str], **options: Any) -> None:
        for part in PART_PROCESSORS:
            if processor := getattr(self, part):
                processor.save_pretrained(Path(save_directory, part), **options)
