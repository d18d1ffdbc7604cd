"""Matches a sentence's tokens against the rules of `grammar.yaml`."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from cxr_report.clinical.annotator.tokens import Token
from cxr_report.clinical.lexicon.file_format import read_yaml

GRAMMAR = read_yaml(Path(__file__).with_name("grammar.yaml"))


class _Step(NamedTuple):
    """One place in a rule: any of `words` or `rules`, which may be left out or repeated."""

    words: tuple[str, ...]
    rules: tuple[str, ...]
    optional: bool
    repeated: bool


def _step(part: str) -> _Step:
    symbols = part.rstrip("?*+").split("|")
    rules = tuple(symbol for symbol in symbols if symbol in (*GRAMMAR["rules"], "AFRESH", "END", "HEADING_END"))
    return _Step(tuple(symbol for symbol in symbols if symbol not in rules), rules, part[-1] in "?*", part[-1] in "*+")


_RULES = {name: [list(map(_step, each.split())) for each in own] for name, own in GRAMMAR["rules"].items()}
_GROUPS = {
    name: frozenset(member.lower() if member.isupper() else f"={member}" for member in members.split())
    for name, members in GRAMMAR["groups"].items()
}
_symbols_of: dict[tuple[frozenset[str], str], frozenset[str]] = {}
_LITERALS = {
    *(symbol for patterns in _RULES.values() for steps in patterns for step in steps for symbol in step.words),
    *(symbol for row in GRAMMAR["presupposing"] for symbol in row["has"].split()),
    *(member[1:] for members in _GROUPS.values() for member in members),
}


def symbols_of(token: Token) -> frozenset[str]:
    """All that a token may stand for in a rule: its kinds and groups in capitals, and its own text."""
    key = (token.kinds, token.text if token.text in _LITERALS else "")
    if key not in _symbols_of:
        own = {*token.kinds, f"={token.text}"}
        groups = (name for name, members in _GROUPS.items() if not members.isdisjoint(own))
        _symbols_of[key] = frozenset({key[1], *map(str.upper, token.kinds), *groups})
    return _symbols_of[key]


@dataclass(frozen=True)
class Matcher:
    """One sentence, ready for matching.

    A set of positions between tokens is one integer, with a bit for each. So a rule is tried from all of them at once,
    and no sentence can make it backtrack.

    Attributes:
        symbols: Those of each token.
        lenient: For the reach of cues, which an unknown word or a doubtful comma does not cut short.
    """

    symbols: tuple[frozenset[str], ...]
    lenient: bool = False

    def longest(self, rule: str, start: int, afresh: int = 0) -> int:
        """The furthest position that a rule reaches from `start`. `start` itself where it does not match."""
        return max(start, self._reached(rule, 1 << start, afresh).bit_length() - 1)

    def matches(self, rule: str, start: int) -> bool:
        return bool(self._reached(rule, 1 << start, 0))

    def stops(self, rule: str) -> int:
        """The positions at which a match of the rule ends, wherever it starts. AFRESH is the first position."""
        return self._reached(rule, (1 << len(self.symbols)) - 1, 1)

    @cached_property
    def _masks(self) -> dict[str, int]:
        """The positions of the tokens that may stand for each symbol."""
        masks: defaultdict[str, int] = defaultdict(int)
        for position, symbols in enumerate(self.symbols):
            for symbol in symbols:
                masks[symbol] |= 1 << position
            if "LINK" not in symbols:
                masks["WORD"] |= 1 << position
                masks["PLAIN"] |= symbols.isdisjoint(("FINDING", "VERB")) << position
                masks["NAMING"] |= symbols.isdisjoint(("DEFINITE", "VERB", "OBSERVED")) << position
        if self.lenient:
            masks["LOOSE_COMMA"] = masks["COMMA"]
            for symbol in ("ILL", "DENIED_WORD", "ABNORMAL"):
                masks[symbol] |= masks["UNKNOWN"]
        return masks

    # Sentences of one shape come again and again. The key holds kinds of word, and none of a report's own.
    @cached(LRUCache(2**14), key=lambda self, *rest: (self.symbols, self.lenient, rest), lock=Lock())
    def _reached(self, rule: str, starts: int, afresh: int) -> int:
        """The positions that a rule reaches from any of `starts`. `afresh` are those where AFRESH holds."""
        masks = self._masks
        ends = (masks["LINK"] | masks["OPENER"]) & masks["WORD"] << 1 | 1 << len(self.symbols)
        places = {"AFRESH": afresh, "END": ends, "HEADING_END": ends & masks["COLON"]}
        known: dict[tuple[str, int], int] = {}

        def advance(name: str, positions: int) -> int:
            if name in places:
                return positions & places[name]
            if (reached := known.get((name, positions))) is not None:
                return reached
            reached = 0
            for steps in _RULES[name]:
                current = positions
                for words, rules, optional, repeated in steps:
                    found, fresh = current if optional else 0, current
                    while fresh:
                        further = 0
                        for word in words:
                            further |= (fresh & masks[word]) << 1
                        for inner in rules:
                            further |= advance(inner, fresh)
                        fresh = further & ~found if repeated else 0
                        found |= further
                    if not (current := found):
                        break
                reached |= current
            known[name, positions] = reached
            return reached

        return advance(rule, starts)
