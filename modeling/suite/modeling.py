"""The composite model."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers import GenerationConfig, GenerationMixin
from transformers.utils import SAFE_WEIGHTS_NAME, ModelOutput

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.sections import read_report
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.base import PartModel, PublishableModel
from cxr_report.modeling.common.generation import generation_options
from cxr_report.modeling.common.hub import ModelOrigin, hub_options, saved_config
from cxr_report.modeling.common.migration import suite_parts
from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.suite.configuration import CxrReportConfig
from cxr_report.modeling.suite.processing import PART_PROCESSORS, CxrReportProcessor, StudyImageProcessor
from cxr_report.modeling.tokenization.special_tokens import END_ID, PAD_ID, START_ID
from cxr_report.modeling.triples.modeling import TripleExtractor

PART_MODELS = {
    model.part: model for model in (FilmCheck, FindingClassifier, TripleExtractor, ReportGenerator, ImpressionGenerator)
}


@dataclass
class CxrReportOutput(ModelOutput):
    """`loss` is the sum of the three steps' losses."""

    loss: Tensor | None = None


class CxrReportModel(PublishableModel, GenerationMixin):
    """Holds `film_check`, `classifier`, `triples`, `report` and `impression`. A part that it lacks is None.

    Example:
        >>> suite, processor = AutoModel.from_pretrained(BUNDLED), AutoProcessor.from_pretrained(BUNDLED)
        >>> processor.batch_decode(suite.generate(**processor(images=sample_path(), text="Cough")))
    """

    config_class = CxrReportConfig
    processor_class = CxrReportProcessor
    task_class = "AutoModelForImageTextToText"
    drafter: ClassVar[Callable[..., list[str]]]
    """Set on import of the package, as `publisher` is."""
    _supports_sdpa = True

    def __init__(self, config: CxrReportConfig, **parts: PartModel) -> None:
        """With no `parts`, they are new and untrained."""
        super().__init__(config)
        self.generation_config = GenerationConfig(pad_token_id=PAD_ID, bos_token_id=START_ID, eos_token_id=END_ID)
        self.post_init()  # Before the parts are attached: it would initialise their weights afresh.
        parts = parts or {part: _untrained(part, config.name_or_path) for part in config.parts}
        for name in PART_MODELS:
            setattr(self, name, parts.get(name))
        config.parts = [name for name in PART_MODELS if name in parts]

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

    def get_input_embeddings(self) -> nn.Module:
        return next(model for part, model in self.parts.items() if part in PART_PROCESSORS).get_input_embeddings()

    @torch.no_grad()
    def generate(
        self,
        pixel_values: Tensor,
        image_sizes: Tensor | None = None,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        strict: bool = True,
        **options: Any,
    ) -> Tensor:
        """All three steps: the ids of the draft that `pipeline("cxr-report")` would print, with all its checks.

        `strict=False` gives the decoders' unchecked text. Other options, such as `num_beams`, go to each decoder.
        """
        tokenizer = self.processor.tokenizer
        films = StudyImageProcessor.films(pixel_values, image_sizes)
        indications = [""] * len(films) if input_ids is None else tokenizer.batch_decode(input_ids, True)
        studies = [{"images": images, "indication": text} for images, text in zip(films, indications, strict=True)]
        stated = generation_options(GenerationConfig(), options).items()
        options = {name: value for name, value in stated if value is not None}
        drafts = CxrReportModel.drafter(self, studies, strict=strict, generate_kwargs=options)
        return tokenizer(text_target=drafts, padding=True, return_tensors="pt")["input_ids"].to(pixel_values.device)

    def forward(
        self,
        pixel_values: Tensor,
        image_sizes: Tensor | None = None,
        input_ids: Tensor | None = None,
        attention_mask: Tensor | None = None,
        labels: Tensor | None = None,
        **_: Any,
    ) -> CxrReportOutput:
        """Each step learns from the real report: its annotated triples, its findings and its impression.

        A study's first film is taken as its frontal one. The classifier is not trained: its calibration would not hold.
        """
        if labels is None:
            raise InputError("Give the processor `text_target` for a loss, or call `generate`.")
        processor = self.processor
        films = [study[0] for study in StudyImageProcessor.films(pixel_values, image_sizes)]
        indications = [""] * len(films) if input_ids is None else processor.batch_decode(input_ids)
        findings, impressions = zip(*map(_findings_and_impression, processor.batch_decode(labels)), strict=True)
        triples = [annotate(text).triples for text in findings]
        steps = {
            "triples": {"images": films, "text": indications, "text_target": triples},
            "report": {"images": films, "text": triples, "text_target": findings, "partial": True},
        }
        if rows := [row for row, impression in enumerate(impressions) if impression]:
            columns = {"text": findings, "background": indications, "text_target": impressions}
            steps["impression"] = {name: [column[row] for row in rows] for name, column in columns.items()}
        losses = [
            model(**model.own_processor()(**steps[part], truncation=True).to(self.device)).loss
            for part, model in self.parts.items()
            if part in steps
        ]
        if not losses:
            raise InputError("These reports have no impression, and this suite has only an impression model.")
        return CxrReportOutput(loss=torch.stack(losses).sum())

    def load_adapter(self, source: Any, adapter_name: str | None = None, **options: Any) -> None:
        """Merge an adapter into the part that it was made for. Takes what a pipeline's `load_adapter` does."""
        PublishableModel.adapter_loader(self, source, **hub_options(options | (options.get("adapter_kwargs") or {})))

    @classmethod
    def from_pretrained(
        cls, name: str | PathLike[str], *, config: CxrReportConfig | None = None, **options: Any
    ) -> Self:
        config = config or CxrReportConfig.from_pretrained(name, **hub_options(options))
        shared = hub_options(options) | {key: options[key] for key in ("dtype", "device_map") if options.get(key)}
        parts = {
            part: PART_MODELS[part].from_pretrained(name, **shared) for part in suite_parts(name, options, config.parts)
        }
        config.name_or_path = str(name)
        suite = cls(config, **parts).eval()
        suite.origin = ModelOrigin(str(name), hub_options(options))
        # The Auto classes pass this where they were given an adapter's folder, and found its base.
        if adapter := (options.get("adapter_kwargs") or {}).get("_adapter_model_path"):
            suite.load_adapter(adapter, **hub_options(options["adapter_kwargs"]))
        return suite

    @classmethod
    def around(cls, model: PartModel) -> Self:
        """The suite that a model was loaded out of, with that model, as it now is, in its place."""
        name, options = (model.origin or ModelOrigin(model.name_or_path, {})).of_suite(model.part)
        if not name or saved_config(name, options).get("model_type") != cls.config_class.model_type:
            raise InputError(
                f"The suite of this {model.part} model was not found. Load it, and set its `{model.part}`."
            )
        suite = cls.from_pretrained(name, **options).to(model.device)
        setattr(suite, model.part, model)
        return suite

    def save_files(self, folder: str | PathLike[str], **options: Any) -> None:
        save_suite_files(self.parts, folder)
        for part, model in self.parts.items():
            model.save_files(Path(folder, part))
        # `Trainer` passes this, and looks only at the top of a checkpoint to resume or to load its best model.
        if "state_dict" in options:
            weights = (options["state_dict"] or self.state_dict()).items()
            apart = {name: weight.clone(memory_format=torch.contiguous_format) for name, weight in weights}
            save_file(apart, Path(folder, SAFE_WEIGHTS_NAME), {"format": "pt"})


def save_suite_files(parts: Iterable[str], folder: str | PathLike[str]) -> None:
    """What makes a folder of these parts a suite."""
    CxrReportConfig(parts=list(parts), architectures=[CxrReportModel.__name__]).save_pretrained(folder)
    StudyImageProcessor().save_pretrained(folder)


def _untrained(part: str, suite: str) -> PartModel:
    """With the sizes that it has in a saved suite, or else the default ones."""
    model = PART_MODELS[part]
    config = model.config_class.from_pretrained(suite, subfolder=part) if suite else model.config_class()
    config.name_or_path = suite
    return model(config)


def _findings_and_impression(report: str) -> Sequence[str]:
    read = read_report(report)
    return (read.findings, read.impression) if read.findings else (read.impression, "")
