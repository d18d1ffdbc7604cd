"""Keeps one current report in each of an archive's chest studies.

The state file says only when to look at a study. Whether it has its report is read from the archive, so neither a kill
nor a lost state file can lead to a second one.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import date, timedelta
from pathlib import Path
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from filelock import FileLock, Timeout

from cxr_report import to_dicom_sr
from cxr_report.clinical.errors import InputError, check_format_version, describe
from cxr_report.service.archive import RADIOGRAPHS, Archive, ArchiveAway, ArchiveError, Instance
from cxr_report.service.log import log, without_its_message

FORMAT_VERSION = 1
LOOKS = 12
"""A study is looked at this often after its last change, with the wait doubling each time."""
RECENT = timedelta(days=7)
"""How long after its date a study may arrive and still be noticed."""

_UNSETTLED = "due IS NOT NULL AND NOT settled"
_TABLES = """
CREATE TABLE IF NOT EXISTS watch (format_version INTEGER, since TEXT);  -- One row, from the first search on.
CREATE TABLE IF NOT EXISTS studies (
    uid TEXT PRIMARY KEY,
    objects INTEGER,            -- How many the last search counted.
    films TEXT,                 -- A digest of its radiographs' UIDs. NULL until the first look.
    changed REAL,               -- When those films were first seen.
    settled INTEGER DEFAULT 0,  -- Whether they have been reported or refused.
    looks INTEGER DEFAULT 0,
    due REAL                    -- When to look next. NULL for a study that was there before the watch began.
);
"""


@contextmanager
def open_state(path: Path) -> Iterator[sqlite3.Connection]:
    """The state file, for this process alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(f"{path}.lock", timeout=0), closing(sqlite3.connect(path, isolation_level=None)) as state:
            state.executescript(_TABLES)
            for (found,) in state.execute("SELECT format_version FROM watch"):
                check_format_version(found, FORMAT_VERSION, str(path))
            yield state
    except Timeout:
        raise InputError(f"Another watcher is using {path}.") from None
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be used as the state file: {error}.") from None


class Watcher:
    """Call `search` and then `work`, over and over.

    Args:
        since: Take every study from this date on. Without it, go on from the state file, or else start from now.
        quiet: For how many seconds a study's films must stay the same before it is drafted.
        interval: The first of the doubling waits between looks at a study, in seconds.
    """

    def __init__(
        self, archive: Archive, state: sqlite3.Connection, since: date | None, quiet: float, interval: float
    ) -> None:
        self._archive, self._state, self._since, self._quiet, self._interval = archive, state, since, quiet, interval
        # What a kill or a fault left undone is taken up at once.
        state.execute(f"UPDATE studies SET due = 0, looks = min(looks, {LOOKS - 1}) WHERE {_UNSETTLED}")

    @property
    def saved_since(self) -> date | None:
        """The date from which the next search would go. None before the first."""
        row = self._state.execute("SELECT since FROM watch").fetchone()
        return row and date.fromisoformat(row[0])

    @property
    def unsettled(self) -> int:
        """How many studies are neither reported nor refused yet."""
        return self._state.execute(f"SELECT count(*) FROM studies WHERE {_UNSETTLED}").fetchone()[0]

    def search(self) -> None:
        """Note the studies that are new or have changed in size. Raises `ArchiveError` if the archive fails."""
        saved, recent = self.saved_since, date.today() - RECENT
        # DICOM has no time of arrival, and its clocks may be in another zone. So "now" is what this first search finds.
        due = 0 if self._since or saved else None
        studies = self._archive.studies(self._since or saved or recent)
        with self._state:
            self._state.execute("BEGIN")
            self._state.executemany(
                "INSERT INTO studies (uid, objects, due) VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
                "SET objects = excluded.objects, due = 0, looks = 0 "
                "WHERE objects != excluded.objects OR (due IS NULL AND ?)",
                [(uid, objects, due, bool(self._since)) for uid, objects in studies.items()],
            )
            # Searches stay small however long it runs. After a stop they reach back to before it.
            following = max(recent, self._since or saved or recent)
            self._state.execute("DELETE FROM watch")
            self._state.execute("INSERT INTO watch VALUES (?, ?)", (FORMAT_VERSION, following.isoformat()))

    def work(self, draft: Callable[[Any], Any]) -> None:
        """Look at each study that is due, and draft the quiet ones. Raises `ArchiveError` if the archive is away."""
        due = f"SELECT uid, films, changed, settled, looks FROM studies WHERE due <= ? AND looks < {LOOKS}"
        rows = self._state.execute(f"{due} ORDER BY looks", (time.time(),)).fetchall()
        for study, known, changed, settled, looks in rows:
            # Put off first, so that a study that always fails cannot hold up the others.
            self._note(study, looks=looks + 1, due=time.time() + self._interval * 2**looks)
            try:
                films = self._archive.instances(study, RADIOGRAPHS)
                if (digest := _digest(films)) != known:
                    changed, settled = time.time(), False
                    self._note(study, films=digest, changed=changed, settled=False)
                if not settled and time.time() < changed + self._quiet:
                    self._note(study, looks=0, due=changed + self._quiet)
                elif not settled:
                    log(f"Study {study}: {self._report(films, draft)}")
                    self._note(study, settled=True)
            except (ArchiveAway, sqlite3.Error):
                raise
            except Exception as error:
                cause = str(error) if isinstance(error, ArchiveError) else without_its_message(error)
                again = "It will be tried again" if looks + 1 < LOOKS else "It is given up until a change or a restart"
                log(f"Study {study}: failed. {cause} {again}.")

    def _report(self, films: list[Instance], draft: Callable[[Any], Any]) -> str:
        """Store a report of exactly these films, unless the latest one is that. Returns the line for the log."""
        if not films:
            return "passed over: it has no CR or DX image."
        latest = self._archive.latest_report(films[0].study)
        # The SR's series is named after all the films, since its evidence lists only those that the draft used.
        series = _digest(films)
        if latest is not None and latest.SeriesInstanceUID == series:
            return "it has its report already."
        images = [self._archive.retrieve(film) for film in films]
        try:
            report = to_dicom_sr(draft({"images": images}), images, study_id=series, replaces=latest)
        except InputError as error:
            stale = "" if latest is None else " Its earlier report, of other films, is still in the archive."
            return f"refused: {describe(error)}{stale}"
        report.SeriesInstanceUID = series
        self._archive.store(report, after=latest)
        return "stored its report." if latest is None else "stored a report that replaces the earlier one."

    def _note(self, study: str, **columns: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        self._state.execute(f"UPDATE studies SET {changes} WHERE uid = ?", (*columns.values(), study))


def _digest(films: list[Instance]) -> str:
    """In the form of a UID."""
    return f"2.25.{uuid5(NAMESPACE_OID, ' '.join(uid for film in films for uid in film)).int}"
