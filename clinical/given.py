"""Facts that a caller gives: their own triples, and an earlier report."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from cxr_report.clinical.annotator import default_annotator
from cxr_report.clinical.comparing import compare, sums_up
from cxr_report.clinical.differences import Kind
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import CERTAINTIES, DOUBTS, Certainty, Change, Fact, completed, denial_of, on_side
from cxr_report.clinical.lexicon import Lexicon, Meaning, default_lexicon
from cxr_report.clinical.schema import Relation, Status, Triple
from cxr_report.clinical.sections import read_report
from cxr_report.clinical.triples import attributes, reconcile, statuses

_AGAIN = (("change", "again seen"),)


def parse_triples(rows: object, lexicon: Lexicon | None = None) -> tuple[Triple, ...]:
    """Read a user's `[head, relation, tail]` lists, in any letter case and with synonyms.

    A modifier may be a size ("8 mm"), a change ("new") or a grade of doubt ("probable"). A finding that is described
    but has no status is present. Contradictions are left to the caller.
    """
    lexicon = lexicon or default_lexicon()
    if not isinstance(rows, list | tuple):
        raise InputError("Triples must be a list of [head, relation, tail] lists.")
    triples, described, settled = [], [], {}
    for number, row in enumerate(rows, 1):
        head, relation, tail = triple = _parse_triple(row, number, lexicon)
        placed = relation == Relation.LOCATED_AT and head in lexicon.findings and tail in lexicon.anatomy
        if fits(triple, lexicon):
            triples.append(triple)
        elif not (placed and lexicon.is_implied(head, tail)):
            hint = f" Write `{tail} {relation} {head}`." if fits(Triple(tail, relation, head), lexicon) else ""
            raise InputError(f"Triple {number}, {' '.join(triple)}, does not fit the schema.{hint}")
        described.append((triple.subject, Status.PRESENT))
        if relation == Relation.SUGGESTIVE_OF:
            described.append((tail, Status.UNCERTAIN))
        if head in (*DOUBTS, Change.RESOLVED):
            settled[tail] = Status.UNCERTAIN if head in DOUBTS else Status.ABSENT
    stated = statuses(triples)
    unstated = ((name, settled.get(name, status)) for name, status in described if name not in stated)
    defaults = [Triple(name, Relation.STATUS, status.value) for name, status in unstated]
    return tuple(dict.fromkeys([*triples, *reconcile(defaults, lexicon)]))


def fits(triple: Triple, lexicon: Lexicon) -> bool:
    """Whether a triple is in the schema, or gives a finding a size, a change or a grade of doubt."""
    head, relation, tail = triple
    return lexicon.fits(triple) or (relation == Relation.MODIFY and tail in lexicon.findings and bool(_detail(head)))


def _parse_triple(row: object, number: int, lexicon: Lexicon) -> Triple:
    if not isinstance(row, list | tuple) or len(row) != 3 or not all(isinstance(part, str) for part in row):
        raise InputError(f'Triple {number} must be three texts, as in ["pleural effusion", "STATUS", "present"].')
    relation = Relation.__members__.get("_".join(row[1].upper().split()))
    if relation is None:
        raise InputError(f"Triple {number} has an unknown relation. Use one of {', '.join(Relation)}.")
    triple = Triple(_concept(row[0], lexicon), relation, _concept(row[2], lexicon))
    for position, name in (("first", triple.head), ("last", triple.tail)):
        if lexicon.category(name) is None and not _detail(name):
            raise InputError(f"The {position} part of triple {number}, {name[:40]!r}, is not in the lexicon.")
    return triple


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


def _detail(words: str) -> dict[str, Any]:
    """The field of a fact that a size, a change or a grade of doubt sets. Empty for any other words."""
    if words in DOUBTS:
        return {"certainty": DOUBTS[words]}
    tokens = default_annotator().tokenize(words, (0, len(words))) if len(words) < 40 else []
    if len(tokens) != 1:
        return {}
    change = next((change for change in Change if tokens[0].has(change) or words == change), None)
    return {"measurements": tokens[0].values} if tokens[0].values else {"change": change} if change else {}


def facts_from(triples: Iterable[Triple]) -> list[Fact]:
    """One fact for each subject of some consistent triples, with each conclusion after its sign."""
    triples, lexicon, facts = list(triples), default_lexicon(), []
    for name, status in statuses(triples).items():
        modifiers = attributes(triples, name, Relation.MODIFY)
        fact = Fact(
            name,
            CERTAINTIES[status],
            tuple(attributes(triples, name, Relation.LOCATED_AT)),
            tuple(modifier for modifier in modifiers if modifier in lexicon.modifiers),
            suggests=tuple(attributes(triples, name, Relation.SUGGESTIVE_OF)),
        )
        for words in (modifier for modifier in modifiers if modifier not in lexicon.modifiers):
            detail = _detail(words)
            fact = fact._replace(**detail, wording=(*fact.wording, *((field, words) for field in detail)))
        facts.append(fact)
    conclusions = {name for fact in facts for name in fact.suggests}
    return completed(sorted(facts, key=lambda fact: fact.name in conclusions))


def triples_of(facts: Iterable[Fact]) -> tuple[Triple, ...]:
    """The reverse of `facts_from`, without the grades of doubt."""
    return tuple(dict.fromkeys(triple for fact in facts for triple in (*fact.triples(), *fact.size_and_change())))


def prior_facts(prior: object) -> list[Fact]:
    """The facts of an earlier report's text, or of an earlier draft."""
    if isinstance(prior, Mapping) and isinstance(prior.get("findings"), str):
        if prior.get("triples"):
            return facts_from(reconcile(parse_triples(prior["triples"])))
        prior = f"FINDINGS: {prior['findings']}\nIMPRESSION: {prior.get('impression') or ''}"
    if not isinstance(prior, str):
        raise InputError("`prior` must be the earlier report's text, or an earlier draft.")
    report = read_report(prior)
    return default_annotator()(f"{report.findings}\n\n{report.impression}").facts


