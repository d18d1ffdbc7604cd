"""A sentence's tokens to segments: the stretches between its commas, conjunctions and other links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from cxr_report.clinical.annotator.grammar import symbols_of
from cxr_report.clinical.annotator.results import Role
from cxr_report.clinical.annotator.tokens import ASSERTING, Token
from cxr_report.clinical.facts import Change
from cxr_report.clinical.lexicon import Lexicon, Meaning
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind

_NOUNS = (Kind.PART, Kind.STRUCTURE, Kind.UNKNOWN, Kind.FINDING, Kind.DEVICE)
_NO_NOUNS = (Kind.DESCRIPTOR, Kind.DESCRIPTION, Kind.DIRECTION)
_PHRASE_ENDS = (Cue.PREPOSITION, Cue.VERB, Kind.OBSERVED, Cue.NORMAL, *ASSERTING)


@dataclass(eq=False, slots=True)
class Segment:
    """Attributes:
    link: The tokens that join it to the segment before.
    start: The position of its body's first token in the sentence.
    role: What the grammar made of the clause that it is in. None for one that states something.
    clause: The segments of that clause.
    statement: The segments that it must be read with. A sentence has several statements where each could stand alone.
    """

    link: list[Token]
    body: list[Token]
    start: int
    previous: "Segment | None"
    role: Role | None = None
    clause: list["Segment"] = field(default_factory=list)
    statement: list["Segment"] = field(default_factory=list)

    @property
    def tokens(self) -> list[Token]:
        return self.link + self.body

    @property
    def subject(self) -> list[Token]:
        """What stands before its verb, or before a cue such as "not" that does for one."""
        ends = (at for at, token in enumerate(self.body) if token.has(Cue.VERB, *(ASSERTING if at else ())))
        return self.body[: next(ends, None)]

    @property
    def is_bare(self) -> bool:
        """Whether it only adds a finding's name to the segment before: "and atelectasis"."""
        is_added = len(self.link) == 1 and self.follows(Cue.AND, Cue.WITH)
        return is_added and all(token.has(Kind.FINDING, Kind.TELLING) for token in self.body)

    def has(self, *kinds: str) -> bool:
        return any(token.has(*kinds) for token in self.body)

    def follows(self, *kinds: str) -> bool:
        return any(token.has(*kinds) for token in self.link)

    def leader(self) -> "Segment | None":
        """The segment whose subject this one shares, if it has none: "the aorta is tortuous and calcified"."""
        segment: Segment | None = self
        while segment and not any(token.has(*_NOUNS) and not token.has(Kind.DESCRIPTOR) for token in segment.subject):
            segment = segment.previous
        return None if segment is self else segment

    def conjuncts(self) -> Iterator["Segment"]:
        """The earlier segments that share its predicate: "effusion and atelectasis have resolved"."""
        verb = next((token.text.split()[0] for token in self.body if token.has(Cue.VERB)), "")
        plural = not verb.endswith("s") and not (self.follows(Cue.COMMA) and self.previous and not self.previous.link)
        segment, closed = self, self.follows(Cue.OR, Cue.VERSUS) or (self.follows(Cue.AND) and plural)
        while closed and segment.follows(Cue.AND, Cue.OR, Cue.VERSUS, Cue.COMMA) and (earlier := segment.previous):
            is_complete = earlier.has(Cue.VERB, Cue.NORMAL, Cue.PERSISTENCE, *ASSERTING)
            if is_complete or earlier.follows(Cue.WITH) or segment.follows(Cue.STOP):
                return
            yield (segment := earlier)


def split_segments(tokens: Sequence[Token]) -> list[Segment]:
    segments = [Segment([], [], 0, None)]
    for position, token in enumerate(tokens):
        is_link = "LINK" in symbols_of(token)
        if segments[-1].body and (is_link or token.has(Kind.OPENER)):
            segments.append(Segment([], [], position, segments[-1]))
        (segments[-1].link if is_link else segments[-1].body).append(token)
        segments[-1].start += is_link
    for segment in segments:
        segment.statement = segment.previous.statement if segment.previous and not _stands_alone(segment) else []
        segment.statement.append(segment)
    return segments


def _stands_alone(segment: Segment) -> bool:
    """Whether it begins a whole clause with a subject of its own, after another: "and the heart is enlarged"."""
    has_subject = any(token.has(Kind.PART, Kind.STRUCTURE, Kind.FINDING) for token in segment.subject)
    is_whole = (has_subject and segment.has(Cue.VERB)) or any(token.text == "there" for token in segment.link)
    after_clause = segment.previous and any(earlier.has(Cue.VERB) for earlier in segment.previous.statement[-6:])
    is_joined = (segment.follows(Cue.AND) and after_clause) or any(token.text == ";" for token in segment.link)
    return is_whole and is_joined


