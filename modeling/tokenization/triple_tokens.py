"""Triples as text and as token sequences, and back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, Literal

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import POSITIVE, Relation, Triple
from cxr_report.modeling.tokenization.special_tokens import SEP
from cxr_report.modeling.tokenization.words import WordTokenizer

Spelling = Literal["words", "compact"]
"""How a left effusion is written.

words, as in the first paper: `pleural effusion STATUS present [SEP] pleural effusion LOCATED_AT left [SEP]`
compact, one token a triple:  `<pleural effusion|STATUS|present> <|LOCATED_AT|left>`
"""
_TRIPLE = re.compile(rf"(.+?) ({'|'.join(Relation)}) (.+)")


class TripleTokenizer(WordTokenizer):
    """The tokenizer of a model that reads or writes triples. Its setting is `spelling`."""

    @property
    def spelling(self) -> Spelling:
        return self.init_kwargs.get("spelling", "compact")

    def triple_words(self, triples: str | Iterable[Sequence[str]]) -> list[str]:
        return spell(read_triples(triples, self.spelling), self.spelling)


def triples_by_study(given: Any) -> list[Any]:
    """One study's triples, or a list with each study's, as the latter."""
    if isinstance(given, str):
        return [given]
    listed = list(given)
    first = listed[0] if listed else ()
    is_triple = isinstance(first, list | tuple) and bool(first) and isinstance(first[0], str)
    return [listed] if is_triple or not listed else listed


def triples_text(triples: Iterable[Triple]) -> str:
    """As in "pleural effusion STATUS present; pleural effusion LOCATED_AT left"."""
    return "; ".join(map(" ".join, triples))


def read_triples(given: str | Iterable[Sequence[str]], spelling: Spelling) -> list[Triple]:
    """From text as `triples_text` writes it, or from rows. Compact tokens are the lexicon's, so synonyms are mapped."""
    if isinstance(given, str):
        check_text(given, "the triples")
        rows: list[Sequence[str]] = []
        for statement in filter(None, (" ".join(part.split()) for part in re.split(r"[;\n]", given))):
            rows.append(match.groups() if (match := _TRIPLE.fullmatch(statement)) else ())
    else:
        rows = list(given)
    if not all(len(row) == 3 and row[1] in Relation.__members__ for row in rows):
        raise InputError(
            'Write triples as HEAD RELATION TAIL, joined by "; ", as in "pleural effusion STATUS present". '
            f"The relations are {', '.join(Relation)}. `cxr_report.annotate(text).triples` gives a report's."
        )
    name = default_lexicon().normalise if spelling == "compact" and isinstance(given, str) else str
    return [Triple(name(head), Relation(relation), name(tail)) for head, relation, tail in rows]


def in_order(triples: Iterable[Triple]) -> list[Triple]:
    """One order for one set of facts: positive findings first, each subject's status before its attributes."""
    unique = set(triples)
    positive = {head for head, relation, tail in unique if relation == Relation.STATUS and tail in POSITIVE}
    return sorted(unique, key=lambda t: (t.subject not in positive, t.subject, t.relation != Relation.STATUS, t))


def spell(triples: Iterable[Triple], spelling: Spelling) -> list[str]:
    if spelling == "words":
        return [word for triple in in_order(triples) for word in (*" ".join(triple).split(), SEP)]
    tokens = []
    for subject, group in groupby(in_order(triples), key=lambda triple: triple.subject):
        facts = list(group)
        status = facts.pop(0).tail if facts[0].relation == Relation.STATUS else None
        tokens.append(f"<{subject}|STATUS|{status}>" if status else f"<{subject}||>")
        tokens += [f"<|{fact.relation}|{fact.attribute}>" for fact in facts]
    return tokens


def parse(tokens: Sequence[str], spelling: Spelling) -> list[Triple]:
    """The well-formed triples among any tokens."""
    return list(dict.fromkeys(_parse_words(tokens) if spelling == "words" else _parse_compact(tokens)))


def _parse_words(tokens: Sequence[str]) -> Iterator[Triple]:
    for _, group in groupby(tokens, key=lambda token: token == SEP):
        words = list(group)
        places = [index for index, word in enumerate(words) if word in Relation.__members__]
        if len(places) == 1 and 0 < (at := places[0]) < len(words) - 1:
            yield Triple(" ".join(words[:at]), Relation(words[at]), " ".join(words[at + 1 :]))


def _parse_compact(tokens: Sequence[str]) -> Iterator[Triple]:
    subject = ""
    for token in tokens:
        if token.startswith("<") and token.count("|") == 2:
            named, relation, attribute = token[1:-1].split("|")
            subject = named or subject
            if subject and relation in Relation.__members__:
                yield Triple.about(subject, Relation(relation), attribute)
