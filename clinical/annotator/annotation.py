"""Report text to mentions, triples and labels."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from cxr_report.clinical.annotator.findings.reading import ParsedSentence, follow_on, read_sentence
from cxr_report.clinical.annotator.results import Annotation, Entity, Role, Sentence
from cxr_report.clinical.annotator.roles.implied import explained_by, implication, weigh_implication
from cxr_report.clinical.annotator.roles.sentences import judge, unobserved_role
from cxr_report.clinical.annotator.stock import Judged, StockSentences
from cxr_report.clinical.annotator.text.boxes import without_unticked
from cxr_report.clinical.annotator.text.sentences import sentence_spans
from cxr_report.clinical.annotator.text.terms import TermFinder
from cxr_report.clinical.annotator.text.words import Term
from cxr_report.clinical.facts import reconcile
from cxr_report.clinical.labels import labels_from
from cxr_report.clinical.lexicon import NO_FINDING, Lexicon, default_lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Category, Importance, Status

_STATUS_CUES = {
    Cue.NORMAL: Status.NORMAL,
    Cue.NEGATION: Status.ABSENT,
    Cue.ABSENCE: Status.ABSENT,
    Cue.DOUBT: Status.UNCERTAIN,
    Cue.HEDGE: Status.UNCERTAIN,
    Cue.SUGGESTION: Status.UNCERTAIN,
    Cue.VERSUS: Status.UNCERTAIN,
}


def _entities(terms: Sequence[Term]) -> Iterator[Entity]:
    for term in terms:
        for name in term.findings:
            yield Entity(term.start, term.end, name, Category.FINDING)
        for name in term.anatomy:
            yield Entity(term.start, term.end, name, Category.ANATOMY)
        for name in term.locations:
            yield Entity(term.start, term.end, name, Category.LOCATION)
        for name in term.modifiers:
            yield Entity(term.start, term.end, name, Category.MODIFIER)
        if term.words and not (term.findings or term.cues.isdisjoint(_STATUS_CUES)):
            status = next(status for cue, status in _STATUS_CUES.items() if cue in term.cues)
            yield Entity(term.start, term.end, status.value, Category.STATUS)


class Annotator:
    """Reads reports with one lexicon. Build it once for many reports."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or default_lexicon()
        self.find_terms = TermFinder(self.lexicon)
        self._stock = StockSentences()

    def __call__(self, text: str) -> Annotation:
        check_text(text, "the report")
        chosen = without_unticked(text)
        judged = [known or self._judge(chosen, reading) for reading, known in self._read(chosen)]
        explained = explained_by([each.sentence for each in judged])
        sentences = [
            weigh_implication(each.sentence, each.implied, explained) if each.implied else each.sentence
            for each in judged
        ]
        if chosen != text:
            sentences = [sentence._replace(text=text[sentence.start : sentence.end]) for sentence in sentences]
        entities = [entity for each in judged for entity in each.entities]
        stated = [triple for sentence in sentences for mention in sentence.mentions for triple in mention.triples()]
        triples = reconcile(stated, self.lexicon)
        labels = labels_from(triples, self.lexicon, complete=any(s.role == Role.NORMAL for s in sentences))
        if any(sentence.importance >= Importance.SIGNIFICANT for sentence in sentences):
            labels.pop(NO_FINDING, None)
        return Annotation(triples, labels, tuple(sentences), tuple(entities))

    def _read(self, text: str) -> list[tuple[ParsedSentence, Judged | None]]:
        """Each sentence, judged if that needs nothing more. All are read first, as one may add to the last."""
        readings: list[tuple[ParsedSentence, Judged | None]] = []
        previous = None
        for span in sentence_spans(text):
            own = text[slice(*span)]
            after_finding = previous and any(m.is_positive for m in (previous.about or previous).mentions)
            if not after_finding and (known := self._stock.recall(own, span[0])):
                previous = ParsedSentence(span, [], [], mentions=list(known.sentence.mentions))
                readings.append((previous, known))
                continue
            reading = read_sentence(text, span, self.find_terms, self.lexicon)
            if role := unobserved_role(text, reading):
                importance = Importance.SIGNIFICANT if role == Role.NOT_EXCLUDED else Importance.INCIDENTAL
                readings.append((reading, Judged(Sentence(own, *span, (), (), role, importance), [])))
                previous = ParsedSentence(span, [], []) if role == Role.HEADING else None
                continue
            if previous:
                follow_on(text, reading, previous, self.lexicon)
            readings.append((previous := reading, None))
        return readings

    def _judge(self, text: str, reading: ParsedSentence) -> Judged:
        sentence = judge(text, reading, self.lexicon)
        entities = list(_entities(reading.terms)) if reading.mentions else []
        judged = Judged(sentence, entities, implication(sentence, reading.words, self.lexicon))
        self._stock.remember(reading, judged)
        return judged


@cache
def default_annotator() -> Annotator:
    return Annotator()


def annotate(text: str, lexicon: str | Path | None = None) -> Annotation:
    """Read a report's mentions, triples and labels, with the bundled lexicon or a lexicon file of your own.

    >>> annotate("Small left pleural effusion. No pneumothorax.").labels["pneumothorax"].value
    'absent'
    """
    return (default_annotator() if lexicon is None else Annotator(Lexicon(lexicon)))(text)
