"""The one training loop: any `Task`, on one process or many, resumable after a kill."""

import gc
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from pathlib import Path
from random import Random
from typing import Any, TypeVar

import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, InitProcessGroupKwargs, PartialState
from accelerate.utils import broadcast, gather_object, send_to_device
from torch import Tensor, nn
from torch.utils.data import DataLoader
from tqdm.auto import tqdm

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.saving import whole
from cxr_report.training.lora import with_lora
from cxr_report.training.task import Optimisation, Task

SECONDS_BETWEEN_SAVES = 60
BATCHES_SORTED_TOGETHER = 16
Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Progress:
    """How far training has come. `history` holds each validation's figures."""

    epoch: int = 0
    step: int = 0
    history: list[dict[str, float]] = field(default_factory=list)

    @property
    def best(self) -> dict[str, float]:
        """The validation with the highest score, the latest among equals."""
        return max(reversed(self.history), key=lambda figures: figures["score"])

    def out_of_patience(self, patience: int | None) -> bool:
        scores = [figures["score"] for figures in self.history]
        return patience is not None and bool(scores) and len(scores) - 1 - scores.index(max(scores)) >= patience


def make_accelerator(**options: Any) -> Accelerator:
    # A batch may leave parameters unused, as one with no lateral film does.
    unused = DistributedDataParallelKwargs(find_unused_parameters=True)
    # The others wait while the first process caches a whole archive's features, and by default give up in 10 minutes.
    patience = InitProcessGroupKwargs(timeout=timedelta(days=7))
    return Accelerator(kwargs_handlers=[unused, patience], **options)


def fit(
    task: Task,
    settings: Optimisation,
    *,
    name: str,
    seed: int = 0,
    state_file: Path | None = None,
    accelerator: Accelerator | None = None,
    adapter_folder: Path | None = None,
) -> Progress:
    """Train `task.model` and leave it in eval mode with the weights that validated best.

    With a `state_file`, a second call carries on from the last save. Every random choice is derived from the seed
    and the step, so it ends with the weights that an unbroken run would have. With `lora_rank`, the adapter is
    saved in any `adapter_folder`.
    """
    with with_lora(task, settings.lora_rank, adapter_folder) if settings.lora_rank else nullcontext():
        return _fit(task, settings, name, seed, state_file, accelerator or make_accelerator())


def _fit(
    task: Task, settings: Optimisation, name: str, seed: int, state_file: Path | None, accelerator: Accelerator
) -> Progress:
    optimizer = torch.optim.AdamW(
        _parameter_groups(task.model, settings), weight_decay=settings.weight_decay, fused=True
    )
    model, optimizer = accelerator.prepare(task.model, optimizer)
    progress, best_weights = Progress(), {}
    if state_file and state_file.exists():
        state = torch.load(state_file, map_location="cpu", weights_only=True)
        task.model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        progress, best_weights = Progress(**state["progress"]), state["best"]

    def save() -> float:
        if state_file and accelerator.is_main_process:
            state = {"model": task.model.state_dict(), "optimizer": optimizer.state_dict(), "best": best_weights}
            with whole(state_file) as new:
                torch.save(state | {"progress": asdict(progress)}, new)
        return time.monotonic()

    saved_at = time.monotonic()
    while progress.epoch < settings.epochs and not progress.out_of_patience(settings.patience):
        task.model.train()
        for key, module in task.model.named_modules():
            if settings.lora_rank and key.endswith("backbone"):
                module.eval()  # BatchNorm's statistics would drift, and an adapter does not save them.
        epoch = _Epoch(task, settings, f"{seed} {progress.epoch}", progress.epoch, accelerator)
        losses = []
        for batches in tqdm(
            epoch.steps(start=progress.step),
            desc=f"{name} {progress.epoch + 1}/{settings.epochs}",
            initial=progress.step,
            total=epoch.step_count,
            leave=False,
            disable=None if accelerator.is_local_main_process else True,
        ):
            torch.manual_seed(epoch.random("dropout", progress.step).getrandbits(63))
            factor = learning_rate_factor(settings, progress.epoch + (progress.step + 0.5) / epoch.step_count)
            for group in optimizer.param_groups:
                group["lr"] = group["peak_lr"] * factor
            losses.append(_step(model, optimizer, batches, settings, accelerator))
            progress.step += 1
            if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES and progress.step < epoch.step_count:
                saved_at = save()
        progress.epoch, progress.step = progress.epoch + 1, 0
        if progress.epoch % settings.validate_every == 0 or progress.epoch == settings.epochs:
            figures = {"epoch": progress.epoch, "loss": sum(losses) / len(losses)}
            figures |= validate(task, settings.batch_size, accelerator)
            progress.history.append(figures)
            if progress.best is figures:
                best_weights = {key: value.to("cpu", copy=True) for key, value in task.model.state_dict().items()}
            _report(name, figures, accelerator)
        saved_at = save()

    accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    accelerator.free_memory()
    task.model.load_state_dict(best_weights)
    if not all(weight.half().isfinite().all() for weight in task.model.parameters()):  # They are saved and run so.
        raise InputError(f"Training the {name} model diverged. Try a lower learning rate.")
    task.model.eval()
    return progress


