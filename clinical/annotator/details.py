"""A mention's tokens to the fields of its facts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile

from cxr_report.clinical.annotator.grammar import GRAMMAR, symbols_of
from cxr_report.clinical.annotator.mentions import Mention
from cxr_report.clinical.annotator.segments import Segment, noun_phrase
from cxr_report.clinical.annotator.tokens import ASSERTING, Token, levels_in
from cxr_report.clinical.facts import (
    ADVICE,
    OTHER,
    PERSISTING,
    UNNAMED,
    WHOLE_STUDY,
    Certainty,
    Change,
    Fact,
    Placement,
    Position,
)
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue, Device
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.schema import LEFT, RIGHT, SIDES, Importance, Relation, Triple, merge_sides

_COMPARATIVES = ("larger", "bigger", "smaller", "worse", "better")
_IN_FIELDS = (*Change, Cue.NO_CHANGE, Cue.NORMAL, Kind.POSITION, Kind.MEASUREMENT, Kind.GREATER)
_EPONYMS = frozenset(GRAMMAR["lines"]["eponyms"].split())
_PAST = ("previously", "before", "ago", "yesterday", "last", "prior")
_WITHIN = ("of", "in", "within")
_PLACES = ("midline", "central", "position", "place", "location")


def facts_of(mention: Mention, conclusions: Sequence[Mention], text: str, lexicon: Lexicon) -> Iterator[Fact]:
    """One fact for each of a mention's names that the lexicon allows there."""
    if mention.certainty is None:
        return
    tokens = _own_tokens(mention)
    for name in mention.names:
        entry = lexicon.findings.get(name)
        fact = _described(name, mention, tokens, text, lexicon)
        places = [place for token in tokens for place in token.places]
        suggested = [
            other for each in conclusions if each.is_positive for other in each.names if other in lexicon.findings
        ]
        if entry is None:
            yield fact._replace(suggests=tuple(dict.fromkeys(suggested)))
        elif cleared := [place for place in places if place in entry.denial_clears and fact.is_negative]:
            yield from (
                Fact(place, Certainty.NORMAL, side=fact.side, span=fact.span) for place in dict.fromkeys(cleared)
            )
        elif (entry.only_denied and not fact.is_negative) or (not fact.places and {*places} & {*entry.not_at}):
            unnamed = fact._replace(name=UNNAMED, continues=mention.sign is not None)
            yield fact if fact.is_negative and entry.only_denied else unnamed
        else:
            fitting = (other for other in suggested if lexicon.fits(Triple(name, Relation.SUGGESTIVE_OF, other)))
            yield fact._replace(suggests=tuple(dict.fromkeys(fitting)) if fact.is_positive else ())


def general_name(mention: Mention, lexicon: Lexicon) -> str:
    """The finding that known words state of a part which the lexicon does not pair them with: "the hilum is raised"."""
    tokens = [token for segment in mention.passage for token in segment.body]
    if any(token.has(Kind.UNKNOWN, Cue.NEGATION) or "not" in token.text.split() for token in tokens):
        return ""
    descriptors = (lexicon.file.descriptors[name] for token in mention.details for name in token.meaning.descriptors)
    names = (descriptor.elsewhere for descriptor in descriptors if descriptor.elsewhere)
    return next(names, "") if any(token.has(Kind.PART, Kind.STRUCTURE) for token in tokens) else ""


