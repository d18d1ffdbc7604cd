"""Words that are English, and wording that a draft written from one study cannot justify."""

import gzip
import re
from functools import cache
from importlib.metadata import distribution

COMPARISON_WORDS = frozenset(
    """
    again changed compared comparison comparisons continued continues decreasing earlier enlarging improved improvement
    improving increasing interim interval new newly persist persistent persisting persists preceding previous previously
    prior priors progressed progression reaccumulation recurrent redemonstrated redemonstration remain remained remains
    removal removed repositioned residual resolution resolved resolving similar since stability stable unchanged
    worsened worsening
    """.split()  # noqa: SIM905
)
_WORD = re.compile(r"[a-z]+")
# "Increased markings" and "degenerative change" describe one film. These uses of the same words need two.
_COMPARISON = re.compile(
    r"\b(?:(?:no|without|little)\s+(?:(?:significant|substantial|appreciable)\s+)?change|no\s+longer|as\s+before"
    r"|(?:has|have)\s+(?:\w+ly\s+)?(?:increased|decreased|cleared|developed|grown)|(?:in|de)creased?\s+in\s+size"
    r"|last\s+(?:exam|examination|study|film|radiograph))\b"
)
_MEASUREMENT = re.compile(
    r"(?<![a-z])(?:[cm]m|(?:centi|milli)met(?:er|re)s?)\b|\d\s*(?:%|(?:inch|inches|degrees?|ml|cc)\b)"
)
_PLACEHOLDER = re.compile(r"xxxx|___|\[\*\*")


@cache
def english_words() -> dict[str, None]:
    """wordninja's 126,000 English words, the commonest first."""
    with gzip.open(str(distribution("wordninja").locate_file("wordninja/wordninja_words.txt.gz")), "rt") as file:
        return dict.fromkeys(file.read().split())


def has_comparison(text: str) -> bool:
    """Whether the text refers to an earlier study."""
    text = text.lower()
    return not COMPARISON_WORDS.isdisjoint(_WORD.findall(text)) or bool(_COMPARISON.search(text))


def has_measurement(text: str) -> bool:
    return bool(_MEASUREMENT.search(text.lower()))


def has_placeholder(text: str) -> bool:
    """Whether the text holds a mark left by de-identification."""
    return bool(_PLACEHOLDER.search(text.lower()))
