"""What is known of a study's labels, from its report, its codes, its label columns and its boxes."""

from collections.abc import Sequence
from functools import lru_cache

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import labels_from, positive_labels
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.study import Study

_ZONE_OF = {"apex": "upper zone", "upper lobe": "upper zone", "lower lobe": "base", "retrocardiac": "base"}


def reference_triples(study: Study) -> tuple[Triple, ...]:
    """The data set's own coding where it has one, and else the annotator's reading of both sections of the report."""
    if study.coded_triples is not None:
        return study.coded_triples
    return (*(study.triples or _read(study.findings)), *_read(study.impression))


@lru_cache(maxsize=2**18)
def _read(section: str) -> tuple[Triple, ...]:
    try:
        return annotate(section).triples if section else ()
    except InputError:
        return ()


def described_labels(triples: Sequence[Triple]) -> dict[str, set[str]]:
    """Each label that is present or suspected, with all that the triples say of it."""
    described: dict[str, set[str]] = {label: set() for label in positive_labels(labels_from(triples, complete=True))}
    for triple in triples:
        for label in described.keys() & default_lexicon().labels_of(triple.subject):
            described[label].add(triple.attribute)
    return described


def known_labels(study: Study) -> dict[str, bool]:
    """A report that does not state a label denies it. A source's own labels say nothing of the others, and win."""
    if not (triples := reference_triples(study)) and study.coded_triples is None:
        return study.labels
    described = described_labels(triples)
    return {label: label in described for label in default_lexicon().labels} | study.labels


def known_attributes(study: Study) -> dict[str, set[str]]:
    """The sides, zones and sizes of each positive label."""
    described = described_labels(reference_triples(study))
    for box in study.boxes:
        if default_lexicon().findings[box.label].located:
            described.setdefault(box.label, set()).update([box.side, *box.zones])
    if study.labels.get("lung lesion") and study.best_codes & {"Mass", "Nodule"}:
        described.setdefault("lung lesion", set()).add("large" if "Mass" in study.best_codes else "small")
    return {label: {_ZONE_OF.get(word, word) for word in words} for label, words in described.items()}
