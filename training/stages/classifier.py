"""Fine-tune the backbone with a multi-label head."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random
from statistics import fmean
from typing import Self

import numpy as np
import torch
from accelerate.utils import set_seed
from PIL import Image
from pydantic import PositiveInt
from torch import Tensor

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.labels.known import known_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.read import read_film
from cxr_report.modeling.backbones.pretrained import load_backbone
from cxr_report.modeling.classifier.calibration import Scores
from cxr_report.modeling.classifier.configuration import FindingClassifierConfig
from cxr_report.modeling.classifier.modeling import UNKNOWN, FindingClassifier
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor, indication_words
from cxr_report.modeling.tokenization.vocabulary import widely_shared
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.training.augment.drawing import Drawing
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.calibrate import MIN_CASES, fit_calibration, rankings
from cxr_report.training.classifier.examples import FilmExamples
from cxr_report.training.classifier.targets import finding_targets
from cxr_report.training.loop import predict_all
from cxr_report.training.stage import CLASSIFIER_FOLDER, Context
from cxr_report.training.task import Optimisation, Settings, Task


class Peer(Settings):
    """One more network, trained as the first is but for these."""

    image_size: PositiveInt
    epochs: PositiveInt
    early_sizes: tuple[int, ...] = ()


class StageSettings(Settings):
    backbone: str = "timm/resnet18.a1_in1k"
    depths: tuple[int, ...] | None = None
    """Keep only the first so many blocks of each of the backbone's stages."""
    frozen: tuple[str, ...] = ()
    """Prefixes of the backbone's parameters that stay as they are."""
    blur: float = 0.0
    """In pixels of the backbone's input, and saved with it. Without it, scores follow the grain of a file's format."""
    fine_width: int = 128
    image_size: int = 224
    lateral_size: int = 128
    early_sizes: tuple[int, ...] = ()
    """The size of the films in each of the first epochs. Small ones are much cheaper to learn from."""
    coded_only: bool = False
    """Leave out studies that have only the annotator's reading of their report."""
    normal_share: float = 1.0
    """The share of the studies with no label at all that each epoch draws."""
    lateral_dropout: float = 0.25
    indication_dropout: float = 0.3
    min_indications: int = 10
    """A word must be in this many indications to be learnt."""
    drawing: Drawing = Drawing()
    augmentation: FilmAugmentation = FilmAugmentation()
    optimisation: Optimisation = Optimisation()
    peers: tuple[Peer, ...] = ()

    def of_peer(self, peer: Peer) -> Self:
        scale = peer.image_size / self.image_size
        return self.model_copy(
            update={
                "image_size": peer.image_size,
                "early_sizes": peer.early_sizes,
                "lateral_size": round(self.lateral_size * scale),
                "blur": self.blur * scale,
                "optimisation": self.optimisation.model_copy(update={"epochs": peer.epochs}),
            }
        )

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        coded = (s for s in studies if s.labels or s.coded_triples is not None or not self.coded_only)
        return [study for study in coded if study.image("frontal") and known_labels(study)]


def read_view(study: Study, view: str) -> Image.Image | None:
    return read_film(path) if (path := study.image(view)) else None


class ClassifierTask(Task[Study]):
    def __init__(
        self,
        model: FindingClassifier,
        processor: FindingClassifierProcessor,
        train: Sequence[Study],
        validation: Sequence[Study],
        settings: StageSettings,
    ) -> None:
        self.model: FindingClassifier = model
        self.processor, self.settings = processor, settings
        self.validation = settings.usable(validation)
        self.normal, self.others = list[Study](), list[Study]()
        for study in settings.usable(train):
            present = [label for label, there in known_labels(study).items() if there]
            (self.normal if present == [NO_FINDING] else self.others).append(study)
        self.films = FilmExamples(
            model.config.labels, processor.image_size, processor.framing, settings.augmentation, settings.drawing
        )

    def examples(self, epoch: int, random: Random) -> list[Study]:
        return self.others + random.sample(self.normal, round(len(self.normal) * self.settings.normal_share))

    def collate(self, examples: Sequence[Study], epoch: int, random: Random) -> Mapping[str, Tensor]:
        settings, processor = self.settings, self.processor
        size = (*settings.early_sizes[epoch:], processor.image_size)[0]
        lateral_size = size * processor.lateral_size // processor.image_size
        frontals, targets = self.films.frontals(examples, size, random)
        laterals = (
            study.image("lateral") if random.random() >= settings.lateral_dropout else None for study in examples
        )
        inputs = processor.batch(
            frontals,
            [self.films.lateral(path, lateral_size, random) if path else None for path in laterals],
            [study.indication if random.random() >= settings.indication_dropout else "" for study in examples],
        )
        return {**inputs, **targets}

    def predict(self, examples: Sequence[Study]) -> list[Scores]:
        inputs = self.processor(
            [film for study in examples if (film := read_view(study, "frontal"))],
            [read_view(study, "lateral") for study in examples],
            [study.indication for study in examples],
        )
        return Scores.of_each(self.model(**inputs.to(self.model.device)))

    def score(self, predictions: Sequence[Scores]) -> dict[str, float]:
        """The significant labels' mean AUROC within each collection, so that telling hospitals apart gains nothing."""
        labels = self.model.config.labels
        truth = finding_targets(self.validation, labels).labels.numpy()
        logits = np.stack([scores.labels for scores in predictions])
        collections = np.array([study.collection for study in self.validation])
        aurocs: dict[str, dict[str, float]] = defaultdict(dict)
        for column, label in enumerate(labels):
            for collection, ranking in rankings(truth[:, column], logits[:, column], collections).items():
                if label in significant_labels() and ranking.positives >= MIN_CASES:
                    aurocs[collection][f"{collection} {label}".strip()] = ranking.auroc
        score = fmean([fmean(own.values()) for own in aurocs.values()] or [0.5])
        return {"score": score} | {name: auroc for own in aurocs.values() for name, auroc in own.items()}


