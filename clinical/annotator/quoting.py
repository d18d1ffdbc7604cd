"""The writer's own words, for whatever a fact's fields cannot restate."""

import re
from collections.abc import Iterator, Sequence, Set
from itertools import dropwhile, pairwise

from cxr_report.clinical.annotator.details import content_words
from cxr_report.clinical.annotator.grammar import Matcher, symbols_of
from cxr_report.clinical.annotator.mentions import Mention
from cxr_report.clinical.annotator.results import Role
from cxr_report.clinical.annotator.segments import Segment, noun_phrase
from cxr_report.clinical.annotator.tokens import ASSERTING, Token
from cxr_report.clinical.facts import ADVICE, Change, Fact, Placement
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind

_BEFORE_CLAUSE = {"COMMA", "AND", "BREAK", "COLON"}
_NOW = re.compile(r" (?:now|today|again|incidental|well|clearly|patient)\b|,? as expected", re.IGNORECASE)
"""These make no token, but a quotation that ends before one is cut short: "there is now"."""


def foreign_tokens(mention: Mention, is_significant: bool) -> list[Token]:
    """The words of a mention's statement that the grammar does not know to be harmless beside such a finding."""
    read = {"READ", "READ_IF_SIGNIFICANT"} if is_significant else {"READ"}
    in_clauses = {token for segment in [mention.segment, *mention.passage] if segment.role for token in segment.tokens}

    def is_foreign(token: Token) -> bool:
        if token.has(*ASSERTING) or (token.cue and token.cue.is_idle_cue):
            return token.is_idle_cue or not token.has(*ASSERTING)
        symbols = symbols_of(token)
        is_denied = token.has(Kind.MISPLACED) and token.cue is not None
        return not is_denied and (read.isdisjoint(symbols) or (not is_significant and "SIGNIFICANT_ONLY" in symbols))

    return [token for token in mention.details if token not in in_clauses and is_foreign(token)]


def with_own_words(fact: Fact, mention: Mention, foreign: Sequence[Token], text: str) -> Fact:
    """The fact with the words that a restatement must keep: beside its name if they stand there, or else quoted."""
    if fact.is_named and _is_tangled(fact, mention):
        mention.passage += (segment for segment in mention.segment.statement if segment.role == Role.TECHNIQUE)
        tokens = _in_order(mention.passage)
        return fact._replace(essentials=content_words(tokens), quote=_quote(tokens, text, {"LEAD_IN"}))
    tokens = _in_order(mention.passage)
    needs_place = not fact.places and not fact.position
    kept = [
        token
        for token in (mention.details if fact.is_named else tokens)
        if token in foreign
        or token.has(Kind.TELLING)
        or (needs_place and token.has(Kind.STRUCTURE) and not token.has(Kind.DIRECTION, Kind.PART, Kind.DEVICE))
        or (needs_place and token.has(Kind.INNER) and not mention.token.has(Kind.DESCRIPTOR))
        or (not fact.is_named and "ESSENTIAL" in symbols_of(token))
    ]
    lead = noun_phrase(mention.segment.body, mention.token)[0]
    adjectives = [
        t
        for t in kept
        if (t in lead or (t.has(Kind.TELLING) and not t.has(*Change))) and not (t.meaning.concepts or t.cue is t)
    ]
    own = (text[token.start : token.end] for token in adjectives)
    words = " ".join(word if word.isupper() and len(word) < 5 and not text.isupper() else word.lower() for word in own)
    is_half = any(text[t.end : t.end + 1] == "-" and lead and t is not lead[-1] for t in adjectives[-1:])
    if is_half or words.endswith("ly"):
        adjectives, words = [], ""  # Half of "re-expansion" or of "obliquely oriented" cannot stand alone.
    is_phrased = len(adjectives) == len(kept) and _can_be_phrased(fact, mention)
    # A conclusion's doubt is phrased with its link.
    skipped = {"LEAD_IN", "DOUBT", "HEDGE"} if mention.sign else {"LEAD_IN"}
    skipped = {*_BEFORE_CLAUSE, "STOP"} if fact.name == ADVICE else skipped
    is_inner = any(token.has(Kind.SIDE) and token.start < first.start for token in lead for first in adjectives[:1])
    return fact._replace(
        essentials=content_words(kept),
        quote="" if is_phrased else _quote(tokens, text, skipped),
        wording=(*fact.wording, ("sort" if is_inner else "adjectives", words)) if words else fact.wording,
    )


