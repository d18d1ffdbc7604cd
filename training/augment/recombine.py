"""New pairs of triples and findings, put together from the training reports' sentences.

Real reports say more than their triples do, and most are normal. These say exactly their triples, in the words that a
strict draft may use, for any mix of findings.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from random import Random
from statistics import mean

from cxr_report.clinical.annotator import Sentence, annotate
from cxr_report.clinical.facts import SIDES, contradictions
from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import POSITIVE, Category, Relation, Status, Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.report.processing import ReportGeneratorProcessor, report_words
from cxr_report.pipelines.strict.words import allowed_words, concepts_of, is_allowed

Facts = frozenset[Triple]
FINDINGS_ADDED = {0: 3, 1: 6, 2: 5, 3: 3, 4: 2, 5: 1, 6: 1}
"""How often a pair gets that many positive sentences."""
MIN_WORDINGS = 10
_OTHER_SIDE = {"left": "right", "right": "left", "Left": "Right", "Right": "Left"}


class Recombiner:
    def __init__(self, studies: Sequence[Study], vocabulary: Collection[str], style_words: Sequence[str] = ()) -> None:
        self.vocabulary, self.style_words = vocabulary, style_words
        self.wordings: dict[Facts, list[str]] = defaultdict(list)
        self.own: dict[str, list[Sentence]] = {}
        places = defaultdict(list)
        for study in studies:
            sentences = annotate(study.findings).sentences
            self.own[study.id] = [sentence for sentence in sentences if self._add(sentence)]
            for index, sentence in enumerate(sentences):
                for triple in sentence.triples:
                    places[triple.subject].append(index / len(sentences))
            for sentence in (*sentences, *annotate(study.impression).sentences):
                if _is_positive(sentence.triples):
                    for text in sorted(_variants(sentence.text)):
                        self._add(annotate(text).sentences[0])
        for text in _plain_sentences():
            # Only where radiologists seldom said the bare fact, as for "a support device".
            sentence = annotate(text).sentences[0]
            for _ in range(MIN_WORDINGS - len(self.wordings.get(frozenset(sentence.triples), ()))):
                self._add(sentence)
        self.place = defaultdict(lambda: 0.5, {subject: mean(found) for subject, found in places.items()})
        self.positive, self.negative = (self._weighted(positive) for positive in (True, False))

    def pair(self, study: Study, random: Random) -> tuple[tuple[Triple, ...], str]:
        """Triples and their findings: some of the study's own sentences, with others mixed in."""
        (count,) = random.choices(list(FINDINGS_ADDED), list(FINDINGS_ADDED.values()))
        kept = random.choice([0.0, 0.5, 0.9])
        candidates = [
            *self._draw(self.positive, count, random),
            *((frozenset(own.triples), own.text) for own in self.own[study.id] if random.random() < kept),
            *self._draw(self.negative, random.randint(not count, 4), random),
        ]
        chosen: dict[Facts, str] = {}
        triples: set[Triple] = set()
        for facts, text in candidates:
            if not _subjects(facts) & _subjects(triples) and not contradictions(triples | facts):
                chosen[facts] = text
                triples |= facts
        order = sorted(chosen, key=lambda facts: min((self.place[name], name) for name in _subjects(facts)))
        return tuple(sorted(triples)), " ".join(chosen[facts] for facts in order)

    def _add(self, sentence: Sentence) -> bool:
        words, allowed = report_words(sentence.text), allowed_words(concepts_of(sentence.triples), self.style_words)
        usable = (
            len(sentence.mentions) == len(_subjects(sentence.triples)) > 0
            and words[-1] == "."
            and (len(words) > 3 or " ".join(words[:-1]) in _subjects(sentence.triples))
            and not _is_unsided_plural(sentence.triples, words)
            and all(word in self.vocabulary and is_allowed(word, allowed) for word in words)
        )
        if usable:
            self.wordings[frozenset(sentence.triples)].append(sentence.text)
        return usable

    def _weighted(self, positive: bool) -> tuple[list[Facts], list[float]]:
        """Rare facts count for more than their share, and the short statements of a strict draft for most."""
        pool = [facts for facts in self.wordings if _is_positive(facts) == positive]
        kinds = Counter(frozenset(_subjects(facts)) for facts in pool)

        def weight(facts: Facts) -> float:
            subjects = frozenset(_subjects(facts))
            base = math.sqrt(len(self.wordings[facts]) / kinds[subjects]) / len(subjects) ** 2
            if not positive or len(subjects) > 1 or concepts_of(facts) - subjects - {*POSITIVE, *SIDES}:
                return base
            if subjects <= {*EIGHT_FINDINGS}:
                return base + 16 / len(facts) ** 2
            bare = concepts_of(facts) - subjects == {Status.PRESENT}
            return base + 8 * (bare and subjects <= {*default_lexicon().labels})

        return pool, [weight(facts) for facts in pool]

    def _draw(self, pool: tuple[list[Facts], list[float]], count: int, random: Random) -> list[tuple[Facts, str]]:
        drawn = random.choices(*pool, k=count) if pool[0] else []
        return [(facts, random.choice(self.wordings[facts])) for facts in drawn]


def _subjects(triples: Collection[Triple]) -> set[str]:
    return {triple.subject for triple in triples}


def _is_positive(triples: Collection[Triple]) -> bool:
    return any(triple.tail in POSITIVE for triple in triples)


def _is_unsided_plural(triples: Collection[Triple], words: Collection[str]) -> bool:
    """As in "Pleural effusions", which a reader takes for both sides although the triples give none."""
    lexicon = default_lexicon()
    countable = (name for name in _subjects(triples) if name in lexicon.findings and not name.endswith("s"))
    plurals = {lexicon.plural(name.split()[-1]) for name in countable}
    return len(triples) == 1 and _is_positive(triples) and not plurals.isdisjoint(words)


def _variants(text: str) -> set[str]:
    """A sentence, and the same without its modifiers, without its sides too, and with its sides swapped."""
    variants = {text}
    for dropped in ({Category.MODIFIER}, {Category.MODIFIER, Category.LOCATION}):
        entities = annotate(text).entities
        starts = {entity.start for entity in entities}
        bare = text
        for start, end in sorted({(e.start, e.end) for e in entities if e.category in dropped}, reverse=True):
            if end + 1 in starts:  # Only a word that stands before another term can go and leave a sentence.
                bare = bare[:start] + bare[end + 1 :]
        if not re.search(r"\b(?:a [aeiou]|an [^aeiou]|^and|^or|to \w+ly)", bare, re.IGNORECASE):
            variants.add(bare[:1].upper() + bare[1:])
    return variants | {re.sub(r"\w+", lambda word: _OTHER_SIDE.get(word[0], word[0]), variant) for variant in variants}


def _plain_sentences() -> Iterator[str]:
    lexicon = default_lexicon()
    for finding in sorted(lexicon.findings.keys() & set(lexicon.labels)):
        for status in (Status.PRESENT, Status.UNCERTAIN, Status.ABSENT):
            stated = Triple(finding, Relation.STATUS, status)
            yield plain_sentence(finding, [stated])
            for placed in (Triple(finding, Relation.LOCATED_AT, side) for side in SIDES):
                if status in POSITIVE and lexicon.fits(placed):
                    yield plain_sentence(finding, [stated, placed])


def plain_tokens(processor: ReportGeneratorProcessor) -> list[str]:
    """The tokens of the pairs that stand in for wording that the reports lack."""
    pairs = ((*report_words(text), *processor.source(annotate(text).triples, False)) for text in _plain_sentences())
    return sorted({token for pair in pairs for token in pair})
