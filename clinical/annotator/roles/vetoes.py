"""The ways in which harmless words can still state a finding. Each rule yields the words that give one away."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from cxr_report.clinical.annotator.roles.verdicts import CONTEXT, Clause, ClauseSense
from cxr_report.clinical.annotator.text.words import Word
from cxr_report.clinical.lexicon.file_format import Cue
from cxr_report.clinical.lexicon.vocabulary import Kind, vocabulary

_ONE_SIDE = frozenset({"left", "right", "l", "r", "lt", "rt"})
_STILL_SO = frozenset({"as", "compared", "comparison", "since", "from", "still", "again"})
_MOST_DEGREES = 20


def veto(clauses: Sequence[Clause], describes: bool) -> None:
    """`describes` says that the sentence, or the one that it continues, has a finding to which details may belong."""
    for index, clause in enumerate(clauses):
        words = clause.stated
        texts = {word.text for word in words}
        if not describes and any(word.kind == Kind.NUMBER for word in words):
            clause.unread += _unjudged_sizes(words, clauses)
        clause.unread += _steep_angles(words) if "degrees" in texts or "degree" in texts else ()
        if clause.verdict == ClauseSense.FINDING:
            clause.alarming |= _adds_a_finding(clauses, index)
            continue
        clause.unread += (*stray_organs(words), *_exceptions(clauses, index), *_unnamed_findings(clause, texts))
        if clause.verdict == ClauseSense.INCIDENTAL:
            clause.unread += _objects_inside(words, texts)
        elif any(word.kind == Kind.NORMAL for word in words):
            clause.unread += (*_wrong_subject(clauses, index, texts), *_partly_normal(words, texts))
            clause.unread += (*_once_normal(words, texts), *_doubted_normal(words))


def stray_organs(words: Sequence[Word]) -> list[Word]:
    """A normal organ in the wrong place: "retrocardiac gastric bubble", "right-sided heart of normal size"."""
    sets, texts = vocabulary().sets, {word.text for word in words}
    stray = [] if sets.thoracic.isdisjoint(texts) else [word for word in words if word.text in sets.abdominal]
    if "right" in texts and sets.edges.isdisjoint(texts):
        stray += (word for word in words if word.text in sets.leftward)
    return stray


def _objects_inside(words: Sequence[Word], texts: set[str]) -> Iterator[Word]:
    """A necklace or a screw may lie over anything, but in little: "buttons in the mediastinum"."""
    sets = vocabulary().sets
    inside = next((at for at, word in enumerate(words) if word.text in ("in", "within", "inside", "into")), len(words))
    places = {word.text for word in words[inside:] if word.kind == Kind.STRUCTURE}
    if places and sets.superficial.isdisjoint(places) and texts.isdisjoint(("fat", "artifact", "artefact")):
        yield from (word for word in words[:inside] if word.text in sets.objects)


def _wrong_subject(clauses: Sequence[Clause], index: int, texts: set[str]) -> Iterator[Word]:
    """What is good in a lung is not in a rib: "expanded", "radiolucent". Nor is one lung's being so."""
    known = vocabulary()
    fussy = [word for word in clauses[index].stated if word.kind == Kind.NORMAL and word.text in known.subjects]
    if not fussy or not known.sets.plainly_normal.isdisjoint(texts):
        return
    listed = takewhile(lambda clause: clause.verdict == ClauseSense.BARE, reversed(clauses[:index]))
    scope = [word for clause in (clauses[index], *listed) for word in clause.stated]
    if not any(word.kind == Kind.STRUCTURE for word in scope):
        scope = [word for clause in clauses for word in clause.stated]
    names = {word.text for word in scope}
    is_unnamed = not any(word.kind == Kind.STRUCTURE for word in scope)
    for word in fussy:
        is_lopsided = word.text in known.sets.two_sided and len(_ONE_SIDE & names) == 1
        if is_lopsided or not (is_unnamed or known.subjects[word.text] & names):
            yield word


def _partly_normal(words: Sequence[Word], texts: set[str]) -> Iterator[Word]:
    """ "Most of the ribs are intact", "only the left lung is aerated", "50% expanded", "more translucent"."""
    for word, then in pairwise(words):
        if (word.text in ("more", "too") and then.kind == Kind.NORMAL) or (
            word.text in ("most", "some", "part") and then.text == "of" and word is words[0]
        ):
            yield word
    if "only" in texts and not _ONE_SIDE.isdisjoint(texts):
        yield from (word for word in words if word.text == "only")
    if not texts.isdisjoint(("aerated", "expanded", "inflated", "ventilated")) and not _ONE_SIDE.isdisjoint(texts):
        yield from (word for word in words if word.kind == Kind.NUMBER or word.text in ("portion", "part", "to"))
        if len(_ONE_SIDE & texts) == 1:  # One lung that stays full traps air.
            yield from (word for word in words if word.text.startswith(("expirat", "exhal", "decubitus")))


