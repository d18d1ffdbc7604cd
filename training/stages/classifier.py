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
from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.study import Study
from cxr_report.imaging.read import read_film
from cxr_report.modeling.classifier.configuration import FindingClassifierConfig
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor, indication_words
from cxr_report.modeling.common.backbone import load_backbone
from cxr_report.modeling.common.vocabulary import common_tokens
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.modeling.triples.processing import TripleExtractorProcessor
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.calibrate import fit_calibration
from cxr_report.training.classifier.targets import described_labels, finding_targets, reference_triples
from cxr_report.training.loop import predict_all
from cxr_report.training.stage import CLASSIFIER_FOLDER, Context
from cxr_report.training.task import Optimisation, Settings, Task


class Finishing(Settings):
    """Last epochs behind a blur. Without them the scores follow a film's grain, and so its file format."""

    blur: float = 1.0
    """In pixels of the backbone's input. It is saved with the backbone."""
    augmentation: FilmAugmentation = FilmAugmentation()
    optimisation: Optimisation = Optimisation()


class StageSettings(Settings):
    backbone: str = "timm/resnet18.a1_in1k"
    frozen: tuple[str, ...] = ()
    """Prefixes of the backbone's parameters that stay as they are."""
    image_size: int = 224
    lateral_size: int = 128
    small_epochs: int = 0
    """The first epochs, which see films at `small_scale`."""
    small_scale: float = 5 / 7
    coded_only: bool = False
    """Leave out studies that the data set did not code."""
    normal_share: float = 1.0
    """The share of the studies with no label at all that each epoch draws."""
    lateral_dropout: float = 0.25
    indication_dropout: float = 0.3
    min_indications: int = 10
    """A word must be in this many indications to be learnt."""
    threshold_studies: int = 1000
    """How many training studies' scores join the validation studies' in setting the thresholds."""
    augmentation: FilmAugmentation = FilmAugmentation()
    optimisation: Optimisation = Optimisation()
    finishing: Finishing | None = None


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

    def usable(self, studies: Sequence[Study]) -> list[Study]:
        coded = (study for study in studies if study.coded_triples is not None or not self.settings.coded_only)
        return [study for study in coded if study.image("frontal")]

    def examples(self, epoch: int, random: Random) -> list[Study]:
        normal, others = list[Study](), list[Study]()
        for study in self.train:
            (normal if set(described_labels(reference_triples(study))) == {NO_FINDING} else others).append(study)
        return others + random.sample(normal, round(len(normal) * self.settings.normal_share))

    def collate(self, examples: Sequence[Study], epoch: int, random: Random) -> Mapping[str, Tensor]:
        settings = self.settings

        def augmented(study: Study, view: str, dropout: float = 0.0) -> Image.Image | None:
            film = read_view(study, view) if random.random() >= dropout else None
            return film and settings.augmentation(film, random)

        inputs = self.processor(
            [film for study in examples if (film := augmented(study, "frontal"))],
            [augmented(study, "lateral", settings.lateral_dropout) for study in examples],
            [study.indication if random.random() >= settings.indication_dropout else "" for study in examples],
            scale=settings.small_scale if epoch < settings.small_epochs else 1.0,
        )
        return {**inputs, **finding_targets(examples, self.model.config.labels)._asdict()}

    def predict(self, examples: Sequence[Study]) -> list[Any]:
        """Each study's label, side and size logits."""
        inputs = self.processor(
            [film for study in examples if (film := read_view(study, "frontal"))],
            [read_view(study, "lateral") for study in examples],
            [study.indication for study in examples],
        )
        output = self.model(**inputs.to(self.model.device))
        parts = (output.logits, output.side_logits, output.size_logits)
        return list(zip(*(part.float().cpu().numpy() for part in parts), strict=True))

    def score(self, predictions: Sequence[Any]) -> dict[str, float]:
        """The mean AUROC over the eight findings."""
        labels = self.model.config.labels
        truth = finding_targets(self.validation, labels).labels.numpy()
        logits = np.stack([prediction[0] for prediction in predictions])
        aurocs = {
            label: roc_auc_score(truth[:, column], logits[:, column])
            for column, label in enumerate(labels)
            if label in EIGHT_FINDINGS and 0 < truth[:, column].mean() < 1
        }
        return {"score": float(np.mean(list(aurocs.values()) or [0.5])), **aurocs}


def build(settings: StageSettings, train: Sequence[Study]) -> tuple[FindingClassifier, FindingClassifierProcessor]:
    words = common_tokens((indication_words(study.indication) for study in train), settings.min_indications)
    labels = sorted(default_lexicon().labels)
    backbone = load_backbone(settings.backbone)
    config = FindingClassifierConfig(backbone_config=backbone.config, labels=labels, indication_size=len(words))
    model = FindingClassifier(config)
    model.backbone.load_state_dict(backbone.state_dict())
    prevalences = finding_targets(train, labels).labels.mean(dim=0)
    model.frontal_head.bias = torch.nn.Parameter(prevalences.logit(eps=1e-3))
    return model, FindingClassifierProcessor(settings.image_size, settings.lateral_size, words)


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
    if finishing := settings.finishing:
        model.backbone.config.input_blur = model.config.backbone_config.input_blur = finishing.blur
        task.settings = settings.model_copy(update={"augmentation": finishing.augmentation, "small_epochs": 0})
        context.fit("finishing", task, finishing.optimisation)

    sample = Random(context.seed).sample(task.train, min(settings.threshold_studies, len(task.train)))
    held_out, more = (
        predict_all(task, studies, settings.optimisation.batch_size, context.accelerator)
        for studies in (task.validation, sample)
    )
    model.config.calibration = fit_calibration(model.config.labels, task.validation, held_out, more).to_dict()
    context.save(CLASSIFIER_FOLDER, model.to(memory_format=torch.contiguous_format), processor)
