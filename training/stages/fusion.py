"""What the stages of the two Transformers share: their settings, and how their images arrive."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from accelerate.utils import send_to_device
from pydantic import PositiveInt
from torch import Tensor
from transformers import PreTrainedModel

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.backbones.features import feature_width, preferred_size
from cxr_report.modeling.backbones.pretrained import load_backbone
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.common.films import Framing, film_tensor
from cxr_report.modeling.common.fusion import FusionModel
from cxr_report.modeling.common.image_processing import FilmImageProcessor
from cxr_report.modeling.tokenization.triple_tokens import Spelling
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.film_cache import FilmCache
from cxr_report.training.stage import Context
from cxr_report.training.stages.feature_cache import FeatureCache
from cxr_report.training.task import Example, Optimisation, Settings, Task


class Architecture(Settings):
    """The sizes of `FusionConfig`. The defaults are the first paper's."""

    image_grid: PositiveInt = 7
    hidden_size: PositiveInt = 512
    layers: PositiveInt = 3
    heads: PositiveInt = 8
    feed_forward_size: PositiveInt = 2048
    dropout: float = 0.1
    max_input_tokens: PositiveInt = 512
    max_output_tokens: PositiveInt = 256
    num_beams: PositiveInt = 1


class FusionSettings(Settings):
    backbone: str | None = None
    """A pretrained backbone. Without one the model gets a frozen copy of the classifier's, or else the extractor's.

    A suite's folder, or `bundled`, gives a copy of that suite's, with its framing and size.
    """
    freeze_backbone: bool = False
    image_size: PositiveInt | None = 224
    """None takes the size that the backbone was pretrained on."""
    framing: Framing = "squeeze"
    spelling: Spelling = "compact"
    min_reports: PositiveInt = 3
    """A token must be in the reports of this many patients to enter the vocabulary."""
    model: Architecture = Architecture()
    augmentation: FilmAugmentation = FilmAugmentation()
    optimisation: Optimisation = Optimisation()

    def first_backbone(self, context: Context) -> tuple[PreTrainedModel, FilmImageProcessor]:
        """What a new model's backbone begins as, and how that sees a film."""
        if self.backbone:
            suite = BUNDLED if self.backbone == "bundled" else Path(self.backbone)
            if not any((suite / kind.part).is_dir() for kind in (FindingClassifier, TripleExtractor)):
                backbone = load_backbone(self.backbone)
                return backbone, FilmImageProcessor(self.image_size or preferred_size(backbone.config), self.framing)
            context = replace(context, output=suite, start_from=suite)
        if (owner := context.trained(FindingClassifier) or context.trained(TripleExtractor)) is None:
            raise InputError("This stage needs a classifier stage before it, or a backbone of its own.")
        return owner.backbone, owner.own_processor().image_processor


def starting_model(
    kind: type[FusionModel],
    settings: FusionSettings,
    context: Context,
    use_image: bool = True,
    config: Mapping[str, Any] | None = None,
    **processing: Any,
) -> Any:
    """The model of `start_from`, or else a new one, whose processor is given `processing`."""
    if context.start_from:
        return kind.from_pretrained(context.start_from)
    backbone, images = settings.first_backbone(context) if use_image else (None, None)
    processor_class: Any = kind.processor_class
    tokenizer = processor_class.tokenizer_type.of(spelling=settings.spelling)
    model = kind(
        kind.config_class(
            **settings.model.model_dump() | dict(config or {}),
            vocab_size=len(tokenizer),
            backbone_config=backbone and backbone.config,
            frozen_backbone=use_image and (settings.freeze_backbone or not settings.backbone),
            image_width=feature_width(backbone.config) if backbone else 0,
        )
    )
    model.processor = processor_class(tokenizer, images, **processing)
    if backbone is not None:
        model.backbone.load_state_dict(backbone.state_dict())
    return model


def learn_tokens(model: FusionModel, tokens: Sequence[str]) -> None:
    tokenizer = model.own_processor().tokenizer
    tokenizer.add_tokens(list(tokens))
    tokenizer.model_max_length = model.config.max_input_tokens
    model.resize_token_embeddings(len(tokenizer))


def with_frontal(studies: Iterable[Study]) -> list[Study]:
    return [study for study in studies if study.image("frontal")]


class FusionTask(Task[Example]):
    """A backbone that is trained gets cached films. A frozen one is run once, on all the studies of `context`.

    Args:
        blind: Give blank features in place of each film's, so that the studies need none.
    """

    without_lora = ("lm_head",)  # It is tied to the embeddings, which are trained whole.

    def __init__(self, model: FusionModel, settings: FusionSettings, context: Context, blind: bool = False) -> None:
        self.model, self.processor, self.augmentation = model, model.own_processor(), settings.augmentation
        config, optimisation = model.config, settings.optimisation
        self.cut_to_fit = {
            "truncation": True,
            "max_length": config.max_input_tokens,
            "max_target_length": config.max_output_tokens + 1,
        }
        self.cache: FilmCache | FeatureCache | None = None
        frozen = settings.freeze_backbone or config.frozen_backbone or optimisation.lora_rank
        if model.backbone is not None:
            model.backbone.requires_grad_(not frozen)
        if blind or not config.image_width:
            return
        if not frozen:
            self.cache = FilmCache(context.work / "films", self.processor.image_size, self.processor.framing)
            return
        films, folder = _frontals([*context.train, *context.validation]), context.feature_folder or context.work
        with context.accelerator.main_process_first():
            self.cache = FeatureCache(model.to(context.accelerator.device), films, folder, optimisation.loader_workers)

    def images(self, studies: Sequence[Study], random: Random | None = None) -> dict[str, Tensor]:
        """The model's image arguments, augmented where a source of randomness is given."""
        if isinstance(cache := self.cache, FeatureCache):
            return {"image_features": cache[_frontals(studies)]}
        if cache is None:
            width, grid = self.model.config.image_width, self.model.config.image_grid
            return {"image_features": torch.zeros(len(studies), width, grid, grid)} if width else {}
        # The cache has cut off any borders already. A crop must be moved about before it is cut.
        framing: Framing = "crop" if cache.framing == "crop" else "squeeze"
        films = [cache[path].at(None if framing == "crop" else cache.size) for path in _frontals(studies)]
        films = [self.augmentation(film, random) for film in films] if random else films
        return {"pixel_values": film_tensor(films, cache.size, framing)}

    def generate(self, inputs: Mapping[str, Tensor]) -> Tensor:
        return self.model.generate(**send_to_device(inputs, self.model.device))


def _frontals(studies: Iterable[Study]) -> list[str]:
    return [path for study in studies if (path := study.image("frontal"))]
