"""Open-i's MeSH tags, which the collection's coders assigned (Demner-Fushman et al., 2016), as triples."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from cxr_report.clinical.schema import Relation, Status, Triple

_MAPPING = yaml.safe_load(Path(__file__).with_name("mesh.yaml").read_text(encoding="utf-8"))


def coded_triples(codes: Sequence[str]) -> tuple[Triple, ...] | None:
    """The findings that a study's tags name, with side, zone and size. None for a study that was not coded."""
    if not codes or _MAPPING["uncoded"] in codes:
        return None
    return tuple(dict.fromkeys(triple for code in codes for triple in _triples(code)))


def _triples(code: str) -> Iterator[Triple]:
    heading, *qualifiers = (part.strip() for part in code.split("/"))
    spellings = {heading, *(f"{heading}/{qualifier}" for qualifier in qualifiers)}
    for finding, tags in _MAPPING["findings"].items():
        if spellings.intersection(tags):
            yield Triple(finding, Relation.STATUS, Status.PRESENT)
            for qualifier in qualifiers:
                if qualifier in _MAPPING["locations"]:
                    yield Triple(finding, Relation.LOCATED_AT, qualifier)
                elif qualifier in _MAPPING["modifiers"]:
                    yield Triple(qualifier, Relation.MODIFY, finding)
