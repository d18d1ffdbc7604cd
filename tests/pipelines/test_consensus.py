import pytest
import torch

from cxr_report import annotate
from cxr_report.pipelines.extractor import EvenSampling, agreed


def test_samples_take_each_token_as_often_as_it_is_likely_in_any_batch():
    scores = torch.tensor([[0.5, 0, 0.125, 0.375], [0, 0.25, 0.75, 0]]).log().repeat_interleave(8, dim=0)
    so_far = torch.zeros(16, 3)
    drawn = EvenSampling(8)(so_far, scores).argmax(dim=1)
    assert [own.bincount(minlength=4).tolist() for own in drawn.view(2, 8)] == [[4, 0, 1, 3], [0, 2, 6, 0]]
    assert EvenSampling(8)(so_far[8:], scores[8:]).argmax(dim=1).tolist() == drawn[8:].tolist()


@pytest.mark.parametrize(
    ("text", "votes", "kept"),
    [("Cardiomegaly.", 3, False), ("Cardiomegaly.", 4, True), ("No edema.", 3, True), ("No edema.", 2, False)],
)
def test_a_finding_needs_more_votes_than_a_negative(text, votes, kept):
    (triple,) = annotate(text).triples
    assert (triple in agreed([[triple, triple]] * votes + [[]] * (8 - votes))) == kept
