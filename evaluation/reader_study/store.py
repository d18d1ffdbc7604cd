"""A reader study on disk: one SQLite file, so that each answer is saved whole and readers can work at once."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole
from cxr_report.evaluation.reader_study.design import FORMAT_VERSION, Answer, Design, Pair

_ANSWER: TypeAdapter[Answer] = TypeAdapter(Answer)
_TABLES = """
    CREATE TABLE design (json TEXT);
    CREATE TABLE answers (reader TEXT, study_id TEXT, system TEXT, answer TEXT, PRIMARY KEY (reader, study_id, system));
"""


class Reading(NamedTuple):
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
        """Create the study, or resume it if `path` holds this very design."""
        if not path.exists():
            try:
                _create(path, design)
            except (OSError, sqlite3.Error) as error:
                raise InputError(f"{path} cannot be written: {error}") from error
        study = cls(path)
        if study.design != design:
            raise InputError(f"{path} holds a study of other reports or settings. Name it alone to resume it.")
        return study

    def save(self, reader: str, pair: Pair, answer: Answer) -> None:
        """Commit an answer, in place of this reader's earlier one for the pair."""
        row = (reader, pair.case.id, pair.system, _ANSWER.dump_json(answer).decode())
        try:
            self._run("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", *row)
        except sqlite3.Error as error:
            raise InputError(f"The answer was not saved: {error}.") from error

    def readings(self) -> list[Reading]:
        rows = self._run("SELECT * FROM answers ORDER BY reader, study_id, system")
        return [Reading(reader, id_, system, _ANSWER.validate_json(answer)) for reader, id_, system, answer in rows]

    def progress(self, reader: str) -> list[tuple[Pair, Answer | None]]:
        """A reader's pairs in their order, each with their answer if they gave one."""
        given = {(row.study_id, row.system): row.answer for row in self.readings() if row.reader == reader}
        return [(pair, given.get((pair.case.id, pair.system))) for pair in self.design.pairs(reader)]

    def _run(self, statement: str, *values: str) -> list[Any]:
        # mode=rw: if the file has been moved, fail rather than start an empty one.
        with closing(sqlite3.connect(f"{self.path.resolve().as_uri()}?mode=rw", uri=True)) as database, database:
            return database.execute(statement, values).fetchall()


def _create(path: Path, design: Design) -> None:
    with whole(path) as new:
        new.touch(mode=0o600)  # It holds the reports and the key to the blinding.
        with closing(sqlite3.connect(new)) as database, database:
            database.executescript(_TABLES)
            database.execute("INSERT INTO design VALUES (?)", (design.model_dump_json(),))
