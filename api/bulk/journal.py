"""The record of a run that is unfinished or had failures, from which the same command goes on."""

import json
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock, Timeout

from cxr_report.bulk.sources import Feed, fingerprint
from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole
from cxr_report.datasets_scripts.tables.grouping import scratch_database

FORMAT_VERSION = 3

Row = dict[str, Any]
Entry = tuple[str, Row]
"""A study's `fingerprint` and its result. A study that has changed has another fingerprint, and so no result."""


class Journal:
    """A folder beside the output, `<output>.partial`, that is removed when every study has its result.

    Each process of each attempt appends its entries to a file of its own. So none waits for another, a kill costs at
    most a torn last line, and a run can resume with another number of processes.

    Attributes:
        copy: Whatever goes to the output goes here first, so an output that holds anything else has been edited.
    """

    def __init__(self, output: Path) -> None:
        self.output = output
        self.folder = output.with_name(f"{output.name}.partial")
        self.copy = self.folder / "output"
        self._identity_file, self._ended_file = self.folder / "run.json", self.folder / "ended"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs away from this output."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._identity_file.exists() and self._contents():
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
            if not self._identity_file.exists():
                shutil.rmtree(self.folder)

    def check(self, identity: Row, source: Feed) -> None:
        """Refuse an output that exists, unless it is this very run's. After failures, the input may be mended."""
        if not self._identity_file.exists():
            if self.output.exists():
                raise InputError(f"{self.output} exists. Choose another --output, or pass --overwrite.")
            return
        try:
            stored = json.loads(self._identity_file.read_bytes())
        except ValueError:
            raise InputError(f"{self._identity_file} is damaged. Pass --overwrite to start again.") from None
        check_format_version(stored.get("format_version"), FORMAT_VERSION, str(self.folder))
        changed = [key for key, value in identity.items() if stored.get(key) != value]
        if changed and not (changed == ["input"] and self.has_ended and self._is_mended(source)):
            if self.has_ended and not self.output.exists():
                return self._clear()  # Its output was removed, so that run is done with.
            raise InputError(
                f"{self.output} belongs to an unfinished run that differs in its {' and '.join(changed)}. "
                "Repeat that run to resume it, choose another --output, or pass --overwrite."
            )
        self.check_unedited()

    def check_unedited(self) -> None:
        """Refuse an output that is not `copy`, or as much of it as was written before a kill."""
        if not self.output.exists():
            return
        self.copy.touch()
        with self.output.open("rb") as output, self.copy.open("rb") as copy:
            if any(block != copy.read(len(block)) for block in iter(lambda: output.read(2**20), b"")):
                raise InputError(
                    f"{self.output} was changed by something else. Move it away and run again: no result is lost."
                )

    def begin(self, identity: Row, overwrite: bool) -> None:
        if overwrite:
            self._clear()
            self.output.unlink(missing_ok=True)
        with whole(self._identity_file) as new:
            new.write_text(json.dumps(identity), encoding="utf-8")

    def end(self, failures: bool) -> None:
        if failures:
            self._ended_file.touch()
        else:
            self._clear()

    @property
    def has_ended(self) -> bool:
        """Whether an attempt has written a whole output, in which some studies failed."""
        return self._ended_file.exists()

    def record(self, entries: Iterable[Entry], saved: Callable[[str], Row | None]) -> Iterator[Row]:
        """Pass results on, each once it is on file."""
        with (self.folder / f"{time.time_ns()}-{uuid4().hex}.jsonl").open("x", encoding="utf-8") as file:
            for study, row in entries:
                if saved(study) is None:
                    print(json.dumps([study, row]), file=file, flush=True)
                yield row

    @contextmanager
    def results(self, *, failures: bool) -> Iterator[Callable[[str], Row | None]]:
        """A function from a fingerprint to its latest result so far, if any. They wait on disk, so memory is flat."""
        with scratch_database(self.output) as database:
            database.execute("CREATE TABLE results (study TEXT PRIMARY KEY, row TEXT)")
            kept = ((study, json.dumps(row)) for study, row in self._entries() if failures or "error" not in row)
            database.executemany("REPLACE INTO results VALUES (?, ?)", kept)

            def saved(study: str) -> Row | None:
                found = database.execute("SELECT row FROM results WHERE study = ?", [study]).fetchone()
                return found and json.loads(found[0])

            yield saved

    def _entries(self) -> Iterator[Entry]:
        for part in sorted(self.folder.glob("*.jsonl")):
            with part.open(encoding="utf-8") as file:
                yield from (json.loads(line) for line in file if line.endswith("\n"))

    def _is_mended(self, source: Feed) -> bool:
        """Whether this is the same input with corrections: no result would go, and most are of unchanged studies."""
        studies = {study.id: fingerprint(study) for study in source.read()}
        results = {row["id"]: study for study, row in self._entries() if "error" not in row}
        return results.keys() <= studies.keys() and 2 * len(results.items() & studies.items()) >= len(results)

    def _contents(self) -> list[Path]:
        return [path for path in self.folder.iterdir() if not path.name.startswith(("lock", "run.", "."))]

    def _clear(self) -> None:
        for path in [*self._contents(), self._identity_file]:
            path.unlink(missing_ok=True)
