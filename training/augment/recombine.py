"""Passages with a text that says exactly their facts, in the words that a strict draft may use.

Real reports say more than their triples do, and most are normal. The texts are the training reports' own sentences
where there are any, and else the phrasebook's.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from random import Random

from cxr_report.clinical.annotator import Sentence, annotate
from cxr_report.clinical.facts import reconcile
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import plain_sentence
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.report.processing import ReportGeneratorProcessor, report_words
from cxr_report.pipelines.strict.facts import ALWAYS_ADDRESSED
from cxr_report.pipelines.strict.findings.passages import DOUBTS, Passage, plan, system_of
from cxr_report.pipelines.strict.findings.words import allowed_words, is_allowed
from cxr_report.pipelines.strict.findings.writer import backed_sentences, is_sound
from cxr_report.training.augment.phrasebook import phrased, random_passage

SECTION_SHARE = 0.35
POSITIVE_SHARE = 0.65
REAL_POSITIVE_SHARE = 0.15
_VERB = re.compile(r"\b(?:is|are|be|appears?|shows?|demonstrates?|represents?|reflects?)\b", re.IGNORECASE)
_OTHER_SIDE = {"left": "right", "right": "left", "Left": "Right", "Right": "Left"}

Key = tuple[frozenset[Triple], tuple[tuple[str, str], ...]]


class Recombiner:
    """With `own_style`, as for a site's adapter, the reports' wording is kept even where it is telegraphic, or
    runs the lungs and the pleura together.
    """

    def __init__(
        self,
        studies: Sequence[Study],
        vocabulary: Collection[str],
        style_words: Sequence[str] = (),
        own_style: bool = False,
    ) -> None:
        self.vocabulary, self.style_words, self.own_style = vocabulary, style_words, own_style
        self.wordings: dict[Key, list[str]] = defaultdict(list)
        self.positives: list[Passage] = []
        self.own: dict[tuple[str, str], list[Sentence]] = {}
        for study in studies:
            sentences = annotate(study.findings).sentences
            self.own[study.key] = [sentence for sentence in sentences if self._add(sentence)]
            for text in (sentence.text for sentence in sentences if re.search("left|right", sentence.text, re.I)):
                self._add(annotate(re.sub(r"\w+", lambda word: _OTHER_SIDE.get(word[0], word[0]), text)).sentences[0])
        self.negatives = [
            facts
            for facts, _ in self.wordings
            if not Passage(tuple(facts)).is_positive and (own_style or len({system_of(t.subject) for t in facts}) == 1)
        ]

    def pair(self, study: Study, random: Random) -> tuple[Passage, str]:
        if random.random() < SECTION_SHARE and (section := self._section(study, random))[0].triples:
            return section
        if random.random() >= POSITIVE_SHARE and (negatives := self._negatives(study, random)):
            return negatives, " ".join(self._cover(negatives, study, random))
        return self._positive(random)

    def _positive(self, random: Random) -> tuple[Passage, str]:
        if self.positives and random.random() < (0.5 if self.own_style else REAL_POSITIVE_SHARE):
            passage = random.choice(self.positives)
            return passage, random.choice(self.wordings[_key(passage)])
        passage = random_passage(random)
        wordings = self.wordings.get(_key(passage)) if self.own_style else None
        return passage, random.choice(wordings) if wordings else phrased(passage, random)

    def _section(self, study: Study, random: Random) -> tuple[Passage, str]:
        """A whole section, as `generate` and `strict=False` ask for one: the study's negatives, and a few findings."""
        triples = [triple for passage in plan(study.triples) if not passage.is_positive for triple in passage.triples]
        texts: dict[str, str] = {}
        for passage, text in (self._positive(random) for _ in range(random.choice([0, 1, 1, 2, 3]))):
            if texts.keys().isdisjoint(passage.subjects):
                texts |= dict.fromkeys(passage.subjects, text)
                triples += passage.triples
        passages = plan(kept := reconcile(triples))
        said = (texts[p.subjects[0]] if p.is_positive else " ".join(self._cover(p, study, random)) for p in passages)
        return Passage(kept), " ".join(said)

    def _negatives(self, study: Study, random: Random) -> Passage | None:
        """Those of the study's own report, or some that a draft says, in one of the passages that they would fill."""
        kept = random.choice([1, 0.7])
        usual = [random.choice([row[0], *row]) for row in ALWAYS_ADDRESSED if random.random() < kept]
        facts = study.triples if random.random() < 0.4 else usual
        passages = [passage for passage in plan(facts) if not passage.is_positive]
        return random.choice(passages) if passages else None

    def _cover(self, passage: Passage, study: Study, random: Random) -> list[str]:
        """Sentences that between them say each fact once. Those that say more, and the study's own, are likelier."""
        left, chosen = set(passage.triples), []
        own = {frozenset(sentence.triples): sentence.text for sentence in self.own.get(study.key, ())}
        while left:
            if fitting := [facts for facts in self.negatives if facts <= left]:
                weights = [len(self.wordings[facts, ()]) * len(facts) ** 3 for facts in fitting]
                (facts,) = random.choices(fitting, weights)
                texts = self.wordings[facts, ()]
                # A fuller wording for the same facts reads better, and is closer to most reports.
                (text,) = random.choices(texts, None if self.own_style else [len(text) ** 2 for text in texts])
                text = own.get(facts, text) if random.random() < (0.5 if self.own_style else 0.2) else text
            else:
                facts = frozenset([min(left)])
                text = plain_sentence(min(left).subject, facts)
            chosen.append((min((system_of(t.subject), t.tail != "normal", t.subject) for t in facts), text))
            left -= facts
        return [text for _, text in sorted(chosen)]

    def _add(self, sentence: Sentence) -> bool:
        words, planned = report_words(sentence.text), plan(sentence.triples)
        if len(planned) != 1 or not is_sound(sentence) or not all(word in self.vocabulary for word in words):
            return False
        if not (self.own_style or _VERB.search(sentence.text)) or _is_unsided_plural(planned[0], words):
            return False
        for passage in _gradings(planned[0]):
            allowed = allowed_words(passage.concepts, self.style_words)
            if all(is_allowed(word, allowed) for word in words):
                self.wordings[_key(passage)].append(sentence.text)
                self.positives += [passage] * passage.is_positive
                return True
        return False


