import pytest

from cxr_report.clinical.errors import InputError
from cxr_report.pipelines.adapters.info import AdapterInfo, Interval, Score
from cxr_report.pipelines.adapters.routing import route

ADAPTERS = {
    "general": AdapterInfo(stage="impression", base=""),
    "ct": AdapterInfo(stage="impression", base="", where={"modality": ["CT", "CTA"]}),
    "north-ct": AdapterInfo(stage="impression", base="", where={"modality": ["CT"], "institution": ["North"]}),
    "north": AdapterInfo(stage="report", base="", where={"institution": ["North"]}),
}


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        ({"modality": "cta", "institution": "South"}, ("ct",)),
        ({"modality": "CT", "institution": "north"}, ("north-ct", "north")),
        ({"modality": "CT"}, ("ct", "north")),
        ({"modality": "MRI", "institution": "South"}, ("general",)),
        ({}, ("general", "north")),
    ],
)
def test_each_stage_gets_the_adapter_that_fits_best(columns, names):
    assert route(ADAPTERS, columns) == names


def test_adapters_with_no_filter_are_routed_by_name():
    adapters = dict.fromkeys(["ct", "mri"], ADAPTERS["general"])
    assert route(adapters, {"modality": "MRI"}) == ("mri",)
    with pytest.raises(InputError, match="ct and mri"):
        route(adapters, {"modality": "US"})


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ([(0.1, 0.2), (-0.1, 0.1)], "is better"),
        ([(-0.1, 0.3), (0.1, 0.2)], "no better than the base on 0 held-out studies: the change in 0 could be chance"),
        ([(0.1, 0.2), (-0.2, -0.1)], "no better than the base on 0 held-out studies: 1 got worse"),
    ],
)
def test_the_verdict_needs_a_gain_beyond_chance_and_no_loss(changes, words):
    half = Interval(value=0.5, low=0.5, high=0.5)
    scores = [
        Score(name=str(number), before=half, after=half, change=Interval(value=low, low=low, high=high))
        for number, (low, high) in enumerate(changes)
    ]
    assert words in AdapterInfo(stage="report", base="", scores=scores).verdict
