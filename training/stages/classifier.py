"""Fine-tune the backbone with a multi-label head."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from random import Random
from statistics import fmean
from typing import Any, Self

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
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import RSNA_NORMAL, Study
from cxr_report.imaging.read import read_film
from cxr_report.modeling.backbones.features import preferred_size
from cxr_report.modeling.backbones.pretrained import load_backbone
from cxr_report.modeling.classifier.calibration import Scores
from cxr_report.modeling.classifier.configuration import FindingClassifierConfig
from cxr_report.modeling.classifier.modeling import UNKNOWN, FindingClassifier
from cxr_report.modeling.classifier.processing import FindingClassifierProcessor, indication_words
from cxr_report.modeling.tokenization.vocabulary import widely_shared
from cxr_report.training.augment.drawing import Drawing
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.classifier.calibrate import MIN_CASES, fit_calibration, rankings
from cxr_report.training.classifier.examples import FilmExamples
from cxr_report.training.classifier.targets import finding_targets
from cxr_report.training.film_cache import FilmCache
from cxr_report.training.loop import in_batches, in_workers
from cxr_report.training.stage import Context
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
    bands: tuple[float, ...] = ()
    """The energies that the backbone scales a film's bands of detail to, so that its processing does not matter."""
    fine_width: int = 128
    """The width of the head that makes the finer maps, or 0 for none."""
    image_size: PositiveInt | None = 224
    """None takes the size that the backbone was pretrained on."""
    lateral_size: int = 128
    early_sizes: tuple[int, ...] = ()
    """The size of the films in each of the first epochs. Small ones are much cheaper to learn from."""
    coded_only: bool = False
    """Leave out studies that have only the annotator's reading of their report."""
    normal_share: float = 1.0
    """The share of the studies with no label at all that each epoch draws."""
    coarse_share: float = 1.0
    """The share that an epoch draws of the films that are stored at under two thirds of its size."""
    trusted_repeats: PositiveInt = 1
    """How often an epoch draws a film that a panel read, or a pneumothorax that is known to have no drain."""
    twin_share: float = 0.0
    """The share of a batch that is shown a second time, processed and moved anew, and should score the same."""
    held_out: float = 0.0
    """Each network leaves out this share of the training patients, which then help to calibrate it."""
    lateral_dropout: float = 0.25
    """How often the lateral film is withheld, so that a frontal one alone will do. Likewise the indication."""
    indication_dropout: float = 0.3
    min_indications: int = 10
    """A word must be in this many indications to be learnt."""
    drawing: Drawing = Drawing()
    augmentation: FilmAugmentation = FilmAugmentation()
    optimisation: Optimisation = Optimisation()
    peers: tuple[Peer, ...] = ()
    """More networks, whose scores are averaged. Each is trained apart, but fine-tuning trains them together."""

    def of_peer(self, peer: Peer, first_size: int) -> Self:
        scale = peer.image_size / first_size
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


def undisputed(study: Study) -> Study:
    """The study without those of its mined labels that RSNA's radiologists contradict."""
    said = {code for code in study.codes if code.startswith("RSNA/")}
    if study.read_by_panel or not said or (RSNA_NORMAL in said) == study.labels.get(NO_FINDING):
        return study
    labels = {label: there for label, there in study.labels.items() if not there or label == "support devices"}
    return replace(study, labels={label: there for label, there in labels.items() if label != NO_FINDING}, boxes=())


def folds(studies: Sequence[Study], networks: int, share: float) -> list[list[Study]]:
    """For each network, the studies that it leaves out: `share` of the patients, and none in two folds.

    A panel's labels are the best for calibrating. So where another network can learn from them, all are left out.
    """
    read = {patient_of(study) for study in studies if study.read_by_panel and share and networks > 1}
    found = defaultdict(list)
    for study in studies if share else ():
        patient = patient_of(study)
        found[int(Random(patient).random() / (1 / networks if patient in read else share))].append(study)
    return [found[number] for number in range(networks)]


def freeze(model: FindingClassifier, prefixes: tuple[str, ...]) -> None:
    """Keep each backbone's parameters whose names begin with one of `prefixes` as they are."""
    names = [name for name, _ in model.backbone.named_parameters()]
    if unmatched := [prefix for prefix in prefixes if not any(name.startswith(prefix) for name in names)]:
        raise InputError(
            f"`frozen` has {', '.join(unmatched)}, but no parameter of the backbone begins so. "
            f"They begin with {', '.join(dict.fromkeys(name.split('.')[0] for name in names))}."
        )
    for network in (model, *model.peers):
        for name, parameter in network.backbone.named_parameters():
            parameter.requires_grad = not name.startswith(prefixes)


def predicted(
    model: FindingClassifier, studies: Sequence[Study], read: Callable[[str], Image.Image] = read_film
) -> list[Scores]:
    """One batch's scores."""
    frontals, laterals = (
        [read(path) if (path := study.image(view)) else None for study in studies] for view in ("frontal", "lateral")
    )
    inputs = model.own_processor().encode(frontals, laterals, [study.indication for study in studies])
    return Scores.of_each(model(**inputs.to(model.device)))


