"""The arguments that choose a model, and its loading."""

from typing import Annotated

import torch
import typer
from transformers import AutoModel, Pipeline
from transformers.utils import logging

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.registration import PIPELINES

Model = Annotated[
    str | None, typer.Option("--model", help="A trained folder or a Hub id. The bundled model without it.")
]
Strict = Annotated[bool, typer.Option("--strict/--no-strict", help="--no-strict gives the papers' plain decoding.")]


def load_pipeline(task: str, model: str | None) -> Pipeline:
    """The pipeline on this process's GPU, if it has one. The classes are the installed ones: no remote code runs."""
    logging.disable_progress_bar()
    try:
        loaded = AutoModel.from_pretrained(model or BUNDLED, trust_remote_code=False)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the model {model}: {str(error).splitlines()[0]}") from None
    return PIPELINES[task](
        loaded, task=task, device=torch.cuda.current_device() if torch.cuda.is_available() else "cpu"
    )
