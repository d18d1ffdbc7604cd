import pytest

from cxr_report.evaluation.benchmark.faithfulness import broken_rules

EFFUSION = [["pleural effusion", "STATUS", "present"], ["pleural effusion", "LOCATED_AT", "left"]]


def draft(findings="There is a left pleural effusion.", impression="1. Left pleural effusion.", **changes):
    sentences = [{"text": findings}]
    return {
        "findings": findings,
        "impression": impression,
        "triples": EFFUSION,
        "not_assessed": ["pneumothorax"],
        "sentences": sentences,
    } | changes


def test_a_faithful_draft_breaks_nothing():
    assert broken_rules(draft()) == []


@pytest.mark.parametrize(
    ("rule", "changes"),
    [
        ("triples_fit_schema", {"triples": [["left", "STATUS", "present"]]}),
        ("triples_fit_schema", {"triples": [["pleural effusion", "IS"]]}),
        ("triples_agree", {"triples": [*EFFUSION, ["pleural effusion", "STATUS", "absent"]]}),
        ("every_finding_stated", {"findings": "The heart is normal."}),
        ("no_finding_invented", {"findings": "Left pleural effusion. Cardiomegaly."}),
        ("sides_kept", {"findings": "There is a right pleural effusion."}),
        ("silent_on_not_assessed", {"findings": "Left pleural effusion. No pneumothorax."}),
        ("no_comparison_measurement_or_gap", {"findings": "Stable left pleural effusion."}),
        ("no_comparison_measurement_or_gap", {"impression": "Left pleural effusion <unk>."}),
        ("abnormal_impression_when_abnormal", {"impression": "Normal chest."}),
        ("impression_follows_findings", {"impression": "Right pleural effusion."}),
        ("impression_keeps_numbers", {"impression": "Left pleural effusion to rib 6."}),
        ("sentences_cover_findings", {"sentences": []}),
    ],
)
def test_each_rule_catches_its_fault(rule, changes):
    assert rule in broken_rules(draft(**changes))
