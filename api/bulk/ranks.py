"""The processes that torchrun or `accelerate launch` started for one run."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from cxr_report.clinical.errors import InputError, describe


@dataclass(frozen=True)
class Ranks:
    """This process's place among them. Alone, it is rank 0 of 1 and never imports torch."""

    rank: int = 0
    count: int = 1

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def wait(self) -> None:
        """Return when every process has come this far."""
        if self.count > 1:
            from torch import distributed

            distributed.barrier()

    def once(self, step: Callable[[], None]) -> None:
        """Take a step in the first process while the others wait. If it is refused, all stop."""
        if self.count == 1:
            return step()
        from torch import distributed

        refusal = [""]
        try:
            if self.is_first:
                step()
        except (InputError, OSError) as error:
            refusal = [describe(error)]
        distributed.broadcast_object_list(refusal)
        if refusal[0]:
            raise InputError(refusal[0])


@contextmanager
def launched_ranks() -> Iterator[Ranks]:
    count = int(os.environ.get("WORLD_SIZE", 1))
    if count == 1:
        yield Ranks()
        return
    import torch

    if torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    # The processes only wait for each other. Gloo does that with or without GPUs, for however long the slowest takes.
    torch.distributed.init_process_group("gloo", timeout=timedelta(days=7))
    try:
        yield Ranks(torch.distributed.get_rank(), count)
    finally:
        torch.distributed.destroy_process_group()