def scored(model: FindingClassifier, studies: Sequence[Study]) -> list[Scores]:
    """From the films as a draft reads them, which is what thresholds must fit."""
    return in_batches(partial(predicted, model), studies)


class ClassifierTask(Task[Study]):
    without_lora = ("indication_head", "attribute_head")

    def __init__(self, model: FindingClassifier, settings: StageSettings, context: Context) -> None:
        model.config.calibration = model.config.other_calibration = None  # Every label is trained, and calibrated anew.
        self.model, self.processor = model.to(memory_format=torch.channels_last), model.own_processor()
        self.settings = settings
        freeze(model, settings.frozen)
        self.validation = settings.usable(context.validation)
        self.normal, self.others = list[Study](), list[Study]()
        for study in map(undisputed, settings.usable(context.train)):
            present = [label for label, there in known_labels(study).items() if there]
            if study.read_by_panel or ("pneumothorax" in present and study.has_drain is False):
                self.others += [study] * settings.trusted_repeats
            else:
                (self.normal if present == [NO_FINDING] else self.others).append(study)
        cache = FilmCache(context.work / "films", self.processor.image_size, self.processor.framing)
        self.films = FilmExamples(model.config.labels, cache, settings.augmentation, settings.drawing)

    @cached_property
    def widths(self) -> dict[str | None, int]:
        """Of each frontal film as it is cached."""
        paths: Any = [study.image("frontal") for study in self.others + self.normal]
        widths = in_workers(self.films.cache.width, paths, self.settings.optimisation.loader_workers)
        return dict(zip(paths, widths, strict=True))

    def examples(self, epoch: int, random: Random) -> list[Study]:
        drawn = self.others + random.sample(self.normal, round(len(self.normal) * self.settings.normal_share))
        return [
            study
            for study in drawn
            if random.random() < self.settings.coarse_share
            or self.widths[study.image("frontal")] >= 2 / 3 * self._size(epoch)
        ]

    def _size(self, epoch: int) -> int:
        return (*self.settings.early_sizes[epoch:], self.processor.image_size)[0]

    def collate(self, examples: Sequence[Study], epoch: int, random: Random) -> Mapping[str, Tensor]:
        settings, processor = self.settings, self.processor
        size, twins = self._size(epoch), round(settings.twin_share * len(examples))
        lateral_size = size * processor.lateral_size // processor.image_size
        frontals, targets = self.films.frontals(examples, size, random, twins)
        laterals = [
            study.image("lateral") if random.random() >= settings.lateral_dropout else None for study in examples
        ] + [None] * twins
        inputs = processor.batch(
            frontals,
            [self.films.lateral(path, lateral_size, random) if path else None for path in laterals],
            [study.indication if random.random() >= settings.indication_dropout else "" for study in examples],
        )
        return {**inputs, **targets}

    def predict(self, examples: Sequence[Study]) -> list[Scores]:
        """From the cached films, which will do for choosing a checkpoint."""
        return predicted(self.model, examples, lambda path: self.films.cache[path].at())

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


def build(settings: StageSettings, train: Sequence[Study]) -> FindingClassifier:
    words = widely_shared(((s.patient_id, indication_words(s.indication)) for s in train), settings.min_indications)
    labels = sorted(default_lexicon().labels)
    backbone = load_backbone(settings.backbone)
    if settings.depths and not hasattr(backbone.config, "depths"):
        raise InputError(f"The stages of {settings.backbone} cannot be shortened. Set the classifier's depths to null.")
    backbone.config.update(
        {"input_blur": settings.blur, "input_bands": list(settings.bands)}
        | ({"depths": list(settings.depths)} if settings.depths else {})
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
    size = settings.image_size or preferred_size(backbone.config)
    model.processor = FindingClassifierProcessor(size, settings.lateral_size, words, framing="find")
    return model


def run(settings: StageSettings, context: Context) -> None:
    held_out: list[Study] = []
    scores: list[Scores] = []
    if context.start_from:
        model = FindingClassifier.from_pretrained(context.start_from)
        context.fit("classifier", ClassifierTask(model, settings, context), settings.optimisation)
    else:
        networks: list[FindingClassifier] = []
        for number, fold in enumerate(folds(context.train, 1 + len(settings.peers), settings.held_out)):
            own = settings.of_peer(settings.peers[number - 1], networks[0].processor.image_size) if number else settings
            keys = {study.key for study in fold}
            part = replace(context, seed=context.seed + number, train=[s for s in context.train if s.key not in keys])
            set_seed(part.seed)
            networks.append(network := build(own, context.train))
            part.fit(f"peer-{number}" if number else "classifier", ClassifierTask(network, own, part), own.optimisation)
            held_out += settings.usable(fold)
            scores += scored(network, settings.usable(fold))
        model, *peers = networks
        model.peers.extend(peers)
        model.config.peer_scales = [peer.image_size / model.processor.image_size for peer in settings.peers]

    validation = settings.usable(context.validation)
    calibration = fit_calibration(model.config.labels, held_out + validation, scores + scored(model, validation))
    model.config.calibration = calibration.to_dict()
    context.save("classifier", model.to(memory_format=torch.contiguous_format), model.processor)
