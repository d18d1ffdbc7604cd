"""The composite model."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from transformers import PreTrainedModel

from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.suite.configuration import CxrReportConfig, hub_options
from cxr_report.modeling.triples.modeling import TripleExtractor

PART_MODELS = {
    "film_check": FilmCheck,
    "triples": TripleExtractor,
    "report": ReportGenerator,
    "impression": ImpressionGenerator,
}


class CxrReportModel(PreTrainedModel):
    """Holds `film_check`, `triples`, `report` and `impression`. `pipeline("cxr-report")` runs them in turn.

    A part that the suite was not trained with is None.

    Example:
        >>> suite = AutoModel.from_pretrained(BUNDLED)
        >>> suite.save_pretrained("my-suite")
    """

    config_class = CxrReportConfig
    _supports_sdpa = True

    def __init__(self, config: CxrReportConfig, **parts: PreTrainedModel) -> None:
        super().__init__(config)
        self.post_init()  # Before the parts are attached: it would initialise their weights afresh.
        for name in PART_MODELS:
            setattr(self, name, parts.get(name))
        config.parts = list(parts)
        self.hub_options: dict[str, Any] = {}  # Lets a pipeline fetch the processors from the same revision.

    @classmethod
    def from_pretrained(
        cls, name: str | PathLike[str], *, config: CxrReportConfig | None = None, **options: Any
    ) -> Self:
        config = config or CxrReportConfig.from_pretrained(name, **hub_options(options))
        shared = hub_options(options) | {key: options[key] for key in ("dtype", "device_map") if options.get(key)}
        parts = {
            part: PART_MODELS[part].from_pretrained(name, subfolder=part, use_safetensors=True, **shared)
            for part in config.parts
        }
        config.name_or_path = str(name)
        suite = cls(config, **parts).eval()
        suite.hub_options = hub_options(options)
        return suite

    def save_pretrained(self, save_directory: str | PathLike[str], **options: Any) -> None:
        self.config.architectures = [type(self).__name__]
        self.config.save_pretrained(save_directory)
        for part in self.config.parts:
            getattr(self, part).save_pretrained(Path(save_directory, part))
