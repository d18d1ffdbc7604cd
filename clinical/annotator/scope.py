"""Negation, doubt and harmless clauses: what `grammar.yaml` says of each token and each segment of a sentence."""

from collections.abc import Sequence

from cxr_report.clinical.annotator.grammar import GRAMMAR, Matcher, symbols_of
from cxr_report.clinical.annotator.results import Role
from cxr_report.clinical.annotator.segments import Segment
from cxr_report.clinical.annotator.tokens import Token
from cxr_report.clinical.facts import DOUBTS, Certainty
from cxr_report.clinical.lexicon import Meaning
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind

_SAYS: dict[str, Certainty | None] = {certainty.word: certainty for certainty in Certainty} | {"unobserved": None}
_CUES = GRAMMAR["cues"]


def run_on_starts(tokens: Sequence[Token]) -> list[int]:
    """The tokens that begin a sentence with no full stop before it: "no effusion the heart is enlarged"."""
    matcher = Matcher(tuple(map(symbols_of, tokens)))
    ends = matcher.stops("RUN_ON_END")
    return [at for at in range(len(tokens)) if ends >> at & 1 and matcher.matches("RUN_ON_START", at)]


def recast(tokens: Sequence[Token]) -> None:
    """Give another kind to each word whose neighbours show that it does not mean what it usually does."""
    matcher = Matcher(tuple(map(symbols_of, tokens)), lenient=True)
    for row in GRAMMAR["recast"]:
        stops = matcher.stops(row["up_to"])
        for stop, token in enumerate(tokens if stops else (), 1):
            if stops >> stop & 1 and ("then" not in row or matcher.matches(row["then"], stop)):
                token.kinds, token.meaning = frozenset(row["as"].split()), Meaning()


def apply_grammar(tokens: Sequence[Token], segments: Sequence[Segment]) -> None:
    """Give each token the certainty of the cue that reaches it, and each segment the role of its clause."""
    symbols = tuple(map(symbols_of, tokens))
    _apply_cues(tokens, Matcher(symbols, lenient=True))
    matcher, done = Matcher(symbols), -1
    for index, segment in enumerate(segments):
        if segment.start > done:
            done = _match_clause(segments[index:], matcher) - 1


def _apply_cues(tokens: Sequence[Token], matcher: Matcher) -> None:
    """One pass from left to right. A cue within the reach of a denial or a request says nothing more."""
    for at, token in enumerate(tokens):
        if not token.has(*_CUES) or token.certainty in (None, Certainty.ABSENT):
            continue
        row = next(row for kind, row in _CUES.items() if kind in token.kinds)
        says = _SAYS[row["says"]]
        if says == Certainty.POSSIBLE:
            says = next((grade for word, grade in DOUBTS.items() if word in token.kinds), token.certainty)
            says = Certainty.POSSIBLE if says == Certainty.PRESENT else says
        stop = matcher.longest(row["reach"], at + 1) if "reach" in row and not token.has(Kind.FINDING) else at + 1
        reached = list(tokens[at + 1 : stop])
        if not reached and "backward" in row and (token.has(Kind.FINDING) or matcher.matches("TRAILING", at + 1)):
            reached = [token]
        token.reach = reached
        for other in reached:
            other.certainty, other.cue = says, token


def _match_clause(segments: Sequence[Segment], matcher: Matcher) -> int:
    """Mark the longest clause of the grammar that begins with the first segment. Returns where it ends."""
    first = segments[0]
    # "Suggest" may link a conclusion, or open some advice.
    starts = [first.start, *([first.start - 1] if first.follows(Cue.SUGGESTION) else [])]
    is_afresh = first.previous is None or first.previous.role
    afresh = sum(1 << start for start in starts) if is_afresh and not first.follows(Kind.EXCEPTION) else 0
    reaches = {rule: max(matcher.longest(rule, start, afresh) for start in starts) for rule in GRAMMAR["clauses"]}
    rule = max(reaches, key=reaches.__getitem__)
    clause = [segment for segment in segments if segment.start < reaches[rule]]
    row = GRAMMAR["clauses"][rule]
    for segment in clause:
        segment.role, segment.clause = Role(row["role"]), clause
        for token in segment.body if "says" in row else ():
            token.certainty = _SAYS[row["says"]]
    return reaches[rule]
