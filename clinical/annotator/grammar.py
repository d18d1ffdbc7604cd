"""Matches a sentence's tokens against the rules of `grammar.yaml`."""

from collections import defaultdict
from collections.abc import Sequence, Set
from copy import copy
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.annotator.tokens import Token
from cxr_report.clinical.lexicon.file_format import Cue, read_yaml

GRAMMAR = read_yaml(Path(__file__).with_name("grammar.yaml"))


class _Step(NamedTuple):
    """One place in a rule: any of `symbols`, which may be left out or repeated."""

    symbols: tuple[str, ...]
    optional: bool
    repeated: bool


def _steps(pattern: str) -> list[_Step]:
    return [_Step(tuple(part.rstrip("?*+").split("|")), part[-1] in "?*", part[-1] in "*+") for part in pattern.split()]


_RULES = {name: list(map(_steps, patterns)) for name, patterns in GRAMMAR["rules"].items()}
_GROUPS = {
    name: frozenset(member.lower() if member.isupper() else f"={member}" for member in members.split())
    for name, members in GRAMMAR["groups"].items()
}
_symbols_of: dict[tuple[frozenset[str], str], frozenset[str]] = {}
_LITERALS = {
    *(symbol for patterns in _RULES.values() for steps in patterns for step in steps for symbol in step.symbols),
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


class Matcher:
    """One sentence, ready for matching.

    A set of positions between tokens is one integer, with a bit for each. So a rule is tried from all of them at once,
    and no sentence can make it backtrack.

    Args:
        ends: The positions at which a segment ends.
    """

    def __init__(self, tokens: Sequence[Token], ends: Set[int]) -> None:
        ended = [*tokens, None]
        self._places = {
            "AFRESH": 0,
            "END": sum(1 << end for end in ends),
            "HEADING_END": sum(1 << end for end in ends if (link := ended[end]) and link.has(Cue.COLON)),
        }
        self._known: dict[tuple[str, int, int], int] = {}
        self._masks: defaultdict[str, int] = defaultdict(int)
        for position, token in enumerate(tokens):
            symbols = symbols_of(token)
            for symbol in symbols:
                self._masks[symbol] |= 1 << position
            if "LINK" not in symbols:
                self._masks["WORD"] |= 1 << position
                self._masks["PLAIN"] |= symbols.isdisjoint(("FINDING", "VERB")) << position

    def lenient(self) -> "Matcher":
        """A matcher for the reach of cues, which an unknown word or a doubtful comma does not cut short."""
        other = copy(self)
        other._masks, other._known = self._masks.copy(), {}
        other._masks["LOOSE_COMMA"] = self._masks["COMMA"]
        for symbol in ("ILL", "DENIED_WORD", "ABNORMAL"):
            other._masks[symbol] |= self._masks["UNKNOWN"]
        return other

    def start_afresh(self, positions: Sequence[int]) -> None:
        self._places["AFRESH"] = sum(1 << position for position in positions)

    def longest(self, rule: str, start: int) -> int:
        """The furthest position that a rule reaches from `start`. `start` itself where it does not match."""
        return max(start, self._advance(rule, 1 << start).bit_length() - 1)

    def matches(self, rule: str, start: int) -> bool:
        return bool(self._advance(rule, 1 << start))

    def matches_up_to(self, rule: str, stop: int) -> bool:
        """Whether the rule matches some tokens that end at this position."""
        return bool(self._advance(rule, (1 << stop) - 1) >> stop & 1)

    def _advance(self, symbol: str, positions: int) -> int:
        if symbol in self._places:
            return positions & self._places[symbol]
        if symbol not in _RULES:
            return (positions & self._masks[symbol]) << 1
        # A rule is tried again and again at one place. Only a fresh start at or after it can change the answer.
        key = (symbol, positions, self._places["AFRESH"] & -(positions & -positions))
        if (reached := self._known.get(key)) is not None:
            return reached
        reached = 0
        for steps in _RULES[symbol]:
            current = positions
            for symbols, optional, repeated in steps:
                found, fresh = current if optional else 0, current
                while fresh:
                    further = 0
                    for each in symbols:
                        further |= self._advance(each, fresh)
                    fresh = further & ~found if repeated else 0
                    found |= further
                if not (current := found):
                    break
            reached |= current
        self._known[key] = reached
        return reached
