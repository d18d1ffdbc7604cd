"""Report text to triples and labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.annotator.mentions import Mention, find_mentions
from cxr_report.clinical.annotator.terms import Term, TermFinder, sentence_spans
from cxr_report.clinical.facts import reconcile
from cxr_report.clinical.labels import labels_from
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Category, Status, Triple

_STATUS_CUES = {
    Cue.NORMAL: Status.NORMAL,
    Cue.NEGATION: Status.ABSENT,
    Cue.ABSENCE: Status.ABSENT,
    Cue.DOUBT: Status.UNCERTAIN,
    Cue.HEDGE: Status.UNCERTAIN,
    Cue.SUGGESTION: Status.UNCERTAIN,
    Cue.VERSUS: Status.UNCERTAIN,
}


class Entity(NamedTuple):
    """A stretch of the text and the concept that it names. The parts of a compound share one stretch."""

    start: int
    end: int
    name: str
    category: Category


class Sentence(NamedTuple):
    text: str
    start: int
    end: int
    triples: tuple[Triple, ...]
    mentions: tuple[Mention, ...]


@dataclass(frozen=True)
class Annotation:
    """What a report states. Its triples are those of its sentences, without repeats or contradictions."""

    triples: tuple[Triple, ...]
    labels: dict[str, Status]
    sentences: tuple[Sentence, ...]
    entities: tuple[Entity, ...]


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
        if not (term.findings or term.cues.isdisjoint(_STATUS_CUES)):
            status = next(status for cue, status in _STATUS_CUES.items() if cue in term.cues)
            yield Entity(term.start, term.end, status.value, Category.STATUS)


class Annotator:
    """Reads reports with one lexicon. Build it once for many reports."""

    def __init__(self, lexicon: Lexicon | None = None) -> None:
        self.lexicon = lexicon or default_lexicon()
        self.find_terms = TermFinder(self.lexicon)

    def __call__(self, text: str) -> Annotation:
        check_text(text, "the report")
        sentences, stated = [], []
        entities: list[Entity] = []
        spans = list(sentence_spans(text))
        for (start, end), terms in zip(spans, self.find_terms(text, spans), strict=True):
            mentions = find_mentions(terms, self.lexicon)
            triples = [triple for mention in mentions for triple in mention.triples()]
            sentences.append(Sentence(text[start:end], start, end, reconcile(triples, self.lexicon), tuple(mentions)))
            stated += triples
            entities += _entities(terms) if mentions else ()
        merged = reconcile(stated, self.lexicon)
        return Annotation(merged, labels_from(merged, self.lexicon), tuple(sentences), tuple(entities))


@cache
def default_annotator() -> Annotator:
    return Annotator()


def annotate(text: str, lexicon: str | Path | None = None) -> Annotation:
    """Read a report's triples and labels, with the bundled lexicon or a lexicon file of your own.

    >>> annotate("Small left pleural effusion. No pneumothorax.").labels["pneumothorax"].value
    'absent'
    """
    return (default_annotator() if lexicon is None else Annotator(Lexicon(lexicon)))(text)
