"""Triples as token sequences, and back."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Literal

from cxr_report.clinical.schema import POSITIVE, Relation, Triple
from cxr_report.modeling.common.vocabulary import SEP

Spelling = Literal["words", "compact"]
"""How a left effusion is written.

words, as in the first paper: `pleural effusion STATUS present [SEP] pleural effusion LOCATED_AT left [SEP]`
compact, one token a triple:  `<pleural effusion|STATUS|present> <|LOCATED_AT|left>`
"""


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
