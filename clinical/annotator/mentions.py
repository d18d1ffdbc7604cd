"""Which words belong to which finding. Segments are read from left to right, with the last finding in mind."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, takewhile

from cxr_report.clinical.annotator.grammar import Matcher, symbols_of
from cxr_report.clinical.annotator.results import Role
from cxr_report.clinical.annotator.segments import Segment, noun_phrase
from cxr_report.clinical.annotator.tokens import ASSERTING, Token
from cxr_report.clinical.facts import ADVICE, UNNAMED, Certainty, Change
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.schema import sides_of

_INFERENCES = (Cue.CONCLUSION, Cue.SUGGESTION)
_ALTERNATIVES = (Cue.OR, Cue.VERSUS)
DEVICES = "support devices"
_REMEMBERED = 12
"""How many mentions back a sentence may refer."""


@dataclass(eq=False, slots=True)
class Mention:
    """A finding while it is being read.

    Attributes:
        token: The token that names it, or that stands in for its name.
        passage: The segments that make one statement with it. Several mentions may share the list.
        details: The tokens that describe it.
        sign: The mention that it is concluded from.
        model: The mention that it repeats on another side, and takes its name from. That one is its own model.
    """

    token: Token
    names: tuple[str, ...]
    certainty: Certainty | None
    segment: Segment
    passage: list[Segment]
    details: list[Token] = field(default_factory=list)
    sign: "Mention | None" = None
    model: "Mention | None" = None

    @property
    def sides(self) -> frozenset[str]:
        return sides_of(place for token in [self.token, *self.details] for place in token.places)

    @property
    def is_positive(self) -> bool:
        return self.certainty is not None and self.certainty > Certainty.NOT_EXCLUDED

    def is_treatment(self, lexicon: Lexicon) -> bool:
        return any(name in lexicon.findings and lexicon.is_treatment(name) for name in self.names)


class MentionReader:
    """Reads the sentences of one text in turn. `mentions` has all that it found."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.mentions: list[Mention] = []
        self._topic: Mention | None = None  # What a segment with no subject goes on about.
        self._carried: Mention | None = None  # The first finding of the sentence before.
        self._last: Sequence[Segment] = ()
        self._read_up_to = -1

    def read(self, segments: Sequence[Segment]) -> None:
        self._topic, waiting, known = None, list[Segment](), len(self.mentions)
        for segment, following in zip(segments, [*segments[1:], None], strict=True):
            if segment.role == Role.RECOMMENDATION and segment is segment.clause[0]:
                self._add(segment.body[0], (ADVICE,), Certainty.PRESENT, segment, segment.clause)
            if segment.has(Kind.FINDING) and not self._only_heads(segment, following):
                self._read_findings(segment, waiting)
                waiting = []
            elif following and self._leads_on(segment, following):
                waiting.append(segment)
            else:
                self._read_other(segment, waiting, introduces=bool(following and following.follows(*_INFERENCES)))
                waiting = []
        own = [*self.mentions[known:], *filter(None, [self._topic])]
        self._carried = next((mention for mention in own if mention.is_positive and mention.names != (ADVICE,)), None)
        self._last, self._read_up_to = segments, max((t.start for t in segments[-1].tokens), default=self._read_up_to)

    def _add(
        self,
        token: Token,
        names: tuple[str, ...],
        certainty: Certainty | None,
        segment: Segment,
        passage: list[Segment],
    ) -> Mention:
        self.mentions.append(mention := Mention(token, names, certainty, segment, passage))
        return mention

    def _only_heads(self, segment: Segment, following: Segment | None) -> bool:
        """Whether its finding only heads a description of it: "Effusion: there is no effusion"."""
        if not (following and following.follows(Cue.COLON)) or segment.role not in (None, Role.HEADING):
            return False
        heading = {name for token in segment.body for name in token.meaning.findings}
        kinds = heading.union(*map(self.lexicon.rules_out, heading))
        kinds |= {name for name, entry in self.lexicon.findings.items() if entry.device and DEVICES in heading}
        heads_list = DEVICES in heading and not following.body
        if not heads_list and all(kinds.isdisjoint(token.meaning.findings) for token in following.body):
            return False
        segment.role, segment.clause = Role.HEADING, [segment]
        return True

    def _leads_on(self, segment: Segment, following: Segment) -> bool:
        """Whether it only describes a finding that is still to come: "small left and large right effusions"."""
        if segment.role not in (None, Role.HEADING) or any("LEADING" not in symbols_of(t) for t in segment.body):
            return False
        if segment.has(Kind.ORGAN) and segment.has(Cue.VERB):
            return False  # "Bowel loops are seen in the left hemithorax" states something of its own.
        if self._topic is None or segment.role:
            return not following.follows(*_INFERENCES, Cue.WITH)
        last = self._topic.segment.body
        lists_places = any(token.has(Cue.PREPOSITION) for token in last[last.index(self._topic.token) :])
        lists_places = lists_places and segment.has(Kind.PART, Kind.STRUCTURE, Kind.ORDINAL, Kind.LEVEL)
        is_joined = following.follows(Cue.AND, Cue.OR) and not following.follows(Cue.COMMA)
        return is_joined and not (lists_places or segment.has(Cue.PREPOSITION))

    def _read_findings(self, segment: Segment, waiting: Sequence[Segment]) -> None:
        heads = [token for token in segment.body if token.has(Kind.FINDING)]
        sign, before = self._sign_for(waiting[0] if waiting else segment, heads[0]), self._topic
        leader = segment.leader() if heads[0].has(Kind.DESCRIPTOR) and not segment.role else None
        passage = [*filter(None, [leader]), *(each for each in waiting if not each.role), segment]
        own = [self._mention(token, segment, passage) for token in heads]
        for token in segment.tokens:
            if token not in heads:
                self._describe(_owner(token, own, segment), token)
        for mention in own[1:]:  # "The left lung is collapsed by a large pneumothorax"
            is_pushed = any(
                self.lexicon.findings[name].toward for name in own[0].names if name in self.lexicon.findings
            )
            if len(own[0].sides) == 1 and not (mention.sides or mention.token.cue or is_pushed):
                mention.details += [token for token in own[0].details if token.has(Kind.SIDE)][:1]
        if own[1:] and not any(t.places for t in own[0].details) and any(t.text == "within" for t in segment.body):
            own[0].details += [token for token in own[1].details if token.places]  # "Air bronchograms within"
        if (
            segment.role == Role.NORMAL
            and not (subject := segment.clause[0]).has(Kind.FINDING)
            and subject.has(Cue.VERB)
        ):
            own[0].details += [token for token in subject.subject if token.places]  # "The bones are without fracture"
        for answer in (each for each in segment.clause if each.previous is segment and each.follows(Cue.COLON)):
            own[0].details += [token for token in answer.body if token.has(Kind.SIDE)]  # "Effusion: none on the left"
        for earlier in reversed(waiting):
            # A heading of several parts does not say which one is meant, and a finding's own place is the closer.
            is_placed = earlier.role and segment.has(Kind.PART) and not earlier.has(Kind.SIDE)
            if len(earlier.clause) < 2 and not is_placed:
                self._continue(own[0], earlier)
        for mention in own:
            # "The opacity is likely atelectasis" concludes with no linking word.
            concludes = mention is not own[0] and mention.token.cue and mention.token.cue.start > own[0].token.start
            mention.sign = own[0] if concludes else sign if mention is own[0] else None
        if sign and sign.names == own[0].names and sign.token.has(Kind.DESCRIPTOR):
            sign.certainty = own[0].certainty  # "A cortical step, suspicious for a fracture"
        if before and before.segment is segment.previous and segment.follows(*_ALTERNATIVES):
            self._offer_as_alternatives(before, own[0])
        self._share_predicate(own[0], segment)
        if own[-1].certainty is not None:
            is_aside = before and any(token.text == "despite" for token in segment.link)  # What follows is not of it.
            self._topic = before if is_aside else own[-1]
        elif not segment.role and any(t.certainty and t.has(Kind.UNKNOWN, Kind.ABNORMAL) for t in segment.body):
            self._topic = self._unnamed(segment, True)

    def _mention(self, token: Token, segment: Segment, passage: list[Segment]) -> Mention:
        """A new mention, or the earlier one that "the nodule" means."""
        names, lead = token.meaning.findings, noun_phrase(segment.body, token)[0]
        is_definite = any(other.has(Cue.DEFINITE) for other in [each for each in lead if each.has(Cue.ARTICLE)][-1:])
        is_again = is_definite and token.certainty == Certainty.PRESENT and not any(other.places for other in lead)
        for earlier in reversed(self.mentions[-_REMEMBERED:]):
            is_device = self._is_device(earlier)
            kinds = (*names, *(kind for name in names if is_device for kind in self.lexicon.rules_out(name)))
            is_same = is_again and earlier.names[0] in kinds and (is_device or not segment.has(Kind.SIDE, Kind.PART))
            # "A pneumothorax, with 3 cm of pleural separation", "a port with its catheter tip in the SVC"
            is_other = segment.has(Kind.SIDE) or (is_device and not segment.has(Cue.ASIDE))
            is_described = segment.follows(Cue.WITH) and earlier is self._topic and not is_other
            is_same = is_same or (is_described and (earlier.names, earlier.certainty) == (names, token.certainty))
            if earlier.is_positive and (is_same or (is_device and token.has(Cue.ASIDE))):  # "Tip in the SVC"
                if _only_advises(segment):
                    return self._add(token, names, None, segment, passage)
                earlier.passage += passage
                earlier.details += [token] * token.has(Cue.ASIDE)
                return earlier
        is_planned = not is_definite and segment.has(Kind.PLANNED)
        # "No stent migration" does not deny the stent.
        is_adjective = token.cue and any(t.has(Kind.ABNORMAL) for t in noun_phrase(segment.body, token)[1][:1])
        is_unseen = (is_planned or is_adjective) and all(map(self.lexicon.is_treatment, names))
        return self._add(token, names, None if is_unseen else token.certainty, segment, passage)

    def _sign_for(self, segment: Segment, head: Token) -> Mention | None:
        """The mention that a segment's first finding is concluded from, if any."""
        topic = self._topic
        if topic and topic.sign and not segment.has(Cue.VERB):
            in_list = segment.follows(Cue.AND, Cue.COMMA) and head.cue is topic.token.cue
            in_list = in_list and (len(segment.link) == 1 or topic.segment.follows(Cue.COMMA))
            if segment.follows(*_ALTERNATIVES) or (in_list and not segment.has(Kind.SIDE, Kind.AFFIRMING)):
                return topic.sign
        # "The appearances are those of" speaks of all that went before, and not only of the last sentence.
        topic = None if topic and topic.segment.tokens[0].start <= self._read_up_to else topic
        recent = self.mentions[-_REMEMBERED:][::-1]
        near = [topic] if topic else [self._carried, *recent]
        if topic and topic.segment.follows(Cue.WITH) and not any(token.places for token in topic.details):
            near += [mention for mention in recent if topic.segment.previous in mention.passage]
        signs = [mention.sign or mention for mention in near if mention and mention.is_positive]
        fitting = [s for s in signs if any(self.lexicon.supports(name) & {*head.meaning.findings} for name in s.names)]
        fitting.sort(key=lambda sign: sign.segment.follows(Cue.WITH))  # "Consolidation with air bronchograms"
        if segment.follows(*_INFERENCES):
            # A device or an operation in the sentence before is no sign of anything.
            signs = [sign for sign in signs if topic or not sign.is_treatment(self.lexicon)]
            return next(iter(fitting), next(iter(signs), None) if topic or self._carried else None)
        # "Opacity, likely atelectasis" concludes with no linking word.
        goes_on = self._topic is not None or segment.body[0].has(Kind.REFERENCE, Cue.DOUBT)
        is_doubted = goes_on and segment.has(Cue.DOUBT, Cue.HEDGE)
        is_other = segment.follows(Cue.AND, Cue.WITH, *_ALTERNATIVES) or segment.has(Kind.SIDE)
        return next(iter(fitting), None) if is_doubted and not is_other else None

    def _offer_as_alternatives(self, first: Mention, second: Mention) -> None:
        """ "Atelectasis or scarring at the left base": each is only possible, and both are in one place."""
        rivals = [m for m in self.mentions[-_REMEMBERED:] if m in (first, second) or (m.sign and m.sign is first.sign)]
        for mention in rivals:
            if mention.certainty == Certainty.PRESENT and not mention.token.cue:
                mention.certainty = Certainty.POSSIBLE
        places = [[token for token in each.details if token.places] for each in (first, second)]
        if first.is_positive and not all(places):
            (second if places[0] else first).details += places[0] + places[1]

    def _share_predicate(self, owner: Mention, segment: Segment) -> None:
        """ "The effusion and the atelectasis have resolved" says the same of both."""
        said = [t for t in owner.details if t in segment.body and (t not in segment.subject or t.cue is t)]
        # "A cavity with a fluid level is seen in the left lung" speaks of the cavity too.
        opening = list(takewhile(lambda each: each is not segment, segment.statement))
        is_attached = any(each.follows(Cue.WITH) and len(each.link) == 1 for each in [*opening, segment])
        is_subject = is_attached and segment.has(Cue.VERB) and not segment.follows(Cue.STOP, Cue.COMMA)
        subjects = [*segment.conjuncts(), *opening[: is_subject and not any(each.has(Cue.VERB) for each in opening)]]
        for mention in self.mentions[-_REMEMBERED:] if said else ():
            if mention.segment in subjects and mention is not owner:
                is_placed = any(token.places for token in mention.details)
                for token in said:
                    if not (is_placed and token.places):
                        self._describe(mention, token)

    def _read_other(self, segment: Segment, waiting: Sequence[Segment], introduces: bool) -> None:
        """A segment that names no finding is harmless, or goes on about one, or states something with no name.

        Args:
            introduces: A conclusion follows, so it may be no more than "these appearances are".
        """
        waiting = [
            earlier for earlier in waiting if earlier.body and (not earlier.role or _is(earlier.tokens, "SIDE_ALONE"))
        ]
        owner = self._topic or (self._carried if _refers_back(waiting[0] if waiting else segment) else None)
        if segment.previous and segment.previous.role == Role.HEADING and segment.previous.has(Kind.PART):
            owner = None  # "Lungs: worse" is not about what stood under the heading before.
        if owner and owner.sign and segment.follows(Cue.COMMA, Cue.AND) and _is(segment.body, "PREDICATE_ALONE"):
            owner = owner.sign  # "The opacity, possibly pneumonia, is unchanged"
        about_device = owner is not None and self._is_device(owner)
        opening = [each for each in waiting[:1] if not (each.link or each.role)]
        has_subject = any(_has_own_subject(each, about_device) for each in (*opening, segment))
        if owner and segment.follows(Cue.WITH) and not owner.segment.has(Cue.VERB) and not owner.token.cue:
            # "Pneumothorax with fluid cannot be ruled out"
            owner.details += (
                hedges := [token for token in segment.body if token.cue is token and token.has(Cue.HEDGE)]
            )
            owner.certainty = hedges[0].certainty if hedges and owner.is_positive else owner.certainty
        is_about_owner = not has_subject and not segment.follows(*_INFERENCES)
        named = (m for m in reversed(self.mentions[-_REMEMBERED:]) if m.names[0] in self.lexicon.findings)
        if (
            is_about_owner
            and segment.has(Kind.PROFORM)
            and any(each.has(Kind.SIDE, Kind.OTHER_SIDE) for each in (*waiting, segment))
        ):
            owner = next(named, owner)  # "The left one"
        elif owner and owner.segment.role and not owner.is_positive:  # The grammar has read all of that denial.
            is_elsewhere = segment.has(Kind.SIDE) and not segment.follows(Kind.AFTER)
            is_about_owner = is_about_owner and (is_elsewhere or segment.follows(Kind.EXCEPTION))
        is_bare_side = segment.follows(Cue.COMMA) and all(token.has(Cue.ARTICLE, Kind.SIDE) for token in segment.body)
        if owner and not owner.is_positive and is_bare_side and not segment.follows(Kind.EXCEPTION):
            return
        if owner and segment.role == Role.INCIDENTAL and segment.follows(*_INFERENCES):
            # "The density is due to the nipple" explains it away. A doubt, or a sure finding, is passed on explained.
            is_vague = all(name in self.lexicon.findings and self.lexicon.findings[name].vague for name in owner.names)
            owner.certainty = None if is_vague and not segment.body[0].cue else owner.certainty
            self._continue(owner, segment).passage.append(segment)
        if owner and owner.is_positive and segment.follows(Cue.VERSUS) and not owner.token.cue:
            owner.certainty = Certainty.POSSIBLE
        last = next(reversed(self.mentions), None)
        is_affirmed = last and last.segment in (*self._last, segment.previous) and not self._is_device(last)
        is_affirmed = (
            last and is_affirmed and _affirms([token for each in (*waiting, segment) for token in each.tokens], last)
        )
        if is_affirmed or ((segment.role or _contrasts(segment)) and _persists(segment, last)):
            segment.role, is_about_owner = None, not (segment.has(Kind.PART) and has_subject)
            owner = last if is_affirmed else owner
            for token in segment.body:
                token.certainty = Certainty.PRESENT
        if segment.role and not (is_about_owner and owner and owner.is_positive and _is_bare_verdict(segment)):
            if waiting:
                self._read_other(waiting[-1], waiting[:-1], False)
            return
        segment.role = None
        is_empty = all(
            "EMPTY" in symbols_of(token) and not (token.is_idle_cue or token.cue is token) for token in segment.body
        )
        is_empty = is_empty and not (segment.follows(Kind.EXCEPTION) or waiting)
        if owner and is_about_owner and not (is_empty and owner.names == (UNNAMED,)):
            for each in (*waiting, segment):
                self._topic = owner = self._continue(owner, each)
        elif segment.body and not (is_empty or (introduces and not has_subject and not segment.has(Kind.SIDE))):
            self._topic = self._unnamed(segment, has_subject or bool(waiting))
            self._topic.passage += waiting

    def _unnamed(self, segment: Segment, has_subject: bool) -> Mention:
        """Its passage takes in what it cannot be read without: a heading, or the subject of an earlier segment."""
        head, before = segment.body[0], self._topic or self._carried
        is_rival = segment.follows(*_ALTERNATIVES) and before is not None and before.is_positive
        is_conclusion = before is not None and before.is_positive and (segment.follows(*_INFERENCES) or is_rival)
        needs_subject = not has_subject or (segment.follows(Cue.COLON) and not segment.has(Kind.PART, Kind.STRUCTURE))
        context = [] if is_conclusion or not needs_subject else [segment.leader() or segment.previous]
        if head.text in ("it", "they") and context[:1] != [segment.previous] and self._last:
            context = [self._last[0]]
        earlier = [each.clause[0] if each.clause else each for each in context if each]
        hedged = next((token.certainty for token in segment.body if token.cue and token.cue.has(Cue.HEDGE)), None)
        certainty = Certainty.POSSIBLE if is_rival and not head.cue else head.certainty if is_conclusion else hedged
        mention = self._add(
            head, (UNNAMED,), max(certainty or Certainty.PRESENT, Certainty.QUESTIONABLE), segment, [*earlier, segment]
        )
        mention.details, mention.sign = segment.tokens, (before.sign or before) if is_conclusion and before else None
        return mention

    def _continue(self, owner: Mention, segment: Segment) -> Mention:
        """Give a segment's words to a mention. One about the other side makes another mention of the same finding."""
        if not segment.role:
            owner.passage.append(segment)
        sides = sides_of(place for token in segment.body for place in token.places)
        compares = segment.has(Kind.GREATER) or (segment.has(Kind.GREATEST) and len(owner.sides) == 2)
        is_elsewhere = len(sides) == 1 and owner.sides and owner.sides != sides and not compares
        is_elsewhere = (
            is_elsewhere
            or (segment.has(Kind.OTHER_SIDE) and segment.body[0].start > owner.token.start)
            or (len(sides) == 1 and not owner.is_positive and not owner.sides and not segment.follows(Cue.COLON))
        )
        is_excepted = segment.follows(Kind.EXCEPTION) and owner.certainty == Certainty.ABSENT
        is_another = segment.has(Kind.PROFORM) and segment.has(Change.NEW)  # "A new one has been placed"
        is_another = is_another or (not owner.is_positive and _is(segment.tokens, "AFTER_ALL"))
        if owner.names != (UNNAMED,) and (is_another or ((is_elsewhere or is_excepted) and not self._is_device(owner))):
            is_listed = segment.follows(Cue.AND, Cue.OR) or segment.start < owner.segment.start
            certainty = owner.certainty if is_listed and not segment.has(Cue.VERB) else Certainty.PRESENT
            is_graded = segment.follows(Cue.AND) and segment.has(Kind.MODIFIER) and not owner.is_positive
            is_before_cue = (cue := owner.token.cue) and cue.start > segment.body[0].start
            if is_graded or (is_before_cue and (owner.is_positive or owner.sides)):
                certainty = Certainty.PRESENT  # "None on the left and large on the right", "left and no right effusion"
            model = owner.model or owner
            owner = self._add(segment.body[0], owner.names, certainty, segment, owner.passage)
            owner.model, model.model, owner.sign = model, model, model.sign
            if denial := next((token for token in segment.body if token.text == "not"), None):
                # "But not on the right" says the opposite of what went before, be that "is seen" or "has resolved".
                owner.certainty = Certainty.ABSENT if model.is_positive else Certainty.PRESENT
                denial.cue, denial.reach = None, [denial]
        is_of_both = bool(segment.body) and segment.body[0].has(Kind.REFERENCE) and not segment.has(Kind.PART)
        is_of_both = is_of_both and len(sides) == 2 and bool(owner.sides)
        twins = [m for m in self.mentions[-_REMEMBERED:] if m.model and m.model is owner.model] if is_of_both else []
        for token in segment.tokens:
            for mention in twins or [owner]:
                if not (is_of_both and token.has(Kind.SIDE)):  # "Both increased"
                    self._describe(mention, token)
        self._share_predicate(owner, segment)
        return owner

    def _describe(self, mention: Mention, token: Token) -> None:
        """The last word decides: what "has been withdrawn and now terminates" somewhere is still there."""
        mention.details.append(token)
        if mention.certainty is None or mention.names == (UNNAMED,) or token.start < mention.token.start:
            return
        if token.cue is token:
            is_of_part = any(
                other.has(Cue.ASIDE, Kind.PARTITIVE) or other.text == "position" for other in mention.details
            )
            # A bare "not" in a later clause, as in "though it does not prove it", denies something else.
            is_elsewhere = token not in mention.segment.body and not mention.passage[-1].follows(Cue.COLON)
            is_elsewhere = is_elsewhere or any(other.cue is other for other in mention.details[:-1])
            is_elsewhere = is_elsewhere or (token.text == "not" and self._is_device(mention))  # "Is not in the SVC"
            is_aside = is_elsewhere and token.has(Cue.NORMAL, Cue.NEGATION) and not token.has(Cue.ABSENCE)
            is_later = mention.token.start <= self._read_up_to and token.certainty == Certainty.ABSENT
            is_aside = is_aside or (is_later and not _is(mention.passage[-1].tokens, "TAKEN_BACK"))
            if mention.is_positive and not (is_of_part or is_aside):
                mention.certainty = token.certainty
        elif mention.certainty == Certainty.ABSENT and not mention.token.cue and token.certainty == Certainty.PRESENT:
            is_still_there = token.has(Cue.ASIDE, Cue.PERSISTENCE, Change.SMALLER, Change.LARGER, Kind.MEASUREMENT)
            is_still_there |= token.has(Change.NEW) and mention.passage[-1].has(Cue.VERB)  # "But has recurred"
            is_still_there |= token.has(Kind.OBSERVED) and _contrasts(mention.passage[-1])
            mention.certainty = Certainty.PRESENT if is_still_there else Certainty.ABSENT

    def _is_device(self, mention: Mention) -> bool:
        return any(name in self.lexicon.findings and self.lexicon.findings[name].device for name in mention.names)


