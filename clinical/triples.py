"""Sets of triples: what they say of each subject, and making them consistent."""

from collections.abc import Iterable

from cxr_report.clinical.facts import Change
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple, merge_sides, sides_of

_STRENGTH: dict[str, int] = {Status.NORMAL: 0, Status.ABSENT: 1, Status.UNCERTAIN: 2, Status.PRESENT: 3}


def strongest(*candidates: Status) -> Status:
    return max(candidates, key=_STRENGTH.__getitem__)


def statuses(triples: Iterable[Triple]) -> dict[str, Status]:
    """Each subject's status: present outweighs uncertain, which outweighs absent."""
    found: dict[str, Status] = {}
    for head, relation, tail in triples:
        if relation == Relation.STATUS:
            status = Status(tail)
            found[head] = strongest(status, found[head]) if head in found else status
    return found


def attributes(triples: Iterable[Triple], subject: str, relation: Relation) -> list[str]:
    return list(dict.fromkeys(t.attribute for t in triples if t.relation == relation and t.subject == subject))


def sides(triples: Iterable[Triple], finding: str) -> frozenset[str]:
    """Which of "left" and "right" a finding is on. Bilateral is both."""
    return sides_of(attributes(triples, finding, Relation.LOCATED_AT))


def contradictions(triples: Iterable[Triple], lexicon: Lexicon | None = None) -> list[tuple[Triple, Triple]]:
    """The pairs of triples that cannot both hold. The first of each pair is the one that gives way."""
    lexicon = lexicon or default_lexicon()
    triples = list(dict.fromkeys(triples))
    # Of a subject's statuses, the strongest comes last and stays.
    ranked = sorted((t for t in triples if t.relation == Relation.STATUS), key=lambda t: _STRENGTH[t.tail])
    stated = {triple.head: triple for triple in ranked}
    pairs = []
    for triple in triples:
        if triple.relation != Relation.STATUS:
            ends = (stated[name] for name in (triple.head, triple.tail) if name in stated)
            # Only what is absent can have resolved, and nothing else can be said of it.
            pairs += [(triple, end) for end in ends if (end.tail == Status.ABSENT) != (triple.head == Change.RESOLVED)]
        elif triple != stated[triple.head]:
            pairs.append((triple, stated[triple.head]))
        elif triple.tail not in POSITIVE:
            denied = (stated[name] for name in lexicon.rules_out(triple.head) if name in stated)
            pairs += [(triple, finding) for finding in denied if finding.tail in POSITIVE]
    return pairs


def reconcile(triples: Iterable[Triple], lexicon: Lexicon | None = None) -> tuple[Triple, ...]:
    """Make one consistent set, grouped by subject: no repeats, no contradictions and one side for each finding."""
    triples = list(dict.fromkeys(triples))
    if len(triples) < 2:
        return tuple(triples)
    overruled = {weaker for weaker, _ in contradictions(triples, lexicon)}
    by_subject: dict[str, list[Triple]] = {}
    for triple in triples:
        if triple not in overruled:
            by_subject.setdefault(triple.subject, []).append(triple)
    merged = []
    for subject, facts in by_subject.items():
        if len(facts) == 1:
            merged += facts
            continue
        for relation in Relation:
            said = merge_sides(attributes(facts, subject, relation))
            merged += [Triple.about(subject, relation, attribute) for attribute in said]
    return tuple(merged)
