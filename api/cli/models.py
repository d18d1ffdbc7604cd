"""The arguments that choose a model, and its loading."""

from collections.abc import Sequence
from typing import Annotated

import torch
import typer
from transformers import Pipeline

from cxr_report.modeling.loading import load_model
from cxr_report.registration import PIPELINES

Model = Annotated[
    str | None, typer.Option("--model", help="A trained folder or a Hub id. The bundled model without it.")
]
Strict = Annotated[bool, typer.Option("--strict/--no-strict", help="--no-strict gives the papers' plain decoding.")]
Adapters = Annotated[
    list[str] | None,
    typer.Option(
        "--adapter", help="A folder that `adapt` wrote, or a Hub id. Repeat it to route a table's rows among several."
    ),
]


def load_pipeline(task: str, model: str | None, adapters: Sequence[str] | None = None) -> Pipeline:
    """The pipeline on this process's GPU, if it has one."""
    device = torch.cuda.current_device() if torch.cuda.is_available() else "cpu"
    return PIPELINES[task](load_model(model), task=task, adapter=adapters, device=device)
