"""Checked writing. A generator writes a whole section, which is read once and compared with the facts. What they do
not support goes, and what it leaves out is phrased.
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence

from cxr_report.clinical.annotator import Sentence, default_annotator
from cxr_report.clinical.comparing import compare, sums_up
from cxr_report.clinical.differences import Difference, Kind, Weight, stems
from cxr_report.clinical.facts import ADVICE, QUALIFIED, Certainty, Change, Fact, families, may_reassure
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.phrasing import Line, Phrasing, Style
from cxr_report.clinical.phrasing.sentences import capitalised, is_routine_device
from cxr_report.clinical.phrasing.style import LUNGS, default_style
from cxr_report.clinical.schema import Importance
from cxr_report.clinical.wording import has_placeholder

_LINKS = "of|or|nor|and|for|with|without|in|at|within|to|on|is|are"
_INFERENCES = "possibly|probably|likely|questionably|consistent with|suspicious for|typical of"
_BROKEN = re.compile(
    rf"^(?:{_LINKS}|but|not|neither)\b|\b(?:{_LINKS}|no|the|an?|there|both|be)\W*$|\b(\w+)(?:e?r)? \1\b"
    rf"|\b(\w{{8,}})(?: \w+){{1,2}} \2\b|\b(?:{_INFERENCES}) (?:{_INFERENCES})\b"
    r"|(?<!er)(?<!more)(?<!less)(?<!worse) than\b|(?<!\bis)(?<!\bare) (?:hazy|patchy|streaky|linear|dense)\W*$"
    r"|^there (?:is|are) (?:(?!which|that| and )[^,])* (?:is|are)\b"
    r"|^(?!there|since|compared)[^,]*\b(?:of|with) [^,]*, there\b"
    r"|tubation removed|^(?!.*(?:left.*right|right.*left)).*(?:left|right) (?:pleural )?effusions"
    r"|\band [\d.]+ ?[cm]m\.|\ba [aeiou]|\ban [^aeiou\d]"
    rf"|\b(?:no|the|an?|of|or|and|for|with) (?:{_LINKS})\b|\bno (?:the|an?|no)\b|[,;] ?[,.]|<unk>|\[UNK\]|[^.?]$",
    re.IGNORECASE,
)
_BARE = 4
_COMPARED = 20
_WORDINESS = 1.4
HEADING = re.compile(r"^[A-Za-z][A-Za-z /&,()-]{1,40}:\s+")


def checked(
    written: str, facts: Sequence[Fact], phrase: Callable[[list[Fact]], list[Line]], limit: Weight
) -> list[Line]:
    """The sentences of `written` that the facts bear out, and then the phrased ones that complete them.

    Args:
        limit: The least difference that is mended.
    """
    # A sign and what it suggests are phrased together, and so are the facts of one quote.
    phrase_of = {fact: family[0].quote or family[0] for family in families(facts) for fact in family}
    while True:
        # What is left is read again, since a sentence may have taken details from one that has gone.
        read = default_annotator()(written).sentences
        sentences = [each for each in read if _is_sound(each)]
        comparison = compare(facts, (fact for sentence in sentences for fact in sentence.facts))
        faults = [difference for difference in comparison.differences if difference.weight >= limit]
        wrong = {fault.claim for fault in faults}
        due = {phrase_of[fault.source] for fault in faults if fault.source and not fault.claim}
        lacking = {fact for fact in facts if phrase_of[fact] in due}
        sources = {match.claim: match.sources for match in comparison.agreed}
        lines: dict[Sentence, Line] = {}
        for sentence in sentences:
            own = tuple(dict.fromkeys(source for claim in sentence.facts for source in sources.get(claim, ())))
            is_new = not {*own} <= {fact for line in lines.values() for fact in line.facts} or not own
            is_once = (
                len({sources.get(claim) for claim in sentence.facts}) == len(sentence.facts) or own[0].is_negative
                if own
                else True
            )
            is_orphan = any(fact.continues and fact.name != ADVICE for fact in own[:1])  # "Concerning for dehiscence."
            is_right = wrong.isdisjoint(sentence.facts) and (any(wrong) or lacking.isdisjoint(own))
            if is_right and is_new and is_once and not is_orphan:
                summary = (fact for fact in sentence.facts if sums_up(fact))
                lines[sentence] = Line(sentence.text, (*own, *summary), "decoder")
        if len(lines) == len(read):
            return [*lines.values(), *phrase([fact for fact in facts if fact in lacking])]
        written = "\n".join(sentence.text for sentence in lines)


def _is_sound(sentence: Sentence) -> bool:
    """Whether a sentence says something, stands alone and is not garbled."""
    text = HEADING.sub("", sentence.text)
    spans = [fact.span for fact in sentence.facts if fact.is_positive]
    is_plain = len({*spans}) == len(spans)  # "Widened cardiomediastinum" only implies that the heart is large.
    return (
        bool(sentence.facts) and is_plain and not (sentence.continues or _BROKEN.search(text) or has_placeholder(text))
    )


def in_style(written: str, style: Style) -> str:
    """A generator's text without the sentences that a house style words otherwise, which are then phrased."""
    if style is default_style():
        return written

    def follows(fact: Fact, text: str) -> bool:
        term = re.sub("^an? ", "", style.terms.get(fact.name, "")).lower()
        is_shortened = fact.is_negative and fact.said(fact.name, text).lower() in term  # "No effusion."
        is_fixed = fact.is_negative and (fact.name in (*style.normal, *style.unsaid) or sums_up(fact))
        heading, own = HEADING.match(text), style.parts[style.opener_of(style.part_of(fact.name))].heading
        is_placed = not heading or heading[0].lower().split() == own.lower().split()
        return is_placed and not is_fixed and (is_shortened or term in text.lower())

    sentences = default_annotator()(written).sentences
    return " ".join(each.text for each in sentences if all(follows(fact, each.text) for fact in each.facts))


