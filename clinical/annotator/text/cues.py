"""Cues that no list of phrases can hold: those spread over several words, and those that only the layout gives."""

import re
from collections.abc import Sequence
from itertools import dropwhile, groupby, pairwise, takewhile

from cxr_report.clinical.annotator.text.words import Term, Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary

_CAPITALISED = re.compile(r"\s+[A-Z][a-z]")
_PARTICIPLES = ("ed", "ble")
_RANGE = frozenset({"the", "upper", "lower", "limit", "limits", "range", "of", "what", "is", "a"})
_NEARLY = frozenset({"almost", "nearly", "largely", "mostly", "partly", "partially", "incompletely", "substantially"})
_WHOLLY = frozenset({"completely", "entirely", "fully", "totally", "wholly", "quite", "altogether"})
_CONCEDING = (
    frozenset({",", "•", "but", "though", "although", "albeit", "if", "not", "yet", "only"}) | _NEARLY | _WHOLLY
)
_GONE = frozenset({"resolved", "cleared", "gone", "disappeared", "resolution"})
_TAKEN_OUT = frozenset({"withdrawn", "pulled", "removed", "removal", "discontinued", "taken", "extubated"})
_REACH = 9
"""How many words may lie between "cannot" and "exclude"."""


def mend_cues(words: Sequence[Word]) -> None:
    exclusion = vocabulary().sets.exclusion
    for index, word in enumerate(words):
        if word.text in exclusion and not word.has(Cue.HEDGE):
            _mend_exclusion(words, index)
        elif word.text in _GONE and word.has(Cue.ABSENCE):
            _mend_partly_gone(words, index)
        elif word.text in _TAKEN_OUT and word.has(Cue.ABSENCE):
            _mend_still_to_remove(words, index)
        elif word.text == "normal" and word.has(Cue.NORMAL):
            _mend_comparative(words, index)
        elif word.kind == Kind.ATTRIBUTE and word.term and len(word.term.words) == 1 and word.names_finding:
            _mend_attribute(words, index)
        elif word.kind == Kind.OBSERVED and not word.term and word.text.endswith(_PARTICIPLES):
            _mend_not_seen(words, index)
    if any(word.kind in (Kind.RESOLVED, Kind.SMALLER) for word in words):
        for kind, group in groupby(words, lambda word: word.kind):
            run = list(group)
            if kind == Kind.RESOLVED and not any(word.term for word in run):  # "Fully reabsorbed"
                _make_cue(run, Cue.ABSENCE)
            elif kind == Kind.SMALLER:  # "Somewhat cleared"
                for word in run:
                    if word.term and word.has(Cue.ABSENCE, Cue.NEGATION):
                        word.term.cues = frozenset({Cue.PERSISTENCE})


def _make_cue(words: Sequence[Word], cue: Cue) -> None:
    term = Term(words[0].start, words[-1].end, True, cues=frozenset({cue}), words=words)
    for word in words:
        word.term = term


def _mend_partly_gone(words: Sequence[Word], index: int) -> None:
    """What has "almost, but not completely, resolved" or "cleared, though not fully" is still there."""
    lead = list(takewhile(lambda word: word.text in _CONCEDING, reversed(words[max(index - _REACH, 0) : index])))[::-1]
    lead = list(dropwhile(lambda word: word.text not in _NEARLY, lead))
    rest = words[index + 1 : index + _REACH]
    tail = list(takewhile(lambda word: word.text in _CONCEDING, rest))
    said = {word.text for word in tail}
    falls_short = len(tail) == len(rest) and (said & _NEARLY or ("not" in said and said & _WHOLLY))
    if falls_short or any(word.text == "not" for word in lead):
        run = [*lead, words[index], *(tail if falls_short else ())]
        _make_cue(run, Cue.PERSISTENCE)
        for word in run:
            word.kind = Kind.SMALLER if word is words[index] else Kind.GRADE


def _mend_still_to_remove(words: Sequence[Word], index: int) -> None:
    """A tube that "needs to be withdrawn" is still in."""
    lead = [word.text for word in words[max(index - 3, 0) : index]]
    is_due = lead[-1:] == ["be"] and not any(text.startswith(("appear", "seem", "noted", "seen")) for text in lead)
    if (term := words[index].term) and (is_due or any(text.startswith(("need", "requir")) for text in lead[-2:])):
        term.cues = frozenset({Cue.PERSISTENCE})
        for word in term.words:
            word.kind = Kind.ADVICE


