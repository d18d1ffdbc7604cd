import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from transformers.modeling_outputs import CausalLMOutput

from cxr_report.training import loop
from cxr_report.training.task import Optimisation, Task

SETTINGS = Optimisation(epochs=3, batch_size=4, learning_rate=0.1)


class Line(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(1, 8), torch.nn.BatchNorm1d(8), torch.nn.Dropout(0.1), torch.nn.Linear(8, 1)
        )

    def forward(self, x):
        return CausalLMOutput(loss=(self.layers(x) - 2 * x).square().mean())


class Doubling(Task):
    def __init__(self, scores=None, killed_at=None):
        self.model, self.validation = Line(), [0.1 * n for n in range(7)]
        self.scores, self.killed_at, self.trained_on, self.scored, self.snapshots = scores, killed_at, [], [], []

    def examples(self, epoch, random):
        return range(24)

    def collate(self, examples, epoch, random):
        if len(self.trained_on) == self.killed_at:
            raise KeyboardInterrupt
        self.trained_on += examples
        return {"x": torch.tensor([[example / 24 + random.gauss(0, 0.01)] for example in examples])}

    def predict(self, examples):
        return [(x, abs(self.model.layers(torch.tensor([[x]])).item() - 2 * x)) for x in examples]

    def score(self, predictions):
        self.scored = [x for x, _ in predictions]
        self.snapshots.append(weights(self))
        return {"score": self.scores.pop(0) if self.scores else -sum(error for _, error in predictions)}


def weights(task):
    return [value.flatten().tolist() for value in task.model.state_dict().values()]


def test_it_learns():
    history = loop.fit(Doubling(), SETTINGS.model_copy(update={"epochs": 12}), name="line").history
    assert history[-1]["loss"] < history[0]["loss"] / 2


def test_it_stops_early_and_keeps_the_best_weights():
    task = Doubling(scores=[1, 3, 2, 2, 9])
    progress = loop.fit(task, SETTINGS.model_copy(update={"epochs": 9, "patience": 2}), name="line")
    assert (progress.epoch, progress.best["epoch"]) == (4, 2)
    assert weights(task) == task.snapshots[1] != task.snapshots[-1]


@pytest.mark.parametrize("killed_at", [8, 24, 40])
def test_a_killed_run_resumes_to_the_same_weights(killed_at, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SECONDS_BETWEEN_SAVES", -1)
    loop.fit(unbroken := Doubling(), SETTINGS, name="line")
    with pytest.raises(KeyboardInterrupt):
        loop.fit(Doubling(killed_at=killed_at), SETTINGS, name="line", state_file=tmp_path / "state")
    loop.fit(resumed := Doubling(), SETTINGS, name="line", state_file=tmp_path / "state")
    assert resumed.trained_on == unbroken.trained_on[killed_at:]
    assert weights(resumed) == weights(unbroken)


def test_the_step_schedule_decays_every_three_epochs():
    settings = Optimisation(schedule="step")
    assert [loop.learning_rate_factor(settings, done) for done in (0.1, 2.9, 3.1, 6.1)] == pytest.approx(
        [1, 1, 0.8, 0.64]
    )


def test_two_ranks_share_the_work_and_end_equal(tmp_path):
    environment = os.environ | {"ACCELERATE_USE_CPU": "true", "GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    launch = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local_addr",
        "127.0.0.1",
        "--nproc_per_node",
        "2",
    ]
    subprocess.run([*launch, __file__, tmp_path], env=environment, check=True, timeout=300)
    first, second = (json.loads((tmp_path / f"{rank}.json").read_text()) for rank in (0, 1))
    assert first["weights"] == second["weights"] != weights(Doubling())
    assert sorted(first["trained_on"] + second["trained_on"]) == sorted([*range(24)] * 3)
    assert first["scored"] == second["scored"] == Doubling().validation


if __name__ == "__main__":
    accelerator = loop.make_accelerator(mixed_precision="bf16")
    assert accelerator.num_processes == 2
    task = Doubling()
    loop.fit(task, SETTINGS.model_copy(update={"gradient_accumulation": 3}), name="line", accelerator=accelerator)
    result = {"weights": weights(task), "trained_on": task.trained_on, "scored": task.scored}
    Path(sys.argv[1], f"{accelerator.process_index}.json").write_text(json.dumps(result))
    accelerator.end_training()
