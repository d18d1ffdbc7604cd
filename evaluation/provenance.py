"""Which studies a model learned from, so that it is never scored on them."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole
from cxr_report.datasets_scripts.splits import study_fingerprint
from cxr_report.datasets_scripts.study import Study

FORMAT_VERSION = 1
TRAINED_ON = "trained_on.json"


class TrainedOn(BaseModel):
    """One-way fingerprints of studies: no id or text is stored."""

    format_version: int | None = None
    train: list[str] = []
    validation: list[str] = []


def record_studies(
    folder: str | Path, train: Iterable[Study], validation: Iterable[Study], base: str | Path | None = None
) -> None:
    """Add to a folder's record. What it holds already stays, and so does what a fine-tuned `base` had seen."""
    earlier = [record for model in (folder, base) if model and (record := _read_record(Path(model)))]
    record = TrainedOn(
        format_version=FORMAT_VERSION,
        train=sorted(set(map(study_fingerprint, train)).union(*(record.train for record in earlier))),
        validation=sorted(set(map(study_fingerprint, validation)).union(*(record.validation for record in earlier))),
    )
    with whole(Path(folder, TRAINED_ON)) as new:
        new.write_text(record.model_dump_json(), encoding="utf-8")


def check_unseen(model: str | Path, studies: Iterable[Study], *, allow_validation: bool = False) -> str:
    """Refuse studies that a model or adapter was trained or selected on. Returns what a result should say of it."""
    record = _read_record(Path(model))
    if record is None:
        return f"It has no {TRAINED_ON}, so whether it trained on these studies was not checked."
    scored = set(map(study_fingerprint, studies))
    if trained := len(scored.intersection(record.train)):
        raise InputError(f"{model} was trained on {trained} of the {len(scored)} studies to score. Leave them out.")
    selected = len(scored.intersection(record.validation))
    if not selected:
        return "It was neither trained nor selected on any of these studies."
    if not allow_validation:
        raise InputError(
            f"{model} was selected on {selected} of the {len(scored)} studies to score: they are its validation "
            "studies. Leave them out, or score them on purpose with --split validation."
        )
    return f"It was selected on {selected} of these studies (validation), so the scores are optimistic."


def _read_record(folder: Path) -> TrainedOn | None:
    path = folder / TRAINED_ON
    if not path.is_file():
        # One model of a suite shares the suite's record.
        suite = folder.resolve().parent
        return _read_record(suite) if (folder / "config.json").is_file() and (suite / "config.json").is_file() else None
    try:
        record = TrainedOn.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError(f"{path} is damaged.") from None
    check_format_version(record.format_version, FORMAT_VERSION, str(path))
    return record
