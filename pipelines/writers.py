"""The two generators, each with the checked writing that holds it to the facts."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.comparing import compare
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import DOUBTS, Fact, Span, is_harmless
from cxr_report.clinical.phrasing import Line, Phrasing
from cxr_report.clinical.phrasing.sentences import tidied
from cxr_report.clinical.phrasing.style import default_style, style_with
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.clinical.writing import asked_in, impression_text, in_style, write_findings, write_impression
from cxr_report.modeling.impression.domain import is_about_the_chest
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.words import typeset
from cxr_report.modeling.report.modeling import ReportGenerator
from cxr_report.modeling.report.processing import ReportGeneratorProcessor
from cxr_report.pipelines.memory import Memory
from cxr_report.pipelines.selector import Selector

Paragraphs = list[list[Line]]
_WORD = re.compile(r"\w+(?:[-'.]\w+)*")


def graded_triples(facts: Sequence[Fact]) -> list[Triple]:
    """Facts as the report generator reads them, with each grade of doubt as one more modifier."""
    doubts = (Triple(f.certainty.word, Relation.MODIFY, f.name) for f in facts if f.certainty.word in DOUBTS)
    return [*(triple for fact in facts for triple in fact.triples()), *doubts]


def findings_text(paragraphs: Paragraphs) -> str:
    return "\n".join(" ".join(line.text for line in lines) for lines in paragraphs)


def house_advice(lines: Iterable[Line]) -> list[str]:
    """The sentences that are the institution's standing advice, and follow from no fact."""
    return [line.text for line in lines if line.source == "house"]


def impression_items(
    written: str, facts: Sequence[Fact], phrasing: Phrasing, normal: str, asked: Collection[str]
) -> Paragraphs:
    """`write_impression` in a house's words. Its normal line may say too much, as "Normal chest." does of emphysema."""
    is_own = normal and phrasing.style is not default_style()
    if is_own and any(difference.claim for difference in compare(facts, annotate(normal).facts).differences):
        normal = default_style().impression.normal_elsewhere
    return write_impression(in_style(written, phrasing.style), facts, phrasing, normal, asked)


class FindingsWriter:
    """`features` are (studies, channels, rows, columns), or None for a model that takes no image."""

    def __init__(self, model: ReportGenerator, processor: ReportGeneratorProcessor) -> None:
        self.model, self.processor = model, processor
        self.phrasing = Phrasing(style_with(processor.style))
        self._memory = Memory[tuple[Fact, ...], Paragraphs](model)

    def write(
        self, facts: Sequence[Sequence[Fact]], features: Tensor | None, phrasing: Phrasing | None = None
    ) -> list[Paragraphs]:
        """Findings that state each study's facts and nothing else.

        The generator knows only the wording that it was trained on, so a `phrasing` of the caller's words it all.
        """
        if phrasing:
            return [write_findings("", own, phrasing) for own in facts]

        def generated(facts: Sequence[Sequence[Fact]]) -> list[Paragraphs]:
            written = self.generate(list(map(graded_triples, facts)), features)
            return [write_findings(text, own, self.phrasing) for text, own in zip(written, facts, strict=True)]

        return self._memory.recall(list(map(tuple, facts)), generated) if features is None else generated(facts)

    def write_unchecked(self, triples: Sequence[Sequence[Triple]], features: Tensor | None) -> list[Paragraphs]:
        read = map(annotate, self.generate(triples, features))
        return [[[Line(each.text, each.facts, "decoder") for each in own.sentences]] for own in read]

    def generate(self, triples: Sequence[Sequence[Triple]], features: Tensor | None) -> list[str]:
        inputs = self.processor(triples, truncation=True, max_length=self.model.config.max_input_tokens)
        return self.processor.batch_decode(self.model.generate(**inputs.to(self.model.device), image_features=features))


class Sections(NamedTuple):
    """`examination` is a report's title and technique, which may show that it is outside a model's domain."""

    findings: str
    background: str = ""
    examination: str = ""


