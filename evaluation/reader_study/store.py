"""A reader study on disk: one SQLite file, so that each answer is saved whole and readers can work at once."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole
from cxr_report.evaluation.reader_study.design import FORMAT_VERSION, Answer, Design, Lineup, Pair

_ANSWER: TypeAdapter[Answer] = TypeAdapter(Answer)
_TABLES = """
    CREATE TABLE design (json TEXT);
    CREATE TABLE answers (reader TEXT, study_id TEXT, system TEXT, answer TEXT, PRIMARY KEY (reader, study_id, system));
"""
# Only a reader who goes back needs these, so the table is made on its first use and the format stays the same.
_RANKINGS = (
    "CREATE TABLE IF NOT EXISTS rankings (reader TEXT, study_id TEXT, ranks TEXT, PRIMARY KEY (reader, study_id))"
)


class Rating(NamedTuple):
    """One reader's answer on one draft."""

    reader: str
    study_id: str
    system: str
    answer: Answer

    def as_dict(self) -> dict[str, Any]:
        return self._asdict() | {"answer": _ANSWER.dump_python(self.answer, mode="json")}


class ReaderStudy:
    """A study's design, with the answers so far."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise InputError(f"{path} is not a file. To start a study, give --references and --predictions.")
        try:
            stored = json.loads(self._run("SELECT json FROM design")[0][0])
        except (sqlite3.Error, IndexError, ValueError) as error:
            raise InputError(f"{path} is not a reader study, or it is damaged.") from error
        check_format_version(stored.get("format_version"), FORMAT_VERSION, f"The reader study {path}")
        self.design = Design.model_validate(stored)

    @classmethod
    def start(cls, path: Path, design: Design) -> Self:
        """Create the study, or resume it if `path` holds this very design. Its films are shown from `design`."""
        if not path.exists():
            try:
                _create(path, design)
            except (OSError, sqlite3.Error) as error:
                raise InputError(f"{path} cannot be written: {error}") from error
        study = cls(path)
        if study.design.fingerprint() != design.fingerprint():
            raise InputError(f"{path} holds a study of other reports or settings. Name it alone to resume it.")
        study.design = design
        return study

    def save(self, reader: str, pair: Pair, answer: Answer) -> None:
        """Commit an answer, in place of this reader's earlier one for the pair."""
        with self._saving() as database:
            _insert(database, Rating(reader, pair.case.id, pair.system, answer))

    def save_ranks(self, reader: str, lineup: Lineup, ranks: Sequence[int]) -> None:
        """Commit a ranking together with the vote that it gives each system."""
        with self._saving() as database:
            database.execute(_RANKINGS)
            row = (reader, lineup.case.id, json.dumps(dict(zip(lineup.texts, ranks, strict=True))))
            database.execute("INSERT OR REPLACE INTO rankings VALUES (?, ?, ?)", row)
            for system, vote in lineup.votes(ranks).items():
                _insert(database, Rating(reader, lineup.case.id, system, vote))

    def ranks(self, reader: str, lineup: Lineup) -> list[int] | None:
        """The reader's ranking, if one is stored."""
        if not self._run("SELECT 1 FROM sqlite_master WHERE name = 'rankings'"):
            return None
        rows = self._run("SELECT ranks FROM rankings WHERE reader = ? AND study_id = ?", reader, lineup.case.id)
        return [json.loads(rows[0][0])[text] for text in lineup.texts] if rows else None

    def readings(self) -> list[Rating]:
        rows = self._run("SELECT * FROM answers ORDER BY reader, study_id, system")
        return [Rating(reader, id_, system, _ANSWER.validate_json(answer)) for reader, id_, system, answer in rows]

    def progress(self, reader: str) -> list[tuple[Pair, Answer | None]]:
        """A reader's pairs in their order, each with their answer if they gave one."""
        rows = self._run("SELECT study_id, system, answer FROM answers WHERE reader = ?", reader)
        given = {(id_, system): _ANSWER.validate_json(answer) for id_, system, answer in rows}
        return [(pair, given.get((pair.case.id, pair.system))) for pair in self.design.pairs(reader)]

    def _run(self, statement: str, *values: str) -> list[Any]:
        with closing(self._connect()) as database:
            return database.execute(statement, values).fetchall()

    @contextmanager
    def _saving(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as database, database:
                yield database
        except sqlite3.Error as error:
            raise InputError(f"The answer was not saved: {error}.") from error

    def _connect(self) -> sqlite3.Connection:
        # mode=rw: if the file has been moved, fail rather than start an empty one.
        return sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True)


def _insert(database: sqlite3.Connection, given: Rating) -> None:
    answer = _ANSWER.dump_json(given.answer).decode()
    database.execute("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", (*given[:-1], answer))


def _create(path: Path, design: Design) -> None:
    with whole(path) as new:
        new.touch(mode=0o600)  # It holds the reports and the key to the blinding.
        with closing(sqlite3.connect(new)) as database, database:
            database.executescript(_TABLES)
            database.execute("INSERT INTO design VALUES (?)", (design.model_dump_json(),))
