"""A DICOMweb archive: its studies, their radiographs, and the reports that the watcher has stored in it."""

from collections.abc import Callable
from datetime import date
from typing import Any, NamedTuple

import requests
from dicomweb_client import DICOMwebClient
from pydicom import Dataset
from pydicom.tag import Tag

from cxr_report.clinical.errors import InputError

RADIOGRAPHS = {"CR", "DX"}
PAGE = 100
STATION = "cxr-report watch"
"""The Station Name of the watcher's own SRs. It replaces no other, such as one that a person edited."""

Match = dict[str, Any]
"""One result of a search, in DICOM's JSON."""


class ArchiveError(OSError):
    """The archive did not do what was asked. The message quotes nothing of its reply."""


class ArchiveAway(ArchiveError):
    """It could not be reached, which is no study's fault."""


class Instance(NamedTuple):
    """The UIDs by which the archive finds an object."""

    study: str
    series: str
    uid: str


class Archive:
    """Every method raises `ArchiveError` if the archive is away or refuses."""

    def __init__(self, url: str, token: str = "") -> None:
        self.url = url.rstrip("/")
        if "@" in url:
            raise InputError("A password in the URL would reach the log. Put it in ~/.netrc.")
        headers = {"Authorization": f"Bearer {token}"} if token else None
        try:
            self._client = DICOMwebClient(self.url, headers=headers, permissive_uid=True, timeout=60)
        except ValueError:
            raise InputError("Give the archive's DICOMweb root, such as http://localhost:8042/dicom-web.") from None
        self._client.set_http_retry_params(retry=False)  # The watcher has its own schedule.

    def studies(self, since: date) -> dict[str, int]:
        """The studies from that date on that may hold a radiograph, each with its number of objects, or 0 if untold."""
        fields = ["ModalitiesInStudy", "NumberOfStudyRelatedInstances"]
        query = {"search_filters": {"StudyDate": f"{since:%Y%m%d}-"}, "fields": fields}
        return {
            uid: int(_value(match, "NumberOfStudyRelatedInstances") or 0)
            for uid, match in _every_page(self._client.search_for_studies, "StudyInstanceUID", **query).items()
            if not (modalities := _values(match, "ModalitiesInStudy")) or RADIOGRAPHS.intersection(modalities)
        }

    def instances(self, study: str, modalities: set[str]) -> list[Instance]:
        """The study's objects of these modalities, in a fixed order."""
        query = {"study_instance_uid": study, "fields": ["Modality", "SeriesInstanceUID"]}
        matches = _every_page(self._client.search_for_instances, "SOPInstanceUID", **query)
        return sorted(
            Instance(study, _value(match, "SeriesInstanceUID"), uid)
            for uid, match in matches.items()
            if _value(match, "Modality") in modalities
        )

    def retrieve(self, instance: Instance) -> Dataset:
        found = _ask(self._client.retrieve_instance, *instance)
        if (found.get("StudyInstanceUID"), found.get("SOPInstanceUID")) != (instance.study, instance.uid):
            raise ArchiveError("The archive sent another object than the one asked for.")
        return found

    def latest_report(self, study: str) -> Dataset | None:
        """The last of the SRs that `store` put in the study."""
        reports = map(self.retrieve, self.instances(study, {"SR"}))
        own = [report for report in reports if report.get("StationName") == STATION]
        return max(own, key=lambda report: report.InstanceNumber, default=None)

    def store(self, report: Dataset, after: Dataset | None) -> None:
        """Store an SR as the watcher's own, numbered `after` the latest one."""
        report.StationName, report.InstanceNumber = STATION, 1 if after is None else after.InstanceNumber + 1
        _ask(self._client.store_instances, [report])
        # An archive may answer 202 for an object that it refused, and the client takes that for success.
        if report.SOPInstanceUID not in (stored.uid for stored in self.instances(report.StudyInstanceUID, {"SR"})):
            raise ArchiveError("The archive does not list the report that it was sent.")


def _ask(request: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    try:
        return request(*arguments, **options)
    except requests.ConnectionError as error:
        raise ArchiveAway(f"The archive cannot be reached ({type(error).__name__}).") from None
    except requests.HTTPError as error:
        raise ArchiveError(f"The archive answered HTTP {getattr(error.response, 'status_code', '')}.") from None
    except Exception as error:  # A reply that is late, cut short or no DICOMweb raises one of many types.
        raise ArchiveError(f"The archive's reply could not be read ({type(error).__name__}).") from None


def _every_page(search: Callable[..., list[Match]], key: str, **query: Any) -> dict[str, Match]:
    """The matches by their UID. A short page need not be the last, since an archive may have a limit of its own."""
    matches: dict[str, Match] = {}
    offset, previous = 0, None
    while page := _ask(search, limit=PAGE, offset=offset, **query):
        if page == previous:  # The client's own paging would never end.
            raise ArchiveError("The archive ignores `offset`, so its searches cannot be read to their end.")
        matches |= {_value(match, key): match for match in page}
        offset, previous = offset + len(page), page
    return matches


def _values(match: Match, keyword: str) -> list[Any]:
    return match.get(f"{Tag(keyword):08X}", {}).get("Value") or []


def _value(match: Match, keyword: str) -> Any:
    return next(iter(_values(match, keyword)), "")
