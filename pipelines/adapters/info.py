"""What an adapter's folder says of it, beside PEFT's own files. It holds no local path, and only shared wording."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Any

from pydantic import BaseModel, PositiveInt

from cxr_report.clinical.errors import InputError, check_format_version

FORMAT_VERSION = 2
TIED_FORMAT = 1
"""Its base had the classifier inside the triple extractor, and a report generator with no backbone of its own."""
INFO_FILE = "adapter_info.json"
CROSS_VALIDATION = "cross-validation"
EARLIER_SUITES = {
    ("0.1.0", "a51d64a:checkpoints/openi"): ("a481a8c7320918dd", "b34a62b67f8c4513", "0917c18843c1f1fe"),
    ("0.2.0", "cfec0c7:checkpoints/suite"): ("3645255f9825121c", "65dcffef8fe0c55a", "ad0bc40a5f91094f"),
}
"""For each suite that was once bundled, by its version and place in the history, how its fingerprints begin."""


class Stage(StrEnum):
    IMPRESSION = "impression"
    REPORT = "report"
    TRIPLES = "triples"
    CLASSIFIER = "classifier"


class Interval(BaseModel):
    """A figure from 0 to 1 with its 95% bootstrap interval."""

    value: float
    low: float
    high: float


class Score(BaseModel):
    """One measure of the base and of the adapter, on the same held-out patients."""

    name: str
    before: Interval
    after: Interval
    change: Interval
    higher_is_better: bool = True

    @property
    def improved(self) -> bool:
        return self.change.low > 0 if self.higher_is_better else self.change.high < 0

    @property
    def worsened(self) -> bool:
        return self.change.high < 0 if self.higher_is_better else self.change.low > 0


class OtherClassifier(BaseModel):
    """`fingerprint` is that of its weights. A function has none, and goes by its name and labels."""

    name: str
    fingerprint: str
    labels: list[str]


class AdapterInfo(BaseModel):
    """Attributes:
    base: The `fingerprint` of the stage's weights, and `base_name` the name of their folder or repository.
        Empty for an adapter that PEFT alone made, and for the calibration of another classifier.
    rank: LoRA's. 0 for a recalibration, which has no weights.
    where: The values that each column of its rows was limited to.
    studies: How many went to `train`, `validation` and `test`, or to a calibration's `cross-validation`.
    words: What it adds to the base's vocabulary.
    domain: The findings that an impression adapter accepts, as `Domain.to_dict` writes it.
    beams: An impression adapter's beam width, where it is not the base's.
    selector: The fields of the `Selector` of an impression adapter that quotes the findings.
    calibration: A classifier adapter's assessed labels and thresholds, as `Calibration.to_dict` writes them.
    classifier: The one that `calibration` was fitted to, where that is not the base's.
    ignores_image: A report adapter learnt from text alone, so it writes from the triples alone.
    style: What its reports change in the default `Style`, as a style's file would.
    scores: On the test patients. The first decides whether it `helped`.
    """

    format_version: int = FORMAT_VERSION
    stage: Stage
    base: str
    base_name: str = ""
    rank: int = 0
    where: dict[str, list[str]] = {}
    studies: dict[str, int] = {}
    words: list[str] = []
    domain: dict[str, Any] | None = None
    beams: PositiveInt | None = None
    selector: dict[str, Any] | None = None
    calibration: dict[str, Any] | None = None
    classifier: OtherClassifier | None = None
    ignores_image: bool = False
    style: dict[str, Any] | None = None
    scores: list[Score] = []
    notes: list[str] = []

    @property
    def helped(self) -> bool:
        return bool(self.scores) and self.scores[0].improved and not any(score.worsened for score in self.scores)

    @property
    def verdict(self) -> str:
        """The scores in plain words."""
        improved = ", ".join(score.name for score in self.scores if score.improved)
        worsened = ", ".join(score.name for score in self.scores if score.worsened)
        on = f"on {self.studies.get('test') or self.studies.get(CROSS_VALIDATION, 0)} held-out studies"
        if not self.scores:
            return f"The adapter is not shown to be better than the base: nothing could be scored {on}."
        if self.helped:
            return f"The adapter is better than the base {on}: {improved} improved beyond chance."
        cause = f"{worsened} got worse" if worsened else f"the change in {self.scores[0].name} could be chance"
        despite = f", though {improved} improved" if improved else ""
        return f"The adapter is no better than the base {on}: {cause}{despite}."

    @property
    def advice(self) -> str:
        """What to do where it does not fit a model."""
        for (version, place), fingerprints in EARLIER_SUITES.items():
            if self.base.startswith(fingerprints):
                name = f"suite-{version}"
                return (
                    f"That is the suite of version {version}. In a clone of cxr-report, "
                    f"`git archive --prefix={name}/ -o {name}.tar {place} && tar -xf {name}.tar` "
                    f"gets it. Then name the folder {name} as the model."
                )
        return "Load it on that one, or adapt this one."

    @classmethod
    def read(cls, folder: str | Path) -> "AdapterInfo":
        path = Path(folder, INFO_FILE)
        if not path.is_file():
            raise InputError(f"{folder} is not an adapter that `cxr-report adapt` made: it has no {INFO_FILE}.")
        try:
            stored = dict(json.loads(path.read_bytes()))
            check_format_version(stored.get("format_version"), FORMAT_VERSION, f"The adapter {folder}")
            if stored["format_version"] == TIED_FORMAT and stored.get("calibration") is not None:
                stored["stage"] = Stage.CLASSIFIER
            return cls.model_validate(stored)
        except InputError:
            raise
        except (ValueError, TypeError):
            raise InputError(f"{path} is damaged.") from None

    def write(self, folder: Path) -> None:
        (folder / INFO_FILE).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")