def normal_facts(clause: Sequence[Segment]) -> Iterator[Fact]:
    """The anatomy that a clause of the grammar calls normal. Its findings, which it denies, are mentions."""
    tokens = [token for segment in clause for token in segment.tokens]
    narrowed = (OTHER,) * any(token.has(Kind.NARROWING, Kind.OTHER_SIDE) for token in tokens)
    about_position = any(token.has(Kind.POSITION) or token.text.endswith(_PLACES) for token in tokens) and not any(
        token.has(Kind.SIZE) or token.text.endswith("size") for token in tokens
    )
    leader = [] if any(token.has(Kind.PART, Kind.STRUCTURE) for token in tokens) else [clause[0].leader()]
    called = [*filter(None, leader), *clause] if any(token.has(Cue.NORMAL) for token in tokens) else []
    found = False
    for segment in called:
        locations = merge_sides([place for token in segment.body for place in token.meaning.locations])
        for token in segment.subject if segment not in clause else segment.body:
            for name in token.meaning.anatomy if not segment.has(Kind.FINDING) or token in segment.subject else ():
                # A heart that lies in the normal place may still be large.
                if found := name == "trachea" or not about_position:
                    yield Fact(name, Certainty.NORMAL, locations, narrowed, span=(token.start, token.end))
    description = content_words(token for token in tokens if not token.has(Kind.ANATOMY, Cue.NORMAL))
    if not (found or any(token.has(Kind.FINDING) for token in tokens)):
        # "Normal." and "Normal study." speak of the whole study.
        is_bare = not any(leader) and all("WHOLE" in symbols_of(token) for token in tokens)
        fact = Fact(WHOLE_STUDY if is_bare else UNNAMED, Certainty.NORMAL, (), narrowed, description=description)
        yield fact._replace(span=(tokens[0].start, tokens[-1].end))


def _own_tokens(mention: Mention) -> list[Token]:
    """Its name and details in order, with those that a mention on the other side shares with it."""
    tokens = [mention.token, *mention.details]
    if (model := mention.model) and model is not mention and not mention.segment.has(Cue.VERB):
        shared = [t for t in model.details if not t.has(Kind.SIDE) and "multiple" not in t.meaning.modifiers]
        for kinds in ((Kind.PART,), (Kind.MODIFIER,), tuple(Change)):
            if not any(token.has(*kinds) for token in tokens):
                tokens += (token for token in shared if token.has(*kinds))
    return sorted(set(tokens), key=lambda token: token.start)