def _once_normal(words: Sequence[Word], texts: set[str]) -> Iterator[Word]:
    """What "was normal last year" is so no longer."""
    if _STILL_SO.isdisjoint(texts) and not texts.isdisjoint(("was", "were", "had", "previously")):
        is_dated = texts.isdisjoint(vocabulary().sets.units) and not any(word.kind == Kind.RATIO for word in words)
        for word in words:
            if word.kind == Kind.COMPARISON or word.text == "initially" or (is_dated and word.kind == Kind.NUMBER):
                yield word


def _doubted_normal(words: Sequence[Word]) -> Iterator[Word]:
    return (word for word in words if word.text in vocabulary().sets.doubting)


def _adds_a_finding(clauses: Sequence[Clause], index: int) -> bool:
    """Whether what seems to describe a finding is another one, with no name: "scarring with superimposed changes"."""
    segment = clauses[index].segment
    is_named_next = any(later.segment.links - {Cue.COMMA, Cue.STOP} for later in clauses[index + 1 : index + 2])
    is_unnamed = not (segment.findings or is_named_next or any(word.kind == Kind.INCIDENTAL for word in segment.words))
    something = vocabulary().sets.something
    return is_unnamed and segment.follows(Cue.WITH) and any(word.text in something for word in clauses[index].stated)


def _exceptions(clauses: Sequence[Clause], index: int) -> Iterator[Word]:
    """What is left out of a normal statement is abnormal, named or not: "all ribs but the sixth are intact"."""
    clause = clauses[index]
    links, words = clause.segment.link_words, clause.segment.words
    if index and any(word.text == "but" for word in links):
        before = clauses[index - 1]
        if before.verdict == ClauseSense.BARE and not before.segment.has(Cue.VERB, Cue.COLON):
            yield from links
    is_excepted = any(word.text in ("except", "exception", "apart", "aside", "besides", "other") for word in links)
    if is_excepted and len(clauses) == 1 and {"that", "this", "these"}.isdisjoint(word.text for word in words[:1]):
        yield from links if any(word.has(Cue.DEFINITE) for word in words[1:]) else ()
    if words and words[0].has(Cue.NEGATION) and any(word.text == "other" for word in words):
        yield from (word for word in words if word.text == "than")
    yield from (word for word, then in pairwise(words) if word.text == "where" and then.text == "not")


def _unnamed_findings(clause: Clause, texts: set[str]) -> Iterator[Word]:
    """ "Changes" and "a focus" are findings, unless they are denied or plainly normal: "stable changes at the base"."""
    sets, words = vocabulary().sets, clause.stated
    is_vouched = not sets.plainly_normal.isdisjoint(texts) or clause.segment.has(Cue.NORMAL)
    if is_vouched or sets.something.isdisjoint(texts):
        return
    is_known = not texts.isdisjoint(("known", "described", "reported")) or {"a", "change"} <= texts
    if not is_known and clause.verdict not in (ClauseSense.UNCHANGED, ClauseSense.NORMAL, ClauseSense.TECHNIQUE):
        return
    is_placed = is_known or any(word.kind in (Kind.SIDE, Kind.STRUCTURE) for word in words)
    for at, word in enumerate(words):
        is_of_the_study = any(later.kind in (Kind.TECHNIQUE, Kind.POSITION) for later in words[at + 1 : at + 3])
        is_finding = (
            is_known or word.text.startswith("change") or (is_placed and clause.verdict != ClauseSense.TECHNIQUE)
        )
        if word.kind == Kind.CARRIER and word.text in sets.something and is_finding and not is_of_the_study:
            yield word


def _unjudged_sizes(words: Sequence[Word], clauses: Sequence[Clause]) -> list[Word]:
    """A size is harmless only if it is the size that is called normal: not in "6 cm, with a normal contour"."""
    units = [word for word in words if word.text in vocabulary().sets.units]
    every = [word for clause in clauses for word in (*clause.segment.link_words, *clause.segment.words)]
    if not units or any(word.kind == Kind.RATIO for word in every):
        return []
    is_judged = any(word.text in vocabulary().sets.plainly_normal or word.names_finding for word in every)
    is_of_the_rest = any(word.text == "otherwise" or (word.kind == Kind.ATTRIBUTE and not word.term) for word in every)
    names_a_part = any(word.kind == Kind.STRUCTURE for word in every)
    return units if names_a_part and (is_of_the_rest or not is_judged) else []


def _steep_angles(words: Sequence[Word]) -> Iterator[Word]:
    if not any(word.kind in CONTEXT for word in words):
        for word, unit in pairwise(words):
            if unit.text.startswith("degree") and word.text.isdecimal() and float(word.text) > _MOST_DEGREES:
                yield word
