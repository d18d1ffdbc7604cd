"""One adapter from a site's studies: hold out patients, train LoRA, save, and score what was saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import torch
from accelerate.utils import set_seed
from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.display import Grid, with_interval
from cxr_report.evaluation.intervals import Bootstrap, interval, paired_test
from cxr_report.evaluation.provenance import check_unseen, record_studies
from cxr_report.pipelines.adapters.info import AdapterInfo, Interval, Score, Stage
from cxr_report.pipelines.adapters.merging import extended, fingerprint, load_adapter
from cxr_report.training.adapters.base import Base
from cxr_report.training.adapters.impression import ImpressionMethod
from cxr_report.training.adapters.method import Method, Performance
from cxr_report.training.adapters.report import ReportMethod
from cxr_report.training.adapters.studies import MIN_PATIENTS, hold_out
from cxr_report.training.adapters.triples import ClassifierMethod, DecoderMethod
from cxr_report.training.loop import fit
from cxr_report.training.stage import Context
from cxr_report.training.task import Settings

EXAMPLES_SHOWN = 3


class AdaptSettings(Settings):
    """None leaves a setting at the stage's default."""

    calibrate_only: bool = False
    classifier: Any = None
    sensitivity: Annotated[float, Field(ge=0.5, lt=1)] | None = None
    rank: PositiveInt | None = None
    epochs: PositiveInt | None = None
    learning_rate: PositiveFloat | None = None
    batch_size: PositiveInt | None = None
    seed: NonNegativeInt = 0


class Example(NamedTuple):
    id: str
    reference: str
    before: str
    after: str


@dataclass(frozen=True)
class Adaptation:
    """`info` is what the adapter's folder keeps. The examples are report text, so it does not keep them."""

    info: AdapterInfo
    examples: list[Example]
    grids: list[Grid] = field(default_factory=list)


def choose_method(stage: Stage, base: Base, settings: AdaptSettings) -> Method:
    if settings.calibrate_only:
        if stage not in (Stage.CLASSIFIER, Stage.TRIPLES):
            raise InputError("Only the classifier has a calibration: use --calibrate-only with `adapt classifier`.")
        if settings.rank or settings.epochs or settings.learning_rate or settings.batch_size:
            raise InputError("--calibrate-only trains nothing, so it takes no training settings.")
        return ClassifierMethod(base)
    if settings.classifier is not None or settings.sensitivity:
        raise InputError("`classifier` and `sensitivity` go with `calibrate`.")
    if stage == Stage.TRIPLES and Stage.CLASSIFIER not in base.parts:
        return DecoderMethod(base)
    if stage in (Stage.CLASSIFIER, Stage.TRIPLES):  # The classifier decides a draft's triples.
        return ClassifierMethod(base)
    return ImpressionMethod(base) if stage == Stage.IMPRESSION else ReportMethod(base)


def make_adapter(
    method: Method, studies: Sequence[Study], folder: Path, settings: AdaptSettings, where: dict[str, list[str]]
) -> Adaptation:
    """Write an adapter into `folder`, with caches beside it."""
    splits = _splits(method, studies, settings.seed)
    context = Context(splits["train"], splits["validation"], folder.parent, settings.seed)
    if context.accelerator.num_processes > 1:
        raise InputError("Adapting runs in one process. Start it without torchrun or accelerate launch.")
    set_seed(settings.seed)
    method.part.model.to(context.accelerator.device)
    info = AdapterInfo(
        stage=method.stage,
        base=fingerprint(method.part.model),
        base_name=method.base.name,
        rank=settings.rank or method.rank,
        where=where,
        studies={name: len(members) for name, members in splits.items()},
        **method.before_training(context),
    )
    trained = extended(method.part, info)
    changes = settings.model_dump(include={"epochs", "learning_rate", "batch_size"}, exclude_none=True)
    optimisation = method.optimisation.model_copy(update=changes | {"lora_rank": info.rank})
    fit(method.task(trained, context), optimisation, name=method.stage, seed=settings.seed, adapter_folder=folder)
    with torch.no_grad():
        info = info.model_copy(update=method.after_training(trained, context))
        info.write(folder)
        test, saved = splits["test"], load_adapter(folder, method.base.parts).parts[method.stage]
        before, after = (method.perform(part, test, context) for part in (method.part, saved))
    info.scores = compare(before, after, Bootstrap(seed=settings.seed, patients=list(map(patient_of, test))))
    info.notes = method.notes
    info.write(folder)
    record_studies(folder, context.train, context.validation)
    examples = map(Example, (study.id for study in test), map(method.reference, test), before.texts, after.texts)
    # The first that differ, not the best, so that they are a fair sample.
    return Adaptation(info, sorted(examples, key=lambda example: example.before == example.after)[:EXAMPLES_SHOWN])


def usable_studies(method: Method, studies: Sequence[Study]) -> list[Study]:
    usable = method.usable(studies)
    if (patients := len(set(map(patient_of, usable)))) < MIN_PATIENTS:
        raise InputError(
            f"Adapting the {method.stage} model takes studies of {MIN_PATIENTS} patients or more with {method.needs}. "
            f"These rows have {patients}."
        )
    if len(usable) < len(studies):
        method.notes.append(f"{len(studies) - len(usable)} studies were left out: each needs {method.needs}.")
    return usable


def _splits(method: Method, studies: Sequence[Study], seed: int) -> dict[str, list[Study]]:
    usable = usable_studies(method, studies)
    if not any(study.patient_id for study in usable):
        method.notes.append(
            "There is no patient_id column. Each study was held out as a patient of its own, and since a word could be "
            "one patient's name, only words that are known to be ordinary were learnt."
        )
    splits = hold_out(usable, method.validation_share, method.test_share, seed)
    note_seen(method, [*splits["validation"], *splits["test"]])
    return splits


def note_seen(method: Method, held_out: Sequence[Study]) -> None:
    try:
        check_unseen(method.base.source, held_out, allow_validation=True)
    except InputError:
        method.notes.append("The base trained on some of the held-out studies, so figures from them are optimistic.")


def compare(before: Performance, after: Performance, bootstrap: Bootstrap) -> list[Score]:
    """A score that these studies leave undefined, such as an AUROC with no positive case, is left out."""
    scores = []
    for name, first in before.scores.items():
        second = after.scores[name]
        estimates = interval(first, bootstrap), interval(second, bootstrap), paired_test(second, first, bootstrap)
        if np.isfinite(estimates[2].low):
            was, now, change = (Interval(**estimate.as_json()) for estimate in estimates)
            scores.append(
                Score(name=name, before=was, after=now, change=change, higher_is_better=name not in before.errors)
            )
    return scores


def score_grid(info: AdapterInfo) -> Grid:
    rows = [
        [
            score.name + ("" if score.higher_is_better else " (lower is better)"),
            *(with_interval(**figure.model_dump()) for figure in (score.before, score.after)),
            with_interval(**score.change.model_dump(), sign="+"),
        ]
        for score in info.scores
    ]
    counts = ", ".join(f"{count} {split}" for split, count in info.studies.items())
    caption = f"Studies: {counts}. Brackets are 95% intervals over held-out patients."
    return Grid(f"The {info.stage} model", ["Score", "Before", "After", "Change"], rows, caption)
