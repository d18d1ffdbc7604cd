"""Train the impression generator, new or from a checkpoint."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

import torch
from pydantic import Field, PositiveInt, field_validator
from torch import Tensor
from transformers import GenerationConfig

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.audit import audit
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import EIGHT_FINDINGS, positive_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.written import COLLECTION, written_reports
from cxr_report.evaluation.metrics.clinical import finding_f1
from cxr_report.evaluation.metrics.overlap import impression_rouge_l
from cxr_report.modeling.impression.configuration import ImpressionGeneratorConfig
from cxr_report.modeling.impression.domain import Domain, PairedReport
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.tokenization import ImpressionTokenizer
from cxr_report.modeling.impression.vocabulary import END, PAD, START, UNKNOWN, Vocabulary
from cxr_report.modeling.impression.words import split_impression, split_words
from cxr_report.modeling.tokenization.words import stacked
from cxr_report.pipelines.writers import ImpressionWriter, Sections
from cxr_report.training.augment.reports import Augmentation, as_checked, new_pairs
from cxr_report.training.stage import Context
from cxr_report.training.stages.glove import read_glove, train_glove
from cxr_report.training.task import Optimisation, Settings, Task

MIN_PATIENTS = 5
Words = tuple[str, ...]


class StageSettings(Settings):
    """Attributes:
    model: Sizes, as `ImpressionGeneratorConfig` names them.
    text_encoder: A Hub id or folder. None trains the variant without BERT.
    cache_encoder: Keep its outputs in memory, which suits up to some 50,000 reports.
    glove: A GloVe text file. With none, vectors are trained on the corpus.
    min_patients: A word that fewer patients' reports share is saved nowhere.
    clinical_weight: See `ImpressionTask`.
    written_reports: Also learn from those of the project's model-written chest reports that the audit does not flag.
        A tenth of them all join the validation reports.
    """

    model: dict[str, Any] = Field(default_factory=dict)
    text_encoder: str | None = "sentence-transformers/all-MiniLM-L6-v2"
    text_encoder_layers: PositiveInt | None = None
    cache_encoder: bool = True
    glove: Path | None = None
    min_patients: PositiveInt = MIN_PATIENTS
    max_words: PositiveInt | None = None
    beams: PositiveInt = 1
    max_impression_words: PositiveInt = 100
    clinical_weight: float = Field(0.5, ge=0, le=1)
    written_reports: bool = False
    augmentation: Augmentation = Augmentation()
    optimisation: Optimisation = Optimisation()

    @field_validator("model")
    @classmethod
    def _known_sizes(cls, sizes: dict[str, Any]) -> dict[str, Any]:
        if unknown := sizes.keys() - ImpressionGeneratorConfig.__annotations__.keys():
            raise ValueError(f"unknown settings: {', '.join(sorted(unknown))}")
        return sizes


@dataclass(frozen=True)
class ImpressionPair:
    findings: Words
    background: Words
    impression: Words


class ImpressionTask(Task[Any]):
    """Trains any model and processor, new or not, on the studies that have both findings and an impression.

    Args:
        clinical_weight: The part of `score` that is finding F1, the rest being ROUGE-L. Use 0 outside the chest.
    """

    model: ImpressionGenerator

    def __init__(
        self,
        model: ImpressionGenerator,
        processor: ImpressionProcessor,
        train: Sequence[Study],
        validation: Sequence[Study],
        augmentation: Augmentation = Augmentation(),  # noqa: B008
        *,
        cache_encoder: bool = True,
        clinical_weight: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.model, self.processor, self.augmentation = model, processor, augmentation
        self.cache_encoder, self.clinical_weight = cache_encoder, clinical_weight
        self.validation = paired_reports(validation)
        self._written = set(paired_reports([study for study in validation if study.collection == COLLECTION]))
        reports = paired_reports(train)
        if augmentation.abnormal_repeats > 1:
            reports += [r for r in reports if _eight_findings(r.impression)] * (augmentation.abnormal_repeats - 1)
        self.real = [self._pair(report) for report in reports]
        sources = [_report(study) for study in train if split_words(study.impression)]
        self.pool = [self._pair(report) for report in new_pairs(sources, augmentation, Random(seed))]
        self._features: dict[Words, Tensor] = {}

    def examples(self, epoch: int, random: Random) -> Sequence[ImpressionPair]:
        return self.real + random.sample(self.pool, min(len(self.pool), self.augmentation.pairs_per_epoch))

    def length(self, example: ImpressionPair) -> int:
        return len(example.findings) + 3 * len(example.impression)

    def collate(self, examples: Sequence[ImpressionPair], epoch: int, random: Random) -> dict[str, Any]:
        findings = [pair.findings for pair in examples]
        backgrounds = [() if random.random() < self.augmentation.no_background_rate else p.background for p in examples]
        hidden = [self._words_to_hide(words, random) for words in findings]
        impressions = [pair.impression for pair in examples]
        encode = self.processor.tokenizer.encode_words
        ids = encode(findings, backgrounds, impressions, hidden, padding=True, return_tensors="pt")
        return {"ids": dict(ids), "words": {"findings": findings, "background": backgrounds}}

    def completed(self, batch: Mapping[str, Any]) -> dict[str, Tensor]:
        """With the text encoder's vectors."""
        sections = batch["words"] if self.processor.text_encoder else {}
        return batch["ids"] | {f"{name}_features": stacked(self._encode(texts)) for name, texts in sections.items()}

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_features": {}}

    def predict(self, examples: Sequence[PairedReport]) -> list[str]:
        reports = [Sections(report.findings, report.background) for report in examples]
        return [impression.text for impression in ImpressionWriter(self.model, self.processor).generate(reports)]

    def score(self, predictions: Sequence[str]) -> dict[str, float]:
        """All reports choose the checkpoint, but the other figures keep model-written ones apart from real ones."""
        references = [report.impression for report in self.validation]
        rouge = list(map(impression_rouge_l, predictions, references))
        stated = list(map(_eight_findings, references))
        f1 = finding_f1(list(map(_eight_findings, predictions)), stated)
        real = [index for index, report in enumerate(self.validation) if report not in self._written]
        written = [value for value, report in zip(rouge, self.validation, strict=True) if report in self._written]
        return {
            "rouge_l": fmean([rouge[index] for index in real] or [0]),
            "rouge_l_abnormal": fmean([rouge[index] for index in real if stated[index]] or [0]),
            **({"rouge_l_written": fmean(written)} if written else {}),
            "finding_f1": f1,
            "score": self.clinical_weight * f1 + (1 - self.clinical_weight) * fmean(rouge),
        }

    def _pair(self, report: PairedReport) -> ImpressionPair:
        impression = self.processor.tokenizer.read_impression(report.impression)
        read = self.processor.read
        return ImpressionPair(tuple(read(report.findings)), tuple(read(report.background)), tuple(impression))

    def _words_to_hide(self, findings: Words, random: Random) -> set[str]:
        return {w.lower() for w in findings if w[0].isalnum() and random.random() < self.augmentation.hidden_word_rate}

    def _encode(self, texts: Sequence[Words]) -> list[Tensor]:
        if not self.cache_encoder:
            self._features.clear()
        if new := [words for words in dict.fromkeys(texts) if words not in self._features]:
            vectors = self.processor.word_encoder(self.model.device)(new)
            self._features.update({words: v.to("cpu", torch.half) for words, v in zip(new, vectors, strict=True)})
        return [self._features[words] for words in texts]