def _is_tangled(fact: Fact, mention: Mention) -> bool:
    """Whether its words, with any remark on the technique, say more than its fields do or say it of another time."""
    remarks = _in_order([segment for segment in mention.segment.statement if segment.role == Role.TECHNIQUE])
    tokens = sorted({mention.token, *mention.details, *remarks}, key=lambda token: token.start)
    matcher = Matcher(tuple(map(symbols_of, tokens)))
    if matcher.stops("TANGLED") or (not fact.change and matcher.stops("COMPARING")):
        return True
    if _is_put_down_to_treatment(mention) or _follows_pair(mention):
        return True
    if fact.is_positive and _may_share_change(mention):
        return True
    if fact.is_positive and not fact.side and any(token.has(Kind.SIDE) for token in remarks):
        return True  # Only the procedure gives the side in "after right thoracentesis, the effusion is smaller".
    if fact.is_positive and mention.segment.follows(Cue.OR, Cue.VERSUS) and not mention.sign:
        return True  # In "atelectasis or infiltrate", one of the two is surely there.
    if fact.is_positive and any(token.cue is token and token.has(Cue.ABSENCE) for token in tokens):
        return True  # "It is not seen on the supine view"
    # What is said once for two mentions may not suit both: "two nodules, one in each lung".
    lacks_level = not fact.levels and any(token.has(Kind.ORDINAL) for token in tokens)
    is_reversed = mention.model and fact.is_positive and not (mention.model.is_positive or fact.side)
    is_reversed = is_reversed and bool(content_words(mention.segment.body))  # "But there is now" is best phrased.
    is_split = (
        mention.model and fact.change and len(mention.model.sides) > 1
    )  # "Larger on the left, stable on the right"
    return bool(mention.model and ("multiple" in fact.modifiers or lacks_level or is_reversed or is_split))


def _is_put_down_to_treatment(mention: Mention) -> bool:
    """Whether it is a treatment that is said of another finding: "the blunting is postsurgical"."""
    if not mention.token.has(Kind.TREATMENT) or mention.token in (subject := mention.segment.subject):
        return False
    return any(token.has(Kind.FINDING) and not token.has(Kind.TREATMENT) for token in subject)


def _follows_pair(mention: Mention) -> bool:
    """Whether it may be concluded from either of two findings: "opacity with shift, due to plugging"."""
    sign = mention.sign and mention.sign.segment
    return sign is not None and sign in mention.segment.statement and _is_added(sign)


def _is_added(segment: Segment) -> bool:
    """Whether it joins another finding to the one before, in one clause."""
    is_listed = segment.follows(Cue.AND) and not segment.has(Cue.VERB)
    return segment.follows(Cue.WITH) or bool(is_listed and segment.previous and segment.previous.has(Kind.FINDING))


def _may_share_change(mention: Mention) -> bool:
    """Whether a word of change may be of two findings: "worsening edema and effusions", "and effusions, as before"."""
    segment = mention.segment
    if not (segment.previous and _is_added(segment)) or segment.has(*Change):
        return False
    is_said_later = any(each.has(*Change) and each.follows(Cue.COMMA) for each in mention.passage)
    opening = segment.previous.body[:2] if segment.follows(Cue.AND) else []
    leads = [token for token in opening if token.has(Change.NEW, Change.LARGER, Change.SMALLER)]
    return is_said_later or any(segment.is_bare or "CHANGE_NOUN" in symbols_of(token) for token in leads)


def _can_be_phrased(fact: Fact, mention: Mention) -> bool:
    """Whether its fields tell all. They do not for a tube that is out of place, or for a size among several."""
    sizes = [token for token in mention.details if token.values and {*token.values} & {*fact.measurements}]
    is_gone = fact.change == Change.RESOLVED and not any(
        t.has(Change.RESOLVED) for t in [mention.token, *mention.details]
    )
    is_compared = fact.greater is not None and mention.token not in mention.segment.subject
    if fact.position:
        return fact.position.placement == Placement.SATISFACTORY
    is_difference = any(one.text == "by" and other in sizes for one, other in pairwise(mention.details))
    return fact.is_named and len(sizes) < 2 and not is_difference and not (is_gone or is_compared)


def with_statements_quoted(read: Sequence[tuple[Mention, Fact]], text: str) -> list[Fact]:
    """The facts, of which all in one statement share a quote if any needs one. Part of a statement may mislead.

    A statement is a clause, with every other that describes the same finding or draws a conclusion from it.
    """
    statement_of: dict[Segment, set[Segment]] = {}
    stated = [(mention, fact) for mention, fact in read if fact.name != ADVICE and fact.is_news]
    for mention, _ in stated:
        parts = [*mention.passage, *(mention.sign.passage if mention.sign else ())]
        joined = {each for part in parts for segment in part.statement for each in statement_of.get(segment, [segment])}
        statement_of |= dict.fromkeys(joined, joined)
    told = {segment for mention, _ in stated for segment in mention.passage}
    weighty = {mention.segment for mention, fact in stated if fact.importance}
    quotes: dict[Segment, str] = {}
    for mention, fact in stated:
        # A conclusion of a few words can follow its sign's phrase.
        is_short = mention.sign and len(mention.passage) == 1 and not mention.segment.has(Cue.VERB, Cue.PREPOSITION)
        is_short = is_short and not (_follows_pair(mention) or mention.segment.follows(Kind.CAUSAL) or fact.position)
        is_weighty = not weighty.isdisjoint((mention.segment, (mention.sign or mention).segment))
        if fact.quote and is_weighty and not is_short and mention.segment not in quotes:
            segments = sorted(statement_of[mention.segment], key=lambda segment: segment.tokens[0].start)
            quotes |= dict.fromkeys(segments, ". ".join(_clauses(segments, told, text)))
    return [
        fact._replace(quote=quotes.get(mention.segment, fact.quote)) if fact.name != ADVICE and fact.is_news else fact
        for mention, fact in read
    ]


