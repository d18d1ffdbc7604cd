"""One loop for every command that takes many studies."""

import hashlib
import json
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from itertools import chain, islice
from pathlib import Path
from typing import Any

from tqdm import tqdm

from cxr_report.bulk.journal import FORMAT_VERSION, Entry, Journal, Row
from cxr_report.bulk.ranks import Ranks, launched_ranks
from cxr_report.bulk.sources import Feed, fingerprint
from cxr_report.bulk.writers import LINES, WHOLE, check_output
from cxr_report.clinical.errors import NO_ROOM, InputError, describe, isolating
from cxr_report.clinical.saving import whole
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import BadStudy
from cxr_report.imaging.files import film_name

Process = Callable[[Sequence[Study]], Iterable[Mapping[str, Any]]]
_MODEL_FILES = ("*.safetensors", "*config.json", "adapter_info.json")


@dataclass(frozen=True)
class Job:
    """What to do with each study.

    Attributes:
        load: Returns the function from a batch of studies to one JSON-serialisable result each. It is called once,
            after the input and output have been checked, so load models there.
        columns: The keys of a result that CSV, TSV, xlsx and Parquet show. JSON Lines has every key.
        options: All else that decides the results. A run resumes only with the same. A value that names a file or
            folder, such as a model, is compared by its content's sizes and times.
        extend: Gives more keys for a study's row, from its result or `error`. It runs once for each study, and may
            give an exception as `error`.
        numbers: The numbers in a row that get a column each, under the same names for every row that has any.
        watch: Sees every output row in order, in the first process, with those of an earlier attempt.
    """

    command: str
    load: Callable[[], Process]
    columns: Sequence[str]
    options: Mapping[str, object] = field(default_factory=dict)
    batch_size: int = 16
    extend: Callable[[Study, Row], Row] = lambda study, result: {}
    numbers: Callable[[Row], Mapping[str, float | None]] = lambda row: {}
    watch: Callable[[Row], None] = lambda row: None


@dataclass
class RunCounts:
    """The rows that this process put out. Among several processes, the first puts out all of them."""

    studies: int = 0
    failed: int = 0