def _described(name: str, mention: Mention, tokens: list[Token], text: str, lexicon: Lexicon) -> Fact:
    entry, head = lexicon.findings.get(name), (mention.model or mention).token
    # What another cue reaches is not said of this finding: "the fracture is not displaced".
    stated = [
        t for t in tokens if not entry or t.cue in (None, t, head.cue, mention.token.cue) or not mention.is_positive
    ]
    device = entry and entry.device
    placed = _without_neighbours(stated, mention, name, lexicon)
    if device:  # The side of its tip is not its own.
        before = [token for token in stated if token.start <= head.start]
        placed = before if any(token.has(Kind.SIDE) for token in before) else _until(list(_of_today(stated)), Cue.ASIDE)
    locations = [place for token in placed for place in token.places]
    locations = [place for place in locations if not lexicon.is_implied(name, place)] if entry else locations
    locations = [place for place in locations if not (entry and place in entry.not_at)]
    sides = merge_sides(
        [place for token in placed for place in token.places if entry and place in entry.when.keys() & SIDES]
    )
    modifiers = _modifiers(stated, lexicon)
    modifiers += [OTHER] * (not mention.is_positive and any(token.has(Kind.NARROWING) for token in stated))
    greater, comparing = _greater_side(stated)
    change = _change(mention, [token for token in tokens if token not in comparing])
    sizes = list(_measurements(stated))
    earlier = [token for token in stated if token.values and (token, token.values) not in sizes]
    growth = sizes[0][1][0] - earlier[0].values[0] if earlier and sizes else _rise_in_grade(stated, modifiers, lexicon)
    if growth and not (change or device):
        change = Change.LARGER if growth > 0 else Change.SMALLER
    is_of_rib = any("rib" in (*token.places, *token.text.split()) for token in placed)
    numbered = [token for token in placed if token.has(Kind.LEVEL) or (token.has(Kind.ORDINAL) and is_of_rib)]

    def own(first: Token, last: Token | None = None) -> str:
        words = " ".join(text[first.start : (last or first).end].split())
        is_shouted = text[max(0, first.start - 20) : first.end + 20].isupper()
        cased = (w if w.isupper() and len(w) <= (3 if is_shouted else 5) else w.lower() for w in words.split())
        return " ".join(word.capitalize() if word in _EPONYMS else word for word in cased)

    wording = {concept: own(token) for token in stated for concept in token.meaning.concepts if token is not head}
    is_shared = (mention.model is not None and len(mention.names) == 1) or len(head.meaning.concepts) > len(
        head.meaning.findings
    )
    is_noun = not head.has(Kind.DESCRIPTOR) or any(
        token.text in ("a", "an") for token in stated if token.end + 1 == head.start
    )
    wording |= {name: own(head)} if is_noun and not (is_shared or head.has(Cue.ABSENCE)) else {}  # Not "extubation"
    wording |= {"measurements": own(sizes[0][0])} if sizes else {}
    wording |= {"earlier": own(earlier[0])} if sizes and earlier and change != Change.STABLE and not device else {}
    wording |= {"levels": text[numbered[0].start : numbered[-1].end]} if numbered else {}
    is_offered = mention.token.cue and mention.token.cue.has(Kind.DIFFERENTIAL)  # Its list is of alternatives.
    wording |= {"link": "and"} if mention.sign and mention.segment.follows(Cue.AND) and not is_offered else {}
    limits = [token for token in tokens if token.text in ("definite", "active") and not mention.is_positive]
    wording |= {"adjectives": own(limits[0], limits[-1])} if limits and limits[-1].start < head.start else {}
    telling = [token for token in stated if change and token.has(change)]
    # "Again seen and unchanged" says more than that it is still there.
    wording |= {"change": own(min(telling, key=lambda token: bool(PERSISTING.search(token.text))))} if telling else {}
    position = _position(device, head, stated, sizes, lexicon) if device and mention.is_positive else None
    if position and position.landmarks:
        today = [token for token in _of_today(stated) if token.start > head.start and "LINK" not in symbols_of(token)]
        after = [token for token in today if any(token in s.body and today[-1] in s.body for s in mention.passage)]
        site = list(dropwhile(lambda token: not token.has(Cue.PREPOSITION, Kind.MEASUREMENT), after))
        wording |= {"position": own(site[0], site[-1])} if site and _landmarks(site, lexicon) else {}
    return Fact(
        name,
        mention.certainty or Certainty.ABSENT,
        merge_sides(locations),
        tuple(dict.fromkeys(modifiers)),
        side=sides[0] if sides else None,
        greater=greater,
        levels=tuple(levels_in(numbered)),
        measurements=tuple(value for _, values in sizes for value in values),
        change=change,
        position=position,
        continues=name == ADVICE or (mention.sign is not None and name in (UNNAMED, *mention.sign.names)),
        span=(mention.token.start, mention.token.end),
        wording=tuple(wording.items()),
        description=content_words(
            token for token in tokens if not (entry and (token.meaning.concepts or token.has(*_IN_FIELDS)))
        ),
    )


def _modifiers(tokens: Sequence[Token], lexicon: Lexicon) -> list[str]:
    """Without a grade that is an earlier study's ("previously large") or another word's ("slight increase")."""
    grades = [token for token in tokens if not lexicon.file.degrees.keys().isdisjoint(token.meaning.modifiers)]
    others = set()
    for first, second in pairwise(token for token in tokens if token.text != "interval"):
        is_adverb = first.text.endswith("ly") and (second.has(*Change, Kind.CARRIER) or second.text == "displaced")
        if is_adverb or ("CHANGE_NOUN" in symbols_of(second) and not second.has(Kind.FINDING)):
            others.add(first)
        if first.has(Kind.EARLIER) or (first.has(*Change) and second.text.endswith("ly")):
            others.add(second)
    own = [token for token in grades if token not in others]
    # Two grades make a range only side by side. Otherwise the later is today's.
    own = [token for token in own if tokens.index(own[-1]) - tokens.index(token) <= 2]
    return [modifier for token in tokens if token in own or token not in grades for modifier in token.meaning.modifiers]


def _rise_in_grade(tokens: Sequence[Token], modifiers: Sequence[str], lexicon: Lexicon) -> int:
    """Today's grade less an earlier study's, as in "was large and is now small". 0 unless both are given."""
    degrees = lexicon.file.degrees
    dated = (second for first, second in pairwise(tokens) if first.has(Kind.EARLIER))
    before = [degrees[word] for token in dated for word in token.meaning.modifiers if word in degrees]
    today = [degrees[word] for word in modifiers if word in degrees]
    is_range = any(token.text == "to" for token in tokens) and all(token.text != "from" for token in tokens)
    return today[-1] - before[0] if before and today and not is_range else 0


