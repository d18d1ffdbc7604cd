"""Findings that are written as anatomy and a descriptor: "the heart is enlarged", "tortuous aorta"."""

from collections.abc import Iterator, Sequence

from cxr_report.clinical.lexicon import Lexicon
from cxr_report.clinical.lexicon_file import Cue
from cxr_report.clinical.terms import Term

_LINKS = (Cue.AND, Cue.OR, Cue.COMMA)


def _anatomy_ahead(terms: Sequence[Term], index: int) -> tuple[list[Term], bool]:
    """The anatomy that a descriptor stands before, and whether those words only lead up to another finding."""
    anatomy: list[Term] = []
    direct = True
    for position in range(index + 1, len(terms)):
        term = terms[position]
        if term.findings and not (
            direct is False and not anatomy and term.touches and _before_anatomy(terms, position)
        ):
            return (anatomy, True) if direct else (anatomy[:-1] if terms[position - 1].anatomy else anatomy, False)
        if term.anatomy:
            anatomy.append(term)
        elif term.is_any(*_LINKS):
            # Only another descriptor may share the anatomy: "tortuous and calcified aorta".
            following = (
                later for later in terms[position + 1 : position + 4] if later.descriptors or not later.modifiers
            )
            after = next(following, None)
            if anatomy or after is None or not (after.descriptors or after.findings):
                break
            direct = False
        elif term.is_any(Cue.PREPOSITION, Cue.ARTICLE):
            if anatomy:
                break
            direct = False
        elif term.cues and not term.descriptors and (anatomy or not term.is_any(Cue.VERB, Cue.PERSISTENCE)):
            break
    return anatomy, False


def _before_anatomy(terms: Sequence[Term], index: int) -> bool:
    return index + 1 < len(terms) and bool(terms[index + 1].anatomy)


def _anatomy_behind(terms: Sequence[Term], index: int) -> Iterator[Term]:
    """The subject of a descriptor, nearest first: both parts of "heart and mediastinum are enlarged"."""
    found = False
    for position in range(index - 1, -1, -1):
        term = terms[position]
        if term.anatomy:
            found = True
            yield term
        elif term.is_any(Cue.NORMAL) or (found and not (term.locations or term.is_any(Cue.AND, Cue.ARTICLE))):
            return


def resolve_descriptors(terms: Sequence[Term], lexicon: Lexicon) -> None:
    """Turn each descriptor that has its anatomy into the finding that they name."""
    for index, term in enumerate(terms):
        if not term.descriptors:
            continue
        descriptors = [lexicon.file.descriptors[name] for name in term.descriptors]
        pairs = {anatomy: finding for descriptor in descriptors for anatomy, finding in descriptor.of.items()}
        ahead, leads_to_finding = _anatomy_ahead(terms, index)
        if leads_to_finding and (term.modifiers or term.cues):
            continue  # "Large mediastinal mass" says nothing of the mediastinum's size.
        partners = [other for other in ahead if not pairs.keys().isdisjoint(other.anatomy)][-1:]
        if not partners and not leads_to_finding and (not ahead or not terms[index + 1].anatomy):
            behind = list(_anatomy_behind(terms, index))
            if behind and not pairs.keys().isdisjoint(behind[0].anatomy):
                partners = behind
        findings = [pairs[name] for partner in partners for name in partner.anatomy if name in pairs]
        if findings := findings or [descriptor.alone for descriptor in descriptors if descriptor.alone]:
            term.findings = tuple(dict.fromkeys(findings))
            term.modifiers = tuple(descriptor.modifier for descriptor in descriptors if descriptor.modifier)
            term.cues = frozenset()
