"""What each part of a sentence says, and which of its words nothing accounts for.

A clause is harmless only on evidence: something is called normal, or something abnormal is denied, and no word is
left over. "No lung markings" denies nothing abnormal, and "the stomach is in the chest" calls nothing normal.
"""

from cxr_report.clinical.annotator.findings.reading import ParsedSentence
from cxr_report.clinical.annotator.roles.denials import may_be_stated, read_denial, split_denial
from cxr_report.clinical.annotator.roles.harmless import read_harmless
from cxr_report.clinical.annotator.roles.lists import is_covered
from cxr_report.clinical.annotator.roles.verdicts import (
    ALARMING,
    EMPTY_KINDS,
    OF_FINDING,
    Clause,
    ClauseSense,
    is_heading,
    is_located,
    lies_inside,
)
from cxr_report.clinical.annotator.roles.vetoes import veto
from cxr_report.clinical.annotator.text.segments import Segment
from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind
from cxr_report.clinical.schema import POSITIVE


def read_clauses(reading: ParsedSentence, lexicon: Lexicon) -> list[Clause]:
    mentioned = {mention.span[0] for mention in reading.mentions if mention.is_positive or mention.change}
    subject = reading.about or reading
    describes = any(mention.is_positive or mention.change for mention in [*subject.mentions, *reading.mentions])
    clauses: list[Clause] = []
    for index, segment in enumerate(reading.segments):
        stated, denied = split_denial(reading, index, bool(clauses) and clauses[-1].verdict == ClauseSense.DENIAL)
        clause = Clause(segment, ClauseSense.BARE, stated)
        positive = [term for term in segment.findings if reading.asserted[term] in POSITIVE]
        if any(term.start in mentioned for term in positive):
            _read_finding(clause, reading, mentioned, lexicon)
        elif describes and denied is None and _adds_detail(segment, index, reading):
            _read_finding(clause, reading, mentioned, lexicon, alone=True)
        else:
            read_harmless(clause, reading, denies=denied is not None)
        if denied is not None:
            read_denial(clause, denied, reading, index, lexicon)
            if segment.links == {Cue.COMMA} and may_be_stated(reading.segments, index, lexicon):
                clause.unread += (word for word in denied if word.names_finding)
        elif not describes:  # "No improvement" of something that was not understood.
            clause.unread += (word for word in segment.link_words if word.kind in (Kind.SMALLER, Kind.RESOLVED))
        clauses.append(clause)
    for index, clause in enumerate(clauses):
        if clause.verdict == ClauseSense.BARE and not clause.unread and not is_covered(clauses, index):
            clause.unread += (word for word in clause.stated if word.kind not in (Kind.GLUE, Kind.OBSERVED))
    veto(clauses, describes)
    return clauses


def _adds_detail(segment: Segment, index: int, reading: ParsedSentence) -> bool:
    """Whether a segment with no finding says more of one: "measuring 2 cm", "tip in the SVC", "worse on the left"."""
    if segment.findings:
        return False
    if Cue.ASIDE in segment.links or any(word.kind == Kind.DEVICE for word in segment.words):
        return True
    if reading.about and not index:
        return True
    if segment.has_own_subject:  # "Mild thoracic and lumbar spondylosis"
        listed = any(later.continues_list for later in reading.segments[index + 1 : index + 2])
        return listed and not segment.has(Cue.VERB, Cue.NORMAL) and any(term.modifiers for term in segment.terms)
    return not segment.has(Cue.NORMAL) and any(word.kind not in EMPTY_KINDS for word in segment.words)


def _read_finding(
    clause: Clause, reading: ParsedSentence, mentioned: set[int], lexicon: Lexicon, alone: bool = False
) -> None:
    clause.verdict = ClauseSense.FINDING
    names = [m.name for m in (reading.about or reading).mentions + reading.mentions if m.name in lexicon.findings]
    is_judged = any(device.belongs_in for name in names if (device := lexicon.findings[name].device))
    clause.alarming = not is_judged and lies_inside(clause.stated)
    # "Scoliosis and a wire in the heart" names a device that the lexicon did not find.
    is_other_device = alone and not is_judged and (is_located(clause.stated, Kind.DEVICE))
    for word in clause.stated:
        if word.term and word.names_finding:
            if word.term.start not in mentioned and not is_heading(word, reading):
                clause.unread.append(word)
        elif (
            word.kind not in OF_FINDING
            or (alone and word.kind == Kind.ABNORMAL)
            or (is_other_device and word.kind == Kind.DEVICE)
        ):
            clause.unread.append(word)
        elif word.kind in ALARMING:
            clause.alarming = True
