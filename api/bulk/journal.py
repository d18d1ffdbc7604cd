"""The record of a run that is unfinished or had failures, from which the same command goes on."""

import hashlib
import heapq
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from filelock import FileLock, Timeout

from cxr_report.bulk.sources import Feed, fingerprint
from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole

FORMAT_VERSION = 2

Row = dict[str, Any]


class JournalEntry(NamedTuple):
    """A study's position in the input, its result, and its `fingerprint` when the result was made."""

    position: int
    row: Row
    study: str


def in_order(*streams: Iterable[JournalEntry]) -> Iterator[JournalEntry]:
    """Merge streams that are each in input order."""
    return heapq.merge(*streams, key=attrgetter("position"))


class Journal:
    """A folder beside the output, `<output>.partial`, that is removed when every study has its result.

    Each process of each attempt appends to a file of its own, in input order. So none waits for another, a kill
    costs at most a torn last line, and a run can resume with another number of processes.

    A round ends when every study has a row. If some failed, the next round starts with the others' results.
    `run.json` holds what the run is, its `round`, whether that has `ended`, and a digest of the output last `written`.
    """

    def __init__(self, output: Path) -> None:
        self.output = output
        self.folder = output.with_name(f"{output.name}.partial")
        self._state_file = self.folder / "run.json"

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs away from this output."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self._state_file.exists() and self._contents():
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
            if not self._state_file.exists():
                shutil.rmtree(self.folder)

    def check(self, identity: Row, source: Feed) -> None:
        """Refuse an output that exists, unless it is this very run's. After failures, the input may be mended."""
        if not self._state_file.exists():
            if self.output.exists():
                raise InputError(f"{self.output} exists. Choose another --output, or pass --overwrite.")
            return
        state = self._state()
        changed = [key for key, value in identity.items() if state.get(key) != value]
        if changed and not (changed == ["input"] and state["ended"] and self._is_mended(source)):
            if state["ended"] and not self.output.exists():
                return self.clear()  # Its output was removed, so that run is done with.
            raise InputError(
                f"{self.output} belongs to an unfinished run that differs in its {' and '.join(changed)}. "
                "Repeat that run to resume it, choose another --output, or pass --overwrite."
            )
        if state["written"] and not self.may_replace():
            raise foreign(self.output)

    def begin(self, identity: Row, source: Feed, overwrite: bool) -> None:
        if overwrite:
            self.clear()
            self.output.unlink(missing_ok=True)
        if not self._state_file.exists():
            self._save(identity | {"format_version": FORMAT_VERSION, "round": 1, "ended": False, "written": ""})
        elif (state := self._state())["ended"]:
            with whole(carried := self.folder / f"{state['round'] + 1}-carried.jsonl") as new:
                self._carry_over(source, new)
            self._save(state | identity | {"round": state["round"] + 1, "ended": False})
            for path in set(self.folder.glob("*.jsonl")) - {carried}:
                path.unlink()

    def end(self, failures: bool) -> None:
        if failures:
            self._save(self._state() | {"ended": True, "written": _file_digest(self.output)})
        else:
            self.clear()

    @property
    def is_retry(self) -> bool:
        return bool(self._state()["written"])

    def may_replace(self) -> bool:
        """Whether the output is absent, or just as the last round wrote it."""
        return not self.output.exists() or _file_digest(self.output) == self._state()["written"]

    def clear(self) -> None:
        for path in [*self._contents(), self._state_file]:
            path.unlink(missing_ok=True)

    def parts(self) -> list[Path]:
        return sorted(self.folder.glob(f"{self._state()['round']}-*.jsonl"))

    def record(self, entries: Iterable[JournalEntry]) -> Iterator[JournalEntry]:
        """Pass results on, each once it is on file."""
        with (self.folder / f"{self._state()['round']}-{uuid4().hex}.jsonl").open("x", encoding="utf-8") as file:
            for entry in entries:
                print(json.dumps(entry), file=file, flush=True)
                yield entry

    def _contents(self) -> list[Path]:
        return [path for path in self.folder.iterdir() if not path.name.startswith(("lock", "run.", "."))]

    def _state(self) -> Row:
        try:
            state = json.loads(self._state_file.read_text(encoding="utf-8"))
        except ValueError:
            raise InputError(f"{self._state_file} is damaged. Pass --overwrite to start again.") from None
        check_format_version(state.get("format_version"), FORMAT_VERSION, str(self.folder))
        return {"ended": False, **state}

    def _save(self, state: Row) -> None:
        with whole(self._state_file) as new:
            new.write_text(json.dumps(state), encoding="utf-8")

    def _successes(self) -> Iterator[JournalEntry]:
        return (entry for entry in replay(self.parts()) if "error" not in entry.row)

    def _is_mended(self, source: Feed) -> bool:
        """Whether this is the same input with corrections: no result would go, and most are of unchanged studies."""
        studies = {study.id: fingerprint(study) for study in source.read()}
        results = {entry.row["id"]: entry.study for entry in self._successes()}
        return results.keys() <= studies.keys() and 2 * len(results.items() & studies.items()) >= len(results)

    def _carry_over(self, source: Feed, part: Path) -> None:
        """The results of unchanged studies, in the input's present order. They wait on disk while they are sorted."""
        with part.with_name("unsorted").open("w+b") as unsorted, part.open("x", encoding="utf-8") as file:
            offsets = {}
            for entry in self._successes():
                offsets[entry.study] = unsorted.tell()
                unsorted.write(json.dumps(entry.row).encode() + b"\n")
            for position, study in enumerate(map(fingerprint, source.read())):
                if study in offsets:
                    unsorted.seek(offsets[study])
                    print(json.dumps(JournalEntry(position, json.loads(unsorted.readline()), study)), file=file)


def foreign(path: Path) -> InputError:
    return InputError(f"{path} was changed by something else. Move it away and run again: no result is lost.")


def replay(parts: Iterable[Path]) -> Iterator[JournalEntry]:
    """The results in these files of a journal, in input order."""
    return in_order(*map(_entries, parts))


def _entries(part: Path) -> Iterator[JournalEntry]:
    with part.open(encoding="utf-8") as file:
        for line in file:
            if line.endswith("\n"):
                yield JournalEntry(*json.loads(line))


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