def noun_phrase(tokens: Sequence[Token], token: Token) -> tuple[list[Token], list[Token]]:
    """The tokens just before one and just after it, up to a preposition, a verb or a cue."""
    at = tokens.index(token)
    before, after = (
        list(takewhile(lambda other: not other.has(*_PHRASE_ENDS) or other.has(Kind.FINDING, Kind.PART), side))
        for side in (reversed(tokens[:at]), tokens[at + 1 :])
    )
    article = next((index for index, other in enumerate(before) if other.has(Cue.ARTICLE)), len(before))
    return before[article::-1], after


def name_descriptors(segments: Sequence[Segment], lexicon: Lexicon) -> None:
    """Turn each descriptor that has its anatomy into the finding that they name: "the heart is enlarged"."""
    named = [
        (segment, token, found)
        for segment, following in zip(segments, [*segments[1:], None], strict=True)
        for token in segment.body
        if token.has(Kind.DESCRIPTOR) and (found := _finding(token, *_described(token, segment, following), lexicon))
    ]
    for segment, token, meaning in named:
        is_named = segment.previous and any(other.meaning == meaning for other in segment.previous.body)
        if is_named and token.has(*Change) and not segment.has(Kind.PART, Kind.SIDE):
            continue  # "The heart is enlarged, increased from before"
        # "The heart is increased in size" only names a finding, and "has increased" also compares.
        compares = token.text.endswith("er") or any(other.text in ("has", "have") for other in segment.body)
        kept = token.kinds.intersection([Cue.ASIDE, *(Change if compares else ())])
        token.meaning, token.kinds = meaning, kept | {Kind.FINDING, Kind.DESCRIPTOR}


def _described(token: Token, segment: Segment, following: Segment | None) -> tuple[list[list[Token]], bool]:
    """The phrases that a descriptor may speak of, likeliest first, and whether one of them has a noun."""

    def nouns(tokens: Sequence[Token]) -> list[Token]:
        named = (other for other in tokens if other.has(*_NOUNS) and not other.text.startswith(("postop", "postsurg")))
        return [other for other in named if other.places or not other.has(*_NO_NOUNS)]

    def subjects(own: Segment) -> list[Token]:
        heads = (
            takewhile(lambda other: other.text == "of" or not other.has(Cue.PREPOSITION), each.subject)
            for each in (own, *own.conjuncts())
        )
        return nouns([other for head in heads for other in head])

    before, after = map(nouns, noun_phrase(segment.body, token))
    if following and following.follows(Cue.AND, Cue.OR) and after and after[-1].text.endswith(("al", "ar")):
        after += [
            other for other in following.subject if other.has(Kind.FINDING)
        ]  # "Large hilar and apical granulomas"
    if after:  # "Enlarged hilar nodes". In "large mediastinal mass" it only describes another finding.
        return [] if any(other.has(Kind.FINDING) for other in after) else [after[-1:], after + before], True
    ahead = segment.body[segment.body.index(token) + 1 :]
    if finding := next((other for other in ahead if other.has(Kind.FINDING)), None):  # Its place is its own.
        ahead = [other for other in ahead[: ahead.index(finding)] if other not in noun_phrase(segment.body, finding)[0]]
    places = [[other] for other in nouns(ahead)]
    is_said_of = token not in segment.subject or "of" in (
        other.text for other in segment.body if other.end < token.start
    )
    if subject := before or (subjects(segment) if is_said_of else []):
        is_named = any(other.has(Kind.FINDING) for other in subject)
        is_adjective = token.has(Kind.MODIFIER, *Change) or token.text.endswith(("ed", "ous", "ent"))
        return [] if is_named else [subject, *([] if is_adjective else places)], True
    if places:
        return places, True
    goes_on = following and following.follows(Cue.AND, Cue.COMMA) and following.body and not segment.has(Cue.VERB)
    is_alike = following and goes_on and following.body[0].has(Kind.DESCRIPTOR, Kind.MODIFIER)
    if following and is_alike and (shared := nouns(following.subject)):
        return [shared], True  # "Dilated and tortuous aorta"
    leader = segment.leader()
    subject = subjects(leader) if leader and not segment.follows(Cue.CONCLUSION, Cue.SUGGESTION) else []
    return [] if any(other.has(Kind.FINDING) for other in subject) else [subject], bool(subject or nouns(segment.body))


def _finding(token: Token, phrases: list[list[Token]], has_noun: bool, lexicon: Lexicon) -> Meaning | None:
    for descriptor in (lexicon.file.descriptors[name] for name in token.meaning.descriptors):
        named = ([descriptor.of.get(place) for other in phrase for place in other.places] for phrase in phrases)
        findings = next(filter(None, (tuple(dict.fromkeys(filter(None, each))) for each in named)), ())
        # "Tortuous" means the aorta only where nothing else is named, while a calcification may be anywhere.
        if not findings and descriptor.alone and not (has_noun and lexicon.findings[descriptor.alone].implied):
            findings = (descriptor.alone,)
        if findings:
            return Meaning(findings, modifiers=(descriptor.modifier,) if descriptor.modifier else ())
    return None