def _mend_comparative(words: Sequence[Word], index: int) -> None:
    """What is "short of normal" or "past the upper limit of normal" is not normal."""
    lead = [word.text for word in words[max(index - 6, 0) : index] if word.text not in _RANGE]
    is_denied = not {"not", "no"}.isdisjoint(lead)
    if (term := words[index].term) and lead and lead[-1] in vocabulary().sets.departing and not is_denied:
        term.cues, words[index].kind = frozenset(), Kind.ABNORMAL


def _mend_attribute(words: Sequence[Word], index: int) -> None:
    """ "Density" is no finding in "normal in size and density"."""
    lead = [
        word for word in words[max(index - 8, 0) : index] if word.kind not in (Kind.ATTRIBUTE, Kind.SIZE, Kind.POSITION)
    ]
    governor = next((word for word in reversed(lead) if word.text not in ("in", "of", "and", ",")), None)
    is_listed = (
        index > 0 and words[index - 1].text == "and" and all(word.text == "," for word in words[index + 1 :][:1])
    )
    is_own = index > 0 and (words[index - 1].kind == Kind.NORMAL or words[index - 1].text == "in")
    is_normal = governor and governor.kind == Kind.NORMAL and governor.text not in vocabulary().sets.weak - {"equal"}
    if (term := words[index].term) and is_normal and (is_listed or is_own):
        term.findings = ()


def _mend_not_seen(words: Sequence[Word], index: int) -> None:
    """ "No longer discernible" reaches back as "not seen" does."""
    denial = next((word for word in words[max(index - 3, 0) : index][::-1] if word.term), None)
    is_degree = any(word.text in ("as", "so") for word in words[max(index - 2, 0) : index])  # "Not as well shown"
    if denial and denial.term and denial.has(Cue.NEGATION) and denial.text in ("not", "longer") and not is_degree:
        _make_cue(words[words.index(denial.term.words[0]) : index + 1], Cue.ABSENCE)


def _mend_exclusion(words: Sequence[Word], index: int) -> None:
    """ "It was not possible to rule out" and "neither can be excluded" are doubts, though they hold a denial."""
    word = words[index]
    stop = index + 1 + sum(later.term is word.term for later in words[index + 1 : index + 4] if word.term)
    for start in range(index - 1, max(index - _REACH, -1), -1):
        earlier = words[start]
        if earlier.names_finding or earlier.has(Cue.COMMA, Cue.STOP, Cue.BREAK):
            break
        if earlier.has(Cue.NEGATION) or earlier.text in vocabulary().sets.inability:
            while start and earlier.term and words[start - 1].term is earlier.term:
                start -= 1
            return _make_cue(words[start:stop], Cue.HEDGE)
    if any(earlier.kind == Kind.MODAL for earlier in words[max(index - 3, 0) : index]):
        for earlier in reversed(words[max(index - 3 * _REACH, 0) : index]):
            if earlier.term and word.term and earlier.has(Cue.NEGATION):
                earlier.term.cues, word.term.cues = frozenset({Cue.DOUBT}), frozenset({Cue.HEDGE})
                break
    return None


def restore_links(text: str, terms: Sequence[Term]) -> list[Term]:
    """Add the links that a writer left to a capital, a line end, an article or the next heading."""
    starts_heading = _later_headings(terms)
    linked = list(terms[:1])
    for term in terms[1:]:
        link = Cue.STOP if term in starts_heading else linked[-1].findings and _lost_link(text, linked[-1], term)
        if link:
            linked.append(Term(term.start, term.start, True, cues=frozenset({link})))
        linked.append(term)
    return linked


def _lost_link(text: str, finding: Term, term: Term) -> Cue | None:
    """What follows a finding with no punctuation: "No effusion Emphysema"."""
    if text[finding.start].islower() and _CAPITALISED.match(text, finding.end):
        return Cue.STOP
    if term.cues:
        return Cue.BREAK if term.touches and Cue.ARTICLE in term.cues else None
    return Cue.BREAK if text.find("\n", finding.end, term.start) >= 0 else None


def _later_headings(terms: Sequence[Term]) -> set[Term]:
    """The first term of each field after the first: "Pneumothorax: no Pleural effusion: yes"."""
    colons = [index for index, term in enumerate(terms) if Cue.COLON in term.cues]
    starts = set()
    for previous, colon in pairwise(colons):
        start = colon - 1
        while start - 1 > previous and terms[start].touches and terms[start - 1].locations and terms[start - 2].cues:
            start -= 1
        is_named = start > previous and (terms[start].findings or terms[start].anatomy)
        if is_named and not terms[start - 1].is_any(Cue.AND, Cue.OR):
            starts.add(terms[start])
    return starts