def is_exact(text: str, passage: Passage) -> bool:
    return {triple for sentence in backed_sentences(text, passage) for triple in sentence.triples} == {*passage.triples}


def phrasebook_tokens(processor: ReportGeneratorProcessor) -> list[str]:
    """The tokens of the pairs that stand in for wording that the reports lack."""
    random, tokens = Random(0), set[str]()
    for passage in (random_passage(random) for _ in range(4000)):
        tokens.update(report_words(phrased(passage, random)), processor.source(passage.graded, False))
    for triple in chain(*ALWAYS_ADDRESSED):
        tokens.update(report_words(plain_sentence(triple.subject, [triple])), processor.source([triple], False))
    return sorted(tokens)


def _key(passage: Passage) -> Key:
    return frozenset(passage.triples), passage.doubts


def _gradings(passage: Passage) -> Iterator[Passage]:
    for grade in DOUBTS if passage.doubts else DOUBTS[:1]:
        yield passage._replace(doubts=tuple((name, grade) for name, _ in passage.doubts))


def _is_unsided_plural(passage: Passage, words: Collection[str]) -> bool:
    """As in "There are pleural effusions", which a reader takes for both sides although the triples give none."""
    lexicon = default_lexicon()
    countable = (name for name in passage.subjects if name in lexicon.findings and not name.endswith("s"))
    plurals = {lexicon.plural(name.split()[-1]) for name in countable}
    return passage.is_positive and "bilateral" not in passage.concepts and not plurals.isdisjoint(words)
