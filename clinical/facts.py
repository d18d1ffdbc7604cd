"""Sets of triples: reading them from a user, and making them consistent."""

from collections.abc import Iterable, Sequence

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import Lexicon, Meaning, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Status, Triple

LEFT, RIGHT, BILATERAL = "left", "right", "bilateral"
SIDES = {LEFT: frozenset({LEFT}), RIGHT: frozenset({RIGHT}), BILATERAL: frozenset({LEFT, RIGHT})}
_SIDE_NAMES = {covered: name for name, covered in SIDES.items()}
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


def sides_of(places: Iterable[str]) -> frozenset[str]:
    """Which of "left" and "right" some places cover."""
    return frozenset(side for place in places for side in SIDES.get(place, ()))


def sides(triples: Iterable[Triple], finding: str) -> frozenset[str]:
    """Which of "left" and "right" a finding is on. Bilateral is both."""
    return sides_of(attributes(triples, finding, Relation.LOCATED_AT))


def merge_sides(places: Sequence[str]) -> tuple[str, ...]:
    """Drop repeats, and turn left with right into bilateral."""
    return tuple(dict.fromkeys(_SIDE_NAMES[sides_of(places)] if place in SIDES else place for place in places))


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
            pairs += [(triple, end) for end in ends if end.tail == Status.ABSENT]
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


def _concept(name: str, lexicon: Lexicon) -> str:
    """The concept for a synonym, or for some anatomy with a descriptor, as "enlarged heart" is cardiomegaly."""
    name = lexicon.normalise(name)
    if lexicon.category(name) is None:
        first, _, rest = name.partition(" ")
        start, _, last = name.rpartition(" ")
        for word, place in ((first, rest), (last, start)):
            for descriptor in lexicon.phrases.get((word,), Meaning()).descriptors:
                if finding := lexicon.file.descriptors[descriptor].of.get(lexicon.normalise(place)):
                    return finding
    return name


def _parse_triple(row: object, number: int, lexicon: Lexicon) -> Triple:
    if not isinstance(row, list | tuple) or len(row) != 3 or not all(isinstance(part, str) for part in row):
        raise InputError(f'Triple {number} must be three texts, as in ["pleural effusion", "STATUS", "present"].')
    relation = Relation.__members__.get("_".join(row[1].upper().split()))
    if relation is None:
        raise InputError(f"Triple {number} has an unknown relation. Use one of {', '.join(Relation)}.")
    triple = Triple(_concept(row[0], lexicon), relation, _concept(row[2], lexicon))
    for position, name in (("first", triple.head), ("last", triple.tail)):
        if lexicon.category(name) is None:
            raise InputError(f"The {position} part of triple {number}, {name[:40]!r}, is not in the lexicon.")
    return triple


def parse_triples(rows: object, lexicon: Lexicon | None = None) -> tuple[Triple, ...]:
    """Read a user's `[head, relation, tail]` lists, in any letter case and with synonyms.

    A finding that is described but has no status is present. Contradictions are left to the caller.
    """
    lexicon = lexicon or default_lexicon()
    if not isinstance(rows, list | tuple):
        raise InputError("Triples must be a list of [head, relation, tail] lists.")
    triples, described = [], []
    for number, row in enumerate(rows, 1):
        head, relation, tail = triple = _parse_triple(row, number, lexicon)
        placed = relation == Relation.LOCATED_AT and head in lexicon.findings and tail in lexicon.anatomy
        if lexicon.fits(triple):
            triples.append(triple)
        elif not (placed and lexicon.is_implied(head, tail)):
            hint = f" Write `{tail} {relation} {head}`." if lexicon.fits(Triple(tail, relation, head)) else ""
            raise InputError(f"Triple {number}, {' '.join(triple)}, does not fit the schema.{hint}")
        described.append((triple.subject, Status.PRESENT))
        if relation == Relation.SUGGESTIVE_OF:
            described.append((tail, Status.UNCERTAIN))
    stated = statuses(triples)
    defaults = [Triple(name, Relation.STATUS, status.value) for name, status in described if name not in stated]
    return tuple(dict.fromkeys([*triples, *reconcile(defaults, lexicon)]))
