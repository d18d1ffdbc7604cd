"""What the training loop needs to know about a model and its data."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from types import SimpleNamespace
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, NonNegativeInt, PositiveFloat, PositiveInt
from torch import Tensor

Example = TypeVar("Example")


class Settings(BaseModel):
    """A section of a recipe. A misspelt key is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True, protected_namespaces=())


class Optimisation(Settings):
    """How `fit` trains. The optimiser is AdamW, which is Adam while `weight_decay` is 0."""

    epochs: PositiveInt = 10
    batch_size: PositiveInt = 32
    gradient_accumulation: PositiveInt = 1
    learning_rate: PositiveFloat = 1e-3
    learning_rates: dict[str, PositiveFloat] = {}
    """Other rates for the parameters whose names contain a key, such as `backbone`."""
    weight_decay: float = 0.0
    schedule: Literal["constant", "one_cycle", "step"] = "one_cycle"
    warmup_share: float = 0.1
    decay_every: PositiveInt = 3
    decay_factor: float = 0.8
    max_gradient_norm: float | None = None
    validate_every: PositiveInt = 1
    patience: PositiveInt | None = None
    """Stop after this many validations with no better score."""
    lora_rank: PositiveInt | None = None
    """Train a change of this rank to each layer, and not the layer itself. It needs `start_from`."""
    loader_workers: NonNegativeInt = 0
    """Processes that make batches while the model trains. They do not change the result."""


class Task(ABC, Generic[Example]):
    """One model with its examples. Only the parameters that require gradients are trained."""

    model: Any
    validation: Sequence[Example]
    without_lora: tuple[str, ...] = ()
    """The ends of the names of layers that LoRA leaves alone."""

    @abstractmethod
    def examples(self, epoch: int, random: Random) -> Sequence[Example]:
        """This epoch's training examples, in any order, and about as many every epoch."""

    @abstractmethod
    def collate(self, examples: Sequence[Example], epoch: int, random: Random) -> Mapping[str, Any]:
        """An augmented batch. This may run in a loader worker, which has only the `config` of the model."""

    def completed(self, batch: Mapping[str, Any]) -> Mapping[str, Tensor]:
        """A collated batch as the model's arguments. This runs in the training process, so it may use the GPU."""
        return batch

    @abstractmethod
    def predict(self, examples: Sequence[Example]) -> Sequence[Any]:
        """One picklable prediction for each of a batch of validation examples, made on the model's device."""

    @abstractmethod
    def score(self, predictions: Sequence[Any]) -> dict[str, float]:
        """Figures for the predictions of all of `validation`. The one named `score` chooses the checkpoint."""

    def length(self, example: Example) -> int:
        """Examples of like length share a batch, which saves padding."""
        return 0

    def __getstate__(self) -> dict[str, Any]:
        """What a spawned loader worker is sent. With the weights, each would take a share of the GPU."""
        return vars(self) | {"model": SimpleNamespace(config=getattr(self.model, "config", None))}
