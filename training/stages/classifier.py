"""Fine-tune the backbone with a multi-label head."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

import numpy as np
import torch
from PIL import Image
from sklearn.metrics import roc_auc_score
from torch import Tensor

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.labels.known import known_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.read import read_film
from cxr_report.modeling.classifier.calibration import Scores
from cxr_report.modeling.classifier.configuration import FindingClassifierConfig
from cxr_report.modeling.classifier.modeling import UNKNOWN, FindingClassifier
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor, indication_words
from cxr_report.modeling.common.backbone import load_backbone
from cxr_report.modeling.tokenization.vocabulary import widely_shared
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.training.augment.drawing import Drawing
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.calibrate import MIN_CASES, fit_calibration
from cxr_report.training.classifier.examples import FilmExamples
from cxr_report.training.classifier.targets import finding_targets
from cxr_report.training.loop import predict_all
from cxr_report.training.stage import CLASSIFIER_FOLDER, Context
from cxr_report.training.task import Optimisation, Settings, Task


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
        self.train, self.validation = self.usable(train), self.usable(validation)
        self.size = processor.image_size
        self.films = FilmExamples(
            model.config.labels, self.size, processor.framing, settings.augmentation, settings.drawing
        )

    @property
    def lateral_size(self) -> int:
        return self.size * self.processor.lateral_size // self.processor.image_size

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        coded = (s for s in studies if s.labels or s.coded_triples is not None or not self.settings.coded_only)
        return [study for study in coded if study.image("frontal") and known_labels(study)]

    def examples(self, epoch: int, random: Random) -> list[Study]:
        self.size = (*self.settings.early_sizes[epoch:], self.processor.image_size)[0]
        normal, others = list[Study](), list[Study]()
        for study in self.train:
            abnormal = any(present for label, present in known_labels(study).items() if label != NO_FINDING)
            (others if abnormal or not known_labels(study).get(NO_FINDING) else normal).append(study)
        return others + random.sample(normal, round(len(normal) * self.settings.normal_share))

    def collate(self, examples: Sequence[Study], epoch: int, random: Random) -> Mapping[str, Tensor]:
        settings = self.settings
        frontals, targets = self.films.frontals(examples, self.size, random)
        laterals = (
            study.image("lateral") if random.random() >= settings.lateral_dropout else None for study in examples
        )
        inputs = self.processor.batch(
            frontals,
            [self.films.lateral(path, self.lateral_size, random) if path else None for path in laterals],
            [study.indication if random.random() >= settings.indication_dropout else "" for study in examples],
        )
        return {**inputs, **targets}

    def predict(self, examples: Sequence[Study]) -> list[Scores]:
        """At the size that training has reached."""
        scaled: dict[str, Any] = {"image_size": self.size, "lateral_size": self.lateral_size}
        inputs = FindingClassifierProcessor(**self.processor.arguments() | scaled)(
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
        collections, means = np.array([study.collection for study in self.validation]), []
        figures: dict[str, float] = {}
        for collection in np.unique(collections):
            aurocs = {}
            for column, label in enumerate(labels):
                rows = (collections == collection) & (truth[:, column] != UNKNOWN)
                if label in significant_labels() and MIN_CASES <= truth[rows, column].sum() < rows.sum():
                    aurocs[f"{collection} {label}".strip()] = roc_auc_score(truth[rows, column], logits[rows, column])
            figures |= aurocs
            means += [np.mean(list(aurocs.values()))] if aurocs else []
        mean = float(np.mean(means or [0.5]))
        # Weights that have seen only small films must not be the ones that are kept.
        return {"score": mean if self.size == self.processor.image_size else 0.0, "AUROC": mean, **figures}


def build(settings: StageSettings, train: Sequence[Study]) -> tuple[FindingClassifier, FindingClassifierProcessor]:
    words = widely_shared(((s.patient_id, indication_words(s.indication)) for s in train), settings.min_indications)
    labels = sorted(default_lexicon().labels)
    backbone = load_backbone(settings.backbone)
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


def run(settings: StageSettings, context: Context) -> None:
    if context.start_from:
        model = TripleExtractor.from_pretrained(context.start_from, subfolder="triples").classifier
        processor = TripleExtractorProcessor.from_pretrained(context.start_from, subfolder="triples").classifier
        if processor is None:
            raise InputError(f"{context.start_from} has no classifier to fine-tune. Leave out that stage.")
    else:
        model, processor = build(settings, context.train)
    for name, parameter in model.backbone.named_parameters():
        parameter.requires_grad = not name.startswith(settings.frozen)
    model.to(memory_format=torch.channels_last)
    task = ClassifierTask(model, processor, context.train, context.validation, settings)
    context.fit("classifier", task, settings.optimisation)

    scores = predict_all(task, task.validation, settings.optimisation.batch_size, context.accelerator)
    model.config.calibration = fit_calibration(model.config.labels, task.validation, scores).to_dict()
    context.save(CLASSIFIER_FOLDER, model.to(memory_format=torch.contiguous_format), processor)
