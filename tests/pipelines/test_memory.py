import copy

import pytest

from cxr_report.pipelines.memory import Memory


@pytest.fixture
def remembering(drafting):
    """A memory of a copy of the report generator, and the keys that it has had written."""
    memory, asked = Memory(copy.deepcopy(drafting.model.report)), []

    def recall(*keys):
        return memory.recall(keys, lambda new: asked.extend(new) or [key.upper() for key in new])

    return memory.model, recall, asked


def test_each_key_is_written_once(remembering):
    _, recall, asked = remembering
    assert (recall("a", "b", "a"), recall("c", "b"), asked) == (["A", "B", "A"], ["C", "B"], ["a", "b", "c"])


@pytest.mark.parametrize(
    "change",
    [
        lambda model: next(model.parameters()).data.add_(0.01),
        lambda model: model.generation_config.update(num_beams=2),
        lambda model: model.generation_config.update(do_sample=True),
    ],
)
def test_a_changed_model_writes_afresh(remembering, change):
    model, recall, asked = remembering
    recall("a")
    change(model)
    recall("a")
    assert asked == ["a", "a"]


def test_a_remembered_draft_is_not_changed_by_its_reader(observe):
    first = observe({"edema": 0.9})
    expected = copy.deepcopy(dict(first))
    first["sentences"].clear()
    assert observe({"edema": 0.9}) == expected
