"""Train the report generator."""

from collections.abc import Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from accelerate.utils import send_to_device
from torch import Tensor

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.given import facts_from
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.metrics.clinical import finding_f1_of_triples, triple_f1
from cxr_report.evaluation.metrics.overlap import TextScores
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.report.processing import ReportGeneratorProcessor, report_words
from cxr_report.modeling.tokenization.vocabulary import widely_shared
from cxr_report.pipelines.writers import FindingsWriter, findings_text, graded_triples
from cxr_report.training.augment.recombine import Recombiner, phrasebook_tokens
from cxr_report.training.stage import Context
from cxr_report.training.stages.fusion import FusionSettings, FusionTask, learn_tokens, starting_model, with_frontal


class StageSettings(FusionSettings):
    use_image: bool = True
    use_triples: bool = True
    masking: float = 0.4
    """The chance that each triple of a real report is withheld."""
    recombined: float = 0.0
    """Recombined sections for each real report in an epoch. They teach the model to say exactly its facts."""


class ReportPair(NamedTuple):
    """`partial` marks a real report, which says more than its triples."""

    study: Study
    triples: tuple[Triple, ...]
    words: list[str]
    partial: bool


class ReportTask(FusionTask[ReportPair]):
    own_style = False

    def __init__(self, model: ReportGenerator, settings: StageSettings, context: Context, blind: bool = False) -> None:
        super().__init__(model, settings, context, blind)
        self.settings = settings
        self.train, self.validation = self.real_pairs(context.train), self.real_pairs(context.validation)
        if settings.recombined:
            self.recombiner = Recombiner(context.train, self.processor.tokenizer.get_vocab(), self.own_style)

    def real_pairs(self, studies: Sequence[Study]) -> list[ReportPair]:
        return [
            ReportPair(
                study, study.triples if self.settings.use_triples else (), report_words(study.findings), partial=True
            )
            for study in (with_frontal(studies) if self.cache else studies)
            if study.findings
        ]

    def examples(self, epoch: int, random: Random) -> list[ReportPair]:
        pairs = [
            pair._replace(triples=tuple(triple for triple in pair.triples if random.random() >= self.settings.masking))
            for pair in self.train
        ]
        for study, *_ in random.choices(self.train, k=round(self.settings.recombined * len(self.train))):
            facts, text = self.recombiner.pair(study, random)
            pairs.append(ReportPair(study, tuple(graded_triples(facts)), report_words(text), partial=False))
        return pairs

    def length(self, example: ReportPair) -> int:
        return len(example.words)

    def collate(self, examples: Sequence[ReportPair], epoch: int, random: Random) -> Mapping[str, Tensor]:
        return self.inputs(examples, random, [pair.words for pair in examples])

    def inputs(
        self, pairs: Sequence[ReportPair], random: Random | None = None, targets: Sequence[list[str]] | None = None
    ) -> dict[str, Tensor]:
        sources = [self.processor.source(pair.triples, pair.partial) for pair in pairs]
        text = self.processor.encode(sources, targets, **self.cut_to_fit)
        return {**text, **self.images([pair.study for pair in pairs], random)}

    def predict(self, examples: Sequence[ReportPair]) -> list[str]:
        return self.processor.batch_decode(self.generate(self.inputs(examples)))

    def features(self, studies: Sequence[Study]) -> Tensor | None:
        """Of their films, as `FindingsWriter` takes them."""
        images = send_to_device(self.images(studies), self.model.device)
        return self.model.image_features(**images) if "pixel_values" in images else images.get("image_features")

    def score(self, predictions: Sequence[str]) -> dict[str, float]:
        """How well the text states the real report's facts. BLEU is only shown."""
        written = [annotate(text).triples for text in predictions]
        real = [pair.study.triples for pair in self.validation]
        facts, findings = triple_f1(written, real), finding_f1_of_triples(written, real)
        bleu_4 = TextScores(predictions, [pair.study.findings for pair in self.validation]).bleu_4.value
        return {"score": (facts + findings) / 2, "triple F1": facts, "finding F1": findings, "BLEU-4": bleu_4}


class StrictTask(ReportTask):
    """Validated as a default draft uses the model: checked against its facts."""

    def predict(self, examples: Sequence[ReportPair]) -> list[Any]:
        """Each study's findings from its real triples, and the decoder's share of those for some random facts."""
        studies = [pair.study for pair in examples]
        writer, features = FindingsWriter(self.model, self.processor), self.features(studies)
        drafts = writer.write([facts_from(pair.triples) for pair in examples], features)
        written = writer.write([self.recombiner.pair(study, Random(study.id))[0] for study in studies], features)
        kept = ([line.source == "decoder" for lines in own for line in lines if line.facts] for own in written)
        return [(findings_text(draft), fmean(own or [1])) for draft, own in zip(drafts, kept, strict=True)]

    def score(self, predictions: Sequence[Any]) -> dict[str, float]:
        texts, exact = zip(*predictions, strict=True)
        bleu_4 = TextScores(texts, [pair.study.findings for pair in self.validation]).bleu_4.value
        right = sum(exact) / len(exact)
        return {"score": (right + bleu_4) / 2, "sentences kept": right, "BLEU-4": bleu_4}


def shared_tokens(processor: ReportGeneratorProcessor, studies: Sequence[Study], min_patients: int) -> list[str]:
    used = ((s.patient_id, [*report_words(s.findings), *processor.source(s.triples, False)]) for s in studies)
    return widely_shared(used, min_patients)


def run(settings: StageSettings, context: Context) -> None:
    model = starting_model(
        ReportGenerator, settings, context, settings.use_image, marks_partial=settings.recombined > 0
    )
    processor = model.own_processor()
    shared = shared_tokens(processor, context.train, settings.min_reports)
    learn_tokens(model, shared + (phrasebook_tokens(processor) if settings.recombined else []))
    task = StrictTask if settings.recombined else ReportTask
    context.fit("report", task(model, settings, context), settings.optimisation)
    context.save("report", model, processor)