def paired_reports(studies: Sequence[Study]) -> list[PairedReport]:
    return [_report(study) for study in studies if split_words(study.findings) and split_words(study.impression)]


def fit_domain(studies: Sequence[Study], min_patients: int = MIN_PATIENTS) -> dict[str, Any]:
    """The value of `ImpressionProcessor.domain` for a model trained on these studies.

    Real reports alone set it: the written ones dwell on bones and bowel, and could make those topics acceptable.
    """
    if not (reports := paired_reports([study for study in studies if study.collection != COLLECTION])):
        raise InputError("No training study has both findings and an impression.")
    return Domain.fit(reports, min_patients).to_dict()


def build(studies: Sequence[Study], settings: StageSettings) -> tuple[ImpressionGenerator, ImpressionProcessor]:
    """An untrained model, with the vocabulary, domain and GloVe vectors of these studies."""
    domain = fit_domain(studies, settings.min_patients)
    texts = [
        (report.patient, words)
        for report in map(_report, studies)
        if report.findings or report.impression
        for words in (split_words(report.findings), split_words(report.background), split_impression(report.impression))
    ]
    vocabulary = Vocabulary.fit(texts, settings.min_patients, settings.max_words)
    config = ImpressionGeneratorConfig(**settings.model)
    processor = ImpressionProcessor(
        ImpressionTokenizer.of(vocabulary.words, word_pairs=sorted(vocabulary.pairs), copy_slots=config.copy_slots),
        domain=domain,
        text_encoder=settings.text_encoder,
        text_encoder_layers=settings.text_encoder_layers,
    )
    config.vocab_size = len(vocabulary.words) + config.copy_slots
    config.text_encoder_size = 0
    if settings.text_encoder:
        encoder = processor.word_encoder()
        config.text_encoder_size, processor.text_encoder_revision = encoder.size, encoder.revision
    model = ImpressionGenerator(config)
    model.generation_config = GenerationConfig(
        max_new_tokens=settings.max_impression_words,
        num_beams=settings.beams,
        suppress_tokens=[PAD, UNKNOWN, START],
        decoder_start_token_id=START,
        eos_token_id=END,
        pad_token_id=PAD,
    )
    if settings.glove:
        vectors = read_glove(settings.glove, vocabulary.ids, config.glove_size)
    else:
        corpus = ([vocabulary.ids.get(word.lower(), UNKNOWN) for word in words] for _, words in texts)
        vectors = train_glove(corpus, config.word_count, config.glove_size)
    model.get_input_embeddings().weight.data.copy_(vectors)
    return model, processor


def run(settings: StageSettings, context: Context) -> None:
    torch.manual_seed(context.seed)
    train, validation = [*context.train], [*context.validation]
    if settings.written_reports:
        written = written_reports()
        sound = (study for study in written["train"] if not audit(study.findings, study.impression))
        train += (replace(s, impression=as_checked(s.impression, s.findings, s.indication)) for s in sound)
        validation += written["validation"]
    if context.start_from:
        model = ImpressionGenerator.from_pretrained(context.start_from / "impression")
        processor = ImpressionProcessor.from_pretrained(context.start_from / "impression")
        processor.domain, processor.selector = fit_domain(train, settings.min_patients), None
    else:
        model, processor = build(train, settings)
    task = ImpressionTask(
        model,
        processor,
        train,
        validation,
        settings.augmentation,
        cache_encoder=settings.cache_encoder,
        clinical_weight=settings.clinical_weight,
        seed=context.seed,
    )
    context.fit("impression", task, settings.optimisation)
    context.save("impression", model, processor)


def _report(study: Study) -> PairedReport:
    return PairedReport(study.patient_id, study.findings, study.impression, study.indication)


def _eight_findings(text: str) -> set[str]:
    return positive_labels(annotate(text).labels) & set(EIGHT_FINDINGS)