def write_findings(written: str, facts: Sequence[Fact], phrasing: Phrasing) -> list[list[Line]]:
    """The findings that state all the positive facts and nothing else, as the sentences of each line.

    A negative may be left out, unless nothing else speaks of its system. A house style says which are.

    Args:
        written: What a generator wrote, or "" to have everything phrased.
        facts: Those that are only not excluded are not stated, and leave their part open.
    """
    style = phrasing.style
    told = [fact for fact in facts if fact.certainty != Certainty.NOT_EXCLUDED]
    lines = checked(in_style(written, style), told, phrasing.sentences, Weight.DESCRIPTION)

    # A denial about two headings would stand under the wrong one for half of it.
    def is_astride(line: Line) -> bool:
        return line.facts[0].is_negative and len({style.opener_of(style.part_of(f.name)) for f in line.facts}) > 1

    lines = [line for line in lines if line.facts and not is_astride(line)]
    said = [fact for line in lines for fact in line.facts]
    silent = [fact for fact in told if fact.is_negative and not fact.importance and fact not in said]
    is_free = bool(written) and style is default_style()
    due = [] if is_free else [fact for fact in silent if fact.name not in style.unsaid]
    spoken = _spoken_of((*said, *due), style)
    if not is_free:  # A house need not speak of a system that no part is kept open for.
        spoken |= {system for part in style.parts for system in part.systems[bool(part.open) :]}
    lines += phrasing.sentences(fact for fact in silent if fact in due or style.system_of(fact.name) not in spoken)
    placed = [(style.part_of(line.facts[0].name), line) for line in lines]
    addressed = _spoken_of(told, style)
    for at, part in enumerate(style.parts):
        if part.open and addressed.isdisjoint(part.systems[:1]):
            is_open = any(style.part_of(fact.name) == at for fact in facts)
            placed.append((at, Line(part.open if is_open else part.unassessed or part.open)))
    return _laid_out(placed, style)


def _spoken_of(facts: Iterable[Fact], style: Style) -> set[str]:
    """The systems that the facts speak of. A tortuous aorta is filed with the heart, but says nothing of its size."""
    spoken = set()
    for fact in facts:
        system = style.system_of(fact.name)
        organ = "lung" if system == LUNGS else system
        if fact.name == organ or fact.name in (default_lexicon().rules_out(organ) or [fact.name]):
            spoken.add(system)
    return spoken


def _laid_out(placed: Sequence[tuple[int, Line]], style: Style) -> list[list[Line]]:
    """The style's order, headings, line breaks and letter case. An empty paragraph is an empty line."""

    def order(entry: tuple[int, Line]) -> tuple[object, ...]:
        at, line = entry
        # "Clear." means something only straight after its heading.
        leans = (
            line.facts
            and len(line.text.split()) <= _BARE
            and all(map(sums_up, default_annotator()(line.text).mentions))
        )
        weight = max((fact.importance + fact.is_positive for fact in line.facts), default=0)
        return not leans, at, -weight, all(fact.certainty != Certainty.NORMAL for fact in line.facts)

    bare = [(at, line._replace(text=capitalised(HEADING.sub("", line.text)))) for at, line in placed]
    ordered = sorted(bare, key=order)
    paragraphs: list[list[Line]] = []
    for at, part in enumerate(style.parts):
        own = [line for other, line in ordered if style.opener_of(other) == at]
        if not (own := own or [Line(part.unassessed)] * bool(part.heading and part.unassessed)):
            continue
        if part.heading:
            text = own[0].text
            text = text[0].lower() + text[1:] if style.case == "lower" and not text[1:2].isupper() else text
            own[0] = own[0]._replace(text=part.heading + " " * (not part.heading[-1].isspace()) + text)
        paragraphs += [[] for _ in range(style.gap_before(at).count("\n") if paragraphs else 1)]
        paragraphs[-1] += [line._replace(text=line.text.upper()) if style.case == "upper" else line for line in own]
    return paragraphs


