"""A sentence's words, each with its kind, and the terms that they make."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from cxr_report.clinical.annotator.results import Span
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import ANY_NUMBER, Kind, vocabulary

_LETTERS = r"[^\W\d_]+"
_JOINT = r"[\u00ad\u200b-\u200d\u2060]\s*?|-[ \t]*\r?\n[ \t]*"
_TOKEN = re.compile(
    rf"""{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*
    | \d+ | (?<!\d), | ,(?!\d) | [;:/?&•<>+\u2191\u2193] | _{{3,}}
    | \([-+\u2212]\) | -(?<!\w-)(?i:ve)\b
    | [-\u2013](?<=\s.)(?=\s+\D) | \u2014 | \((?=[^()]{{0,80}}\?)""",
    re.VERBOSE,
)
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
_PAUSE = "•"
PLACEHOLDER = "xxxx"
_SYMBOLS = {"-": _PAUSE, "\u2013": _PAUSE, "\u2014": _PAUSE, "(": _PAUSE, ">": "than"}
_ANSWERS = {"(-)": "no", "(\u2212)": "no", "-ve": "no", "(+)": "yes"}


@dataclass(slots=True, eq=False)
class Word:
    """`text` is in lower case, and in the lexicon's spelling."""

    text: str
    start: int
    end: int
    kind: Kind = Kind.UNKNOWN
    term: "Term | None" = None
    in_brackets: bool = False

    def has(self, *cues: Cue) -> bool:
        return self.term is not None and not self.term.cues.isdisjoint(cues)

    @property
    def names_finding(self) -> bool:
        return self.term is not None and bool(self.term.findings)


@dataclass(slots=True, eq=False)
class Term:
    """A phrase of the lexicon where it stands in a text.

    It `touches` the term before it if only fillers lie between. `trail` has the words between it and the next term.
    """

    start: int
    end: int
    touches: bool
    findings: tuple[str, ...] = ()
    anatomy: tuple[str, ...] = ()
    locations: tuple[str, ...] = ()
    modifiers: tuple[str, ...] = ()
    descriptors: tuple[str, ...] = ()
    cues: frozenset[Cue] = frozenset()
    words: Sequence[Word] = ()
    trail: Sequence[Word] = ()

    def is_any(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)


def read_words(text: str, span: Span, spellings: Mapping[str, str], known: Collection[str]) -> list[Word]:
    """The words of a stretch of text. A word that a line end broke is joined if that makes one of the `known`."""
    words: list[Word] = []
    for token in _TOKEN.finditer(text, *span):
        lower = token[0].lower()
        if lower.isascii() and lower.isalnum():
            words.append(Word(spellings.get(lower, lower), *token.span()))
        else:
            after_word = bool(words) and words[-1].text.isalpha()
            words += (Word(spellings.get(part, part), *at) for part, at in _unusual(token, after_word, known))
    bracketed = {at for match in _BRACKETS.finditer(text, *span) for at in range(*match.span())}
    for word in words if bracketed else ():
        word.in_brackets = word.start in bracketed
    kinds = vocabulary().kinds
    for start, stop, kind in kinds.find([ANY_NUMBER if word.text.isdigit() else word.text for word in words]):
        for word in words[start:stop]:
            word.kind = kind
    return words


def _unusual(token: re.Match[str], after_word: bool, known: Collection[str]) -> Iterator[tuple[str, Span]]:
    """Symbols as the words that they stand for, and words as pasted from a PDF: with ligatures and hyphens."""
    lower = token[0].lower()
    if lower in _ANSWERS:
        yield _ANSWERS[lower], token.span()
        yield from [(_PAUSE, token.span())] * after_word
    elif lower.startswith("_"):
        yield PLACEHOLDER, token.span()
    elif not lower[0].isalpha():
        yield _SYMBOLS.get(lower, lower), token.span()
    else:
        parts = list(re.compile(_LETTERS).finditer(token.string, *token.span()))
        spelt = [unicodedata.normalize("NFKC", part[0]).lower() for part in parts]
        if "".join(spelt) in known or not ("-" in lower or all(part in known for part in spelt)):
            yield "".join(spelt), token.span()
        else:
            yield from zip(spelt, (part.span() for part in parts), strict=True)
