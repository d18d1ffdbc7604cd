"""The record of an unfinished run, from which a killed one resumes."""

import heapq
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import itemgetter
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole

FORMAT_VERSION = 1

Row = dict[str, Any]
Entry = tuple[int, Row]  # A study's position in the input, and its result.


def in_order(*streams: Iterable[Entry]) -> Iterator[Entry]:
    """Merge streams that are each in input order."""
    return heapq.merge(*streams, key=itemgetter(0))


class Journal:
    """A folder beside the output, `<output>.partial`, that is removed when the output is complete.

    Each process of each attempt appends to a file of its own, in input order. So none waits for another, a kill
    costs at most a torn last line, and a run can resume with another number of processes.
    """

    def __init__(self, output: Path) -> None:
        self.output = output
        self.folder = output.with_name(f"{output.name}.partial")
        self._identity = self.folder / "run.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs away from this output."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._identity.exists() and self._contents():
            raise InputError(f"{self.folder} is in the way, and no run of cxr-report left it. Choose another --output.")
        lock = FileLock(self.folder / "lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(f"Another run is writing {self.output}.") from None
        try:
            yield
        finally:
            lock.release()
            if not self._identity.exists():
                shutil.rmtree(self.folder)

    def check(self, identity: Row) -> None:
        """Refuse an output that exists, unless it is this very run's, unfinished."""
        if not self._identity.exists():
            if self.output.exists():
                raise InputError(f"{self.output} exists. Choose another --output, or pass --overwrite.")
            return
        try:
            stored = json.loads(self._identity.read_text(encoding="utf-8"))
        except ValueError:
            raise InputError(f"{self._identity} is damaged. Pass --overwrite to start again.") from None
        check_format_version(stored.get("format_version"), FORMAT_VERSION, str(self.folder))
        if changed := [key for key, value in identity.items() if stored.get(key) != value]:
            raise InputError(
                f"{self.output} belongs to an unfinished run that differs in its {' and '.join(changed)}. "
                "Repeat that run to resume it, choose another --output, or pass --overwrite."
            )

    def begin(self, identity: Row, overwrite: bool) -> None:
        if overwrite:
            self.clear()
            self.output.unlink(missing_ok=True)
        if not self._identity.exists():
            with whole(self._identity) as new:
                new.write_text(json.dumps({"format_version": FORMAT_VERSION, **identity}), encoding="utf-8")

    def clear(self) -> None:
        for path in [*self._contents(), self._identity]:
            path.unlink(missing_ok=True)

    def _contents(self) -> list[Path]:
        return [path for path in self.folder.iterdir() if not path.name.startswith(("lock", "run.", ".run."))]

    def parts(self) -> list[Path]:
        return sorted(self.folder.glob("*.jsonl"))

    def record(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """Pass results on, each once it is on file."""
        with (self.folder / f"{uuid4().hex}.jsonl").open("x", encoding="utf-8") as file:
            for entry in entries:
                print(json.dumps(entry), file=file, flush=True)
                yield entry


def replay(parts: Iterable[Path]) -> Iterator[Entry]:
    """The results in these files of a journal, in input order."""
    return in_order(*map(_entries, parts))


def _entries(part: Path) -> Iterator[Entry]:
    with part.open(encoding="utf-8") as file:
        for line in file:
            if line.endswith("\n"):
                position, row = json.loads(line)
                yield position, row
