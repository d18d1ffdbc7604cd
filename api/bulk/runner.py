"""One loop for every command that takes many studies."""

import hashlib
import json
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cxr_report.bulk.journal import Entry, Journal, Row, in_order, replay
from cxr_report.bulk.ranks import Ranks, launched_ranks
from cxr_report.bulk.sources import Source
from cxr_report.bulk.writers import check_output, grows, json_lines, write_rows
from cxr_report.clinical.errors import InputError, describe
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import BadStudy

Process = Callable[[Sequence[Study]], Iterable[Mapping[str, Any]]]


@dataclass(frozen=True)
class Job:
    """What to do with each study.

    Attributes:
        load: Returns the function from a batch of studies to one JSON-serialisable result each. It is called once,
            after the input and output have been checked, so load models there.
        columns: The keys of a result that CSV, TSV, xlsx and Parquet show. JSON Lines has every key.
        options: All else that decides the results. A run resumes only with the same. A value that names a file or
            folder, such as a model, is compared by its content's sizes and times.
        watch: Sees every output row in order, in the first process, with those of an earlier attempt.
    """

    command: str
    load: Callable[[], Process]
    columns: Sequence[str]
    options: Mapping[str, object] = field(default_factory=dict)
    batch_size: int = 16
    watch: Callable[[Row], None] = lambda row: None


@dataclass
class Tally:
    """The rows that this process put out. Among several processes, the first puts out all of them."""

    studies: int = 0
    failed: int = 0


def run_bulk(source: Source, job: Job, output: Path | None = None, *, overwrite: bool = False) -> Tally:
    """Write one row for each study, in input order, to `output` or as JSON Lines to standard output.

    A study that fails gets a row with an `error`. The same call resumes a run that was killed.
    """
    tally = Tally()

    def counted(entries: Iterable[Entry]) -> Iterator[Row]:
        for _, row in entries:
            tally.studies += 1
            tally.failed += "error" in row
            job.watch(row)
            yield row

    with launched_ranks() as ranks, ExitStack() as lock:
        total, digest = source.census
        if output is None:
            if ranks.count > 1:
                raise InputError("Several processes cannot share standard output. Pass --output.")
            for line in json_lines(counted(_results(source, job, job.load(), ranks, ()))):
                tqdm.write(line, end="")
                sys.stdout.flush()
            return tally

        check_output(output, total)
        if output.exists() and output.samefile(source.path):
            raise InputError(f"{output} is the input. Choose another --output.")
        journal = Journal(output)
        identity = {"command": job.command, "input": digest, "options": _digest(job.options)}
        identity["release"] = version("cxr-report")
        ranks.once(lambda: lock.enter_context(journal.locked()))
        if not overwrite:
            ranks.once(lambda: journal.check(identity))
        process = job.load()
        ranks.once(lambda: journal.begin(identity, overwrite))

        earlier = journal.parts()
        fresh = journal.record(_results(source, job, process, ranks, earlier))
        if ranks.count == 1 and grows(output):
            entries = in_order(replay(earlier), fresh)
        else:
            deque(fresh, maxlen=0)
            ranks.wait()
            entries = replay(journal.parts())
        if ranks.is_first:
            write_rows(output, counted(entries), ["id", *source.carried, *job.columns, "error"])
            journal.clear()
    return tally


def _digest(options: Mapping[str, object]) -> str:
    """A model retrained or a lexicon edited in place is another option."""

    def stamp(value: object) -> object:
        if isinstance(value, list | tuple):
            return [stamp(item) for item in value]
        if not (value and isinstance(value, str | Path) and Path(value).exists()):
            return value
        path = Path(value).resolve()
        files = [path] if path.is_file() else sorted([*path.rglob("*.safetensors"), *path.rglob("*config.json")])
        return [path, *((file.stat().st_size, file.stat().st_mtime) for file in files)]

    stamped = {name: stamp(value) for name, value in options.items()}
    return hashlib.sha256(json.dumps(stamped, sort_keys=True, default=str).encode()).hexdigest()


def _results(source: Source, job: Job, process: Process, ranks: Ranks, earlier: Sequence[Path]) -> Iterator[Entry]:
    """Process this rank's studies that no earlier attempt finished."""
    done = sum(ranks.owns(position) for position, _ in replay(earlier))
    share = len(range(ranks.rank, source.census[0], ranks.count))
    studies = ((at, study) for at, study in _unfinished(source, earlier) if ranks.owns(at))
    # A log file gets a line now and then, not ten a second.
    pace = 0.1 if sys.stderr.isatty() else 10
    with tqdm(
        desc=job.command, total=share, initial=done, unit=" studies", mininterval=pace, position=ranks.rank
    ) as progress:
        while batch := dict(islice(studies, job.batch_size)):
            good = {position: study for position, study in batch.items() if isinstance(study, Study)}
            results = dict(zip(good, _attempt(process, list(good.values()), source.path), strict=True))
            for position, study in batch.items():
                carried = {name: study.columns.get(name, "") for name in source.carried}
                result = {"error": study.error} if isinstance(study, BadStudy) else results[position]
                yield position, {"id": study.id, **carried, **result}
            progress.update(len(batch))


def _unfinished(source: Source, earlier: Sequence[Path]) -> Iterator[tuple[int, Study | BadStudy]]:
    finished = (position for position, _ in replay(earlier))
    skip = next(finished, None)
    for position, study in enumerate(source.read()):
        if position == skip:
            skip = next(finished, None)
        else:
            yield position, study


def _attempt(process: Process, studies: Sequence[Study], origin: Path) -> list[Mapping[str, Any]]:
    """The results of a batch. If it fails, each study is tried alone, so that one costs the others nothing."""
    try:
        return list(process(studies)) if studies else []
    except Exception as error:
        if len(studies) == 1:
            table = f"{origin.name}, study {studies[0].id}: " if origin.is_file() else ""
            return [{"error": table + _cause(error, studies[0])}]
    return [result for study in studies for result in _attempt(process, [study], origin)]


def _cause(error: Exception, study: Study) -> str:
    """Another library's message may quote the report, and a folder is often named after the patient: show neither."""
    if not isinstance(error, InputError | OSError):
        return f"unexpected {type(error).__name__}. Run the command on this study alone to see the details."
    cause = describe(error)
    for image in study.images:
        cause = cause.replace(image, Path(image).name)
    return cause