def _without_neighbours(tokens: list[Token], mention: Mention, name: str, lexicon: Lexicon) -> list[Token]:
    """Without the anatomy that a finding only lies beside: "in the mid lung, between the third and fourth ribs"."""
    head = mention.token
    lead = noun_phrase(mention.segment.body, head)[0]
    if not mention.names[0]:  # Of what has no name, only the anatomy that it is in is known to be its own.
        beside = (
            t for t in mention.segment.body if t.has(Cue.VERB) or (t.has(Cue.PREPOSITION) and t.text not in _WITHIN)
        )
        end = next((token.start for token in beside if token.start > head.start), None)
        return [token for token in tokens if end is None or token.start < end or token.has(Kind.SIDE)]
    if any(token.has(Kind.SIDE) for token in lead):  # "Pushed to the right by a left pneumothorax"
        tokens = [token for token in tokens if token.start >= lead[0].start or token not in mention.segment.body]
    relation = next(
        (at for at, token in enumerate(tokens) if token.has(Kind.RELATION) and token.start > head.start), None
    )
    is_pushed = name in lexicon.findings and lexicon.findings[name].toward
    if relation is not None and not is_pushed and any(token.has(Kind.PART) for token in tokens[:relation]):
        tokens = tokens[:relation]
    is_in_lung = name in lexicon.rules_out("lung")
    return [token for token in tokens if not (is_in_lung and "BONE" in symbols_of(token))]


def _until(tokens: Sequence[Token], kind: str) -> list[Token]:
    stop = next((at for at, token in enumerate(tokens) if token.has(kind)), len(tokens))
    return list(tokens[:stop])


def content_words(tokens: Iterable[Token]) -> tuple[str, ...]:
    """The words that are not only grammar."""
    return tuple(dict.fromkeys(w for t in tokens if "EMPTY" not in symbols_of(t) for w in t.text.split()))


def _greater_side(tokens: Sequence[Token]) -> tuple[str | None, list[Token]]:
    """The side that has more, and the words that say so, which then tell of no change."""
    sided = [token for token in tokens if token.has(Kind.SIDE)]
    single = [(token, side) for token in sided for side in token.places if side in (LEFT, RIGHT)]
    comparing = [token for token in tokens if token.has(Kind.GREATER, Kind.GREATEST)]
    is_compared = any(token.has(Kind.GREATER) and single[-1][0].start > token.start for token in comparing if single)
    if not (single and comparing and (is_compared or len(single) < len(sided))):
        return None, []
    side = single[0 if len(single) < 3 else -2][1]
    is_less = any(token.has(Change.SMALLER) for token in comparing)
    return ({LEFT: RIGHT, RIGHT: LEFT}[side] if is_less else side), comparing