def _clauses(segments: Sequence[Segment], told: Set[Segment], text: str) -> Iterator[str]:
    """The text of each unbroken run of segments, without the harmless parts at its ends that no fact is `told` by."""
    breaks = [at for at, segment in enumerate(segments) if not at or segment.previous is not segments[at - 1]]
    for start, stop in pairwise([*breaks, len(segments)]):
        run = segments[start:stop]
        needed = (s in told or not s.role or (s.role == Role.HEADING and s.has(Kind.SIDE)) for s in run)
        if kept := [at for at, is_needed in enumerate(needed) if is_needed and run[at].body]:
            cuts = [0, *(at for at in range(1, len(run)) if _is_apart(run[at - 1], run[at])), len(run)]
            run = run[max(at for at in cuts if at <= kept[0]) : min(at for at in cuts if at > kept[-1])]
            is_linked = start or run[0].follows(Cue.CONCLUSION, Cue.SUGGESTION)
            is_linked = is_linked or (run[0].follows(Cue.WITH) and not run[0].previous)
            quoted = _quote(_in_order(run), text, _BEFORE_CLAUSE if is_linked else {"LEAD_IN"})
            if run[0].role == Role.HEADING:
                heading, _, rest = quoted.partition(": ")
                quoted = f"{heading.capitalize()} {rest[:1].lower()}{rest[1:]}".strip()
            yield quoted[:1].upper() + quoted[1:] if start else quoted


def _is_apart(first: Segment, second: Segment) -> bool:
    """Whether either can be quoted without the other. What follows "and" may share a subject, or a denial."""
    begins_advice = second.role == Role.RECOMMENDATION and second is second.clause[0]
    if {first.role, second.role} == {Role.NORMAL, None} and (second if first.role else first).follows(Kind.AFTER):
        return False  # "No pneumothorax after biopsy of the nodule"
    if second.role == Role.NORMAL and second.follows(Cue.WITH) and not first.role:
        return False
    if second.follows(Cue.STOP) or first.role == Role.HEADING or begins_advice:
        return True
    goes_on = not second.role and any(segment.has(Cue.NEGATION) for segment in first.clause)
    is_joined = second.follows(Cue.AND, Cue.OR, Cue.COLON) and not any(t.has(Cue.ARTICLE) for t in second.body[:1])
    return not (goes_on or is_joined or second.clause is first.clause)


def _in_order(segments: Sequence[Segment]) -> list[Token]:
    return sorted({token for segment in segments for token in segment.tokens}, key=lambda token: token.start)


def _quote(tokens: Sequence[Token], text: str, skipped: Set[str]) -> str:
    """The text of some tokens, without the `skipped` symbols before it ("there is a") or an "is seen" after it."""

    def is_skipped(token: Token) -> bool:
        return not skipped.isdisjoint(symbols_of(token)) and "CIRCUMSTANTIAL" not in symbols_of(token)

    tokens = list(dropwhile(is_skipped, tokens)) or list(tokens)
    while len(tokens) > 1 and (tokens[-1].has(Kind.PURPOSE) or (_only_reports(tokens) and "LEAD_IN" in skipped)):
        tokens.pop()
    # A cue may stand in an earlier segment, as the "no" of a list does.
    start = min(tokens[0].start, tokens[0].cue.start if tokens[0].cue and "DOUBT" not in skipped else len(text))
    now = _NOW.match(text, tokens[-1].end)
    quoted = " ".join(text[start : now.end() if now else tokens[-1].end].split()).rstrip(":")
    return quoted + ")" * (quoted.count("(") > quoted.count(")"))


def _only_reports(tokens: Sequence[Token]) -> bool:
    """Whether the last token is part of a plain "is seen", or is the "may" of a conclusion that follows."""
    is_plain = not any(token.has(Cue.NEGATION) or token.cue is token for token in tokens[-4:])
    is_plain = is_plain and not tokens[-2].text.endswith("ly") and not tokens[-1].text.startswith("the ")
    is_modal = tokens[-1].has(Cue.DOUBT, Cue.HEDGE)
    return is_plain and (is_modal or tokens[-1].kinds <= {Cue.VERB, Kind.OBSERVED, Cue.STOP, Kind.REFERENCE, Cue.COMMA})
