"""New findings-impression pairs from real ones: recombined sentences, swapped sides and unfamiliar words."""

import gzip
import re
from collections.abc import Collection, Sequence
from functools import cache
from pathlib import Path
from random import Random

import wordninja

from cxr_report.clinical.annotator import Sentence, annotate
from cxr_report.clinical.facts import contradictions
from cxr_report.clinical.schema import POSITIVE
from cxr_report.modeling.impression.domain import PairedReport, content_words
from cxr_report.modeling.impression.words import (
    ITEM,
    WrittenWord,
    sentence_spans,
    split_impression,
    split_sentences,
    typeset,
)
from cxr_report.pipelines.strict.impression_evidence import Evidence, Statement, affirmed, is_reassurance
from cxr_report.pipelines.strict.impression_quotes import quote
from cxr_report.training.task import Settings

GENERAL_WORD_RANKS = slice(1000, 40000)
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


class _Source:
    """A report in sentences. With no findings, its impression stands in for them.

    Attributes:
        conclusions: Its abnormal conclusions. One that the findings do not back would teach the model to invent, so
            the findings' own statement stands in its place.
        notable: The findings that are abnormal, or that a conclusion rests on.
    """

    def __init__(self, report: PairedReport, summary_words: Collection[str]) -> None:
        self.report = report
        self.numbered = ITEM in split_impression(report.impression)
        impression = _typed(split_impression(report.impression))
        self.impression = annotate(impression).sentences
        evidence = Evidence(_typed(split_sentences(report.findings)) or impression, summary_words)
        self.findings = evidence.sentences
        lines = [line for line in self.impression if affirmed([line]) or (line.importance and not evidence.reassures)]
        self.abnormal = bool(lines) or not evidence.reassures
        self.conclusions: list[str] = []
        grounds: list[Sentence] = []
        for line in lines:
            statements, is_backed = _grounds(line, evidence)
            grounds += [sentence for statement in statements for sentence in statement.sentences]
            self.conclusions += [line.text] if is_backed else [_closed(text) for s in statements for text in quote(s)]
        self.notable = [sentence for sentence in self.findings if affirmed([sentence]) or sentence in grounds]


def _grounds(line: Sentence, evidence: Evidence) -> tuple[list[Statement], bool]:
    """The statements that a line of the impression rests on, and whether it says no more than they do.

    Shared words decide where the annotator cannot, since the findings that it does not know are worth learning too.
    """
    if source := evidence.source(line):
        return [source], True
    named, missing = evidence.stating(line), set(content_words(line.text))
    chosen: list[Statement] = []
    words = {s: {w for own in s.sentences for w in content_words(own.text)} for s in evidence.statements}
    for statement in sorted(words, key=lambda statement: -len(words[statement] & missing)):
        is_named = any(sentence in named for sentence in statement.sentences)
        if (is_named and not chosen) or ((is_named or statement.importance) and len(words[statement] & missing) > 1):
            chosen.append(statement)
            missing -= words[statement]
    return chosen, bool(chosen) and not missing


def _closed(text: str) -> str:
    return _typed(split_sentences(text))


def new_pairs(
    reports: Sequence[PairedReport], summary_words: Collection[str], settings: Augmentation, random: Random
) -> list[PairedReport]:
    """Abnormal sentences set into other radiologists' normal reports, so that both style and copying are learnt."""
    sources = [_Source(report, summary_words) for report in reports] if settings.pairs else []
    hosts = [source for source in sources if source.report.findings and source.impression and not source.abnormal]
    abnormal = [source for source in sources if source.conclusions]
    incidental = [source for source in hosts if source.notable] or hosts
    if not (hosts and abnormal):
        return []
    stems = sorted({word for report in reports for word in content_words(report.findings) if len(word) > 5})
    pairs = []
    for _ in range(settings.pairs):
        unfamiliar = random.random() < settings.unfamiliar_share
        count = random.choice((1, 1, 1, 2, 2, 3) if unfamiliar else (0, 1, 1, 1, 2))
        donors = random.choices(abnormal, k=count)
        if not count or random.random() < 0.2:
            donors.append(random.choice(incidental))
        pair = _recombine(random.choice(hosts), donors, random)
        pair = swap_sides(pair) if random.random() < 0.5 else pair
        pairs.append(swap_in_unfamiliar_words(pair, stems, random) if unfamiliar else pair)
    return pairs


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
    added = [sentence for donor in donors for sentence in donor.notable]
    facts = [triple for sentence in added for triple in sentence.triples if triple.tail in POSITIVE]
    findings = [s.text for s in host.findings if not contradictions([*facts, *s.triples]) and random.random() > 0.1]
    places = sorted(random.randint(0, len(findings)) for _ in added)
    for place, sentence in reversed(list(zip(places, added, strict=True))):
        findings.insert(place, sentence.text)
    conclusions = [text for donor in donors for text in donor.conclusions]
    # The host's stock sentence stays only where every donor's radiologist also wrote one.
    if all(not donor.abnormal or any(map(_is_reassuring, donor.impression)) for donor in donors):
        stock = [sentence.text for sentence in host.impression]
        conclusions = stock + conclusions if _is_reassuring(donors[0].impression[0]) else conclusions + stock
    numbered = host.numbered or (len(conclusions) > 1 and donors[0].abnormal and donors[0].numbered)
    items = [f"{number}. {text}" if numbered else text for number, text in enumerate(dict.fromkeys(conclusions), 1)]
    return host.report._replace(
        findings=" ".join(findings) or host.report.findings, impression=" ".join(items) or host.report.impression
    )


def _is_reassuring(sentence: Sentence) -> bool:
    return any(map(is_reassurance, sentence.mentions))


def _typed(words: Sequence[str]) -> str:
    return typeset([WrittenWord(w) for w in words[start:stop] if w != ITEM] for start, stop in sentence_spans(words))[0]


def _replace(report: PairedReport, replacements: dict[str, str]) -> PairedReport:
    def replace(text: str) -> str:
        return re.sub(r"[A-Za-z]+", lambda match: replacements.get(match.group().lower(), match.group()), text)

    return report._replace(findings=replace(report.findings), impression=replace(report.impression))


@cache
def _general_words() -> list[str]:
    """From wordninja's list of English words by frequency."""
    packed = Path(wordninja.__file__).with_name("wordninja").joinpath("wordninja_words.txt.gz").read_bytes()
    return [word for word in gzip.decompress(packed).decode().split()[GENERAL_WORD_RANKS] if word.isalpha()]
