"""The three steps in turn: films to facts, facts to findings, and both to an impression."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import Certainty, Fact
from cxr_report.clinical.given import facts_from, triples_of, with_changes
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import Line, Phrasing, Style
from cxr_report.clinical.phrasing.style import style_with
from cxr_report.clinical.schema import Importance, Triple
from cxr_report.clinical.writing import asked_in, impression_text
from cxr_report.imaging.study import Region
from cxr_report.modeling.classifier.calibration import Reading, Thresholds
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Part
from cxr_report.pipelines.classifiers import Classifier
from cxr_report.pipelines.draft import NOT_ASSESSED, NOT_EXCLUDED, Draft, SentenceEntry
from cxr_report.pipelines.evidence import Verdict, backed_facts
from cxr_report.pipelines.extractor import Extractor
from cxr_report.pipelines.memory import Memory
from cxr_report.pipelines.observer import Observed, Observer
from cxr_report.pipelines.request import Request
from cxr_report.pipelines.writers import (
    FindingsWriter,
    Impression,
    ImpressionWriter,
    Paragraphs,
    Sections,
    findings_text,
    house_advice,
    impression_items,
)


class Case(NamedTuple):
    """One study with the facts that its draft states."""

    request: Request
    seen: Observed
    facts: list[Fact]
    verdict: Verdict

    @classmethod
    def of(cls, request: Request, seen: Observed, decoded: Sequence[Triple] | None = None) -> "Case":
        """The facts are the caller's own, or else the extractor's `decoded` ones, or else the classifier's."""
        triples = request.triples or decoded
        facts = backed_facts(seen.reading) if triples is None else _graded(facts_from(triples), seen.reading)
        verdict = Verdict.of(seen.reading, facts, edited=bool(request.triples))
        return cls(request, seen, with_changes(facts, request.prior) if request.prior else facts, verdict)

    @property
    def left_open(self) -> list[Fact]:
        """What could have been denied and is not. A caller's own triples may leave out even what was."""
        labels = self.verdict.not_excluded + sorted(self.seen.reading.denied if self.request.triples else ())
        return [Fact(label, Certainty.NOT_EXCLUDED) for label in labels]

    @property
    def is_stated(self) -> bool:
        return any(fact.importance >= Importance.NOTABLE for fact in self.facts)


@dataclass(frozen=True)
class Drafter:
    observer: Observer
    extractor: Extractor
    findings_writer: FindingsWriter
    impression_writer: ImpressionWriter

    @classmethod
    def of(cls, parts: Mapping[Stage, Part], classifier_name: str = "") -> "Drafter":
        """`classifier_name` is given where the classifier is not the suite's."""
        return cls(
            Observer(parts[Stage.CLASSIFIER].model if Stage.CLASSIFIER in parts else None, classifier_name),
            Extractor(*parts[Stage.TRIPLES]),
            FindingsWriter(*parts[Stage.REPORT]),
            ImpressionWriter(*parts[Stage.IMPRESSION]),
        )

    @cached_property
    def _memory(self) -> Memory[Sections, Impression]:
        return Memory(self.impression_writer.model)

    @cached_property
    def _impression_phrasing(self) -> Phrasing:
        """The impression model's style, with the findings' terms, so that a draft has one name for a finding."""
        terms = self.findings_writer.phrasing.style.terms
        return Phrasing(
            style_with(({"terms": terms} if terms else {}) | (self.impression_writer.processor.style or {}))
        )

    def draft(
        self,
        requests: Sequence[Request],
        *,
        strict: bool = True,
        heat_maps: bool = False,
        classifier: Classifier | None = None,
        thresholds: Thresholds | None = None,
        style: Style | None = None,
    ) -> list[Draft]:
        observed = self.observer.observe(requests, classifier, thresholds)
        if strict and not all(seen.reading.observations for seen in observed):
            raise InputError(
                "This checkpoint was not shown to detect any finding, so it can back no draft. "
                "Pass strict=False (--no-strict) for its decoders' unchecked text."
            )
        writer = self.findings_writer
        features = writer.model.film_features([request.main_film for request in requests], writer.processor)
        if strict:
            # The extractor's decoder is left out, since it adds no finding that the classifier can back.
            cases, phrasing = list(map(Case.of, requests, observed)), Phrasing(style) if style else None
            findings = writer.write([case.facts + case.left_open for case in cases], features, phrasing)
            impressions = self._impressions(cases, findings, phrasing)
        else:
            cases = list(map(Case.of, requests, observed, self.extractor.decode(requests, observed)))
            findings = writer.write_unchecked([triples_of(case.facts) for case in cases], features)
            reports = [Sections(findings_text(own), r.indication) for own, r in zip(findings, requests, strict=True)]
            impressions = self.impression_writer.generate(reports)

        drafts = list(map(_draft, cases, findings, impressions))
        for draft, (request, seen, *_) in zip(drafts, cases, strict=True) if heat_maps else ():
            draft["heat_maps"] = seen.heat_maps(request)
            draft["heat_map_films"] = {
                name: request.frontals[seen.maps[name][0]].position for name in draft["heat_maps"]
            }
            draft["main_film"] = request.frontals[0].position if request.frontals else 0
        return drafts

    def _impressions(
        self, cases: Sequence[Case], findings: Sequence[Paragraphs], phrasing: Phrasing | None
    ) -> list[Impression]:
        """The generator is asked only where there is something to conclude, and no style of the caller's.

        It does not see the indication, which is answered from the facts.
        """
        reports = {
            row: Sections(findings_text([[line for line in own if line.facts] for own in findings[row]]))
            for row, case in enumerate(cases)
            if (case.is_stated or case.verdict.is_clear) and not phrasing
        }
        generated = self._memory.recall(list(reports.values()), self.impression_writer.generate)
        written = {row: impression.text for row, impression in zip(reports, generated, strict=True)}
        phrasing = phrasing or self._impression_phrasing
        return [_concluded(written.get(row, ""), case, phrasing) for row, case in enumerate(cases)]


