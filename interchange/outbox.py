"""Folders that take one report file for each study."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.saving import whole
from cxr_report.imaging.read import dicom_header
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
        origin = Origin.of(list(images), draft["films"])
        key = origin.key(study_id)

        def save_fhir(folder: Path) -> Path:
            report = diagnostic_report(draft, origin, key, study_id, day)
            text = json.dumps(report, indent=2)
            return self._put(folder / f"{key.hex}.json", report["id"], _fhir_id, lambda new: new.write_text(text))

        def save_sr(folder: Path) -> Path:
            from cxr_report.interchange.dicom_sr import structured_report

            report = structured_report(draft, origin, key, indication)
            return self._put(folder / f"{key.hex}.dcm", report.SOPInstanceUID, _sr_uid, report.save_as)

        saved: dict[str, Path | InputError] = {}
        for kind, folder in self.folders.items():
            try:
                saved[kind] = (save_fhir if kind == "fhir" else save_sr)(folder)
            except InputError as error:
                saved[kind] = error
        return saved

    def _put(self, path: Path, uid: str, uid_in: Callable[[Path], object], write: Callable[[Path], object]) -> Path:
        if path.exists() and not self.overwrite:
            if uid_in(path) != uid:
                raise InputError(f"{path} holds another report of this study. Move it away, or pass --overwrite.")
            return path
        with whole(path) as new:
            write(new)
        return path


def _fhir_id(path: Path) -> object:
    with suppress(ValueError, AttributeError):
        return json.loads(path.read_bytes()).get("id")
    return None


def _sr_uid(path: Path) -> object:
    header = dicom_header(path)
    return header and header.get("SOPInstanceUID")
