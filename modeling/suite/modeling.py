"""The composite model."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from cxr_report.modeling.common.base import PartModel, PublishableModel
from cxr_report.modeling.common.hub import hub_options
from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.suite.configuration import CxrReportConfig
from cxr_report.modeling.suite.processing import PART_PROCESSORS, CxrReportProcessor
from cxr_report.modeling.triples.modeling import TripleExtractor

PART_MODELS = {model.part: model for model in (FilmCheck, TripleExtractor, ReportGenerator, ImpressionGenerator)}


class CxrReportModel(PublishableModel):
    """Holds `film_check`, `triples`, `report` and `impression`. `pipeline("cxr-report")` runs them in turn.

    A part that the suite was not trained with is None.

    Example:
        >>> suite = AutoModel.from_pretrained(BUNDLED)
        >>> suite.save_pretrained("my-suite")
    """

    config_class = CxrReportConfig
    _supports_sdpa = True

    def __init__(self, config: CxrReportConfig, **parts: PartModel) -> None:
        super().__init__(config)
        self.post_init()  # Before the parts are attached: it would initialise their weights afresh.
        for name in PART_MODELS:
            setattr(self, name, parts.get(name))
        config.parts = list(parts)

    @property
    def parts(self) -> dict[str, PartModel]:
        return {part: getattr(self, part) for part in self.config.parts}

    @property
    def processor(self) -> CxrReportProcessor:
        return CxrReportProcessor(**{part: model.own_processor() for part, model in self.parts.items()})

    @processor.setter
    def processor(self, processor: CxrReportProcessor) -> None:
        for part in self.parts.keys() & PART_PROCESSORS:
            self.parts[part].processor = getattr(processor, part)

    @classmethod
    def from_pretrained(
        cls, name: str | PathLike[str], *, config: CxrReportConfig | None = None, **options: Any
    ) -> Self:
        config = config or CxrReportConfig.from_pretrained(name, **hub_options(options))
        shared = hub_options(options) | {key: options[key] for key in ("dtype", "device_map") if options.get(key)}
        parts = {part: PART_MODELS[part].from_pretrained(name, **shared) for part in config.parts}
        config.name_or_path = str(name)
        return cls(config, **parts).eval()

    def save_files(self, folder: str | PathLike[str], **options: Any) -> None:
        self.config.architectures = [type(self).__name__]
        self.config.save_pretrained(folder)
        for part, model in self.parts.items():
            model.save_pretrained(Path(folder, part))
