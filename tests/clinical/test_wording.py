import pytest

from cxr_report.clinical.wording import has_comparison, has_measurement, has_placeholder


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Stable cardiomegaly.", {has_comparison}),
        ("No significant change.", {has_comparison}),
        ("The effusion has slightly increased.", {has_comparison}),
        ("The tube is no\nlonger seen.", {has_comparison}),
        ("Increased markings and degenerative change.", set()),
        ("A 1.5cm nodule at the 7th rib.", {has_measurement}),
        ("A 20% pneumothorax.", {has_measurement}),
        ("Common T12 deformity.", set()),
        ("Compared with ___.", {has_comparison, has_placeholder}),
        ("Sternotomy XXXX.", {has_placeholder}),
    ],
)
def test_wording(text, expected):
    assert {check for check in (has_comparison, has_measurement, has_placeholder) if check(text)} == expected
