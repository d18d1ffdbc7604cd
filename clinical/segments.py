"""A sentence cut at its commas, conjunctions and linking cues, so that each piece is about one thing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cxr_report.clinical.lexicon_file import Cue
from cxr_report.clinical.terms import Term

LIST_LINKS = frozenset({Cue.COMMA, Cue.AND, Cue.OR, Cue.VERSUS})
INFERENCES = frozenset({Cue.SUGGESTION, Cue.CONCLUSION})
_LINKS = LIST_LINKS | INFERENCES | {Cue.STOP, Cue.WITH, Cue.ASIDE}


@dataclass(slots=True)
class Segment:
    """The terms between two links. `links` holds all that opened it: ", and" is both a comma and an "and"."""

    links: frozenset[Cue]
    terms: list[Term] = field(default_factory=list)
    findings: list[Term] = field(default_factory=list)
    cues: frozenset[Cue] = frozenset()

    @property
    def continues_list(self) -> bool:
        return bool(self.links) and self.links <= LIST_LINKS

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)


def split_segments(terms: Sequence[Term]) -> list[Segment]:
    segments = [Segment(frozenset())]
    for term in terms:
        last = segments[-1]
        if links := term.cues & _LINKS:
            if last.terms or not term.touches:
                segments.append(Segment(links))
            else:
                last.links |= links
            continue
        last.terms.append(term)
        last.cues |= term.cues
        if term.findings:
            last.findings.append(term)
    return segments
