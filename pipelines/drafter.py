"""The three steps in turn: films to triples, triples to findings, findings to an impression."""

from collections.abc import Sequence
from dataclasses import dataclass

from torch import Tensor

from cxr_report.clinical.annotator import Sentence
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import statuses
from cxr_report.clinical.schema import Status, Triple
from cxr_report.modeling.classifier.calibration import Reading
from cxr_report.modeling.common.films import film_tensor
from cxr_report.pipelines.draft import NOT_EXCLUDED, Draft
from cxr_report.pipelines.observer import Observed, Observer
from cxr_report.pipelines.request import Request
from cxr_report.pipelines.strict.conclusion import concluded
from cxr_report.pipelines.strict.facts import Verdict, backed_triples, speaks_of
from cxr_report.pipelines.strict.findings.words import needs_more_than_one_film
from cxr_report.pipelines.strict.findings.writer import FindingsWriter
from cxr_report.pipelines.strict.impression import ImpressionWriter


@dataclass(frozen=True)
class Drafter:
    observer: Observer
    findings_writer: FindingsWriter
    impression_writer: ImpressionWriter

    def draft(self, requests: Sequence[Request], *, strict: bool = True, heat_maps: bool = False) -> list[Draft]:
        assessed = self.observer.calibration.assessed
        if strict and not assessed:
            raise InputError(
                "This checkpoint was not shown to detect any finding, so it can back no draft. "
                "Pass strict=False (--no-strict) for its decoders' unchecked text."
            )
        observed = self.observer.observe(requests)
        triples = self._triples(requests, observed, strict)
        features = self._report_features(requests, observed)
        if strict:
            sentences = self.findings_writer.write_strict(triples, features, list(map(_doubted, observed.readings)))
        else:
            sentences = self.findings_writer.write_plain(triples, features)

        findings = [" ".join(sentence.text for sentence in written) for written in sentences]
        indications = [request.indication for request in requests]
        verdicts = list(map(Verdict.of, observed.readings, triples, (bool(request.triples) for request in requests)))
        if strict:
            impressions = self._strict_impressions(findings, indications, verdicts)
        else:
            plain = self.impression_writer.write(findings, indications, strict=False, check_domain=False)
            impressions = [impression.text for impression in plain]

        drafts = [
            Draft(
                findings=findings[row],
                impression=impressions[row],
                triples=[triple.as_list() for triple in triples[row]],
                observations=observed.readings[row].observations,
                thresholds={label: shown.threshold for label, shown in assessed.items()},
                not_excluded=verdict.not_excluded,
                not_assessed=verdict.not_assessed,
                priority=observed.readings[row].priority,
                sentences=[sentence.to_dict() for sentence in sentences[row]],
                films=[film.to_dict() for film in requests[row].films],
            )
            for row, verdict in enumerate(verdicts)
        ]
        if heat_maps:
            for row, draft in enumerate(drafts):
                draft["heat_maps"] = self.observer.heat_maps(observed, row, requests[row].frontal)
                draft["main_film"] = requests[row].main_film
        return drafts

    def _triples(self, requests: Sequence[Request], observed: Observed, strict: bool) -> list[tuple[Triple, ...]]:
        """A strict draft leaves out the extractor's decoder, which adds no finding that the classifier can back."""
        if strict or all(request.triples for request in requests):
            studies = zip(requests, observed.readings, strict=True)
            return [request.triples or backed_triples(reading) for request, reading in studies]
        decoded = self.observer.decode(requests, observed)
        return [request.triples or triples for request, triples in zip(requests, decoded, strict=True)]

    def _report_features(self, requests: Sequence[Request], observed: Observed) -> Tensor:
        model, processor = self.findings_writer.model, self.findings_writer.processor
        if model.backbone is None:
            return observed.features
        pixels = film_tensor([request.frontal for request in requests], processor.image_size, processor.framing)
        return model.image_features(pixels.to(model.device))

    def _strict_impressions(
        self, findings: Sequence[str], indications: Sequence[str], verdicts: Sequence[Verdict]
    ) -> list[str]:
        rows = [row for row, verdict in enumerate(verdicts) if not verdict.stock_impression]
        written = self.impression_writer.write(
            [findings[row] for row in rows],
            [indications[row] for row in rows],
            strict=True,
            check_domain=False,
            numbered=False,
            allowed=lambda index, sentence: _may_conclude(sentence, verdicts[rows[index]]),
            reassure=[not verdicts[row].stated for row in rows],
        )
        decoded = {row: concluded(impression.text) for row, impression in zip(rows, written, strict=True)}
        return [
            (verdict.stock_impression or decoded[row])
            + (f"\n{NOT_EXCLUDED}: {', '.join(verdict.not_excluded)}." if verdict.not_excluded else "")
            for row, verdict in enumerate(verdicts)
        ]


def _may_conclude(sentence: Sentence, verdict: Verdict) -> bool:
    """Negatives stay in the findings once something is stated."""
    positive = any(mention.is_positive for mention in sentence.mentions)
    return (
        bool(sentence.triples)
        and (positive or not verdict.stated)
        and not needs_more_than_one_film(sentence.text)
        and not speaks_of(sentence.triples, verdict.not_assessed)
    )


def _doubted(reading: Reading) -> dict[str, float]:
    """The probability of each finding that the classifier states as uncertain."""
    stated = statuses(reading.triples)
    return {label: reading.observations[label] for label in stated if stated[label] == Status.UNCERTAIN}
