"""`pipeline("cxr-report")`."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.imaging.read import IMAGE_TYPES
from cxr_report.modeling.common.base import PartModel
from cxr_report.modeling.suite.configuration import DRAFTING_PARTS
from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.modeling.suite.processing import PART_PROCESSORS, CxrReportProcessor
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.lora import without_peft
from cxr_report.pipelines.adapters.merging import Part, fingerprint
from cxr_report.pipelines.adapters.routing import AdaptablePipeline, Adapters
from cxr_report.pipelines.classifiers import load_classifier, read_thresholds
from cxr_report.pipelines.draft import Draft, NotebookDraft
from cxr_report.pipelines.drafter import Drafter
from cxr_report.pipelines.request import Request, read_request, study_fields

READING_THREADS = 2


class CxrReportPipeline(AdaptablePipeline):
    """Drafts a report from a study's radiographs and indication.

    Example:
        >>> draft = pipeline("cxr-report")
        >>> draft({"images": ["pa.dcm", "lateral.dcm"], "indication": "Cough and fever"})["findings"]

    A study is an image (anything that `read_film` takes), or a dict with `images` and perhaps `indication`,
    `observations`, `prior` and `triples`. With `observations` it needs no image. One study gives one draft, a list
    gives a list, and any other iterable gives an iterator.

    Options, to `pipeline` or to a call:
        classifier: A multi-label image classifier to use in place of the checkpoint's. See `load_classifier`.
        thresholds: `{label: state}` or `{label: (deny, state)}`, in place of the fitted ones.
        style: A house style's YAML file, or "structured".
        strict: False gives the decoders' unchecked text, which may say what the checkpoint cannot back.
        heat_maps: Adds `heat_maps`, a grid over a frontal film for each observation, and `heat_map_films`, that
            film's position in `films`.
        ignore_tags: Drafts a child's study, or a film whose DICOM body part or modality is wrong.
        adapter: See `AdaptablePipeline`.
        generate_kwargs: Settings of `GenerationConfig`, such as `num_beams`, for each of the three decoders.
        batch_size: Studies at a time. It does not change the text.
    """

    option_names = AdaptablePipeline.option_names | {"classifier", "thresholds", "heat_maps", "ignore_tags"}
    single_types = (*IMAGE_TYPES, Mapping)
    drafter = AdaptablePipeline.worker

    def __init__(
        self, model: Any, processor: CxrReportProcessor | None = None, adapter: Adapters = None, **options: Any
    ) -> None:
        adapted, model = hasattr(model, "peft_config"), without_peft(model)
        if adapted and isinstance(model, PartModel):
            model = CxrReportModel.around(model)
        if missing := [part for part in DRAFTING_PARTS if getattr(model, part, None) is None]:
            raise InputError(
                f"Drafting needs a whole suite, and {model.name_or_path} has no {', '.join(missing)} model."
            )
        processor = processor or model.processor
        super().__init__(model, processor=processor, **options)
        parts = {stage: Part(getattr(self.model, stage), getattr(processor, stage)) for stage in PART_PROCESSORS}
        classifier, self._classifier_name = self.model.classifier, ""
        if (given := self._forward_params.get("classifier")) and given.model:  # Adapters then apply to this one.
            self._classifier_name = "" if given.equals(classifier) else given.name
            classifier = self._forward_params.pop("classifier").model.to(self.model.dtype)
        if classifier is not None:
            parts[Stage.CLASSIFIER] = Part(classifier, classifier.own_processor())
        self.use_parts({Stage(stage): part for stage, part in parts.items()}, adapter)

    def make_worker(self, parts: Mapping[Stage, Part]) -> Drafter:
        return Drafter.of(parts, self._classifier_name)

    def _run(self, batch: Sequence[Any], *arguments: Any, **options: Any) -> list[Any]:
        if options.pop("ignore_tags", False):
            batch = [{**study_fields(study), "ignore_tags": True} for study in batch]
        drafts = super()._run(batch, *arguments, **options)
        for draft in drafts:
            draft["model"] = {"checkpoint": self.checkpoint, "adapters": draft.get("adapters", []), **draft["model"]}
            is_other = draft["model"].get("classifier", self._classifier_name) != self._classifier_name
            for name in draft["model"]["adapters"] if is_other else ():
                if (info := self.adapters[name]).calibration and not info.classifier:
                    draft["notes"].append(
                        f"The calibration of {name} is for this model's classifier, and was not used."
                    )
        return drafts

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if options.get("classifier") is not None:
            options["classifier"] = load_classifier(options["classifier"], self.device, self.model.dtype)
        if options.get("thresholds") is not None:
            options["thresholds"] = read_thresholds(options["thresholds"])
        return super()._sanitize_parameters(**options)

    @cached_property
    def checkpoint(self) -> str:
        """The suite's name, without its path, and the start of a hash of its weights."""
        folder = Path(self.model.name_or_path)
        return f"{'bundled' if folder == BUNDLED else folder.name} {fingerprint(self.model)[:8]}".strip()

    def preprocess(self, studies: Sequence[Any]) -> list[Request]:
        with ThreadPoolExecutor(READING_THREADS) as threads:
            return list(threads.map(lambda study: read_request(study, self.model.film_check), studies))

    @torch.inference_mode()
    def _forward(self, requests: Sequence[Request], worker: Drafter | None = None, **options: Any) -> list[Draft]:
        return (worker or self.drafter).draft(requests, **options)

    def postprocess(self, drafts: list[Draft]) -> list[NotebookDraft]:
        return list(map(NotebookDraft, drafts))
