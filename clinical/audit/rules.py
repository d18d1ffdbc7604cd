"""The contents of `rules.yaml`."""

import re
from itertools import permutations
from pathlib import Path

from cxr_report.clinical.lexicon.file_format import read_yaml

_RULES = read_yaml(Path(__file__).with_name("rules.yaml"))


def _pairs(name: str) -> frozenset[tuple[str, ...]]:
    return frozenset(pair for members in _RULES[name] for pair in permutations(members, 2))


STEPS = {degree: int(step) for degree, step in _RULES["steps"].items()}
APART, ALIKE, OPPOSITES = _pairs("apart"), _pairs("alike"), _pairs("opposites")
PLACES = frozenset(place for place, _ in APART)
LOBES, COMPANIONS, VAGUE = (frozenset(_RULES[name]) for name in ("lobes", "companions", "vague"))
BYSTANDERS = frozenset(_RULES["bystanders"])
ONLY_SUGGESTS: dict[str, list[str]] = _RULES["only_suggests"]


def is_sign_of(sentence: str, diagnosis: str) -> bool:
    """Whether a sentence describes a sign of a diagnosis."""
    signs = _RULES["signs"].get(diagnosis, ())
    return any(all(re.search(pattern, sentence, re.I) for pattern in sign) for sign in signs)
