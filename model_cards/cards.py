"""Model cards, filled in from a checkpoint's own configuration and from what was measured of it."""

from collections.abc import Iterator
from itertools import chain, repeat
from os import PathLike
from typing import Any

from huggingface_hub import EvalResult, ModelCard, ModelCardData
from jinja2 import Environment, PackageLoader, StrictUndefined

from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.evaluation.display import Grid, benchmark_grids, title_of, with_interval
from cxr_report.model_cards.identity import bundled_part
from cxr_report.model_cards.release import Release
from cxr_report.modeling.classifier.calibration import Calibration
from cxr_report.modeling.impression.domain import Domain
from cxr_report.modeling.impression.processing import LOCAL_ENCODER
from cxr_report.pipelines.adapters.info import AdapterInfo
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.training.recipe import load_recipe

PLACEHOLDER = "FOLDER_OR_HUB_ID"
"""Stands for the repository in a snippet until it has a Hub id. A card never names a local path."""
BUNDLED_RECIPE = "bundled"
EXAMPLE_FINDINGS = "There is a small left pleural effusion. No pneumothorax."
TAGS = ["cxr-report", "medical", "radiology", "chest-x-ray"]
LICENCE = "LICENSE.md"
NON_COMMERCIAL: dict[str, Any] = {
    "license": "other",
    "license_name": "non-commercial-research",
    "license_link": LICENCE,
}
_UNSTATED: dict[str, Any] = {"license": "unknown"}
_HEADLINES = {
    "classifier": [("observations", "mean_auroc")],
    "triples": [("triples", "f1")],
    "report": [("findings", "finding_f1"), ("findings", "bleu_4")],
    "impression": [("impression", "rouge_l"), ("impression", "rouge_l_abnormal"), ("impression", "finding_f1")],
}
_TASKS = {"classifier": "image-classification", "impression": "text-generation"}
_TABLES = ("report", "classifier", "classifier", "triples", "report", "impression")
"""The part that each of the benchmark's first tables is about. The rest are the classifier's."""
_TEMPLATES = Environment(
    loader=PackageLoader("cxr_report.model_cards"),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["interval"] = lambda figure, sign="": with_interval(**figure.model_dump(), sign=sign)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.jinja").render(values)


def model_card(release: Release, repo_id: str | None = None, wheel: str = "cxr_report-*.whl") -> ModelCard:
    """It has no `datasets`, which are Hub ids, since the data's publishers keep none there. Only the classifier has a
    `pipeline_tag`: the Hub shows a snippet for that stock pipeline, and none of them runs the other models."""
    parts = release.parts
    stages = load_recipe(BUNDLED_RECIPE).stages
    # A checkpoint does not record where its backbone came from, so only the bundled one's is known.
    sees = any(getattr(parts[name], "backbone", None) for name in release.bundled)
    backbone = stages.classifier.backbone if stages.classifier and sees else None
    processor = parts["impression"].own_processor() if "impression" in parts else None
    encoder = processor.encoder_name if processor and processor.encoder_name != LOCAL_ENCODER else None
    data = ModelCardData(
        model_name=repo_id or f"cxr-report ({release.kind})",
        language="en",
        library_name="transformers",
        pipeline_tag=_TASKS[release.kind] if release.kind == "classifier" else None,
        tags=TAGS,
        base_model=list(filter(None, (backbone, encoder))) or None,
        eval_results=list(_eval_results(release)) or None,
        **(NON_COMMERCIAL if release.bundled else _UNSTATED),
    )
    calibration = Calibration.from_dict(parts["classifier"].config.calibration) if "classifier" in parts else None
    content = render(
        "model.md",
        header=data.to_yaml(),
        release=release,
        location=repo_id or PLACEHOLDER,
        install=_install_lines(wheel, repo_id),
        drafts=release.drafts,
        backbone=backbone,
        encoder=encoder,
        glove_file=bool(stages.impression and stages.impression.glove),
        written_reports=bool(stages.impression and stages.impression.written_reports),
        grids=_grids(release),
        **_example(processor and processor.domain),
        **_assessment(calibration),
    )
    return ModelCard(content)


def adapter_card(folder: str | PathLike[str], repo_id: str | None = None, wheel: str | None = None) -> ModelCard:
    """The card of a folder that `adapt` wrote. It names none of the adapter's words, and no value of its row filter."""
    info = AdapterInfo.read(str(folder))
    on_bundled = info.base == fingerprint(bundled_part(info.stage))
    hub_base = info.base_name if "/" in info.base_name else None
    data = ModelCardData(
        model_name=repo_id or f"cxr-report ({info.stage} adapter)",
        language="en",
        library_name="peft" if info.rank else None,
        tags=[*TAGS, "lora" if info.rank else "calibration"],
        base_model=hub_base,
        base_model_relation=hub_base and "adapter",
        eval_results=[
            _eval_result(info.stage, "private", "The publisher's studies", "test", score.name, score.after.value)
            for score in info.scores
        ]
        or None,
        **(NON_COMMERCIAL if on_bundled else _UNSTATED),
    )
    content = render(
        "adapter.md",
        header=data.to_yaml(),
        info=info,
        install=wheel and _install_lines(wheel, repo_id),
        location=repo_id or PLACEHOLDER,
        on_bundled=on_bundled,
        hub_base=hub_base,
        **_example(info.domain),
        **_assessment(Calibration.from_dict(info.calibration) if info.calibration is not None else None),
    )
    return ModelCard(content)


def _install_lines(wheel: str, repo_id: str | None) -> list[str]:
    """pip cannot fetch from a private repository, and `hf` can."""
    fetch = ["pip install huggingface_hub", f"hf download {repo_id} {wheel} --local-dir ."] if repo_id else []
    return [*fetch, f"pip install ./{wheel}"]


def _example(domain: dict[str, Any] | None) -> dict[str, Any]:
    """A card quotes no training report, so a model for other anatomy may refuse its example."""
    return {
        "example": EXAMPLE_FINDINGS,
        "refused": bool(domain and Domain.from_dict(domain).objection(EXAMPLE_FINDINGS)),
    }


def _assessment(calibration: Calibration | None) -> dict[str, Any]:
    assessed = dict(sorted(calibration.assessed.items())) if calibration else None
    undeniable = calibration.undeniable if calibration else frozenset()
    unknown = set(default_lexicon().labels) - set(assessed or ())
    return {"assessed": assessed, "not_assessed": sorted(unknown | undeniable)}


def _grids(release: Release) -> list[Grid]:
    if release.results is None:
        return []
    about = chain(_TABLES, repeat("classifier"))
    return [grid for grid, part in zip(benchmark_grids(release.results), about, strict=False) if part in release.parts]


def _eval_results(release: Release) -> Iterator[EvalResult]:
    if (results := release.results) is None:
        return
    dataset = ("open-i", "Open-i") if release.bundled_results else ("private", "The publisher's studies")
    for part in release.parts:
        for section, score in _HEADLINES.get(part, ()):
            if (value := results[section]["default"][score]["value"]) is not None:
                name = f"{title_of(section)}: {title_of(score)}"
                yield _eval_result(part, *dataset, results["split"], name, value)


def _eval_result(part: str, dataset: str, title: str, split: str, name: str, value: float) -> EvalResult:
    kind = "_".join(name.lower().replace(":", "").replace("-", " ").split())
    task = _TASKS.get(part, "image-text-to-text")
    return EvalResult(task, dataset, title, kind, round(value, 3), dataset_split=split, metric_name=name)
