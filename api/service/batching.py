"""One thread runs the models, and the requests that waited for it together share a batch."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from cxr_report.clinical.errors import isolating

Process = Callable[..., list[Any]]
"""Takes a list of inputs, `batch_size` and other options, and gives a result for each input, as a pipeline does."""


@dataclass(eq=False)
class _Call:
    work: tuple[Process, dict[str, Any]]
    given: Any
    answer: Future[Any] = field(default_factory=Future)


class Batcher:
    """Nothing waits for a batch to fill: when a call's turn comes, it takes along the like calls behind it."""

    def __init__(self, batch_size: int) -> None:
        self._batch_size = batch_size
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[_Call] = []
        self._lock = Lock()

    async def __call__(self, process: Process, given: Any, **options: Any) -> Any:
        """Returns the result for one input, or raises its error. A batch has one `process` and one set of options."""
        call = _Call((process, options), given)
        call.answer.set_running_or_notify_cancel()  # From here on, a caller that leaves cannot spoil its batch.
        with self._lock:
            self._waiting.append(call)
        self._thread.submit(self._run_batch)
        if isinstance(outcome := await asyncio.wrap_future(call.answer), Exception):
            raise outcome
        return outcome

    async def alone(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Make one call on the models' thread, since they share the annotator and its caches."""
        return await asyncio.wrap_future(self._thread.submit(function, *arguments))

    def _run_batch(self) -> None:
        with self._lock:
            batch = [call for call in self._waiting if call.work == self._waiting[0].work][: self._batch_size]
            self._waiting = [call for call in self._waiting if call not in batch]
        if batch:
            process, options = batch[0].work
            inputs = [call.given for call in batch]
            outcomes = isolating(lambda some: process(some, batch_size=len(some), **options), inputs, Exception)
            for call, outcome in zip(batch, outcomes, strict=True):
                call.answer.set_result(outcome)