def _owner(token: Token, mentions: Sequence[Mention], segment: Segment) -> Mention:
    """A word describes the finding that it leads up to, or else the one before it."""
    heads = [head for head in segment.body if head.has(Kind.FINDING)]
    ahead = next((index for index, head in enumerate(heads) if head.start > token.start), None)
    if ahead is None:
        # "The opacity in the lobe that had the nodule has resolved": a verb's subject is the first.
        return mentions[0 if token not in segment.subject and heads[-1] in segment.subject else -1]
    leads_up = ahead == 0 or token in noun_phrase(segment.body, heads[ahead])[0] or heads[ahead].cue is token
    return mentions[ahead - (not leads_up)]


def _has_own_subject(segment: Segment, about_device: bool) -> bool:
    """Whether it begins with a noun of its own. A bare place ("and the lingula") is none, nor is a device's part."""
    body = list(dropwhile(lambda token: token.has(Cue.NORMAL), segment.body))
    opening = noun_phrase([start := Token(0, 0, "", frozenset()), *body], start)[1]
    if segment.link and opening and opening[0].text.endswith("ing") and not opening[0].has(Kind.ABNORMAL):
        return False  # ", bowing the fissure"
    if segment.follows(Kind.AFTER) and segment.previous and not segment.previous.has(Cue.VERB):
        return False  # "The pneumothorax after the biopsy has resolved"
    if _is(segment.body, "OF_A_PART"):
        return True
    its_own = (Kind.DEVICE, Cue.ASIDE, Kind.MISPLACED) if about_device else ()
    if any(token.has(Kind.PROFORM, *its_own) for token in opening[-1:] + opening * about_device):
        return False
    is_odd = any(symbols_of(token).isdisjoint(("READ", "READ_IF_SIGNIFICANT")) for token in opening)
    # "The opacity in the middle lobe and lingula has resolved"
    earlier = segment.previous
    ends_subject = earlier and earlier.has(Cue.PREPOSITION) and not earlier.has(Cue.VERB) and segment.follows(Cue.AND)
    is_clause = segment.has(Cue.VERB, *ASSERTING, Cue.NORMAL) and not (ends_subject and not segment.has(Cue.ARTICLE))
    nouns = (Kind.PART, Kind.STRUCTURE, Kind.DEVICE, Kind.CARRIER, Kind.TEST)
    is_indefinite = any(token.text in ("a", "an") for token in opening)
    has_noun = any(token.has(*nouns) and not token.has(Kind.REFERENCE, Kind.DESCRIPTION) for token in opening)
    has_noun |= is_indefinite and any("TECHNIQUE" in symbols_of(token) for token in opening)  # "A marker projects"
    is_new = segment.follows(Cue.AND, Cue.WITH) and is_indefinite
    return is_odd or (has_noun and (is_clause or is_new or not segment.link))