def with_changes(facts: Sequence[Fact], earlier: Sequence[Fact]) -> list[Fact]:
    """Each finding as new or again seen, and the earlier ones that are now denied. Nothing else is claimed."""
    # What an earlier report says of still earlier ones, such as "no new effusion", is no plain denial.
    plain = [fact for fact in earlier if fact.is_named and (fact.is_positive or fact.change in (None, Change.RESOLVED))]
    conclusions = {name for fact in facts for name in fact.suggests}
    changed = [
        _compared(fact, plain) if fact.is_positive and not fact.change and fact.name not in conclusions else fact
        for fact in facts
    ]
    gone = list(dict.fromkeys(_no_longer_seen(facts, plain)))
    told = {fact.name for fact in gone}
    return completed([*gone, *(fact for fact in changed if not (fact.is_negative and fact.name in told))])


def _compared(fact: Fact, earlier: Sequence[Fact]) -> Fact:
    lexicon = default_lexicon()
    alike = [old for old in earlier if old.is_positive and fact.name in (old.name, *lexicon.labels_of(old.name))]
    seen = frozenset[str]().union(*(old.sides for old in alike))
    if alike and (fact.sides <= seen or not (seen or len(fact.sides) > 1)):
        return fact._replace(change=Change.STABLE, wording=fact.wording + _AGAIN)
    is_new = _is_denied(fact, earlier) and not any(not old.sides or old.sides & fact.sides for old in alike)
    return fact._replace(change=Change.NEW) if is_new else fact


def _no_longer_seen(facts: Sequence[Fact], earlier: Sequence[Fact]) -> Iterator[Fact]:
    """A diagnosis such as fibrosis is not among them: a clear film does not show that it has gone."""
    lexicon, stated = default_lexicon(), {fact.name for fact in facts if fact.is_positive}
    for old in earlier:
        is_visible = old.name in lexicon.labels or lexicon.family(old.name) in ("nodule", "mass", "lung lesion")
        if old.is_positive and is_visible and old.name not in stated and _is_denied(old, facts):
            gone = denial_of(old.name)._replace(change=Change.RESOLVED)
            yield on_side(gone, old.side if old.side and lexicon.findings[old.name].located else None)


def _is_denied(fact: Fact, facts: Sequence[Fact]) -> bool:
    claim = fact._replace(certainty=Certainty.PRESENT, suggests=())
    denials = [other for other in facts if other.is_negative and not sums_up(other)]
    return any(difference.kind == Kind.CONTRADICTION for difference in compare(denials, [claim]).differences)