def validate(task: Task, batch_size: int, accelerator: Accelerator) -> dict[str, float]:
    """Score the validation examples, each predicted by exactly one process."""
    if not task.validation:
        raise InputError("There are no validation studies to choose a checkpoint with.")
    task.model.eval()
    if accelerator.num_processes > 1:
        for buffer in task.model.buffers():
            broadcast(buffer)  # Each process has its own BatchNorm statistics.
    predictions = in_batches(task.predict, task.validation, batch_size)
    return {key: float(value) for key, value in task.score(predictions).items()}


@torch.no_grad()
def in_batches(
    predict: Callable[[Sequence[Item]], Sequence[Result]], examples: Sequence[Item], batch_size: int = 16
) -> list[Result]:
    """A prediction for each of `examples`, in order, with the work shared among the training processes."""
    state = PartialState()
    share = math.ceil(len(examples) / state.num_processes)
    mine = examples[state.process_index * share :][:share]
    return gather_object([one for at in range(0, len(mine), batch_size) for one in predict(mine[at : at + batch_size])])


def in_workers(work: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Iterator[Result]:
    """Like `map`, in this many loader workers, or with 0 in this process. `work` must pickle."""
    if workers:
        gc.collect()  # A forked worker that frees a CUDA tensor may crash.
    return iter(DataLoader(items, batch_size=None, collate_fn=work, num_workers=workers))  # type: ignore[arg-type]


def learning_rate_factor(settings: Optimisation, epochs_done: float) -> float:
    if settings.schedule == "step":
        return settings.decay_factor ** (epochs_done // settings.decay_every)
    if settings.schedule == "constant":
        return 1.0
    done, warmup = epochs_done / settings.epochs, settings.warmup_share
    return done / warmup if done < warmup else (1 + math.cos(math.pi * (done - warmup) / (1 - warmup))) / 2


class _Epoch:
    """This process's batches for one epoch."""

    def __init__(self, task: Task, settings: Optimisation, seed: str, number: int, accelerator: Accelerator) -> None:
        self.task, self.settings, self.number = task, settings, number
        self.seed = f"{seed} {accelerator.process_index}"
        random = Random(seed)
        self.examples = task.examples(number, random)
        if not self.examples:
            raise InputError("There are no training studies with what this model needs.")
        order = random.sample(range(len(self.examples)), len(self.examples))
        size, batches = settings.batch_size, []
        for start in range(0, len(order), size * BATCHES_SORTED_TOGETHER):
            pool = order[start : start + size * BATCHES_SORTED_TOGETHER]
            pool.sort(key=lambda index: task.length(self.examples[index]))
            batches += [pool[first : first + size] for first in range(0, len(pool), size)]
        random.shuffle(batches)
        # Every process must take the same number of steps, so the last step may repeat the first batches.
        per_step = accelerator.num_processes * settings.gradient_accumulation
        self.step_count = math.ceil(len(batches) / per_step)
        mine = range(accelerator.process_index, self.step_count * per_step, accelerator.num_processes)
        self.batches = [batches[index % len(batches)] for index in mine]

    def random(self, purpose: str, index: int) -> Random:
        return Random(f"{self.seed} {purpose} {index}")

    def batch(self, index: int) -> Mapping[str, Any]:
        examples = [self.examples[position] for position in self.batches[index]]
        return self.task.collate(examples, self.number, self.random("batch", index))

    def steps(self, start: int) -> Iterator[tuple[Mapping[str, Tensor], ...]]:
        accumulation = self.settings.gradient_accumulation
        remaining = range(start * accumulation, len(self.batches))
        loader = in_workers(self.batch, remaining, self.settings.loader_workers)
        return zip(*[map(self.task.completed, loader)] * accumulation, strict=True)


def _step(
    model: nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Sequence[Mapping[str, Tensor]],
    settings: Optimisation,
    accelerator: Accelerator,
) -> float:
    total = 0.0
    for batch in batches:
        with nullcontext() if batch is batches[-1] else accelerator.no_sync(model):
            loss = model(**send_to_device(batch, accelerator.device)).loss / len(batches)
            accelerator.backward(loss)
        total += loss.item()
    if settings.max_gradient_norm:
        accelerator.clip_grad_norm_(model.parameters(), settings.max_gradient_norm)
    optimizer.step()
    optimizer.zero_grad()
    return total


def _parameter_groups(model: nn.Module, settings: Optimisation) -> list[dict[str, Any]]:
    groups: dict[float, list[nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            rate = next((rate for key, rate in settings.learning_rates.items() if key in name), settings.learning_rate)
            groups.setdefault(rate, []).append(parameter)
    return [{"params": parameters, "peak_lr": rate} for rate, parameters in groups.items()]


def _report(name: str, figures: dict[str, float], accelerator: Accelerator) -> None:
    accelerator.log({f"{name}/{key}": value for key, value in figures.items()})
    if accelerator.is_local_main_process:
        tqdm.write(f"{name}: " + ", ".join(f"{key} {value:.4g}" for key, value in figures.items()), file=sys.stderr)
