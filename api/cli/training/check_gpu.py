"""`cxr-report check-gpu`."""

import os
import time
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from cxr_report.cli.output import print_message
from cxr_report.clinical.errors import InputError


def check_gpu(
    recipes: Annotated[
        list[str] | None, typer.Argument(help="Recipes or YAML files to try, in order. By default, every built-in one.")
    ] = None,
    film: Annotated[Path | None, typer.Option(help="A frontal film to use in place of the sample.")] = None,
) -> None:
    """Check a GPU: drafts equal to the CPU's, studies a second, and a few steps of each recipe in mixed precision."""
    import torch

    if not torch.cuda.is_available():
        raise InputError("PyTorch finds no CUDA GPU, so nothing was checked.")
    from cxr_report.imaging.sample import sample_path
    from cxr_report.training.gpu_check import GpuCheck
    from cxr_report.training.recipe import recipe_names

    os.environ.setdefault("USE_HUB_KERNELS", "NO")  # They would be downloaded, and the check must need no network.
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}", flush=True)
    precision = "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    with TemporaryDirectory() as folder:
        gpu = GpuCheck(film or sample_path(), Path(folder), "cuda", precision)
        run_checks(gpu.checks(recipes or recipe_names()))


def run_checks(checks: Iterable[tuple[str, Callable[[], str]]]) -> None:
    """Print a line for each check as it ends, and fail at the end if any did."""
    failed = []
    for name, check in checks:
        start = time.monotonic()
        try:
            outcome, found = "passed", check()
        except Exception as error:  # Whatever it is, the other checks may still tell something.
            print_message(traceback.format_exc())
            outcome, found = "FAILED", f"{type(error).__name__}: {error}"
            failed.append(name)
        print(f"{outcome} {name}: {found} ({time.monotonic() - start:.0f} s)", flush=True)
    if failed:
        raise InputError(f"These checks failed: {', '.join(failed)}.")
