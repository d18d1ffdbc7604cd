"""A sentence to tokens: each is a phrase of the lexicon or the vocabulary, a number, or a word that neither has."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import pairwise, takewhile
from operator import add
from typing import Any

from cxr_report.clinical.facts import Certainty, Change, Span
from cxr_report.clinical.lexicon import TOKEN, Lexicon, Meaning
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.phrases import Phrase, PhraseIndex
from cxr_report.clinical.lexicon.vocabulary import ANY_NUMBER, Kind, vocabulary
from cxr_report.clinical.schema import SIDES
from cxr_report.clinical.wording import english_words

_SPELT = "|".join(sorted(vocabulary().numbers, key=len, reverse=True))
_IN_WORDS = rf"\b(?:{_SPELT})(?:[ -](?:{_SPELT}))?(?:\spoint\s(?:{_SPELT})|\sand\sa\shalf)?\b"
_NUMBER = rf"(?:\d{{1,4}}(?:[.,]\d{{1,2}})?|\.\d{{1,2}}|{_IN_WORDS})"
_UNIT = r"(?:[cm]ms?|(?:centi|milli)met(?:er|re)s?)(?![a-z])"
_WORD = re.compile(
    rf"""(?P<measurement> (?:up\ to\ )?
        (?:{_NUMBER}\s?(?:(?:{_UNIT}\s?)?(?:[x\u00d7]|by)|[-\u2013]|to(?!\ \d.{{0,6}}\ from))\s?){{0,3}}
        {_NUMBER}[-\s]?(?P<unit>{_UNIT}))
    | (?P<level>\b(?:th|[tlc])-?\d\d?\b | \b\d\d?(?:st|nd|rd|th)\b)
    | (?P<number>\d+(?:[.,:/-]\d+)*)
    | (?P<no>\([-\u2212]\)|(?<!\w)-ve\b) | (?P<yes>\(\+\)|\+ve\b) | (?P<maybe>±|\+/-)
    | (?P<aside>[()\u2014]|(?<=\s)[-\u2013]+(?=\s)|\.{{3,}})
    | {TOKEN.pattern}""",
    re.VERBOSE | re.IGNORECASE,
)
_BRITISH = re.compile(r"[ao](?=e[a-z]{2})|(?<=o)u(?=r)|(?<=[iy])s(?=(?:e[ds]?|ing|ations?|able)$)")
ASSERTING = (Cue.NEGATION, Cue.ABSENCE, Cue.DOUBT, Cue.HEDGE)
_CONFINED = frozenset({Cue.NORMAL, Cue.SUGGESTION})
_NO_MEANING = Meaning()
_AUXILIARIES = ("is", "are", "has", "have")
_PERCENT = ("%", "percent", "per", "cent", "of", "the", "chest", "width")
_DOUBTFUL_RATIO = 0.05
_SHORTEST_MENDED = 7


@dataclass(slots=True, eq=False)
class Token:
    """Attributes:
    text: Its words in lower case, as the lexicon spells them.
    kinds: Its kinds in the vocabulary, its roles as a cue, and the sorts of concept that it names.
    values: A measurement's dimensions in millimetres.
    certainty: What the cue that reaches it says. None for what is mentioned but not observed.
    cue: That cue. A cue that speaks of the finding before it is its own.
    reach: The tokens that it reaches, if it is a cue.
    """

    start: int
    end: int
    text: str
    kinds: frozenset[str]
    meaning: Meaning = _NO_MEANING
    values: tuple[float, ...] = ()
    certainty: Certainty | None = Certainty.PRESENT
    cue: "Token | None" = None
    reach: Sequence["Token"] = ()

    @property
    def is_idle_cue(self) -> bool:
        """Whether it denies or doubts something that no fact holds."""
        acts = any(
            other is self or other.has(Kind.FINDING, Kind.MISPLACED, Cue.CONCLUSION, *Change) for other in self.reach
        )
        return self.has(*ASSERTING) and not (acts or self.has(Cue.NORMAL) or self.cue not in (None, self))

    def has(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    @property
    def places(self) -> tuple[str, ...]:
        """The anatomy and locations that it names, sides among them."""
        return self.meaning.locations + self.meaning.anatomy


class Tokenizer:
    """Finds one lexicon's phrases, and the vocabulary's, in sentences."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, listed = lexicon, vocabulary().kinds
        self._senses: dict[Phrase, tuple[Meaning, frozenset[str]]] = {
            phrase: (_NO_MEANING, kinds) for phrase, kinds in listed.items()
        }
        of_meaning = {meaning: self.kinds_of(meaning) for meaning in set(lexicon.phrases.values())}
        for phrase, meaning in lexicon.phrases.items():
            kinds = of_meaning[meaning].union(listed.get(phrase, ()))
            self._senses[phrase] = (meaning, kinds or listed.get(phrase[-1:], frozenset({Kind.UNKNOWN})))
        self._index = PhraseIndex(self._senses)
        self._known = {word for phrase in self._senses for word in phrase}
        self._slipped = defaultdict(set)
        for (name, *others), meaning in lexicon.phrases.items():
            for slip in _slips(name) if meaning.findings and not others else ():
                self._slipped[slip].add(name)
        self._fillers = lexicon.file.fillers | {
            phrase[0] for phrase, kinds in listed.items() if len(phrase) == 1 and Kind.FILLER in kinds
        }

    def kinds_of(self, meaning: Meaning) -> frozenset[str]:
        senses = {
            Kind.FINDING: meaning.findings,
            Kind.TREATMENT: any(map(self.lexicon.is_treatment, meaning.findings)),
            Kind.DISEASE: not all(map(self.lexicon.is_treatment, meaning.findings)),
            Kind.ANATOMY: meaning.anatomy,
            Kind.PART: meaning.anatomy or set(meaning.locations) - SIDES.keys(),
            Kind.SIDE: SIDES.keys() & meaning.locations,
            Kind.MODIFIER: meaning.modifiers,
            Kind.AFFIRMING: set(meaning.modifiers).intersection(self.lexicon.file.affirming_modifiers),
            Kind.DESCRIPTOR: meaning.descriptors,
        }
        return frozenset[str](kind for kind, named in senses.items() if named).union(meaning.cues)

    def __call__(self, text: str, span: Span) -> list[Token]:
        """The tokens of one sentence, without its fillers."""
        matches = list(_WORD.finditer(text, *span))
        words = [self._spelt(match) for match in matches]
        phrases = {start: (stop, sense) for start, stop, sense in self._index.find(words, self._fillers)}
        tokens, at = [], 0
        while at < len(words):
            if at in phrases:
                stop, (meaning, kinds) = phrases[at]
                token = Token(matches[at].start(), matches[stop - 1].end(), " ".join(words[at:stop]), kinds, meaning)
            else:
                stop, token = at + 1, self._unlisted(matches[at], words[at])
            if stop > at + 1 and words[at] in _AUXILIARIES:
                tokens.append(Token(*matches[at].span(), words[at], frozenset({Cue.VERB})))
                token.start = matches[at + 1].start()
            if Kind.FILLER not in token.kinds or token.kinds - {Kind.FILLER, Cue.PERSISTENCE}:
                tokens.append(token)
            if token.text == "?" and text[token.start - 1 : token.start].isalpha():  # "Scar? Tumor?"
                tokens.append(Token(token.end, token.end, ",", frozenset({Cue.COMMA})))
            at = stop
        self._share_heads(tokens)
        _confine_cues(tokens, words)
        return self._with_ratio_read(_with_compounds_joined(_with_exclusions_joined(tokens)))

    def _spelt(self, match: re.Match[str]) -> str:
        if group := match.lastgroup:
            return {"no": "none", "yes": "yes", "maybe": "±", "number": ANY_NUMBER}.get(group, f"<{group}>")
        word = self.lexicon.file.spellings.get(match[0].lower(), match[0].lower())
        return word if word in self._known or len(word) < _SHORTEST_MENDED else self._mended(word)

    def _mended(self, word: str) -> str:
        """An unknown word's American spelling, or the finding's name that it is one slip of the keys from."""
        if (american := _BRITISH.sub(lambda letter: "z" * (letter[0] == "s"), word)) in self._known:
            return american
        meant = {name for slip in _slips(word) for name in self._slipped.get(slip, ())}
        return get_close_matches(word, meant, 1, 0)[0] if meant and word not in english_words() else word

    def _unlisted(self, match: re.Match[str], word: str) -> Token:
        token = Token(*match.span(), match[0].lower(), frozenset({Kind.UNKNOWN}))
        if match["measurement"]:
            scale = 10 if match["unit"][0] in "cC" else 1
            values = (_value(number) for number in re.findall(_NUMBER, match["measurement"], re.IGNORECASE))
            token.kinds, token.values = frozenset({Kind.MEASUREMENT}), tuple(round(v * scale, 2) for v in values)
        elif match["level"]:  # The lexicon says which part of the spine "T8" is.
            token.meaning = self.lexicon.meaning(match[0])
            token.kinds = self.kinds_of(token.meaning) | {Kind.LEVEL if match[0][0].isalpha() else Kind.ORDINAL}
        elif match["number"] or word in vocabulary().numbers:
            token.kinds = frozenset({Kind.NUMBER})
        elif match["aside"]:
            token.kinds = frozenset({Cue.COMMA, Cue.BREAK})
        elif word in self._fillers:
            token.kinds = frozenset({Kind.FILLER})
        elif kind := next((kind for kind, form in vocabulary().forms.items() if form.fullmatch(word)), None):
            token.kinds = frozenset({kind})
        return token

    def _share_heads(self, tokens: Sequence[Token]) -> None:
        """In "upper and lower lobes" and "pleural or pericardial effusion", the last word ends both phrases."""
        for at, (token, link) in enumerate(pairwise(tokens)):
            if link.has(Cue.AND, Cue.OR, Cue.COMMA) or link.text == "to":
                for later in tokens[at + 2 : at + 9]:
                    *others, head = later.text.split()
                    meaning = self.lexicon.phrases.get((*token.text.split(), head), _NO_MEANING)
                    is_repeated = others == [token.text] and later.has(Kind.FINDING)  # "The lung and lung abscess"
                    if others and meaning.concepts and not (token.has(Kind.FINDING) or is_repeated):
                        token.meaning, token.kinds = meaning, self.kinds_of(meaning)
                    if others or later.has(Kind.FINDING, Cue.ARTICLE, Cue.VERB, Cue.PREPOSITION, *ASSERTING):
                        break

    def _with_ratio_read(self, tokens: list[Token]) -> list[Token]:
        """A cardiothoracic ratio, or a heart's width beside the chest's, becomes the word that it means."""
        for at, token in enumerate(tokens):
            limit = token.meaning.anatomy and self.lexicon.anatomy[token.meaning.anatomy[0]].ratio_limit
            rest = list(takewhile(lambda other: not other.has(Kind.FINDING), tokens[at + 1 : at + 12])) if limit else []
            numbers = [other for other in rest if other.has(Kind.MEASUREMENT, Kind.NUMBER) or other.text == "half"]
            is_pair = len(numbers) == 2 and any(other.text.startswith(("thora", "chest")) for other in rest)
            numbers = numbers if is_pair else numbers[: token.has(Kind.RATIO)]
            if limit and (ratio := _ratio(" ".join(number.text for number in numbers).replace("half", "0.5"))):
                said = rest[: rest.index(numbers[-1]) + 1]
                said += takewhile(lambda other: other.text in _PERCENT, rest[len(said) :])
                ratio += sum(0.001 * (word.has(Kind.OVER) - word.has(Kind.UNDER)) for word in said)
                # A writer who calls a heart near the limit normal has allowed for the projection.
                allowance = _DOUBTFUL_RATIO * any(other.has(Cue.NORMAL) for other in tokens)
                verdict = "normal" if ratio <= limit + allowance else "enlarged"
                meaning, kinds = self._senses.get((verdict,), (_NO_MEANING, frozenset({Kind.UNKNOWN})))
                word = Token(said[0].start, said[-1].end, verdict, kinds - {Kind.ABNORMAL}, meaning)
                return [*tokens[: at + 1], word, *tokens[at + 1 + len(said) :]]
        return tokens