def build(settings: StageSettings, train: Sequence[Study]) -> tuple[FindingClassifier, FindingClassifierProcessor]:
    words = widely_shared(((s.patient_id, indication_words(s.indication)) for s in train), settings.min_indications)
    labels = sorted(default_lexicon().labels)
    backbone = load_backbone(settings.backbone)
    if settings.depths and not hasattr(backbone.config, "depths"):
        raise InputError(f"The stages of {settings.backbone} cannot be shortened. Set the classifier's depths to null.")
    backbone.config.update(
        {"input_blur": settings.blur} | ({"depths": list(settings.depths)} if settings.depths else {})
    )
    config = FindingClassifierConfig(
        backbone_config=backbone.config,
        labels=labels,
        indication_size=len(words),
        fine_width=settings.fine_width if hasattr(backbone.config, "hidden_sizes") else 0,
    )
    model = FindingClassifier(config)
    pretrained = backbone.state_dict()
    model.backbone.load_state_dict({name: pretrained[name] for name in model.backbone.state_dict()})
    truth = finding_targets(train, labels).labels
    prevalences = (truth == 1).sum(dim=0) / (truth != UNKNOWN).sum(dim=0).clamp(min=1)
    model.frontal_head.bias = torch.nn.Parameter(prevalences.logit(eps=1e-3))
    return model, FindingClassifierProcessor(settings.image_size, settings.lateral_size, words, framing="find")


def fitted(
    name: str,
    model: FindingClassifier,
    processor: FindingClassifierProcessor,
    settings: StageSettings,
    context: Context,
) -> FindingClassifier:
    for network in (model, *model.peers):
        for key, parameter in network.backbone.named_parameters():
            parameter.requires_grad = not key.startswith(settings.frozen)
    model.to(memory_format=torch.channels_last)
    task = ClassifierTask(model, processor, context.train, context.validation, settings)
    context.fit(name, task, settings.optimisation)
    return model


def trained_anew(settings: StageSettings, context: Context) -> tuple[FindingClassifier, FindingClassifierProcessor]:
    model, processor = build(settings, context.train)
    fitted("classifier", model, processor, settings, context)
    for number, peer in enumerate(settings.peers, 1):
        own, seed = settings.of_peer(peer), context.seed + number
        set_seed(seed)
        model.peers.append(fitted(f"peer-{number}", *build(own, context.train), own, replace(context, seed=seed)))
    model.config.peer_scales = [peer.image_size / settings.image_size for peer in settings.peers]
    return model, processor


def run(settings: StageSettings, context: Context) -> None:
    if context.start_from:
        model = TripleExtractor.from_pretrained(context.start_from, subfolder="triples").classifier
        processor = TripleExtractorProcessor.from_pretrained(context.start_from, subfolder="triples").classifier
        if processor is None:
            raise InputError(f"{context.start_from} has no classifier to fine-tune. Leave out that stage.")
        fitted("classifier", model, processor, settings, context)
    else:
        model, processor = trained_anew(settings, context)

    task = ClassifierTask(model, processor, (), context.validation, settings)
    scores = predict_all(task, task.validation, settings.optimisation.batch_size, context.accelerator)
    model.config.calibration = fit_calibration(model.config.labels, task.validation, scores).to_dict()
    context.save(CLASSIFIER_FOLDER, model.to(memory_format=torch.contiguous_format), processor)
