"""Measures the audit on reports, untouched and with errors planted by plain text edits.

    python benchmarks/audit.py PREPARED_OPENI [--split validation] [--show 20]
    python benchmarks/audit.py TABLE...       # any tables with findings and impression

Which report gets which error is decided by keywords and the collection's MeSH tags, never by the annotator. An error
is either inserted, as a model-written sentence, or made from the radiologist's own words.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.audit import Kind, audit
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_studies


class Disease(NamedTuple):
    """`keyword` names it, and `related` matches any wording that might stand for it. `{}` takes a side."""

    mesh: str
    keyword: str
    related: str
    acute: bool
    findings: tuple[str, ...]
    impressions: tuple[str, ...]


AIRSPACE = "pneumoni|consolidat|opaci|infiltrat|air ?space|densit|infect|atelecta|interstiti"
DISEASES = [
    Disease(
        "Pneumothorax", "pneumothorax", "pneumothora|pleural air", True,
        ("There is a small {} apical pneumothorax.", "A large pneumothorax has developed on the {}."),
        ("Moderate {} pneumothorax.", "New {}-sided pneumothorax."),
    ),
    Disease(
        "Pleural Effusion", "effusion", "effusion|fluid|blunt|failure|opaci", True,
        ("A moderate {} pleural effusion is present.", "Fluid layers in the {} pleural space."),
        ("Small {} pleural effusion.", "Effusion on the {}."),
    ),
    Disease(
        "Consolidation", "consolidation", AIRSPACE, True,
        ("Dense consolidation is seen in the {} lower lobe.", "There is {} upper lobe airspace consolidation."),
        ("Pneumonia in the {} lung.", "Findings concerning for {} lower lobe pneumonia."),
    ),
    Disease(
        "Pulmonary Edema", "edema", "edema|congest|failure|chf|overload|vascular|interstiti|opaci", True,
        ("There is diffuse interstitial pulmonary edema.",), ("Mild pulmonary edema.",),
    ),
    Disease(
        "", "fracture", "fractur|deformit|wedg", True,
        ("There is an acute displaced fracture of the {} sixth rib.",), ("Acute {} rib fracture.",),
    ),
    Disease(
        "Cardiomegaly", "cardiomegaly", "cardiomegaly|enlarg|borderline|prominen", False,
        ("The heart is enlarged.",), ("Cardiomegaly.", "Moderately enlarged heart."),
    ),
    Disease(
        "", "nodule", "nodul|mass|opaci|densit|granulom|lesion", False,
        ("A 12 mm nodule projects over the {} upper lobe.",), ("Suspicious {} upper lobe nodule.",),
    ),
]  # fmt: skip
OPPOSITE = {"left": "right", "right": "left"}
# A detail, and the wrong ones that replace it in an impression whose findings have only the first.
DETAILS = {
    Kind.LOCATION: {"upper lobe": "lower lobe", "lower lobe": "upper lobe"},
    Kind.SEVERITY: {"small": "large", "large": "small", "mild": "severe", "severe": "mild"},
    Kind.CHANGE: {"increased": "decreased", "decreased": "increased", "worsened": "improved", "improved": "worsened"},
    Kind.POSITION: {"stomach": "esophagus", "esophagus": "stomach", "SVC": "right ventricle"},
}
NEGATION = r"\b(?:no|not|without|negative|free of|clear of|resol\w+)\b"


class Planted(NamedTuple):
    kind: Kind
    how: str
    findings: str
    impression: str


def has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.I))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=\.)\s+", text)


def without(pattern: str, text: str) -> str:
    return " ".join(sentence for sentence in sentences(text) if not has(pattern, sentence))


def add(sentence: str, text: str) -> str:
    return f"{text.rstrip('. ')}. {sentence}".lstrip(". ")


def inserted(study: Study, rng: random.Random) -> Iterator[Planted]:
    """One error of each kind, about a disease that the report does not affirm."""
    findings, impression = study.findings, study.impression
    affirmed = f"{without(NEGATION, findings)} {impression} {' '.join(study.codes)}"
    absent = [disease for disease in DISEASES if not has(disease.related, affirmed)]
    denied = [d for d in absent if has(rf"\bno (?:\w+,? ){{0,8}}{d.keyword}", findings)]
    side = rng.choice(list(OPPOSITE))

    def seen(disease: Disease) -> str:
        return add(rng.choice(disease.findings).format(side), without(disease.keyword, findings))

    def concluded(disease: Disease, side: str) -> str:
        return add(rng.choice(disease.impressions).format(side), impression)

    if acute := [disease for disease in absent if disease.acute]:
        yield Planted(Kind.MISSING, "inserted", seen(rng.choice(acute)), impression)
    if silent := [disease for disease in absent if not has(disease.related, findings)]:
        yield Planted(Kind.UNSUPPORTED, "inserted", findings, concluded(rng.choice(silent), side))
    if denied:
        yield Planted(Kind.CONTRADICTION, "inserted", findings, concluded(rng.choice(denied), side))
    if sided := [disease for disease in absent if "{}" in disease.findings[0]]:
        disease = rng.choice(sided)
        yield Planted(Kind.SIDE, "inserted", seen(disease), concluded(disease, OPPOSITE[side]))


def rewritten(study: Study) -> Iterator[Planted]:
    """Errors about what the radiologist did report."""
    findings, impression = study.findings, study.impression
    for disease in DISEASES:
        coded = disease.mesh and any(code.startswith(disease.mesh) for code in study.codes)
        if coded and has(disease.keyword, without(NEGATION, findings)):
            if disease.acute:
                yield Planted(Kind.MISSING, "own words", findings, without(disease.related, impression) or "See above.")
            denial = add(f"No {disease.keyword}.", without(disease.related, impression))
            yield Planted(Kind.CONTRADICTION, "own words", findings, denial)
        if coded and has(disease.keyword, without(NEGATION, impression)):
            yield Planted(Kind.UNSUPPORTED, "own words", without(disease.related, findings), impression)
    named = [set(re.findall(r"\b(?:left|right|bilateral|both|bibas)", text.lower())) for text in (findings, impression)]
    if named[0] == named[1] and named[0] in ({"left"}, {"right"}):
        swapped = re.sub(r"\b(left|right)\b", lambda side: OPPOSITE[side[0].lower()], impression, flags=re.I)
        yield Planted(Kind.SIDE, "own words", findings, swapped)
    for kind, swaps in DETAILS.items():
        for right, wrong in swaps.items():
            stated = all(has(rf"\b{right}\b", without(NEGATION, text)) for text in (findings, impression))
            about_device = kind != Kind.POSITION or has("tube|catheter|line|picc", impression)
            if stated and about_device and not has(rf"\b{wrong}\b", findings):
                yield Planted(kind, "own words", findings, re.sub(rf"\b{right}\b", wrong, impression, flags=re.I))
    if (size := re.search(r"\b([\d.]+) ([cm])m\b", impression)) and size[0] in findings:
        other_unit = f"{size[1]} {'m' if size[2] == 'c' else 'c'}m"
        yield Planted(Kind.SIZE, "own words", findings, impression.replace(size[0], other_unit, 1))


def is_caught(error: Planted, study: Study) -> bool:
    """A flag of the right kind that the untouched report lacks. "The lungs are clear" can turn a gap into a denial."""
    kinds = {error.kind, Kind.CONTRADICTION} if error.kind in (Kind.MISSING, Kind.UNSUPPORTED) else {error.kind}
    before = {flag.message for flag in audit(study.findings, study.impression)}
    return any(flag.kind in kinds and flag.message not in before for flag in audit(error.findings, error.impression))


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def report(studies: Sequence[Study], show: int) -> None:
    rng = random.Random(0)
    caught, flagged, examples = defaultdict(list), defaultdict(list), defaultdict(list)
    for study in studies:
        if not (study.findings and study.impression):
            continue
        group = "uncoded" if not study.codes else "normal" if tuple(study.codes) == ("normal",) else "abnormal"
        flags = audit(study.findings, study.impression)
        flagged[group].append(bool(flags))
        if flags:
            examples[f"Flagged {group}"].append((" ".join(map(str, flags)), study.findings, study.impression))
        for error in [*inserted(study, rng), *rewritten(study)]:
            caught[error.kind, error.how].append(found := is_caught(error, study))
            if not found:
                examples["Missed"].append((f"{error.kind}, {error.how}", error.findings, error.impression))
    print("| Planted error | Caught | Inserted sentences | The report's own words |\n| --- | --- | --- | --- |")
    for kind in Kind:
        first, second = caught[kind, "inserted"], caught[kind, "own words"]
        if first or second:
            print(f"| {kind} | {share(first + second)} | {share(first)} | {share(second)} |")
    for group, outcomes in flagged.items():
        print(f"\nUntouched {group} reports flagged: {share(outcomes)}")
    for title, cases in examples.items():
        for what, findings, impression in rng.sample(cases, min(show, len(cases))):
            print(f"\n{title}: {what}\n  FINDINGS: {findings}\n  IMPRESSION: {impression}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", type=Path, help="what `cxr-report prepare openi` wrote, or tables")
    parser.add_argument("--split", default="test", choices=["train", "validation", "test"])
    parser.add_argument("--show", type=int, default=0, help="print this many flags and misses of each sort")
    arguments = parser.parse_args()
    read = (load_prepared(path)[arguments.split] if path.is_dir() else read_studies(path) for path in arguments.sources)
    report([study for studies in read for study in studies], arguments.show)
