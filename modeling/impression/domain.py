"""What a checkpoint's training reports were like, so that it can refuse findings far from them."""

import fnmatch
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml

from cxr_report.clinical.annotator.sentences import sentence_spans
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.wording import has_comparison
from cxr_report.modeling.impression.words import split_words
from cxr_report.modeling.tokenization.stop_words import STOP_WORDS
from cxr_report.modeling.tokenization.vocabulary import widely_shared

CHEST = "chest"
RADIOGRAPH = "radiograph"
MIN_TOPIC_SHARE = 0.01
MIN_STRANGENESS_LIMIT = 0.5
STRANGENESS_QUANTILE = 0.995
STRANGENESS_MARGIN = 0.1
TOPIC_WORD_WEIGHT = 3
"""How many unfamiliar words are excused by one word of the checkpoint's own topics."""
MIN_MARKS = 2
MIN_OWN_SHARE = 0.06
"""Findings with this share of words of the checkpoint's own topics are its own, whatever their other words."""
_ADVICE = re.compile(
    r"recommend|advis|suggest(?:ed)?\b|consider|follow|further|correlat|indicated|warrant|better", re.I
)
_REFERENCE = re.compile(r"\b(?:on|by|with|from|at|to|for|recent|known)(?: \S+){0,2} $", re.IGNORECASE)
_GUIDING = re.compile(r"[- ]guid", re.IGNORECASE)


class PairedReport(NamedTuple):
    patient: str
    findings: str
    impression: str
    background: str = ""


@dataclass(frozen=True)
class Domain:
    """Plain data, saved with the processor.

    Attributes:
        topics: Those of `topics.yaml` that the training findings were about.
        words: The words that many patients' reports share.
        strangeness_limit: The most `strangeness` accepted, set just above that of the training findings.
        modalities: The examinations other than radiographs that the training findings were of. None where that was not
            recorded, and then none is refused.
    """

    topics: Sequence[str]
    words: Sequence[str]
    strangeness_limit: float
    modalities: Sequence[str] | None = None

    @classmethod
    def fit(cls, reports: Sequence[PairedReport], min_patients: int) -> "Domain":
        findings = [content_words(report.findings) for report in reports]
        main_topics = Counter(topic for words in findings for topic, _ in topic_counts(words).most_common(1))
        topics = sorted(topic for topic, count in main_topics.items() if count >= MIN_TOPIC_SHARE * len(reports))
        used = [(report.patient, content_words(f"{report.findings} {report.impression}")) for report in reports]
        # Asking for one more patient judges each report as if it had been left out.
        others = cls(topics, widely_shared(used, min_patients + 1), 1.0)
        strangeness = sorted(map(others.strangeness, findings))
        limit = strangeness[int(STRANGENESS_QUANTILE * len(strangeness))] + STRANGENESS_MARGIN
        modalities = Counter(filter(None, (modality_of(report.findings) for report in reports)))
        return cls(
            topics=topics,
            words=widely_shared(used, min_patients),
            strangeness_limit=round(max(limit, MIN_STRANGENESS_LIMIT), 3),
            modalities=sorted(name for name, count in modalities.items() if count >= MIN_TOPIC_SHARE * len(reports)),
        )

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Domain":
        return cls(**{field.name: stored[field.name] for field in fields(cls) if field.name in stored})

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def knows(self, word: str) -> bool:
        return word in self._familiar

    def strangeness(self, words: Sequence[str]) -> float:
        """The share of unfamiliar words, less a credit for words of the domain's topics. 1 at most.

        To a chest model the annotator's words are familiar too, since strict mode can check what they state.
        """
        own = [word for word in words if topic_of(word) in self.topics]
        clinical = _lexicon_words() if CHEST in self.topics else ()
        unfamiliar = sum(not (self.knows(word) or word in own or word in clinical) for word in words)
        return (unfamiliar - TOPIC_WORD_WEIGHT * len(own)) / max(len(words), 1)

    def objection(self, findings: str, examination: str = "") -> str | None:
        """Why these findings are outside the domain, or None where they are inside it.

        `examination` is the report's title or technique, if it has one.
        """
        words = content_words(findings)
        counts = topic_counts([*words, *content_words(examination)])
        foreign = Counter({topic: count for topic, count in counts.items() if topic not in self.topics})
        own = counts.total() - foreign.total()
        if foreign.total() > (own + 1 if own else 0):  # A chest film may remark on a shoulder or the bowel.
            return f"their topic is {foreign.most_common(1)[0][0]}"
        # A model that has seen other examinations may have met any, since their findings do not always tell.
        is_radiographic = self.modalities is not None and not self.modalities and list(self.topics) == [CHEST]
        if is_radiographic and (modality := modality_of(findings, examination)):
            return f"their examination is {modality}"
        if own < MIN_OWN_SHARE * len(words) and self.strangeness(words) > self.strangeness_limit:
            return "too many of their words are unfamiliar"
        return None

    @cached_property
    def _familiar(self) -> frozenset[str]:
        return frozenset(self.words)


def content_words(text: str) -> list[str]:
    """Lower-cased words, without numbers and function words, and with hyphenated words in parts."""
    parts = (part for word in split_words(text) for part in word.lower().split("-"))
    return [part for part in parts if len(part) > 1 and part[0].isalpha() and part not in STOP_WORDS]


@lru_cache(maxsize=4096)
def topic_of(word: str) -> str | None:
    return next((topic for topic, pattern in _topic_patterns().items() if pattern.match(word)), None)


def topic_counts(words: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, map(topic_of, words)))


def is_about_the_chest(findings: str) -> bool:
    counts = topic_counts(content_words(findings))
    return 2 * counts[CHEST] >= counts.total() > 0


def modality_of(findings: str, examination: str = "") -> str | None:
    """The examination that findings report, or None for a radiograph and for whatever cannot be told."""
    sentences = (findings[start:end] for start, end in sentence_spans(findings))
    own = [sentence for sentence in sentences if not (has_comparison(sentence) or _ADVICE.search(sentence))]
    scores = {}
    for modality, (name, marks) in _modality_patterns().items():
        # "As seen on CT" and "CT-guided biopsy" name another examination.
        named = (match for text in [examination, *own[:2]] for match in name.finditer(text))
        is_named = any(
            not (_REFERENCE.search(m.string, 0, m.start()) or _GUIDING.match(m.string, m.end())) for m in named
        )
        found = {mark.lower()[:5] for text in [examination, *own] for mark in marks.findall(text)}
        scores[modality] = len(found) + is_named * (MIN_MARKS + 1)
    radiograph = scores.pop(RADIOGRAPH)
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= MIN_MARKS + radiograph else None


@cache
def _topics_file() -> dict[str, Any]:
    return yaml.safe_load(files(__package__).joinpath("topics.yaml").read_text(encoding="utf-8"))


@cache
def _topic_patterns() -> dict[str, re.Pattern[str]]:
    topics = _topics_file()["topics"].items()
    return {topic: re.compile("|".join(map(fnmatch.translate, words.split()))) for topic, words in topics}


@cache
def _modality_patterns() -> dict[str, list[re.Pattern[str]]]:
    return {
        modality: [
            re.compile(rf"\b(?:{entry[part].replace(' |', '|')})\b", re.IGNORECASE) for part in ("name", "marks")
        ]
        for modality, entry in _topics_file()["modalities"].items()
    }


@cache
def _lexicon_words() -> frozenset[str]:
    return frozenset(word for phrase in default_lexicon().phrases for word in phrase)