def write_impression(
    written: str, facts: Sequence[Fact], phrasing: Phrasing, normal: str = "", asked: Collection[str] = ()
) -> list[list[Line]]:
    """The impression of these facts, as the sentences of each item, the most urgent first.

    Args:
        written: What a generator wrote, or "" to have everything phrased.
        normal: The line for a study with nothing to report. Without one, nothing reassures.
        asked: The findings whose denial answers the study's question, and so is kept.
    """
    lines = checked(written, facts, phrasing.items, Weight.LIBERTY)
    lines = [own for line in lines for own in _shortened(line, facts, phrasing)]
    if len(placed := [line for line in lines if all(map(is_routine_device, line.facts))]) > 1:  # They share items.
        lines = [line for line in lines if line not in placed] + phrasing.items(f for own in placed for f in own.facts)
    summaries = [line for line in lines if any(map(sums_up, line.facts)) and not any(f.is_positive for f in line.facts)]
    weight = max((fact.importance for fact in facts), default=Importance.INCIDENTAL)
    news = [
        line
        for line in lines
        if any(fact.is_positive or fact.importance for fact in line.facts)
        and (max(fact.importance for fact in line.facts) or not weight)
        and (normal or not any(map(sums_up, line.facts)))
    ]
    is_normal = bool(normal) and may_reassure(facts)
    answers = [fact._replace(change=None) for fact in facts if fact.name in asked and _answers(fact, facts)]
    told = " ".join(line.text.lower() for line in news)
    items = _by_urgency(_without_repeats(news), facts)
    items += [[line] for line in phrasing.items(answers) if line.text.lower().rstrip(".") not in told]
    standing = {} if any(fact.name == ADVICE for fact in facts) else dict(phrasing.style.impression.advice)
    for item in items:
        due = [name for line in item for fact in line.facts if fact.is_positive for name in _names(fact)]
        item += [Line(text, source="house") for text in dict.fromkeys(standing.pop(n) for n in due if n in standing)]
    if is_normal and not any(sums_up(fact) for line in news for fact in line.facts):
        # "No significant abnormality" says more than that nothing is acute, and "NAD" and "nil acute" are not plain.
        plain = [line for line in summaries if not (re.search("significant|Nil", line.text) or line.text.isupper())]
        items.append(plain[:1] or [Line(normal)])
    return items


def _shortened(line: Line, facts: Sequence[Fact], phrasing: Phrasing) -> list[Line]:
    """A generator's sentence gives way to the phrase if it is wordy, lists levels or rewords a misplaced tube."""
    concluded = {name for fact in facts if fact not in line.facts for name in fact.suggests}  # Its sign has its place.
    if line.source != "decoder" or not all(fact.is_positive and fact.name not in concluded for fact in line.facts):
        return [line]
    phrases = phrasing.items(line.facts)
    slack = 1 if any(not fact.understood for fact in line.facts) else _WORDINESS  # No check would see added words.
    is_wordy = len(line.text) > slack * sum(len(phrase.text) for phrase in phrases)
    is_reworded = any(fact.quote and fact.position for fact in line.facts) and line.text != phrases[0].text
    return phrases if is_wordy or is_reworded or any(fact.levels[1:] for fact in line.facts) else [line]


def _names(fact: Fact) -> tuple[str, ...]:
    return (fact.name, *default_lexicon().labels_of(fact.name))


def _without_repeats(lines: Sequence[Line]) -> list[Line]:
    """Without "the heart is enlarged" beside "mild cardiomegaly", or a sign beside the diagnosis that explains it."""
    kept = list(lines)
    # One that names a finding by its sign, as "septal lines" does, goes before one that gives its name.
    for line in sorted(lines, key=lambda line: (line.facts[0].name.split(" ")[-1] in line.text, -lines.index(line))):
        names = {fact.name for fact in line.facts}
        others = [f for other in kept if other is not line for f in other.facts if not names.isdisjoint(_covered(f))]
        own = line.text.lower()
        if not any(fact.is_named for fact in line.facts):  # It may be one clause of a longer quotation.
            own = own.rstrip(".").removeprefix("the ")
        is_quoted = any(own in other.text.lower() for other in kept if other is not line)
        if is_quoted or (others and not any(map(_is_lost, compare(line.facts, others[:_COMPARED]).differences))):
            kept.remove(line)
    return kept


