"""Remembers stock normal sentences, which are most of an archive's text."""

from typing import NamedTuple

from cxr_report.clinical.annotator.findings.reading import ParsedSentence, refers_back
from cxr_report.clinical.annotator.results import Entity, Role, Sentence
from cxr_report.clinical.annotator.roles.implied import Implication
from cxr_report.clinical.lexicon.vocabulary import Kind

_MOST_SENTENCES = 10_000
_MOST_CHARS = 300
_NOTHING = ParsedSentence((0, 0), [], [])


class Judged(NamedTuple):
    sentence: Sentence
    entities: list[Entity]
    implied: Implication | None = None

    def moved_to(self, start: int) -> "Judged":
        sentence, by = self.sentence, start - self.sentence.start
        mentions = tuple(m._replace(span=(m.span[0] + by, m.span[1] + by)) for m in sentence.mentions)
        entities = [Entity(begin + by, end + by, name, category) for begin, end, name, category in self.entities]
        return Judged(sentence._replace(start=start, end=sentence.end + by, mentions=mentions), entities, self.implied)


class StockSentences:
    """Only sentences with no number and no unknown word are kept, so nothing of a patient stays in memory."""

    def __init__(self) -> None:
        self._known: dict[str, Judged] = {}

    def recall(self, text: str, start: int) -> Judged | None:
        known = self._known.get(text)
        return known.moved_to(start) if known else None

    def remember(self, reading: ParsedSentence, judged: Judged) -> None:
        sentence = judged.sentence
        if sentence.role != Role.NORMAL or len(self._known) >= _MOST_SENTENCES or len(sentence.text) > _MOST_CHARS:
            return
        is_general = not any(word.kind in (Kind.UNKNOWN, Kind.NUMBER) for word in reading.words)
        if is_general and not sentence.continues and not refers_back(reading, _NOTHING):
            self._known[sentence.text] = judged
