import pytest

from cxr_report import read_film, sample_path
from cxr_report.imaging.overlay import display_image
from cxr_report.pipelines.memory import Memory

ASSESSED = ["atelectasis", "cardiomegaly", "consolidation", "edema", "lung lesion", "lung opacity"]
ASSESSED += ["pleural effusion", "pneumonia", "pneumothorax"]


@pytest.fixture(scope="session")
def small_film():
    return display_image(read_film(sample_path()).reduce(4))


@pytest.fixture(scope="session")
def observe(drafting):
    """Drafts from probabilities, with no film. A label is denied below 0.1 and stated from 0.2.

    Those of `ASSESSED` that are not given are denied, and None makes one not assessed.
    """

    def observe(chances=(), *, style=None, **study):
        observations = dict.fromkeys(ASSESSED, 0.01) | dict(chances)
        thresholds = dict.fromkeys(observations.keys() - {"no finding"}, (0.1, 0.2))
        return drafting({"observations": observations, **study}, thresholds=thresholds, style=style)

    return observe


@pytest.fixture
def forgetful(monkeypatch):
    """For a test that puts its own text in a generator's place."""
    monkeypatch.setattr(Memory, "recall", lambda self, keys, write: write(keys))
