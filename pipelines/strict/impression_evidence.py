"""What a findings text can back: the test that each sentence of a strict impression must pass."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from cxr_report.clinical.annotator import Mention, Sentence, annotate, default_annotator
from cxr_report.clinical.annotator.text.words import Term
from cxr_report.clinical.audit import Discrepancy, audit
from cxr_report.clinical.facts import SIDES, contradictions, sides_of, statuses
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.schema import POSITIVE, Status
from cxr_report.clinical.wording import has_comparison, has_measurement
from cxr_report.modeling.impression.domain import content_words
from cxr_report.modeling.impression.words import split_words

_STANCES = {Cue.NEGATION: Status.ABSENT, Cue.DOUBT: Status.UNCERTAIN, Cue.HEDGE: Status.UNCERTAIN}
_STANCES |= {Cue.SUGGESTION: Status.UNCERTAIN, Cue.STOP: Status.PRESENT}
_VERDICTS = (Cue.NEGATION, Cue.ABSENCE, Cue.NORMAL, Cue.PERSISTENCE, Cue.NO_CHANGE)


def affirmed(sentences: Iterable[Sentence]) -> list[Mention]:
    return [mention for sentence in sentences for mention in sentence.mentions if mention.status in POSITIVE]


def is_reassurance(mention: Mention) -> bool:
    """Whether it is a summary such as "no acute disease"."""
    entry = default_annotator().lexicon.findings.get(mention.name)
    return bool(entry and entry.only_denied)


def terms_of(sentence: Sentence) -> list[Term]:
    return default_annotator().find_terms(sentence.text, [(0, len(sentence.text))])[0]


class Evidence:
    """One report's findings. The annotator judges what it knows, and other words must be the findings' own.

    Args:
        summary_words: Words that the findings lack, but that a sentence which affirms no finding may use.
    """

    def __init__(self, findings: str, summary_words: Collection[str] = ()) -> None:
        self.findings = findings
        self.annotation = annotate(findings)
        self.sentences = self.annotation.sentences
        self.lexicon = default_annotator().lexicon
        self.summary_words = frozenset(summary_words)
        self._statuses = statuses(self.annotation.triples)

    def backs(self, sentence: Sentence) -> bool:
        sources = self.sources(sentence)
        return (
            not self._is_filler(sentence)
            and all(map(self._backs_mention, sentence.mentions))
            and not contradictions([*self.annotation.triples, *sentence.triples])
            and self._keeps_details(sentence, sources)
            and self._keeps_words(sentence, sources)
        )

    def discrepancies(self, impression: str) -> list[Discrepancy]:
        """The audit of an impression of backed sentences, which can only fail findings that affirm something."""
        return audit(self.findings, impression) if affirmed(self.sentences) else []

    def stating(self, finding: str) -> list[Sentence]:
        """The sentences that state or suspect a finding."""
        return [sentence for sentence in self.sentences if any(m.name == finding for m in affirmed([sentence]))]

    def sources(self, sentence: Sentence) -> list[Sentence]:
        """The findings that a sentence was drawn from: those that affirm the same, or the closest in wording."""
        same = set()
        for claim in affirmed([sentence]):
            stating, sides = self.stating(claim.name), sides_of(claim.locations)
            other_side = [own for own in stating if (seen := _sides([own])) and sides and seen.isdisjoint(sides)]
            same |= set(stating) - set(other_side) or set(stating)
        if same:
            return [own for own in self.sentences if own in same]
        words = set(content_words(sentence.text)) - self.summary_words
        shared = {own: len(words.intersection(content_words(own.text))) for own in self.sentences}
        most = max(shared.values(), default=0)
        return [own for own in shared if shared[own] == most and 2 * most >= len(words) > 0][:1]

    def _is_filler(self, sentence: Sentence) -> bool:
        """Summary words that deny nothing and call nothing normal or stable, as in "Change." or "Recommend CT."."""
        return (
            not sentence.mentions
            and self.summary_words.issuperset(content_words(sentence.text))
            and not any(term.is_any(*_VERDICTS) for term in terms_of(sentence))
        )

    def _backs_mention(self, claim: Mention) -> bool:
        if is_reassurance(claim):
            return not self.discrepancies("")  # Nothing is acute where an empty impression misses nothing.
        if claim.status not in POSITIVE:
            return self._backs_denial(claim.name)
        seen = [mention for mention in affirmed(self.sentences) if mention.name == claim.name]
        sides = sides_of(claim.locations)
        # With no side given, a claim has lost the side of any mention that has one.
        if not sides and any(sides_of(mention.locations) for mention in seen):
            return False
        seen = [m for m in seen if sides_of(m.locations) <= sides and claim.status in (m.status, Status.UNCERTAIN)]
        sided = [mention for mention in seen if sides_of(mention.locations)]
        return (
            bool(seen)
            and sides == sides_of(place for mention in seen for place in mention.locations)
            and set(claim.locations) - SIDES.keys() <= {place for mention in seen for place in mention.locations}
            # "Large right and small left" are not "large bilateral".
            and all(
                any(word in m.modifiers for m in seen if not sided or m not in sided or side in sides_of(m.locations))
                for word in claim.modifiers
                for side in sides or [""]
            )
        )

    def _backs_denial(self, name: str) -> bool:
        """A denial needs the same denial, a broader one, or for a summary ("clear lungs") a part of what it sums up."""
        denied = {subject for subject, status in self._statuses.items() if status not in POSITIVE}
        denied |= {finding for subject in denied for finding in self.lexicon.rules_out(subject)}
        return name in denied or not denied.isdisjoint(self.lexicon.rules_out(name))

    def _keeps_details(self, sentence: Sentence, sources: Sequence[Sentence]) -> bool:
        """No number, side or comparison is added to the sources, and none of their measurements is lost."""
        stated = numbers(sentence)
        if stated and not any(stated <= numbers(source) for source in sources):
            return False
        if has_comparison(sentence.text) and not any(has_comparison(own.text) for own in sources or self.sentences):
            return False
        if any(has_measurement(own.text) and not numbers(own) <= stated for own in sources):
            return False
        return bool(sentence.mentions) or _sides([sentence]) == _sides(sources)

    def _keeps_words(self, sentence: Sentence, sources: Sequence[Sentence]) -> bool:
        """Words that the lexicon does not know stand in the findings, and are as certain or as denied as there."""
        own = {pair for source in sources for pair in stances(source)}
        claimed = {mention.name for mention in affirmed([sentence])}
        if not claimed:
            own |= {pair for source in self.sentences for pair in stances(source) if pair[1] == Status.ABSENT}
        # A synonym can say more than its finding does: not every catheter is a PICC.
        names = {word for name in claimed for word in name.split()} | {word for word, _ in own}
        names |= set(map(self.lexicon.plural, names))
        claimed_at_a_place = {name for name in claimed if self.lexicon.findings[name].located}
        known = {
            word
            for term in terms_of(sentence)
            for word in content_words(sentence.text[term.start : term.end])
            if term.cues or (sentence.mentions and (claimed_at_a_place.isdisjoint(term.findings) or word in names))
        }
        if not claimed:
            known |= self.summary_words
        for summary in filter(is_reassurance, sentence.mentions):  # "No visible active disease" denies nothing more.
            lead_in = sentence._replace(text=sentence.text[: summary.span[1]])
            own |= {pair for pair in stances(lead_in) if pair[1] == Status.ABSENT}
        return all(pair in own or pair[0] in known for pair in stances(sentence))


def stances(sentence: Sentence) -> Iterator[tuple[str, Status]]:
    """Each content word, and whether the last cue before it denies it, doubts it or leaves it standing."""
    turns = [(term.end, stance) for term in terms_of(sentence) for cue, stance in _STANCES.items() if cue in term.cues]
    for (start, stance), (end, _) in pairwise([(0, Status.PRESENT), *turns, (len(sentence.text), Status.PRESENT)]):
        yield from ((word, stance) for word in content_words(sentence.text[start:end]))


def numbers(sentence: Sentence) -> set[tuple[str, str]]:
    """Each word with a digit, and its unit where one follows."""
    words = [*split_words(sentence.text.lower()), ""]
    numbered = ((word, after) for word, after in pairwise(words) if any(map(str.isdigit, word)))
    return {(word, after if has_measurement(f"1 {after}") else "") for word, after in numbered}


def _sides(sentences: Iterable[Sentence]) -> frozenset[str]:
    return sides_of(place for sentence in sentences for term in terms_of(sentence) for place in term.locations)
