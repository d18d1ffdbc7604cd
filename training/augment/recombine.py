"""Findings sections that say exactly their facts.

Real reports say more than their triples do, and most are normal. The sentences are the training reports' own where
there are any, and else the phrasebook's.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from random import Random

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.facts import Fact
from cxr_report.clinical.given import facts_from
from cxr_report.clinical.phrasing import Line, Phrasing
from cxr_report.clinical.schema import Triple
from cxr_report.clinical.triples import reconcile
from cxr_report.clinical.wording import has_comparison
from cxr_report.clinical.writing import write_findings
from cxr_report.datasets_scripts.study import Study
from cxr_report.modeling.report.processing import ReportGeneratorProcessor, report_words
from cxr_report.pipelines.evidence import ALWAYS_ADDRESSED
from cxr_report.pipelines.writers import graded_triples
from cxr_report.training.augment.phrasebook import phrased, random_finding
from cxr_report.training.augment.reports import with_sides_swapped

REAL_FINDING_SHARE, REAL_NEGATIVES_SHARE = 0.15, 0.3
FINDINGS_A_SECTION = (0, 0, 1, 1, 1, 2, 2, 3, 4)


class Recombiner:
    """With `own_style`, as for a site's adapter, the reports' wording is used wherever there is any."""

    def __init__(self, studies: Sequence[Study], vocabulary: Collection[str], own_style: bool = False) -> None:
        self.own_style, self.phrasing = own_style, Phrasing()
        self.wordings: dict[frozenset[Triple], list[str]] = defaultdict(list)
        self.findings: list[list[Fact]] = []
        real = Counter(sentence.text for study in studies for sentence in annotate(study.findings).sentences)
        for text, count in (real + Counter(map(with_sides_swapped, real))).items():
            facts = facts_from(reconcile(graded_triples(annotate(text).facts)))
            is_known = all(word in vocabulary for word in report_words(text)) and not has_comparison(text)
            if facts and is_known and is_exact(text, facts):
                self.wordings[_key(facts)] += [text] * count
                self.findings += [facts] * all(fact.is_positive for fact in facts)
        self.denials = [key for key in self.wordings if all(fact.is_negative for fact in facts_from(key))]

    def pair(self, study: Study, random: Random) -> tuple[list[Fact], str]:
        """A few findings among the study's own negatives, or among those that a draft says."""
        lines = list(self._findings(random))
        stated = [fact for line in lines for fact in line.facts]
        usual = graded_triples(usual_negatives(random))
        negatives = study.triples if random.random() < REAL_NEGATIVES_SHARE else usual
        own = {fact.name for fact in facts_from(negatives) if fact.is_negative}
        kept = reconcile([*(triple for triple in negatives if triple.head in own), *graded_triples(stated)])
        denied = [fact for fact in facts_from(kept) if fact.is_negative]
        lines += self._denying(denied, random)
        part_of = self.phrasing.style.part_of
        lines.sort(
            key=lambda line: min(
                (part_of(f.name), f.is_negative, -f.certainty * f.is_positive, f.certainty) for f in line.facts
            )
        )
        return stated + denied, " ".join(line.text for line in lines)

    def _findings(self, random: Random) -> Iterator[Line]:
        named: set[str] = set()
        for _ in range(random.choice(FINDINGS_A_SECTION)):
            is_real = bool(self.findings) and random.random() < (0.5 if self.own_style else REAL_FINDING_SHARE)
            facts = random.choice(self.findings) if is_real else random_finding(random)
            texts = self.wordings.get(_key(facts)) if is_real or self.own_style else None
            if named.isdisjoint(names := {fact.name for fact in facts}):
                named |= names
                yield Line(random.choice(texts) if texts else phrased(facts, random), tuple(facts))

    def _denying(self, denied: Sequence[Fact], random: Random) -> Iterator[Line]:
        """Sentences that between them say each fact once. Common ones, and those that say more, are likelier."""
        left = list(denied)
        while fitting := [key for wanted in [_key(left)] for key in self.denials if key <= wanted]:
            (key,) = random.choices(fitting, [len(self.wordings[key]) * len(key) ** 3 for key in fitting])
            texts = self.wordings[key]
            # A fuller wording for the same facts reads better, and is closer to most reports.
            (text,) = random.choices(texts, None if self.own_style else [len(text) ** 2 for text in texts])
            said = tuple(fact for fact in left if _key([fact]) <= key)
            left = [fact for fact in left if fact not in said]
            yield Line(text, said)
        yield from self.phrasing.sentences(left)


def usual_negatives(random: Random) -> list[Fact]:
    """Some of those that a draft says."""
    kept = random.choice([1, 0.7, 0.4])
    return [random.choice([row[0], *row]) for row in ALWAYS_ADDRESSED if random.random() < kept]


def is_exact(text: str, facts: Sequence[Fact]) -> bool:
    """Whether checked writing keeps all of a text, and finds every one of the facts in it."""
    lines = [line for line in chain(*write_findings(text, facts, Phrasing())) if line.source == "decoder"]
    return " ".join(line.text for line in lines) == text and {*facts} <= {fact for line in lines for fact in line.facts}


def phrasebook_tokens(processor: ReportGeneratorProcessor) -> list[str]:
    """The tokens of the pairs that stand in for wording that the reports lack."""
    random, tokens = Random(0), set[str]()
    lines = [Line(phrased(facts, random), tuple(facts)) for facts in (random_finding(random) for _ in range(4000))]
    for line in (*lines, *Phrasing().sentences(chain(*ALWAYS_ADDRESSED))):
        tokens.update(report_words(line.text), processor.source(graded_triples(line.facts), False))
    return sorted(tokens)


def _key(facts: Sequence[Fact]) -> frozenset[Triple]:
    return frozenset(graded_triples(facts))
