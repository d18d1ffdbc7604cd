"""Checks a finished draft against the promises of strict drafting, by reading its text again with the annotator."""

import re
from collections.abc import Iterable

from cxr_report.clinical.audit import audit
from cxr_report.clinical.facts import contradictions, sides, statuses
from cxr_report.clinical.labels import positive_labels_from, significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Triple
from cxr_report.evaluation.labelling import read_text
from cxr_report.pipelines.draft import Draft
from cxr_report.pipelines.strict.facts import speaks_of
from cxr_report.pipelines.strict.findings.words import needs_more_than_one_film

_UNKNOWN_TOKEN = re.compile(r"[<\[]unk[>\]]", re.IGNORECASE)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LIST_NUMBER = re.compile(r"(?:^|(?<=[.\n]))\s*\d[.)]\s")


def broken_rules(draft: Draft) -> list[str]:
    """The names of the rules that a draft breaks: none, if it is faithful."""
    try:
        triples = list(map(Triple.from_list, draft["triples"]))
    except ValueError:
        return ["triples_fit_schema"]
    if not all(map(default_lexicon().fits, triples)):
        return ["triples_fit_schema"]

    findings, impression = draft["findings"], draft["impression"]
    written, concluded = read_text(findings).triples, read_text(impression).triples
    facts, stated = _positive(triples), _positive(written)
    abnormal = significant_labels() & positive_labels_from(triples)
    whole = f"{findings}\n{impression}"
    kept = {
        "triples_agree": not contradictions(triples),
        "every_finding_stated": facts <= stated,
        "no_finding_invented": stated <= facts,
        "sides_kept": all(sides(triples, finding) == sides(written, finding) for finding in facts & stated),
        "silent_on_not_assessed": not speaks_of([*written, *concluded], set(draft["not_assessed"]) - {NO_FINDING}),
        "no_comparison_measurement_or_gap": not (needs_more_than_one_film(whole) or _UNKNOWN_TOKEN.search(whole)),
        "abnormal_impression_when_abnormal": not abnormal or bool(_positive(concluded)),
        "impression_follows_findings": bool(findings and impression) and not audit(findings, impression),
        "impression_keeps_numbers": _numbers(impression) <= _numbers(findings),
        "sentences_cover_findings": " ".join(item["text"] for item in draft["sentences"]).split() == findings.split(),
    }
    return [rule for rule, holds in kept.items() if not holds]


def _positive(triples: Iterable[Triple]) -> set[str]:
    return {finding for finding, status in statuses(triples).items() if status in POSITIVE}


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(_LIST_NUMBER.sub(" ", text)))
