"""Report text to mentions, triples and labels."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from cxr_report.clinical.annotator.findings.reading import Reading, follow_on, read_sentence
from cxr_report.clinical.annotator.results import Annotation, Entity, Role, Sentence
from cxr_report.clinical.annotator.roles.sentences import judge, unobserved_role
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

    def __call__(self, text: str) -> Annotation:
        check_text(text, "the report")
        sentences: list[Sentence] = []
        entities: list[Entity] = []
        for reading, role in self._read(text):
            if role:
                importance = Importance.SIGNIFICANT if role == Role.NOT_EXCLUDED else Importance.INCIDENTAL
                sentences.append(Sentence(text[slice(*reading.span)], *reading.span, (), (), role, importance))
            else:
                sentences.append(judge(text, reading, self.lexicon))
                entities += _entities(reading.terms) if reading.mentions else ()
        stated = [triple for sentence in sentences for mention in sentence.mentions for triple in mention.triples()]
        triples = reconcile(stated, self.lexicon)
        labels = labels_from(triples, self.lexicon, complete=any(s.role == Role.NORMAL for s in sentences))
        if any(sentence.importance >= Importance.SIGNIFICANT for sentence in sentences):
            labels.pop(NO_FINDING, None)
        return Annotation(triples, labels, tuple(sentences), tuple(entities))

    def _read(self, text: str) -> list[tuple[Reading, Role | None]]:
        """Each sentence, with its role if it observes nothing. All are read first, as one may add to the last."""
        readings: list[tuple[Reading, Role | None]] = []
        for span in sentence_spans(text):
            reading = read_sentence(text, span, self.find_terms, self.lexicon)
            if role := unobserved_role(text, reading):
                reading.mentions = []
            elif readings and readings[-1][1] in (None, Role.HEADING):
                follow_on(text, reading, readings[-1][0], self.lexicon)
            readings.append((reading, role))
        return readings


@cache
def default_annotator() -> Annotator:
    return Annotator()


def annotate(text: str, lexicon: str | Path | None = None) -> Annotation:
    """Read a report's mentions, triples and labels, with the bundled lexicon or a lexicon file of your own.

    >>> annotate("Small left pleural effusion. No pneumothorax.").labels["pneumothorax"].value
    'absent'
    """
    return (default_annotator() if lexicon is None else Annotator(Lexicon(lexicon)))(text)
