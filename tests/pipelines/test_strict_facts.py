import pytest

from cxr_report import annotate
from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.modeling.classifier.calibration import Reading
from cxr_report.pipelines.strict.facts import Verdict, backed_triples

ASSESSED = [*EIGHT_FINDINGS, "pneumothorax", "lung lesion"]


def reading(seen="", undecided=(), abnormal=False, assessed=ASSESSED):
    triples = annotate(seen).triples
    denied = frozenset(assessed) - {*undecided, *(triple.subject for triple in triples)}
    return Reading(dict.fromkeys(assessed, 0.1), triples, abnormal, denied)


def negatives(read):
    return {head for head, _, tail in backed_triples(read) if tail in ("normal", "absent")} - {"pulmonary vasculature"}


def verdict(read, edited=""):
    return Verdict.of(read, annotate(edited).triples or backed_triples(read), edited=bool(edited))


@pytest.mark.parametrize(
    ("read", "expected"),
    [
        (reading(), {"heart", "lung", "lung opacity", "pleural effusion", "pneumothorax"}),
        (reading(undecided=["lung lesion"]), {"heart", "lung opacity", "pleural effusion", "pneumothorax"}),
        (reading(undecided=["cardiomegaly", "pleural effusion"]), {"lung", "lung opacity", "pneumothorax"}),
        (reading("Cardiomegaly. Atelectasis."), {"lung opacity", "pleural effusion", "pneumothorax"}),
        (reading(abnormal=True), {"heart", "pleural effusion", "pneumothorax"}),
        (reading(assessed=EIGHT_FINDINGS), {"heart", "lung opacity", "pleural effusion"}),
    ],
)
def test_a_negative_needs_all_that_it_rules_out_to_be_denied(read, expected):
    assert negatives(read) == expected


def test_a_normal_impression_needs_everything_assessed_and_denied():
    assert verdict(reading()).stock_impression is None
    for read in (reading(undecided=["edema"]), reading(abnormal=True), reading(assessed=EIGHT_FINDINGS)):
        assert "no finding" not in annotate(verdict(read).stock_impression).labels


def test_what_is_not_excluded_comes_most_urgent_first():
    undecided = ["cardiomegaly", "pneumothorax"]
    assert verdict(reading("Edema.", undecided)).not_excluded == ["pneumothorax", "cardiomegaly"]


def test_edited_triples_settle_only_what_they_speak_of():
    read = reading("Edema.", ["pneumothorax", "cardiomegaly"])
    assert set(verdict(read, "The heart is normal.").not_excluded) == {"edema", "pneumothorax"}
    assert not verdict(read, "The heart is normal. Clear lungs. Small pneumothorax.").not_excluded


def test_priority_is_the_chance_of_any_acute_finding():
    assert Reading({"pneumothorax": 0.5, "edema": 0.2, "scoliosis": 0.9, "no finding": 0.3}).priority == 0.6
    assert Reading().priority is None


def test_an_opacity_and_what_it_may_be_are_linked_unless_their_sides_differ():
    link = ("lung opacity", "SUGGESTIVE_OF", "atelectasis")
    assert link in backed_triples(reading("Left basilar opacity. Possible left atelectasis."))
    assert link not in backed_triples(reading("Left basilar opacity. Possible right atelectasis."))


def test_an_opacity_takes_from_what_it_may_be_the_side_or_zone_that_it_lacks():
    def places(seen):
        return {tail for head, relation, tail in backed_triples(reading(seen)) if relation == "LOCATED_AT"}

    assert places("Opacity. Possible left basilar atelectasis.") == {"left", "base"}
    assert places("Upper zone opacity. Possible left basilar atelectasis.") == {"left", "upper zone"}
