"""Train the triple extractor's Transformer."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from pydantic import NonNegativeInt
from torch import Tensor

from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.labels.known import described_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.metrics.clinical import finding_f1_of_triples, triple_f1
from cxr_report.modeling.backbones.features import folded
from cxr_report.modeling.classifier.calibration import Calibration
from cxr_report.modeling.classifier.modeling import FindingClassifier
from cxr_report.modeling.tokenization.vocabulary import widely_shared
from cxr_report.modeling.triples.modeling import TripleExtractor
from cxr_report.training.stage import Context
from cxr_report.training.stages.classifier import scored
from cxr_report.training.stages.fusion import FusionSettings, FusionTask, learn_tokens, starting_model, with_frontal

Steering = Mapping[tuple[str, str], set[str]]
"""Each study's findings, by its key."""


class StageSettings(FusionSettings):
    consensus: NonNegativeInt = 0
    """As in `TripleExtractorConfig`."""
    use_indication: bool = True
    indication_dropout: float = 0.0
    steering_dropout: float = 0.3
    """How often the classifier's findings are withheld, so that the model also learns to read the film alone."""


class TriplesTask(FusionTask[Study]):
    def __init__(
        self, model: TripleExtractor, settings: StageSettings, context: Context, steering: Steering | None = None
    ) -> None:
        super().__init__(model, settings, context)
        self.settings, self.steering = settings, steering or {}
        self.train, self.validation = (
            [study for study in with_frontal(studies) if study.triples]
            for studies in (context.train, context.validation)
        )

    def examples(self, epoch: int, random: Random) -> Sequence[Study]:
        return self.train

    def length(self, example: Study) -> int:
        return len(example.triples)

    def collate(self, examples: Sequence[Study], epoch: int, random: Random) -> Mapping[str, Tensor]:
        return self.inputs(examples, random, text_target=[study.triples for study in examples])

    def inputs(self, studies: Sequence[Study], random: Random | None = None, **target: Any) -> dict[str, Tensor]:
        def withheld(share: float) -> bool:
            return bool(random and share and random.random() < share)

        unsteered = self.settings.steering_dropout * self.processor.marks_steering
        indications = ["" if withheld(self.settings.indication_dropout) else study.indication for study in studies]
        steering = [None if withheld(unsteered) else self.steering.get(study.key) for study in studies]
        text = self.processor(indications, steering=steering, **target, **self.cut_to_fit)
        return {**text, **self.images(studies, random)}

    def predict(self, examples: Sequence[Study]) -> list[list[Triple]]:
        return self.processor.decode_triples(self.generate(self.inputs(examples)))

    def score(self, predictions: Sequence[list[Triple]]) -> dict[str, float]:
        """One constant set of negatives has a good triple F1, so where findings steer, they count as well."""
        real = [study.triples for study in self.validation]
        facts = triple_f1(predictions, real)
        if not self.steering:
            return {"score": facts}
        findings = finding_f1_of_triples(predictions, real)
        return {"score": (facts + findings) / 2, "triple F1": facts, "finding F1": findings}


def steering_of(classifier: FindingClassifier, context: Context) -> Steering:
    """The true findings of the training studies, and what the classifier states of the validation studies.

    Trained on the classifier's own, which are often wrong, the decoder learns to ignore them.
    """
    config, validation = classifier.config, with_frontal(context.validation)
    calibration = Calibration.from_dict(config.calibration)
    assessed = calibration.assessed.keys() - {NO_FINDING}
    scores = scored(folded(classifier).to(context.accelerator.device), validation)
    true = {study.key: described_labels(study.triples).keys() & assessed for study in context.train}
    return true | {
        study.key: calibration.read(config.labels, own).stated for study, own in zip(validation, scores, strict=True)
    }


def run(settings: StageSettings, context: Context) -> None:
    classifier = context.trained(FindingClassifier)
    steering = steering_of(classifier, context) if classifier else {}
    model = starting_model(
        TripleExtractor,
        settings,
        context,
        config={"consensus": settings.consensus},
        use_indication=settings.use_indication,
        marks_steering=bool(steering),
    )
    processor = model.own_processor()

    def tokens(study: Study) -> list[str]:
        source = processor.source(study.indication, steering.get(study.key))
        return [*source, *processor.tokenizer.triple_words(study.triples)]

    used = ((study.patient_id, tokens(study)) for study in context.train)
    learn_tokens(model, widely_shared(used, settings.min_reports))
    context.fit("triples", TriplesTask(model, settings, context, steering), settings.optimisation)
    context.save("triples", model, processor)