def _covered(fact: Fact) -> list[str]:
    entry = default_lexicon().findings.get(fact.name)
    return [fact.name, *(entry.explains if entry else ())]


def _is_lost(difference: Difference) -> bool:
    """Whether it is a detail of the source that is left out, and not one that the claim adds."""
    source, kind = difference.source, difference.kind
    if source is None or difference.claim is not None or difference.weight < Weight.LIBERTY:
        return difference.claim is not None and source is not None and difference.weight == Weight.ERROR
    has = {Kind.SIDE: source.side, Kind.LOCATION: source.places, Kind.SIZE: source.measurements}
    has |= {Kind.SEVERITY: source.modifiers, Kind.CHANGE: source.change, Kind.UNSUPPORTED: None}
    return bool(has.get(kind, True))


def _answers(fact: Fact, facts: Iterable[Fact]) -> bool:
    """Whether it is a plain denial of something that the report does not state anywhere."""
    is_plain = fact.certainty == Certainty.ABSENT and not fact.importance and QUALIFIED not in fact.modifiers
    return is_plain and not any(other.name == fact.name and not other.is_negative for other in facts)


def _by_urgency(lines: Sequence[Line], facts: Sequence[Fact]) -> list[list[Line]]:
    """Advice joins the finding that it names, the weighty one just before it or the most urgent. Devices come last."""
    order = {fact: at for at, fact in reversed(list(enumerate(facts)))}

    def position(line: Line) -> int:
        return min(order.get(fact, len(order)) for fact in line.facts)

    def urgency(line: Line) -> tuple[int, ...]:
        own = [fact for fact in line.facts if fact.name != ADVICE]
        is_routine = all(map(_is_routine, own))
        return (
            is_routine,
            -max((fact.importance for fact in own), default=0),
            -max(f.certainty for f in line.facts),
            position(line),
        )

    advice = [line for line in lines if all(fact.name == ADVICE for fact in line.facts)]
    items = [[line] for line in sorted((line for line in lines if line not in advice), key=urgency)]
    for line in sorted(advice, key=position):
        before = [item for item in items if position(item[0]) < position(line)]
        weighty = [item for item in before if any(fact.importance >= Importance.SIGNIFICANT for fact in item[0].facts)]
        weighty = [item for item in weighty if any(fact.change != Change.STABLE for fact in item[0].facts)]
        next_to = [item for item in weighty if position(line) - 1 in map(order.get, item[0].facts)]
        shared = [_words_shared(line, item[0]) for item in before]
        named = [item for item, count in zip(before, shared, strict=True) if count == max(shared) > 0]
        # A small effusion at the end of a list is seldom what the advice is for, and nothing says which is.
        is_unclear = weighty[1:] and not named and any(map(_is_slight, (f for item in next_to for f in item[0].facts)))
        if before and not is_unclear:
            ([item for item in next_to if item in named] or named or next_to or before)[0].append(line)
        else:
            items.append([line])
    return items


def _is_slight(fact: Fact) -> bool:
    return fact.importance == Importance.ACUTE and fact.severity[-1:] in (("minimal",), ("mild",), ("small",))


def _words_shared(advice: Line, line: Line) -> int:
    """How many words of a line's findings some advice has."""
    return len(stems([advice.text]) & stems(fact.said(fact.name) for fact in line.facts))


def _is_routine(fact: Fact) -> bool:
    """Whether it has gone, or is a device that is not said to be out of place."""
    entry = default_lexicon().findings.get(fact.name)
    return fact.change == Change.RESOLVED or bool(entry and entry.device and fact.importance <= Importance.NOTABLE)


def asked_in(background: str, findings: str, facts: Iterable[Fact]) -> set[str]:
    """The findings that a request names, and those that are looked for after a procedure that either text names."""
    annotator, lexicon = default_annotator(), default_lexicon()
    tokens = annotator.tokenize(background, (0, len(background)))
    named = {name for token in tokens for name in token.meaning.findings}
    # A line that was there before is no reason to look, but a drain always is.
    done = {fact.name for fact in facts if fact.change in (Change.NEW, Change.RESOLVED)} | named
    done |= {*lexicon.words(f"{background} {findings}")} - lexicon.findings.keys()
    return named | {name for name, entry in lexicon.findings.items() if not done.isdisjoint(entry.sought_after)}


def impression_text(items: Sequence[Sequence[Line]], numbered: bool) -> str:
    """One item to a line, numbered where there are several."""
    texts = [" ".join(line.text for line in item) for item in items]
    return "\n".join(f"{n}. {text}" if numbered and len(texts) > 1 else text for n, text in enumerate(texts, 1))
