"""What adapting needs to know about one model of the suite."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.drafting import report_request
from cxr_report.evaluation.intervals import Statistic
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.drafter import Drafter
from cxr_report.pipelines.request import read_request
from cxr_report.training.adapters.base import Base
from cxr_report.training.stage import Context
from cxr_report.training.task import Optimisation, Task

MIN_FILMED_SHARE = 0.8
"""With films for fewer of the studies, all their text teaches and shows more than those films would."""


@dataclass(frozen=True)
class Performance:
    """One model on the test studies.

    Attributes:
        scores: By name, the deciding one first.
        texts: What it wrote of each study.
        errors: The names of the scores where lower is better.
    """

    scores: dict[str, Statistic]
    texts: list[str]
    errors: frozenset[str] = field(default_factory=frozenset)


class Method(ABC):
    """Attributes:
    needs: What a study must have, for messages.
    validation_share, test_share: Of the patients.
    """

    stage: ClassVar[Stage]
    needs: ClassVar[str]
    rank: ClassVar[int] = 16
    optimisation: Optimisation
    validation_share: ClassVar[float] = 0.15
    test_share: ClassVar[float] = 0.15

    def __init__(self, base: Base) -> None:
        self.base, self.part = base, base.part(self.stage)
        self.notes: list[str] = []

    @abstractmethod
    def usable(self, studies: Sequence[Study]) -> list[Study]:
        """The studies that have what it needs, made ready."""

    def before_training(self, context: Context) -> dict[str, Any]:
        """Fields of `AdapterInfo` that training depends on, such as its vocabulary."""
        return {}

    def after_training(self, part: Part, context: Context) -> dict[str, Any]:
        """Fields of `AdapterInfo` that depend on training."""
        return {}

    @abstractmethod
    def task(self, part: Part, context: Context) -> Task:
        """That of the recipes' stage, with the settings that suit a few hundred studies."""

    @abstractmethod
    def perform(self, part: Part, studies: Sequence[Study], context: Context) -> Performance: ...

    @abstractmethod
    def reference(self, study: Study) -> str:
        """The radiologist's counterpart of `Performance.texts`."""

    def drafted(self, part: Part, studies: Sequence[Study], section: Literal["findings", "impression"]) -> list[str]:
        """A section of each study's default draft from its films, with `part` in the suite.

        A refused study has an empty one. There are none if too many are refused, or the base is no whole suite.
        """
        parts = self.base.parts | {self.stage: part}
        if parts.keys() | {Stage.CLASSIFIER} != {*Stage}:
            return []
        drafter = Drafter.of(parts)

        def draft(study: Study) -> str:
            try:
                return drafter.draft([read_request(report_request(study), self.base.model.film_check)])[0][section]
            except InputError:
                return ""

        texts = list(map(draft, studies))
        return texts if sum(map(bool, texts)) >= MIN_FILMED_SHARE * len(texts) else []