def _with_compounds_joined(tokens: Sequence[Token]) -> list[Token]:
    """Two findings side by side are one thing with both names: "cannonball metastases"."""
    joined: list[Token] = []
    for token in tokens:
        if joined and token.has(Kind.FINDING) and joined[-1].has(Kind.FINDING) and token.start - joined[-1].end == 1:
            first = joined.pop()
            senses: Any = (tuple(dict.fromkeys(both)) for both in map(add, first.meaning[:4], token.meaning[:4]))
            meaning = Meaning(*senses)
            is_adjective = first.text.endswith(("ic", "al", "ous"))  # Two nouns may be two statements with no stop.
            kinds = first.kinds.union(token.kinds, [] if is_adjective else [Kind.JOINED])
            token = Token(first.start, token.end, f"{first.text} {token.text}", kinds, meaning)
        joined.append(token)
    return joined


def _with_exclusions_joined(tokens: Sequence[Token]) -> list[Token]:
    """However it is worded, that something cannot be excluded is one hedge: "it is not possible to rule out"."""
    joined: list[Token] = []
    for token in tokens:
        lead = list(takewhile(lambda other: not other.has(Kind.FINDING, Cue.COMMA, Cue.STOP), reversed(joined[-5:])))
        denials = (
            [other for other in lead if other.has(Cue.NEGATION, Kind.INABILITY)] if token.has(Kind.EXCLUSION) else []
        )
        if denials:
            del joined[joined.index(denials[-1]) :]
            token = Token(denials[-1].start, token.end, "not excluded", frozenset({Cue.HEDGE}))
        joined.append(token)
    return joined