@dataclass(frozen=True)
class Impression:
    """Attributes:
    copied: The character spans in `text` of the words that were taken from the findings.
    repaired: Whether the check changed what the decoder wrote.
    not_understood: The sentences of the findings that the annotator could not read. They are carried over.
    lines: The sentences of a checked impression, each with its facts and its author.
    """

    text: str
    copied: tuple[Span, ...] = ()
    repaired: bool = False
    not_understood: tuple[str, ...] = ()
    lines: tuple[Line, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        advice = house_advice(self.lines)
        return {
            "impression": self.text,
            "copied": [list(span) for span in self.copied],
            "repaired": self.repaired,
            "not_understood": list(self.not_understood),
        } | ({"house_advice": advice} if advice else {})


class ImpressionWriter:
    def __init__(self, model: ImpressionGenerator, processor: ImpressionProcessor) -> None:
        self.model, self.processor = model, processor
        self.domain, self.phrasing = processor.load_domain(), Phrasing(style_with(processor.style))

    def check(self, report: Sections, strict: bool) -> None:
        """Refuse findings that are empty or too long, and if `strict` those outside the model's domain."""
        if not any(map(str.isalpha, "".join(self.processor.read(report.findings, "the findings")))):
            raise InputError("The findings are empty.")
        if strict and self.domain and (objection := self.domain.objection(report.findings, report.examination)):
            topics = f" ({', '.join(self.domain.topics)})" if self.domain.topics else ""
            raise InputError(
                f"These findings are unlike those that the impression model was trained on{topics}: {objection}. "
                "Use an adapter for such reports, made with `cxr-report adapt impression`."
            )

    def write(
        self, reports: Sequence[Sections], strict: bool = True, phrasing: Phrasing | None = None
    ) -> list[Impression]:
        """One impression for each report. Unless `strict`, it is the decoder's unchecked text."""
        if self.processor.selector and not (strict and phrasing):
            return [self._quoted(report.findings, strict) for report in reports]
        drafts = [Impression("")] * len(reports) if strict and phrasing else self.generate(reports)
        if strict:
            return [_checked(*pair, phrasing or self.phrasing) for pair in zip(drafts, reports, strict=True)]
        unread = (tuple(annotate(report.findings).not_understood) for report in reports)
        return [Impression(draft.text, draft.copied, False, own) for draft, own in zip(drafts, unread, strict=True)]

    def _quoted(self, findings: str, strict: bool) -> Impression:
        """The selector's sentences, and if `strict` all the others that are not known to be harmless."""
        read = annotate(findings)
        chosen = Selector(**self.processor.selector or {}).choose(read.sentences, self.processor)
        kept = [s for s in read.sentences if s in chosen or (strict and not all(map(is_harmless, s.facts)))]
        lines = tuple(Line(tidied(sentence.text), sentence.facts) for sentence in kept)
        text = impression_text([[line] for line in lines], self.phrasing.style.impression.numbered)
        copied = tuple(_copied(text, lines, Impression(""), findings))
        return Impression(text, copied, len(kept) > len(chosen), tuple(read.not_understood), lines)

    @torch.no_grad()
    def generate(self, reports: Sequence[Sections]) -> list[Impression]:
        if not reports:
            return []
        findings, backgrounds, _ = zip(*reports, strict=True)
        inputs = self.processor(findings, backgrounds, self.model.device)
        encoded = self.model.get_encoder()(**inputs)
        # Beam search widens the encoder's output in place, so it gets a copy.
        sequences = self.model.generate(input_ids=inputs["input_ids"], encoder_outputs=type(encoded)(**encoded))
        copied = self.model.copied(sequences, encoded).tolist()
        written = map(self.processor.sentences, sequences.tolist(), map(self.processor.read, findings), copied)
        return [Impression(text, tuple(spans)) for text, spans in map(typeset, written)]


def _checked(draft: Impression, report: Sections, phrasing: Phrasing) -> Impression:
    read, wording = annotate(report.findings), phrasing.style.impression
    normal = wording.normal if is_about_the_chest(report.findings) else wording.normal_elsewhere
    asked = asked_in(report.background, report.findings, read.facts)
    # Findings such as "No change." give grounds for no conclusion, and are their own impression.
    items = impression_items(draft.text, read.facts, phrasing, normal, asked) or [
        [Line(sentence.text, sentence.facts) for sentence in read.sentences]
    ]
    text, lines = impression_text(items, wording.numbered), tuple(line for item in items for line in item)
    copied = tuple(_copied(text, lines, draft, report.findings))
    repaired = [line.text for line in lines] != [sentence.text for sentence in annotate(draft.text).sentences]
    return Impression(text, copied, repaired, tuple(read.not_understood), lines)


def _copied(text: str, lines: Sequence[Line], draft: Impression, findings: str) -> Iterator[Span]:
    """The decoder tells which of its words it copied. Of a phrased line, they are the words that the findings have."""
    known, at = {word.lower() for word in _WORD.findall(findings)}, 0
    for line in lines:
        start = text.index(line.text, at)
        at = start + len(line.text)
        if line.source == "decoder":
            shift = start - draft.text.index(line.text)
            yield from ((first + shift, last + shift) for first, last in draft.copied if start <= first + shift < at)
        elif line.source == "plain":
            yield from (word.span() for word in _WORD.finditer(text, start, at) if word[0].lower() in known)
