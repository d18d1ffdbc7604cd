"""`pipeline("radiology-impression")`."""

from collections.abc import Mapping, Sequence
from typing import Any

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.phrasing import Phrasing, Style
from cxr_report.clinical.sections import read_report
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.lora import without_peft
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.adapters.routing import AdaptablePipeline, Adapters
from cxr_report.pipelines.batched import refuse_misspelt
from cxr_report.pipelines.writers import Impression, ImpressionWriter, Sections


class ImpressionPipeline(AdaptablePipeline):
    """Writes the impression of a report's findings. The model is an impression model or a whole suite.

    Example:
        >>> write = pipeline("radiology-impression")
        >>> write({"findings": "Small left pleural effusion. No pneumothorax.", "background": "Dyspnea"})

    An input is the findings or a whole report, or a dict with `findings` and perhaps `background` (or `indication`).
    A result has `impression`, `copied` (the character spans of the words taken from the findings), `repaired` (whether
    strict mode changed the decoder's text) and `not_understood` (the sentences that were carried over unread).

    Options, to `pipeline` or to a call:
        style: A house style's YAML file, or "structured".
        strict: False gives the decoder's unchecked text. It takes any findings, and may misstate them.
        adapter: See `AdaptablePipeline`.
        generate_kwargs: Settings of `GenerationConfig`, such as `num_beams`.
        batch_size: Reports at a time. It does not change the text.
    """

    def __init__(self, model: Any, processor: Any = None, adapter: Adapters = None, **options: Any) -> None:
        model = without_peft(model)
        generator = without_peft(getattr(model, "impression", model))
        if not isinstance(generator, ImpressionGenerator):
            raise InputError(f"{model.name_or_path} holds no impression model.")
        processor = processor or generator.own_processor()
        super().__init__(generator, processor=getattr(processor, "impression", processor), **options)
        self.use_parts({Stage.IMPRESSION: Part(self.model, self.processor)}, adapter)

    def make_worker(self, parts: Mapping[Stage, Part]) -> ImpressionWriter:
        return ImpressionWriter(*parts[Stage.IMPRESSION])

    def preprocess(self, inputs: Sequence[Any]) -> list[Sections]:
        return list(map(_sections, inputs))

    def _forward(
        self,
        reports: Sequence[Sections],
        strict: bool = True,
        style: Style | None = None,
        worker: ImpressionWriter | None = None,
    ) -> list[Impression]:
        writer = worker or self.worker
        for report in reports:
            writer.check(report, strict)
        return writer.write(reports, strict, Phrasing(style) if style else None)

    def postprocess(self, impressions: Sequence[Impression]) -> list[dict[str, Any]]:
        return [impression.to_dict() for impression in impressions]


def _sections(report: Any) -> Sections:
    report = report if isinstance(report, Mapping) else {"findings": report}
    if "findings" not in report:
        raise InputError('Pass the findings as text, or as {"findings": ..., "background": ...}.')
    refuse_misspelt(report, ("background", "indication"))
    findings, background = report["findings"], report.get("background") or report.get("indication") or ""
    check_text(findings, "the findings")
    read = read_report(findings)
    advice = read.findings and read.left_out.get("recommendation")
    examination = " ".join(filter(None, map(read.left_out.get, ("title", "technique"))))
    findings = f"{read.findings}\n\nRecommendation: {advice}" if advice else read.findings
    return Sections(findings, background or read.indication, examination)
