from pathlib import Path

import pytest

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.comparing import compare
from cxr_report.clinical.differences import Kind, Weight


def compared(source, claims):
    return compare(annotate(source).facts, annotate(claims).facts)


@pytest.mark.parametrize(
    ("source", "claims", "kind", "weight"),
    [
        ("Left effusion.", "", "missing", Weight.ERROR),
        ("Calcified granuloma.", "", "missing", Weight.DESCRIPTION),
        ("", "Left effusion.", "unsupported", Weight.ERROR),
        ("", "No effusion.", "unsupported", Weight.LIBERTY),
        ("No large effusion.", "No effusion.", "unsupported", Weight.LIBERTY),
        ("No left effusion.", "No effusion.", "unsupported", Weight.LIBERTY),
        ("No new effusion.", "No effusion.", "unsupported", Weight.LIBERTY),
        ("Left base opacity.", "Left base pneumonia.", "unsupported", Weight.LIBERTY),
        ("No effusion.", "Left effusion.", "contradiction", Weight.ERROR),
        ("Left effusion.", "Right effusion.", "side", Weight.ERROR),
        ("Effusions, right greater than left.", "Bilateral effusions.", "side", Weight.LIBERTY),
        ("Left upper lobe nodule.", "Left lower lobe nodule.", "location", Weight.ERROR),
        ("Left upper lobe nodule.", "Left nodule.", "location", Weight.LIBERTY),
        ("8 mm nodule.", "18 mm nodule.", "size", Weight.ERROR),
        ("8 mm nodule.", "Nodule.", "size", Weight.LIBERTY),
        ("Large effusion.", "Small effusion.", "severity", Weight.ERROR),
        ("Large effusion.", "Effusion.", "severity", Weight.LIBERTY),
        ("Patchy consolidation.", "Consolidation.", "severity", Weight.DESCRIPTION),
        ("New effusion.", "Stable effusion.", "change", Weight.ERROR),
        ("Persistent effusion.", "Unchanged effusion.", "change", Weight.LIBERTY),
        ("Possible effusion.", "Effusion.", "certainty", Weight.ERROR),
        ("Possible effusion.", "Probable effusion.", "certainty", Weight.LIBERTY),
        ("NG tube in the esophagus.", "NG tube in the stomach.", "position", Weight.ERROR),
    ],
)
def test_a_departure_has_a_kind_and_a_weight(source, claims, kind, weight):
    differences = compared(source, claims).differences
    assert (kind, weight) in [(difference.kind, difference.weight) for difference in differences]
    assert max(difference.weight for difference in differences) == weight


@pytest.mark.parametrize(
    ("source", "claims"),
    [
        ("There is a 12 mm nodule in the LUL.", "12 mm left upper lobe nodule."),
        ("Left effusion. No pneumothorax.", "Left effusion."),
        ("The heart is normal.", "No cardiomegaly."),
    ],
)
def test_other_words_and_fewer_denials_are_no_difference(source, claims):
    assert compared(source, claims).differences == []


def test_a_narrower_denial_differs_only_in_description():
    (difference,) = compared("No effusion.", "No large effusion.").differences
    assert (difference.kind, difference.weight) == (Kind.SEVERITY, Weight.DESCRIPTION)


def test_each_claim_is_matched_with_its_own_source():
    found = compared("Small left effusion. Large right effusion.", "Large right effusion. Small left effusion.")
    matched = [(match.claim.side, [source.side for source in match.sources]) for match in found.agreed]
    assert (found.differences, matched) == ([], [("right", ["right"]), ("left", ["left"])])
    assert found.agreed[0].details == ("side", "severity")


def test_no_text_is_in_error_against_itself():
    lines = Path(__file__).with_name("assertions.txt").read_text(encoding="utf-8").splitlines()[1:]
    read = {text: annotate(text).facts for text in (line.split(" | ")[0].replace("\\n", "\n") for line in lines)}
    stated = {text: [fact for fact in facts if fact.is_positive] for text, facts in read.items()}
    worst = {text: max((d.weight for d in compare(f, f).differences), default=0) for text, f in stated.items()}
    assert [text for text, weight in worst.items() if weight == Weight.ERROR] == []
