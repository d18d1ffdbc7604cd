"""What a finished draft says, and whether it keeps the promises of strict drafting when the annotator reads it."""

import re
from collections.abc import Collection, Iterable
from math import nan

from cxr_report.clinical.audit import audit
from cxr_report.clinical.given import facts_from, fits
from cxr_report.clinical.labels import positive_labels_from, significant_labels
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import POSITIVE, Relation, Triple, sides_of
from cxr_report.clinical.triples import contradictions, sides, statuses
from cxr_report.clinical.wording import has_comparison, has_measurement, has_placeholder
from cxr_report.evaluation.labelling import read_text
from cxr_report.modeling.classifier.modeling import ZONES
from cxr_report.pipelines.draft import NOT_ASSESSED, Draft
from cxr_report.pipelines.evidence import LESSER, RULES, labels_denied, labels_ruled_out

_UNKNOWN_TOKEN = re.compile(r"[<\[]unk[>\]]", re.IGNORECASE)
_UNFOUNDED = (has_comparison, has_measurement, has_placeholder, _UNKNOWN_TOKEN.search)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LIST_NUMBER = re.compile(r"(?:^|(?<=[.\n]))\s*\d[.)]\s")


def broken_rules(draft: Draft) -> list[str]:
    """The names of the rules that a draft breaks: none, if it is faithful."""
    try:
        triples = list(map(Triple.from_list, draft["triples"]))
    except ValueError:
        return ["triples_fit_schema"]
    if not all(fits(triple, default_lexicon()) for triple in triples):
        return ["triples_fit_schema"]

    findings, impression = draft["findings"], draft["impression"]
    written, concluded = read_text(findings).triples, read_text(impression).triples
    facts, stated = _positive(triples), _positive(written)
    abnormal = significant_labels() & positive_labels_from(triples)
    whole = f"{findings}\n{impression}"
    # A normal impression may stand above the line that names what it does not cover.
    denied = denied_labels(draft) | (set() if NOT_ASSESSED in impression else labels_denied(facts_from(concluded)))
    spoken = positive_labels_from([*written, *concluded]) | denied - LESSER - RULES["seen_as"].keys()
    kept = {
        "triples_agree": not contradictions(triples),
        "every_finding_stated": facts <= stated,
        "no_finding_invented": stated <= facts,
        "sides_kept": all(sides(triples, finding) == sides(written, finding) for finding in facts & stated),
        "silent_on_not_assessed": spoken.isdisjoint(draft["not_assessed"]),
        "no_comparison_measurement_or_gap": not any(has(whole) for has in _UNFOUNDED),
        "abnormal_impression_when_abnormal": not abnormal or bool(_positive(concluded)),
        "impression_follows_findings": bool(findings and impression) and not audit(findings, impression),
        "impression_keeps_numbers": _numbers(impression) <= _numbers(findings),
        "sentences_cover_findings": " ".join(item["text"] for item in draft["sentences"]).split() == findings.split(),
    }
    return [rule for rule, holds in kept.items() if not holds]


def denied_labels(draft: Draft) -> set[str]:
    """The labels that the findings rule out."""
    return labels_denied(facts_from(read_text(draft.get("findings", "")).triples))


def within_assessed(studies: Iterable[Iterable[Triple]], assessed: Collection[str]) -> list[list[Triple]]:
    """The triples whose subject a checkpoint with these labels can speak of."""

    def is_assessed(subject: str) -> bool:
        labels = default_lexicon().labels_of(subject) or labels_ruled_out(subject)
        return bool(labels) and all(label in assessed for label in labels)

    return [[triple for triple in triples if is_assessed(triple.subject)] for triples in studies]


def places(draft: Draft, label: str) -> set[str]:
    """The sides and zones that a draft gives a label. A conclusion lies where its sign does."""
    triples = draft.get("triples", ())
    signs = [head for head, relation, tail in triples if (relation, tail) == (Relation.SUGGESTIVE_OF, label)]
    return {tail for head, relation, tail in triples if relation == Relation.LOCATED_AT and head in (label, *signs)}


def sides_agree(said: set[str], real: set[str]) -> float:
    """Whether two sets of places cover the same sides. NaN unless both have one."""
    return sides_of(said) == sides_of(real) if sides_of(said) and sides_of(real) else nan


def zones_agree(said: set[str], real: set[str]) -> float:
    """Whether each zone that was said is real. NaN unless both have one."""
    said, real = said.intersection(ZONES), real.intersection(ZONES)
    return said <= real if said and real else nan


def _positive(triples: Iterable[Triple]) -> set[str]:
    return {finding for finding, status in statuses(triples).items() if status in POSITIVE}


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(_LIST_NUMBER.sub(" ", text)))