def _only_advises(segment: Segment) -> bool:
    """Whether it says what to do and not what is there: "withdraw the tube by 3 cm" gives no position."""
    return segment.role == Role.RECOMMENDATION and (segment.has(Kind.ADVICE, Kind.MODAL) or not segment.has(Cue.VERB))


def _refers_back(segment: Segment) -> bool:
    """Whether a segment may go on about the sentence before: "It measures 2 cm", "Tip in the SVC"."""
    first = segment.body[0] if segment.body else None
    opens_afresh = any(token.text == "there" for token in segment.link) or not first or first.has(Cue.NEGATION)
    return not opens_afresh and all(earlier.role for earlier in [segment.previous] if earlier)


def _is_bare_verdict(segment: Segment) -> bool:
    """Whether a harmless segment has no subject, as in "the tube is intact and in good position"."""
    is_about_study = segment.role == Role.TECHNIQUE and not segment.has(Cue.NO_CHANGE)
    is_denial = segment.role == Role.NORMAL and segment.has(Cue.NEGATION) and not segment.has(Cue.NO_CHANGE)
    is_other = is_about_study or is_denial or segment.role not in (Role.NORMAL, Role.TECHNIQUE)
    is_other = is_other or segment.follows(Kind.NARROWING) or segment.has(Kind.PART, Kind.STRUCTURE, Kind.SIDE)
    return len(segment.clause) == 1 and bool(segment.link) and not is_other