def run_bulk(source: Feed, job: Job, output: Path | None = None, *, overwrite: bool = False) -> RunCounts:
    """Write one row for each study, in input order, to `output` or as JSON Lines to standard output.

    A study that fails gets a row with an `error`. The same call resumes a run that was killed, and after a whole
    run it tries the failed studies again.
    """
    tally = RunCounts()

    def counted(rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            tally.studies += 1
            tally.failed += "error" in row
            job.watch(row)
            yield row

    with launched_ranks() as ranks, _room_on_disk(output), ExitStack() as lock:
        total, digest = source.census
        if output is None:
            if ranks.count > 1:
                raise InputError("Several processes cannot share standard output. Pass --output.")
            for row in counted(row for _, row in _results(source, job, job.load(), ranks, lambda study: None)):
                tqdm.write(json.dumps(row))
                sys.stdout.flush()
            return tally

        check_output(output, total)
        if output.exists() and output.samefile(source.path):
            raise InputError(f"{output} is the input. Choose another --output.")
        journal = Journal(output)
        identity: Row = {"command": job.command, "input": digest, "options": _digest(job.options)}
        identity |= {"release": version("cxr-report"), "format_version": FORMAT_VERSION}
        ranks.once(lambda: lock.enter_context(journal.locked()))
        if not overwrite:
            ranks.once(lambda: journal.check(identity, source))
        process = job.load()
        ranks.once(lambda: journal.begin(identity, overwrite))

        def rows(share: Ranks, failures: bool) -> Iterator[Row]:
            with journal.results(failures=failures) as saved:
                yield from journal.record(_results(source, job, process, share, saved, quiet=failures), saved)

        # Otherwise the work comes first, and the output is then made from the journal. So that of an attempt that
        # ended stays until the new one is whole.
        grows = ranks.count == 1 and output.suffix.lower() in LINES and not journal.has_ended
        if not grows:
            deque(rows(ranks, failures=False), maxlen=0)
            ranks.wait()
        if ranks.is_first:
            _write(journal, counted(rows(Ranks(), failures=not grows)), source, job, grows)
            journal.end(failures=bool(tally.failed))
    return tally


@contextmanager
def _room_on_disk(output: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        advice = " Free some space and repeat the command: finished studies are kept." if output else ""
        raise InputError(f"{describe(error)}{advice}") from None


def _write(journal: Journal, rows: Iterator[Row], source: Feed, job: Job, grows: bool) -> None:
    """Write the output and the journal's copy: as the rows come if it `grows`, and else when all are there."""
    kind = journal.output.suffix.lower()
    names, numbers = ["id", *source.carried, *job.columns], []
    if kind != ".jsonl":
        # Which numbers there are depends on the model, so the header waits for a study that has not failed.
        first = []
        for row in rows:
            first.append(row)
            if (numbers := list(job.numbers(row))) or "error" not in row:
                break
        rows = ({**row, **job.numbers(row)} for row in chain(first, rows))
    columns = {name: name in numbers for name in (*names, *numbers, "error")}
    if grows:
        journal.check_unedited()
        with journal.output.open("wb") as output, journal.copy.open("wb") as copy:
            for line in LINES[kind](rows, columns):
                for file in (copy, output):
                    file.write(line)
                    file.flush()
        return
    with whole(journal.output) as new, whole(journal.copy) as copy:
        if kind in WHOLE:
            WHOLE[kind](new, rows, columns)
        else:
            with new.open("wb") as file:
                file.writelines(LINES[kind](rows, columns))
        shutil.copyfile(new, copy)
        journal.check_unedited()


def _digest(options: Mapping[str, object]) -> str:
    """A model retrained or a lexicon edited in place is another option."""

    def stamp(value: object) -> object:
        if isinstance(value, list | tuple):
            return [stamp(item) for item in value]
        if not (value and isinstance(value, str | Path) and Path(value).exists()):
            return value
        path = Path(value).resolve()
        files = [path] if path.is_file() else sorted(file for name in _MODEL_FILES for file in path.rglob(name))
        return [path, *((file.stat().st_size, file.stat().st_mtime) for file in files)]

    stamped = {name: stamp(value) for name, value in options.items()}
    return hashlib.sha256(json.dumps(stamped, sort_keys=True, default=str).encode()).hexdigest()


def _results(
    source: Feed, job: Job, process: Process, ranks: Ranks, saved: Callable[[str], Row | None], quiet: bool = False
) -> Iterator[Entry]:
    """The results of this rank's studies, in input order. Only those with no `saved` result are processed."""
    studies = islice(source.read(), ranks.rank, None, ranks.count)
    share = len(range(ranks.rank, source.census[0], ranks.count))
    # A log file gets a line now and then, not ten a second.
    pace = 0.1 if sys.stderr.isatty() else 10
    with tqdm(
        desc=job.command, total=share, unit=" studies", mininterval=pace, position=ranks.rank, disable=quiet
    ) as bar:
        while batch := {fingerprint(study): study for study in islice(studies, job.batch_size)}:
            rows = {key: saved(key) for key in batch}
            good = {key: study for key, study in batch.items() if not rows[key] and isinstance(study, Study)}
            outcomes = dict(zip(good, isolating(process, list(good.values()), Exception), strict=True))
            for key, study in batch.items():
                row = {"id": study.id, **{name: study.columns.get(name, "") for name in source.carried}}
                if isinstance(study, BadStudy):
                    yield key, row | {"error": study.error}
                else:
                    yield key, rows[key] or row | _result(study, outcomes[key], job, source.path)
            bar.update(len(batch))


def _result(study: Study, outcome: Mapping[str, Any] | Exception, job: Job, origin: Path) -> Row:
    where = f"{origin.name}, study {study.id}: " if origin.is_file() else ""
    result = {"error": where + _cause(outcome, study)} if isinstance(outcome, Exception) else dict(outcome)
    try:
        more = job.extend(study, result)
    except OSError:
        raise  # A folder that cannot be written to would fail every study.
    except Exception as error:
        more = {"error": error}
    if isinstance(more.get("error"), Exception):
        more["error"] = where + _cause(more["error"], study)
    return result | more


def _cause(error: Exception, study: Study) -> str:
    """Another library's message may quote the report, and a folder is often named after the patient: show neither."""
    if not isinstance(error, InputError | OSError):
        return f"unexpected {type(error).__name__}. Run the command on this study alone to see the details."
    cause = describe(error)
    for image in study.images:
        cause = cause.replace(image, film_name(image))
    return cause
