"""An audit's results as one HTML page that needs no other file."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self


class AuditPage:
    """Counts reports as they are added, and writes the page when its `with` block ends without an error.

    Reports wait in a temporary file, so an archive of any size takes flat memory. With no path it only counts.
    """

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.audited = self.flagged = self.unjudged = self.failed = 0
        self.kinds: Counter[str] = Counter()

    def __enter__(self) -> Self:
        if self.path is not None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        self._listed = TemporaryFile("w+", encoding="utf-8")
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._listed:
            if self.path is not None and error is None and (self.audited or self.failed):
                self._write(self.path)

    def add(self, report: Mapping[str, Any]) -> None:
        """Take a report's `id`, and either its audit as a dict or its `error`."""
        discrepancies = report.get("discrepancies", ())
        self.failed += "error" in report
        self.audited += "error" not in report
        self.flagged += bool(discrepancies)
        self.unjudged += bool(report.get("unchecked")) and not discrepancies
        self.kinds.update(discrepancy["kind"] for discrepancy in discrepancies)
        if self.path is not None and (discrepancies or report.get("unchecked") or "error" in report):
            print(json.dumps(report), file=self._listed)

    def having(self, key: str) -> Iterator[dict[str, Any]]:
        self._listed.seek(0)
        return (report for report in map(json.loads, self._listed) if key in report)

    def _write(self, path: Path) -> None:
        from jinja2 import Template

        source = files(__package__).joinpath("page.html").read_text(encoding="utf-8")
        stream = Template(source, autoescape=True, trim_blocks=True).stream(page=self)
        stream.dump(str(path), encoding="utf-8", errors="replace")
