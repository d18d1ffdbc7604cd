"""Strict mode, in two steps: drop what the findings do not back, and add what they require."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from cxr_report.clinical.annotator import Role, Sentence, annotate
from cxr_report.clinical.schema import Importance
from cxr_report.clinical.wording import has_placeholder
from cxr_report.modeling.impression.words import ITEM, SENTENCE_ENDS, WrittenWord, typeset
from cxr_report.pipelines.strict.impression_evidence import Evidence, Statement, says_lungs_are_clear, sums_up
from cxr_report.pipelines.strict.impression_quotes import quote

_PIECE = re.compile(r"(?:[^\s,;:()?]|(?<=\d)[,:](?=\d))+|\S")
_GAP = WrittenWord("[\u2026]")

Words = list[WrittenWord]


class _Line(NamedTuple):
    words: Words
    reading: Sentence


class Repair:
    """Repairs the impression of one findings text.

    Args:
        nothing_acute: What to say of a study with nothing to report, when nothing decoded can be kept.
        allowed: May veto a sentence that is not the findings' own.
        spellings: The usual letter case of words, for findings in capitals.
    """

    def __init__(
        self,
        evidence: Evidence,
        nothing_acute: str,
        allowed: Callable[[Sentence], bool] = lambda _: True,
        spellings: Mapping[str, str] | None = None,
    ) -> None:
        self.evidence, self.nothing_acute, self.allowed = evidence, nothing_acute, allowed
        self.spellings = spellings or {}

    def __call__(self, decoded: Sequence[Sequence[WrittenWord]]) -> list[Words]:
        """The findings come most urgent first. A reassurance, where one is allowed, comes last."""
        kept = self._drop_unsupported(decoded)
        stated = list(self._add_required(kept))
        normal = [line.words for line in kept[None]]
        is_clear = not self.evidence.annotation.importance and any(
            says_lungs_are_clear(line.reading) for line in kept[None]
        )
        is_summed_up = is_clear or _sums_up([*normal, *stated])
        if not is_summed_up and (not self.evidence.annotation.importance or _sums_up(decoded)):
            normal = self._stock() or normal
        lines = [*stated, *normal] or self._own_summary()
        unique = {typeset([words])[0].lower(): words for words in lines}
        numbered = any(word.text == ITEM for words in decoded for word in words)
        return [[WrittenWord(ITEM)] * numbered + words for words in unique.values()]

    def _drop_unsupported(self, decoded: Sequence[Sequence[WrittenWord]]) -> defaultdict[Statement | None, list[_Line]]:
        """The decoded lines that stand, under the statement that each restates. Those under None affirm nothing."""
        kept: defaultdict[Statement | None, list[_Line]] = defaultdict(list)
        for words in decoded:
            line = _line([word for word in words if word.text != ITEM]) if words[-1].text in SENTENCE_ENDS else None
            if line and self.allowed(line.reading) and self.evidence.backs(line.reading):
                others = kept[self.evidence.source(line.reading)]
                if not any(_repeats(line.reading, other.reading) for other in others):
                    others[:] = [*(other for other in others if not _repeats(other.reading, line.reading)), line]
        return kept

    def _add_required(self, kept: Mapping[Statement | None, list[_Line]]) -> Iterator[Words]:
        """Each statement that matters: in the decoder's words where they lose nothing, and else in its own."""
        advises = self.evidence.annotation.importance >= Importance.SIGNIFICANT
        wanted = [s for s in self.evidence.statements if s.importance or kept.get(s) or (s.is_advice and advises)]
        for statement in _by_urgency(_without_repeats(wanted), self.evidence.statements):
            lines = kept.get(statement, [])
            if not (statement.importance or statement.is_advice) or statement.is_covered_by(
                [line.reading for line in lines]
            ):
                yield from (line.words for line in lines)
            else:
                yield self._quoted(statement)

    def _stock(self) -> list[Words]:
        stock = _line([WrittenWord(piece) for piece in self.nothing_acute.rstrip(".").split()])
        return [stock.words] if stock and self.evidence.reassures and self.allowed(stock.reading) else []

    def _own_summary(self) -> list[Words]:
        """For findings that require nothing and allow no reassurance: what they do say."""
        for roles in ([Role.INCIDENTAL], [Role.NORMAL], list(Role)):
            if chosen := [statement for statement in self.evidence.statements if statement.sentences[0].role in roles]:
                return list(map(self._quoted, chosen))
        return []

    def _quoted(self, statement: Statement) -> Words:
        own = " ".join(sentence.text for sentence in statement.sentences)
        spellings, lower = self.spellings if own.isupper() else {}, own.lower()
        # Without its gaps, a sentence that was not understood might seem to say something else.
        marks_gaps = any(sentence.role == Role.NOT_UNDERSTOOD for sentence in statement.sentences)
        words: Words = []
        for text in quote(statement):
            words += [WrittenWord(".")] * bool(words and words[-1].text != "?")
            for piece in _PIECE.findall(text.rstrip(".! ")):
                if not has_placeholder(piece):
                    words.append(WrittenWord(spellings.get(piece.lower(), piece), copied=piece.lower() in lower))
                elif marks_gaps and words[-1:] != [_GAP]:
                    words.append(_GAP)
        return words


def _line(words: Words) -> _Line | None:
    sentences = annotate(typeset([words])[0]).sentences
    return _Line(words, sentences[0]) if len(sentences) == 1 and ":" not in sentences[0].text else None


def _sums_up(lines: Sequence[Sequence[WrittenWord]]) -> bool:
    return any(map(sums_up, annotate(typeset(lines)[0]).sentences))


def _repeats(line: Sentence, other: Sentence) -> bool:
    """Whether a line says nothing that another does not."""
    return set(line.triples) <= set(other.triples) and set(line.essentials) <= set(other.essentials)


def _without_repeats(statements: Sequence[Statement]) -> list[Statement]:
    """Leave out "the heart is enlarged" where "cardiomegaly" is there too. Only wholly read statements can match."""
    chosen: dict[frozenset[str], list[Statement]] = defaultdict(list)
    kept = []
    for statement in statements:
        alike = chosen[frozenset(word for sentence in statement.sentences for word in sentence.essentials)]
        is_read = not any(sentence.unread or sentence.recommendation for sentence in statement.sentences)
        if not (is_read and any(statement.is_covered_by(other.sentences) for other in alike[:8])):
            alike.append(statement)
            kept.append(statement)
    return kept


def _by_urgency(statements: Sequence[Statement], every: Sequence[Statement]) -> list[Statement]:
    """Advice follows the finding that it follows in the text ("Recommend advancing 5 cm"), and else comes last."""
    previous = dict(zip(every[1:], every, strict=False))
    ranks: dict[Statement, float] = {}
    for statement in statements:
        own = Importance.NOTABLE - 0.5 if statement.is_advice else statement.importance
        before = previous.get(statement)
        follows = statement.is_advice and before in ranks and before is not None and before.importance
        ranks[statement] = ranks[before] if follows and before else own
    return sorted(statements, key=lambda statement: -ranks[statement])
