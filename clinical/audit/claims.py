"""What one section of a report claims."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from cxr_report.clinical.annotator import Annotator, Change, Mention, Placement, Role, Sentence
from cxr_report.clinical.audit.rules import LOBES, PLACES
from cxr_report.clinical.facts import sides_of
from cxr_report.clinical.schema import Importance, Status

# These would be read as a severity or a change, but "slightly larger" may be large, and "persistent" may be larger.
_MISLEADING = re.compile(
    r"\b(?:slight|mild|minimal|moderate|marked|small|large)(?:ly)?"
    r"(?= (?:interval )?(?:(?:in|de)creas|improv|wors|larger|smaller|bigger|better|more|less|progress|regress|reduc))"
    r"|\b(?:persistent|persisting|redemonstrated)\b",
    re.I,
)
_RECENT = re.compile(r"\b(?:acute|active|new|fresh|recent|displaced)\b", re.I)
_QUALIFIED = re.compile(
    r"\b(?:acute\w*|active|new|significant|other\w*|else\w*|additional|further|remain\w+|rest|apart|for|explain|age)\b",
    re.I,
)
_WHOLE_STUDY = re.compile(
    r"(?:an? |essentially |radiographically )*(?:normal|unremarkable|negative|nad|wnl|within normal limits)"
    r"(?: (?:study|radiographs?|films?|x-?rays?|appearances?|findings?|cxr))*\W*",
    re.I,
)
_NO_CHANGE = re.compile(r"\b(?:no|without|little)(?: \w+){0,2} change|\b(?:unchanged|stable)\b", re.I)
_LEVEL = re.compile(
    r"\b(?:(\d\d?)(?:st|nd|rd|th)|([ctl]\d\d?)|(first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh"
    r"|twelfth))\b",
    re.I,
)
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_MOST_QUOTED = 5


@dataclass(eq=False)
class Claim:
    """The mentions of one finding at one side and place, with all their details.

    However long a text is, it has only so many claims, so comparing them takes linear time.

    Attributes:
        settled: It matters less than such a finding usually does, as a healed fracture does.
        narrow: It denies only what is new, acute or of some kind.
        beside: The other findings that its sentences affirm.
        words: How its mentions are written.
        levels: The ribs and vertebrae that its sentences number.
    """

    name: str
    status: Status
    sides: frozenset[str]
    places: frozenset[str]
    settled: bool
    narrow: bool
    importance: Importance = Importance.INCIDENTAL
    modifiers: set[str] = field(default_factory=set)
    sizes: set[float] = field(default_factory=set)
    changes: set[Change] = field(default_factory=set)
    placements: set[Placement] = field(default_factory=set)
    landmarks: set[str] = field(default_factory=set)
    levels: set[str] = field(default_factory=set)
    suggests: set[str] = field(default_factory=set)
    beside: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    advised: bool = False
    sentences: list[str] = field(default_factory=list)

    def add(self, mention: Mention, sentence: str) -> None:
        self.importance = max(self.importance, mention.importance)
        self.modifiers.update(mention.modifiers)
        self.sizes.update(mention.measurements)
        self.changes.update(filter(None, [mention.change]))
        self.suggests.update(mention.suggests)
        if mention.position:
            self.placements.add(mention.position.placement)
            self.landmarks.update(mention.position.landmarks)
        if len(self.sentences) < _MOST_QUOTED and sentence not in self.sentences:
            self.sentences.append(sentence)


class Part:
    """The findings or the impression: what it affirms, and what it denies or calls normal."""

    def __init__(self, text: str, annotator: Annotator) -> None:
        self.text, self.annotator = text, annotator
        annotation = annotator(_MISLEADING.sub(lambda match: " " * len(match[0]), text))
        self.sentences = [self._as_written(sentence) for sentence in annotation.sentences]
        claims: dict[tuple[object, ...], Claim] = {}
        for sentence in self.sentences:
            affirmed = {mention.name for mention in sentence.mentions if mention.is_positive}
            levels = _levels(sentence.text) if affirmed else set()
            recent = bool(_RECENT.search(sentence.text))
            for mention in sentence.mentions:
                key = self._identity(mention, recent)
                claim = claims.get(key) or claims.setdefault(key, Claim(*key))
                claim.add(mention, sentence.text)
                claim.beside |= affirmed - {mention.name}
                claim.levels |= levels
                claim.words.add(text[slice(*mention.span)].lower())
                claim.advised |= bool(sentence.recommendation)
        self.affirmed = [claim for claim in claims.values() if claim.status in (Status.PRESENT, Status.UNCERTAIN)]
        self.denied = [claim for claim in claims.values() if claim.status in (Status.ABSENT, Status.NORMAL)]

    def _as_written(self, sentence: Sentence) -> Sentence:
        lead = re.search(r"(?:[A-Za-z]+ )?$", self.text[max(sentence.start - 16, 0) : sentence.start])
        return sentence._replace(text=f"{lead[0] if lead else ''}{self.text[sentence.start : sentence.end]}")

    def _identity(
        self, mention: Mention, recent: bool
    ) -> tuple[str, Status, frozenset[str], frozenset[str], bool, bool]:
        lexicon = self.annotator.lexicon
        places = [place for place in mention.places if place in PLACES]
        places = [place for place in places if place in LOBES] or places
        is_device = mention.name in lexicon.findings and lexicon.findings[mention.name].device is not None
        settled = (
            mention.is_positive and not is_device and not mention.importance and bool(lexicon.importance(mention.name))
        )
        narrow = not mention.is_positive and (recent or bool(mention.modifiers)) and mention.change != Change.RESOLVED
        sides = sides_of(filter(None, [mention.side])) or sides_of(mention.locations)
        return mention.name, mention.status, sides, frozenset(() if is_device else places[:3]), settled, narrow

    @cached_property
    def calls_normal(self) -> list[str]:
        """Its sentences that call the whole study normal, as "no acute abnormality" does not."""
        return [
            sentence.text
            for sentence in self.sentences
            if sentence.role == Role.NORMAL
            and not _QUALIFIED.search(sentence.text)
            and (_WHOLE_STUDY.fullmatch(sentence.text) or any(map(self._is_general, sentence.mentions)))
        ][:_MOST_QUOTED]

    @cached_property
    def reassurances(self) -> list[str]:
        """Its sentences that deny anything acute, or all of them if none states anything that matters."""
        if all(sentence.importance < Importance.SIGNIFICANT for sentence in self.sentences):
            return [sentence.text for sentence in self.sentences if sentence.role == Role.NORMAL][:_MOST_QUOTED]
        return [
            sentence.text
            for sentence in self.sentences
            if any(map(self._is_general, sentence.mentions))
            and not re.search(r"\b(?:other|else|addit)", sentence.text, re.I)
        ][:_MOST_QUOTED]

    @cached_property
    def reports_no_change(self) -> list[str]:
        """Its sentences that call the whole study unchanged."""
        general = (each for each in self.sentences if not any(mention.is_positive for mention in each.mentions))
        return [sentence.text for sentence in general if _NO_CHANGE.search(sentence.text)][:_MOST_QUOTED]

    def _is_general(self, mention: Mention) -> bool:
        entry = self.annotator.lexicon.findings.get(mention.name)
        return (entry.only_denied and not mention.locations) if entry else mention.name == "chest"


def quoted(claims: Iterable[Claim]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sentence for claim in claims for sentence in claim.sentences))[:_MOST_QUOTED]


def _levels(sentence: str) -> set[str]:
    return {
        number or vertebra.upper() or str(_ORDINALS.split().index(word.lower()) + 1)
        for number, vertebra, word in _LEVEL.findall(sentence)
    }