def _graded(facts: Sequence[Fact], reading: Reading) -> list[Fact]:
    """A bare "uncertain" takes the classifier's grade of doubt, where that has one."""
    doubts = {fact.name: fact.certainty for fact in reading.facts if fact.certainty < Certainty.PRESENT}
    return [
        fact._replace(certainty=doubts.get(fact.name, fact.certainty))
        if fact.certainty == Certainty.POSSIBLE and not fact.said("certainty")
        else fact
        for fact in facts
    ]


def _concluded(written: str, case: Case, phrasing: Phrasing) -> Impression:
    """The impression, and under it what the draft leaves open."""
    verdict, wording = case.verdict, phrasing.style.impression
    asked = asked_in(case.request.indication, "", case.facts)
    items = impression_items(written, case.facts, phrasing, wording.normal if verdict.is_clear else "", asked)
    lines = [impression_text(items, wording.numbered)]
    is_explained = any(fact.is_positive and default_lexicon().is_abnormal(fact.name) for fact in case.facts)
    if verdict.not_excluded:
        lines.append(f"{NOT_EXCLUDED}: {', '.join(verdict.not_excluded)}.")
    elif verdict.unexplained and not is_explained:
        lines.append(wording.unexplained)
    elif not (case.is_stated or verdict.is_clear):
        lines.append(wording.nothing_seen)
    if verdict.gaps and (verdict.is_clear or not case.is_stated):
        lines.append(f"{NOT_ASSESSED}: {', '.join(verdict.gaps)}.")
    return Impression("\n".join(filter(None, lines)), lines=tuple(line for item in items for line in item))


def _draft(case: Case, findings: Paragraphs, impression: Impression) -> Draft:
    request, seen, facts, verdict = case
    draft = Draft(
        findings=findings_text(findings),
        impression=impression.text,
        triples=[triple.as_list() for triple in triples_of(facts)],
        observations=seen.reading.observations,
        thresholds=seen.reading.thresholds,
        not_excluded=verdict.not_excluded,
        not_assessed=verdict.not_assessed,
        priority=seen.reading.priority,
        sentences=[_sentence(line) for lines in findings for line in lines],
        films=[film.to_dict() for film in request.films],
        notes=list(_notes(request, seen)),
        model={"classifier": seen.source} if seen.source else {},
    )
    if request.triples:
        own = triples_of(Case.of(replace(request, triples=None), seen).facts)
        draft["edited"] = [triple.as_list() for triple in request.triples if triple not in own]
    if advice := house_advice(impression.lines):
        draft["house_advice"] = advice
        draft["notes"].append(f"This is the institution's standing advice, not the model's: {' '.join(advice)}")
    if seen.unmapped:
        draft["unmapped"] = seen.unmapped
    return draft


def _sentence(line: Line) -> SentenceEntry:
    return {
        "text": line.text,
        "triples": [triple.as_list() for triple in triples_of(line.facts)],
        "source": line.source,
    }


def _notes(request: Request, seen: Observed) -> Iterator[str]:
    """What a reader must know of how the draft came about. Films go by position, since a name may be a patient's."""
    for film in request.frontals:
        if film.mirrored is None:
            yield (
                f"No side is given from image {film.position + 1}: its orientation tag and the heart's position do not "
                "agree on which way round it is. It may be mirrored, or show dextrocardia."
            )
    if unseen := [region for region in Region if region not in request.regions]:
        yield f"Out of the picture: {', '.join(unseen)}."
    if seen.source:
        yield f"The probabilities are not this model's: {seen.source}."
    if seen.unmapped:
        listed = ", ".join(f"{name!r} ({chance:.0%})" for name, chance in seen.unmapped.items())
        yield f"These labels have no place in the lexicon, and are not in the report: {listed}."
