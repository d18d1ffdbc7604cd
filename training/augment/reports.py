"""New findings-impression pairs from real ones: recombined sentences, swapped sides and unfamiliar words."""

import re
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

from cxr_report.clinical.annotator import Sentence, annotate
from cxr_report.clinical.facts import may_reassure
from cxr_report.clinical.phrasing import Phrasing
from cxr_report.clinical.phrasing.sentences import capitalised
from cxr_report.clinical.schema import POSITIVE
from cxr_report.clinical.triples import contradictions
from cxr_report.clinical.wording import english_words
from cxr_report.clinical.writing import asked_in, impression_text, write_impression
from cxr_report.modeling.impression.domain import PairedReport, content_words
from cxr_report.training.task import Settings

GENERAL_WORD_RANKS = slice(1000, 40000)
MOST_TAKEN = 3
OTHER_SIDE = {"left": "right", "right": "left"}
KEPT_WORDS = frozenset({"normal", "negative", "unremarkable", "clear", "intact", "evidence", "acute", "limits"})
"""Replacing these would hide whether a sentence is normal, which is what decides if it is worth copying."""


class Augmentation(Settings):
    """Attributes:
    pairs: The size of the pool of new pairs, which is fixed so that their encoder outputs can be cached.
    pairs_per_epoch: How many of them join each epoch.
    abnormal_repeats: How often an epoch shows a study whose impression names a finding.
    unfamiliar_share: The share of new pairs that have words replaced by general or made-up ones.
    hidden_word_rate: The chance that a known word is treated as outside the vocabulary, and so must be copied.
    no_background_rate: The chance that the background is left out, as it may be in use.
    """

    pairs: int = 0
    pairs_per_epoch: int = 0
    abnormal_repeats: int = 1
    unfamiliar_share: float = 0.4
    hidden_word_rate: float = 0.0
    no_background_rate: float = 0.0


class _Source(NamedTuple):
    """A report in sentences. With no findings, its impression stands in for them.

    Attributes:
        stated: Those of `sentences` that state something, each with any that go on about it.
    """

    report: PairedReport
    sentences: Sequence[Sentence]
    stated: list[str]
    is_normal: bool

    @classmethod
    def of(cls, report: PairedReport) -> "_Source":
        read = annotate(report.findings or report.impression)
        stated: list[str] = []
        for sentence in read.sentences:
            if stated and (sentence.continues or any(fact.continues for fact in sentence.facts)):
                stated[-1] += f" {sentence.text}"
            elif any(fact.is_positive for fact in sentence.facts):
                stated.append(sentence.text)
        return cls(report, read.sentences, stated, may_reassure(read.facts))


def new_pairs(reports: Sequence[PairedReport], settings: Augmentation, random: Random) -> list[PairedReport]:
    """Abnormal sentences set into other radiologists' normal reports, so that both style and copying are learnt."""
    sources = list(map(_Source.of, reports)) if settings.pairs else []
    hosts = [source for source in sources if source.report.findings and source.is_normal]
    donors = [source for source in sources if source.stated]
    if not (hosts and donors):
        return []
    stems = sorted({word for report in reports for word in content_words(report.findings) if len(word) > 5})
    pairs = []
    for _ in range(settings.pairs):
        pair = _recombine(random.choice(hosts), random.choices(donors, k=random.choice((1, 1, 1, 2))), random)
        pair = swap_sides(pair) if random.random() < 0.5 else pair
        is_unfamiliar = random.random() < settings.unfamiliar_share
        pairs.append(swap_in_unfamiliar_words(pair, stems, random) if is_unfamiliar else pair)
    return pairs


def with_sides_swapped(text: str) -> str:
    return _replaced(text, OTHER_SIDE)


def swap_sides(report: PairedReport) -> PairedReport:
    return _replace(report, OTHER_SIDE)


def swap_in_unfamiliar_words(report: PairedReport, stems: Sequence[str], random: Random) -> PairedReport:
    """Replace some words alike in both sections, by English words or by splices of two of `stems`."""
    rate, replacements = random.uniform(0.15, 0.8), {}
    for word in sorted(set(content_words(report.findings)) - KEPT_WORDS - OTHER_SIDE.keys()):
        if random.random() < rate:
            start, end = random.choices(stems or [word], k=2)
            spliced = start[: random.randint(3, 6)] + end[-random.randint(3, 6) :]
            replacements[word] = random.choice((spliced, random.choice(_general_words())))
    return _replace(report, replacements)


def _recombine(host: _Source, donors: Sequence[_Source], random: Random) -> PairedReport:
    """The impression has those of the radiologists' own lines that the new findings bear out, and phrases the rest."""
    added = [text for donor in donors for text in random.sample(donor.stated, min(len(donor.stated), MOST_TAKEN))]
    facts = [triple for triple in annotate(" ".join(added)).triples if triple.tail in POSITIVE]
    findings = [s.text for s in host.sentences if not contradictions([*facts, *s.triples]) and random.random() > 0.1]
    places = sorted(random.randint(0, len(findings)) for _ in added)
    for place, text in reversed(list(zip(places, added, strict=True))):
        findings.insert(place, text)
    written = "\n".join(source.report.impression for source in (*donors, host))
    text = " ".join(findings)
    return host.report._replace(findings=text, impression=as_checked(written, text))


def as_checked(impression: str, findings: str, background: str = "") -> str:
    """An impression as strict mode would leave it. A model that learns from these has more of its own lines kept."""
    phrasing, facts = Phrasing(), annotate(findings).facts
    asked = asked_in(background, findings, facts)
    items = write_impression(impression, facts, phrasing, phrasing.style.impression.normal, asked)
    return impression_text(items, numbered=True) or findings


def _replace(report: PairedReport, replacements: dict[str, str]) -> PairedReport:
    findings, impression = (_replaced(text, replacements) for text in (report.findings, report.impression))
    return report._replace(findings=findings, impression=impression)


def _replaced(text: str, replacements: dict[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        word = replacements.get(match[0].lower(), match[0])
        return capitalised(word) if match[0].istitle() else word

    return re.sub(r"[A-Za-z]+", replace, text)


@cache
def _general_words() -> list[str]:
    return [word for word in list(english_words())[GENERAL_WORD_RANKS] if word.isalpha()]
