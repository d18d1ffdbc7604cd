"""Loader workers that are spawned, as on macOS and Windows, get each task by pickling."""

import pickle
from multiprocessing.reduction import ForkingPickler
from random import Random

import pytest
import torch
from torch.utils.data import DataLoader

from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.training import loop, run
from cxr_report.training.recipe import Stages
from cxr_report.training.stage import Context

SIZES = {"image_grid": 2, "hidden_size": 16, "layers": 1, "heads": 2, "feed_forward_size": 16}


class StoppedError(Exception):
    pass


@pytest.fixture
def task_of(tiny_backbone, toy_studies, tmp_path, monkeypatch):
    """The task that a stage would train."""

    def stop(context, name, task, optimisation):
        raise StoppedError(task)

    def task_of(stage, settings):
        monkeypatch.setattr(Context, "fit", stop)
        if stage in ("classifier", "triples", "report"):
            settings = settings | {"backbone": tiny_backbone, "image_size": 32, "augmentation": {"rotation": 9}}
        with pytest.raises(StoppedError) as stopped:
            context = Context(toy_studies[:12], toy_studies[12:14], tmp_path)
            run.STAGES[stage](getattr(Stages(**{stage: settings}), stage), context)
        return stopped.value.args[0]

    return task_of


@pytest.mark.parametrize(
    ("stage", "settings"),
    [
        ("film_check", {}),
        ("classifier", {"drawing": {"lesions": 0.5}}),
        ("triples", {"model": SIZES, "framing": "crop"}),
        ("report", {"model": SIZES, "freeze_backbone": True, "recombined": 1}),
        ("impression", {"model": {"hidden_size": 8}, "text_encoder_layers": 1, "min_patients": 1}),
    ],
)
def test_a_worker_makes_the_same_batch_with_no_weights(stage, settings, task_of, monkeypatch):
    task = task_of(stage, settings)
    examples = task.examples(0, Random(0))[-4:]
    expected = task.completed(task.collate(examples, 0, Random(1)))
    sent = bytes(ForkingPickler.dumps(task))
    assert b"rebuild_tensor" not in sent
    with monkeypatch.context() as patch:
        patch.setattr(ImpressionProcessor, "word_encoder", None)
        batch = pickle.loads(sent).collate(examples, 0, Random(1))
    torch.testing.assert_close(dict(task.completed(batch)), dict(expected), equal_nan=True)


def test_spawned_workers_train_to_the_same_weights(task_of, monkeypatch):
    def spawning(*arguments, num_workers, **options):
        context = "spawn" if num_workers else None
        return DataLoader(*arguments, num_workers=num_workers, multiprocessing_context=context, **options)

    def trained(workers):
        torch.manual_seed(0)
        task = task_of("triples", {"model": SIZES | {"max_output_tokens": 8}})
        loop.fit(task, loop.Optimisation(epochs=1, batch_size=4, loader_workers=workers), name="triples")
        return task.model.state_dict()

    monkeypatch.setattr(loop, "DataLoader", spawning)
    torch.testing.assert_close(trained(1), trained(0), rtol=0, atol=0)
