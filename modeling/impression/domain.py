"""What a checkpoint's training reports were like, so that it can refuse findings far from them."""

import fnmatch
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import yaml
from spacy.lang.en.stop_words import STOP_WORDS

from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.modeling.impression.words import split_words
from cxr_report.modeling.tokenization.vocabulary import widely_shared

CHEST = "chest"
MIN_TOPIC_SHARE = 0.01
MIN_STRANGENESS_LIMIT = 0.5
STRANGENESS_QUANTILE = 0.995
STRANGENESS_MARGIN = 0.1
TOPIC_WORD_WEIGHT = 3
"""How many unfamiliar words are excused by one word of the checkpoint's own topics."""
MIN_ADDED_SHARE = 0.3
MIN_SUMMARY_SHARE = 0.01
"""A summary word is added in this share of all reports, and in `MIN_ADDED_SHARE` of those that conclude with it."""


class Report(NamedTuple):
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
        summary_words: Words that impressions often add to their findings, as "cardiopulmonary" and "disease".
    """

    topics: Sequence[str]
    words: Sequence[str]
    strangeness_limit: float
    summary_words: Sequence[str]

    @classmethod
    def fit(cls, reports: Sequence[Report], min_patients: int) -> "Domain":
        findings = [content_words(report.findings) for report in reports]
        main_topics = Counter(topic for words in findings for topic, _ in topic_counts(words).most_common(1))
        topics = sorted(topic for topic, count in main_topics.items() if count >= MIN_TOPIC_SHARE * len(reports))
        used = [(report.patient, content_words(f"{report.findings} {report.impression}")) for report in reports]
        # Asking for one more patient judges each report as if it had been left out.
        others = cls(topics, widely_shared(used, min_patients + 1), 1.0, ())
        strangeness = sorted(map(others.strangeness, findings))
        limit = strangeness[int(STRANGENESS_QUANTILE * len(strangeness))] + STRANGENESS_MARGIN
        return cls(
            topics=topics,
            words=widely_shared(used, min_patients),
            strangeness_limit=round(max(limit, MIN_STRANGENESS_LIMIT), 3),
            summary_words=_summary_words(reports, min_patients),
        )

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

    def objection(self, findings: str) -> str | None:
        """Why these findings are outside the domain, or None where they are inside it."""
        words = content_words(findings)
        counts = topic_counts(words)
        foreign = Counter({topic: count for topic, count in counts.items() if topic not in self.topics})
        own = counts.total() - foreign.total()
        if foreign.total() > (own + 1 if own else 0):  # A chest film may remark on a shoulder or the bowel.
            return f"their topic is {foreign.most_common(1)[0][0]}"
        if self.strangeness(words) > self.strangeness_limit:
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


@cache
def _topic_patterns() -> dict[str, re.Pattern[str]]:
    topics = yaml.safe_load(files(__package__).joinpath("topics.yaml").read_text(encoding="utf-8"))
    return {topic: re.compile("|".join(map(fnmatch.translate, words.split()))) for topic, words in topics.items()}


@cache
def _lexicon_words() -> frozenset[str]:
    return frozenset(word for phrase in default_lexicon().phrases for word in phrase)


def _summary_words(reports: Sequence[Report], min_patients: int) -> list[str]:
    written = [set(content_words(report.impression)) for report in reports]
    added = [(r.patient, words - set(content_words(r.findings))) for r, words in zip(reports, written, strict=True)]
    times_written = Counter(word for words in written for word in words)
    times_added = Counter(word for _, words in added for word in words)
    shared = widely_shared(added, max(min_patients, round(MIN_SUMMARY_SHARE * len(reports))))
    return [word for word in shared if times_added[word] >= MIN_ADDED_SHARE * times_written[word]]