def _is(tokens: Sequence[Token], rule: str) -> bool:
    """Whether a rule of the grammar matches from the first token."""
    return Matcher(tuple(map(symbols_of, tokens))).matches(rule, 0)


def _affirms(tokens: Sequence[Token], last: Mention) -> bool:
    """Whether it states what the sentence before denied, without naming it: "The left is unchanged"."""
    if last.certainty != Certainty.ABSENT or last.names == (UNNAMED,):
        return False
    sides = sides_of(place for token in tokens for place in token.places)
    is_opposite = len(sides) == len(last.sides) == 1 and sides != last.sides
    return _is(tokens, "AFTER_ALL") or (is_opposite and _is(tokens, "ON_OTHER_SIDE"))


def _contrasts(segment: Segment) -> bool:
    return any(token.text in ("but", "and") for token in segment.link) and not segment.has(*ASSERTING)


def _persists(segment: Segment, last: Mention | None) -> bool:
    """Whether words that look harmless say that what has gone from one place or view is still in another."""
    if not (last and last.certainty == Certainty.ABSENT and any(token.cue is token for token in last.details)):
        return False
    is_placed = segment.has(Kind.SIDE) or any(token.text.endswith(("lobe", "zone", "base")) for token in segment.body)
    stays = is_placed and segment.has(Change.STABLE, Cue.PERSISTENCE, Kind.PROFORM)
    is_seen = _contrasts(segment) and segment.has(Kind.OBSERVED) and segment.body[0].has(Cue.VERB)
    return (stays or is_seen) and not segment.has(Cue.NORMAL, Cue.NEGATION)
