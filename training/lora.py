"""LoRA for any task: a low-rank change to each layer is trained in place of the layer."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel
from torch import nn

from cxr_report.training.task import Task


@contextmanager
def with_lora(task: Task, rank: int, folder: Path | None = None) -> Iterator[None]:
    """Within this, the model trains by LoRA, and its word embeddings whole. On leaving, the change is merged into it.

    Frozen layers stay as they are. With a `folder`, the change is also saved there as PEFT's adapter.
    """
    model = task.model
    layers = {
        name: layer
        for name, layer in model.named_modules()
        if not name.endswith(task.without_lora) and any(weight.requires_grad for weight in layer.parameters(False))
    }
    # PEFT cannot merge into a depthwise convolution. It has no LSTM layer, but takes an LSTM's weight matrices.
    dense = [name for name, layer in layers.items() if isinstance(layer, nn.Linear) or getattr(layer, "groups", 0) == 1]
    lstms = [name for name, layer in layers.items() if isinstance(layer, nn.LSTM)]
    matrices = [f"{lstm}.weight_{source}_l0" for lstm in lstms for source in ("ih", "hh")]
    model.name_or_path = model.config.name_or_path = ""  # PEFT would save the base's local path.
    config = LoraConfig(r=rank, lora_alpha=rank, target_modules=dense, target_parameters=matrices or None)
    wrapped = PeftModel(model, config)
    if writes := model.can_generate():
        model.get_input_embeddings().requires_grad_()
    yield
    wrapped.to(memory_format=torch.contiguous_format)
    if folder:
        wrapped.save_pretrained(str(folder), save_embedding_layers=writes)
    wrapped.merge_and_unload()