def _confine_cues(tokens: Sequence[Token], words: Sequence[str]) -> None:
    """Some words are cues only of some things: an expanded rib is not an expanded lung."""
    for token in tokens:
        subjects = token.has(*_CONFINED) and vocabulary().subjects.get(token.text.rpartition(" ")[2])
        if subjects and subjects.isdisjoint(words):
            token.kinds = token.kinds - _CONFINED or frozenset({Kind.UNKNOWN})


def _slips(word: str) -> set[str]:
    """The word, and the word less each letter. Two words that share one of these differ by a letter or a swap."""
    return {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}


def _value(number: str) -> float:
    if number[-1].isdigit():
        return float(number.replace(",", "."))
    whole, _, tenths = " ".join(number.lower().split()).replace("and a half", "point five").partition(" point ")
    values = vocabulary().numbers
    return sum(values[word] for word in re.split("[ -]", whole)) + values.get(tenths, 0) / 10


def _ratio(text: str) -> float | None:
    """Of "0.45", "45" or "14/31"."""
    heart, *chest = (float(part.replace(",", ".")) for part in re.findall(r"\d+(?:[.,]\d+)?", text) or ["0"])
    ratio = heart / (chest[0] or 1) if chest else heart / 100 if heart > 1 else heart
    return ratio if 0.2 < ratio < 1 else None


def levels_in(tokens: Sequence[Token]) -> Iterator[str]:
    """The ribs and vertebrae that the tokens number: "5", "T8"."""
    for token in tokens:
        if token.has(Kind.LEVEL):
            yield re.sub("[-H]", "", token.text.upper())
        elif token.has(Kind.ORDINAL):
            yield str(vocabulary().numbers.get(token.text) or token.text[:-2])
