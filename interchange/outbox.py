"""Folders that take one report file for each study."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.saving import whole
from cxr_report.interchange.fhir import diagnostic_report
from cxr_report.interchange.origin import Origin


@dataclass(frozen=True)
class Outbox:
    """A file is named by a digest of its study's films and id, which is safe, unique and says nothing of the patient.

    A file that holds the same report already is left as it is, so a run can be repeated.
    """

    dicom_sr: Path | None = None
    fhir: Path | None = None
    overwrite: bool = False

    @property
    def folders(self) -> dict[str, Path]:
        return {kind: folder for kind, folder in (("fhir", self.fhir), ("dicom_sr", self.dicom_sr)) if folder}

    def check(self) -> None:
        for folder in self.folders.values():
            if not next(path for path in (folder, *folder.absolute().parents) if path.exists()).is_dir():
                raise InputError(f"{folder} is not a folder.")

    def save(
        self, draft: Mapping[str, Any], images: Sequence[object], indication: str, study_id: str = "", day: str = ""
    ) -> dict[str, Path | InputError]:
        """For each kind that is wanted, the file or why there is none. One kind's refusal costs the other nothing."""
        if not self.folders:
            return {}
        origin = Origin(list(images), draft, study_id)
        saved: dict[str, Path | InputError] = {}
        if self.fhir:
            report = diagnostic_report(draft, origin, day)
            path, text = self.fhir / f"{origin.key.hex}.json", json.dumps(report, indent=2)
            saved["fhir"] = self._put(path, report["id"], lambda new: new.write_text(text))
        if self.dicom_sr:
            from cxr_report.interchange.dicom_sr import structured_report

            try:
                sr = structured_report(draft, origin, indication)
                saved["dicom_sr"] = self._put(self.dicom_sr / f"{origin.key.hex}.dcm", sr.SOPInstanceUID, sr.save_as)
            except InputError as error:
                saved["dicom_sr"] = error
        return saved

    def _put(self, path: Path, uid: str, write: Callable[[Path], object]) -> Path | InputError:
        if self.overwrite or not path.exists():
            with whole(path) as new:
                write(new)
        elif uid.encode() not in path.read_bytes():
            return InputError(f"{path} holds another report of this study. Move it away, or pass --overwrite.")
        return path
