"""A draft's triples as lines of text that a person edits."""

import re
from collections.abc import Iterable, Sequence

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import parse_triples
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Relation, Status, Triple

_RELATION = re.compile(rf"\b({'|'.join(Relation).replace('_', '[_ ]')})\b", re.IGNORECASE)


def fact_lines(triples: Iterable[Sequence[str]]) -> str:
    return "\n".join(" ".join(triple) for triple in triples)


def read_fact_lines(text: str) -> tuple[Triple, ...]:
    """One fact a line, as in "pleural effusion STATUS present", in any letter case."""
    check_text(text, "the facts")
    lines = filter(str.strip, text.splitlines())
    rows = [[part.strip(" \t,|.") for part in _RELATION.split(line, maxsplit=1)] for line in lines]
    for number, row in enumerate(rows, 1):
        if len(row) != 3:
            raise InputError(f"Fact {number} needs one of {', '.join(Relation)}, as in `edema STATUS absent`.")
    return parse_triples(rows)


def with_finding(triples: Iterable[Triple], finding: str, status: Status, side: str, size: str) -> list[Triple]:
    """Replace all that is said of one finding. A side or size may be "", and an absent finding has neither."""
    absent = status == Status.ABSENT
    kept = [triple for triple in triples if triple.subject != finding and not (absent and triple.tail == finding)]
    details = {} if absent else {Relation.LOCATED_AT: side, Relation.MODIFY: size}
    stated = {Relation.STATUS: status.value} | details
    return [*(Triple.about(finding, relation, value) for relation, value in stated.items() if value), *kept]