def _change(mention: Mention, tokens: Sequence[Token]) -> Change | None:
    """The most telling one. What "has not grown" is stable, and only what is absent can have resolved."""
    # In "hyperinflation with increased AP diameter", the word belongs to the noun after it.
    adjectives = [one for one, other in pairwise(tokens) if other.has(Kind.STRUCTURE) or other.text == "ap"]
    others = {*adjectives} - {token for segment in mention.passage[:1] for token in segment.body}
    tokens = [
        *(token for token in tokens if token.certainty and token not in others),
        *filter(None, [mention.token.cue]),
    ]
    said: set[str] = set()
    for token in tokens:
        is_denied = mention.is_positive and token.certainty == Certainty.ABSENT and token.cue is not token
        is_same = token.has(Cue.NO_CHANGE) or (is_denied and token.has(*Change) and not token.has(Change.STABLE))
        if is_same or not is_denied:
            said |= {Change.STABLE} if is_same else token.kinds
    # "Last week it was larger" says that it is smaller now.
    is_past = any(one.text in ("was", "were") and other.text in _COMPARATIVES for one, other in pairwise(tokens))
    if is_past and Kind.COMPARISON in said and not any("than" in token.text.split() for token in tokens):
        said ^= {Change.LARGER, Change.SMALLER}
    # "The increased opacity has improved": the verb is later news than the adjective.
    predicate = [t for t in tokens if t.start > mention.token.start and t.has(Change.SMALLER, Change.LARGER)]
    if mention.is_positive and predicate and {Change.SMALLER} < said.intersection(Change) and not is_past:
        return Change.SMALLER if predicate[0].has(Change.SMALLER) else Change.LARGER
    if mention.is_positive:
        return next((change for change in Change if change in said and change != Change.RESOLVED), None)
    # "The nodule is not seen" takes it to have been there.
    is_gone = any(token.cue is token for token in tokens) and tokens[0].has(Cue.DEFINITE, Kind.EARLIER)
    if is_gone or (mention.segment.role is None and Cue.ABSENCE in said and not mention.model):
        return Change.RESOLVED
    return next((change for change in (Change.RESOLVED, Change.NEW, Change.LARGER) if change in said), None)


def _measurements(tokens: Sequence[Token]) -> Iterator[tuple[Token, tuple[float, ...]]]:
    """Each measurement of this study, with its dimensions."""
    for at, token in enumerate(tokens):
        if token.has(Kind.MEASUREMENT):
            lead = next(dropwhile(lambda other: other.has(Kind.SIZE), reversed(tokens[:at])), token)
            trail = list(takewhile(lambda other: "WHEN" in symbols_of(other), tokens[at + 1 :]))
            is_lead = any(other.values for other in tokens[at + 1 + len(trail) :][:2])  # "8 mm, previously 5 mm"
            is_dated = not is_lead and any(other.text in _PAST for other in trail)
            if not (lead.has(Kind.EARLIER) or is_dated):
                yield token, token.values
            elif lead.text.endswith("from") and " to " in token.text:
                yield token, token.values[-1:]


def _position(
    device: Device, head: Token, tokens: Sequence[Token], sizes: Sequence[tuple[Token, tuple]], lexicon: Lexicon
) -> Position | None:
    """Where a device lies, and whether it belongs there. None where the words give no position."""
    # An act names its place before it: "right mainstem intubation".
    after = list(_of_today(token for token in tokens if token.start > head.start or head.has(Kind.PROCEDURE)))
    ends = _landmarks(after[len(_until(after, Cue.ASIDE)) :], lexicon)
    # Its course counts too, unless it ends where it belongs.
    ends = ends if ends and all(name in device.belongs_in for name, _ in ends) else _landmarks(after, lexicon)
    landmarks = tuple(dict.fromkeys(name for name, _ in ends))
    is_good = bool(ends) and all(name in device.belongs_in and is_at for name, is_at in ends)
    # "The tip is not seen in the stomach", but not "is not coiled" or "has been withdrawn to the SVC".
    cues = [token for token in after if token.has(*ASSERTING) and not any(t.has(Kind.MISPLACED) for t in token.reach)]
    is_unsure = any(not cue.has(Cue.NORMAL) and cue.text != "withdrawn" for cue in cues)
    is_unsure = is_unsure and not all(token.has(Cue.VERB, Cue.HEDGE) for token in after)  # "A tube may be present"
    # Only the last distance is from the landmark: "withdrawn by 1 cm, now 4 cm above the carina".
    distances = sizes[-1][1] if sizes and is_good and device.distance else ()
    is_too_far = any(not device.distance[0] <= mm <= device.distance[1] for mm in distances if device.distance)
    is_astray = any(t.has(Kind.MISPLACED) and not (is_good and t.text.endswith("pulled back")) for t in tokens)
    if is_too_far or is_astray or not set(landmarks).isdisjoint(device.misplaced_in):
        return Position(Placement.MISPLACED, landmarks)
    if is_unsure or (sizes and not ends):
        return Position(Placement.UNCLEAR, landmarks)
    if is_good or any(token.has(Cue.NORMAL) and token.text not in ("intact", "clear") for token in tokens):
        return Position(Placement.SATISFACTORY, landmarks)
    names_place = any(token.has(Kind.PART, Kind.STRUCTURE) and not token.has(Kind.DIRECTION) for token in after)
    names_place |= any(one.has(Cue.ASIDE) and other.has(Cue.PREPOSITION) for one, other in pairwise(after))  # "Tip in"
    is_judged = device.belongs_in or any(token.has(Cue.ASIDE) for token in after)
    return Position(Placement.UNCLEAR, landmarks) if is_judged and (ends or names_place) else None


