"""What a stage of a recipe is given. Each module of `training/stages/` has a `StageSettings` and a `run`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from accelerate import Accelerator
from transformers import PreTrainedModel, ProcessorMixin

from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.common.base import PartModel
from cxr_report.modeling.common.migration import suite_parts
from cxr_report.modeling.common.storage import save_weights
from cxr_report.training.loop import Progress, fit, make_accelerator
from cxr_report.training.task import Optimisation, Task


@dataclass(frozen=True)
class Context:
    """The data and the output folder of one run. The test split is not here, so no stage can learn from it.

    Attributes:
        start_from: A suite whose parts are fine-tuned in place of new ones.
        feature_folder: Where several runs share their image features. Without one they are in `work`.
    """

    train: Sequence[Study]
    validation: Sequence[Study]
    output: Path
    seed: int = 0
    half_precision_weights: bool = True
    start_from: Path | None = None
    accelerator: Accelerator = field(default_factory=make_accelerator)
    feature_folder: Path | None = None

    @property
    def work(self) -> Path:
        """Caches and the state for resuming."""
        return self.output / "work"

    def with_reports(self) -> "Context":
        """Without the studies that have only labels."""
        train, validation = (
            [study for study in studies if study.findings or study.impression or study.triples]
            for studies in (self.train, self.validation)
        )
        return replace(self, train=train, validation=validation)

    def trained(self, kind: type[PartModel]) -> Any:
        """The model that an earlier stage made, or else that the run starts from. None if there is neither."""
        if (self.output / kind.part).is_dir():
            return kind.from_pretrained(self.output / kind.part)
        is_given = self.start_from and kind.part in suite_parts(self.start_from, {})
        return kind.from_pretrained(str(self.start_from)) if is_given else None

    def fit(self, name: str, task: Task, settings: Optimisation) -> Progress:
        state_file = self.work / f"{name}.state"
        return fit(task, settings, name=name, seed=self.seed, state_file=state_file, accelerator=self.accelerator)

    def save(self, part: str, model: PreTrainedModel, processor: ProcessorMixin | None = None) -> None:
        """Write a finished model to its subfolder of the suite."""
        if self.accelerator.is_main_process:
            save_weights(model, self.output / part, half=self.half_precision_weights)
            if processor is not None:
                processor.save_pretrained(self.output / part)
        self.accelerator.wait_for_everyone()