def _of_today(tokens: Iterable[Token]) -> Iterator[Token]:
    """Without a remark such as "previously in the esophagus"."""
    is_past = False
    for token in tokens:
        is_past = {Kind.EARLIER, Kind.COMPARISON} <= token.kinds or (is_past and "LINK" not in symbols_of(token))
        if not is_past:
            yield token


def _landmarks(tokens: Sequence[Token], lexicon: Lexicon) -> list[tuple[str, bool]]:
    """The landmarks at which a device ends, and whether it is at each, and not merely above or below it."""
    owners = [token for token in tokens for _ in token.text.split()]
    found = []
    for start, stop, name in lexicon.landmarks.find([word for token in tokens for word in token.text.split()]):
        lead = [token for token in owners[max(start - 4, 0) : start] if not token.has(Cue.ARTICLE, Kind.SIDE)][-1:]
        if not any(token.has(Kind.ROUTE) for token in [*lead, *owners[stop : stop + 1]]):
            found.append((name, not any(token.has(Kind.AWAY) for token in lead)))
    return found


def side_by_reference(mention: Mention, earlier: Sequence[Fact], lexicon: Lexicon) -> str | None:
    """The side that "on the same side" or "contralateral" means."""
    kinds = {kind for token in mention.details for kind in token.kinds}
    sided = [fact for fact in earlier if fact.side in (LEFT, RIGHT)]
    side = next((fact.side for fact in reversed([fact for fact in sided if fact.is_news] or sided)), None)
    if side and Kind.OTHER_SIDE in kinds:
        return LEFT if side == RIGHT else RIGHT
    if earlier and _shares_side(mention, lexicon) and not _is_direction(earlier[-1], lexicon):
        return earlier[-1].side if earlier[-1].span[0] >= mention.segment.statement[0].tokens[0].start else None
    # "This is a tension pneumothorax" and "beneath them lies a pneumothorax" lie where all that went before does.
    pointing = (token for each in mention.passage for token in (each.previous or each).tokens + each.tokens)
    points_back = any(t.has(Kind.POINTING) and t.start < mention.token.start for t in pointing)
    sides = {fact.side for fact in earlier if fact.side and not _is_direction(fact, lexicon)}
    if points_back and mention.is_positive and not (mention.sides or mention.sign) and sides in ({LEFT}, {RIGHT}):
        return sides.pop()
    return side if Kind.SAME_SIDE in kinds else None


def _shares_side(mention: Mention, lexicon: Lexicon) -> bool:
    """As in "left atelectasis and effusion" or "the left lung is opaque, with fluid", but not "and emphysema"."""
    entry, segment = lexicon.findings.get(mention.names[0]), mention.segment
    is_local = entry is not None and (entry.companion or entry.importance >= Importance.ACUTE)
    is_spread = mention.token.text.endswith(("ns", "ies"))  # "Effusions" are on both sides.
    is_spread |= any({"diffuse", "scattered", "multiple"} & {*token.meaning.modifiers} for token in mention.details)
    is_of_bone = mention.names[0] in lexicon.rules_out("bones")  # A "right fracture" says nothing.
    is_attached = segment.is_bare or (mention.is_positive and segment.follows(Cue.WITH) and not is_of_bone)
    return is_local and is_attached and not (is_spread or mention.sides)


def _is_direction(fact: Fact, lexicon: Lexicon) -> bool:
    """Whether its side tells nothing of where the disease is: that of a shift, a treatment or what is normal."""
    entry = lexicon.findings.get(fact.name)
    return not fact.is_positive or bool(entry and (entry.toward or lexicon.is_treatment(fact.name)))
