"""A draft as a DICOM Structured Report, after TID 2000 (Basic Diagnostic Imaging Report)."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from importlib.metadata import version
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

from highdicom import sr
from pydicom import DataElement, Dataset, config, uid
from pydicom.datadict import dictionary_VR
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from cxr_report.clinical.errors import InputError
from cxr_report.interchange.origin import INSTANCE_TAGS, STUDY_TAGS, Origin, Tags, report_key
from cxr_report.pipelines.draft import NOTICE, draft_sections

PRODUCT = "cxr-report"
SERIES_DESCRIPTION = "Machine-made draft, unverified, not for clinical use"
SERIES_NUMBER = 9001  # Viewers list it after the films.

_CONTAINS = sr.RelationshipTypeValues.CONTAINS
_ENGLISH = sr.CodedConcept("en", "RFC5646", "English")
_TIME = re.compile(r"([01]\d|2[0-3])([0-5]\d(([0-5]\d|60)(\.\d{1,6})?)?)?")


def to_dicom_sr(
    draft: Mapping[str, Any],
    images: object,
    *,
    indication: str = "",
    study_id: str = "",
    replaces: Dataset | None = None,
) -> Dataset:
    """The draft as a preliminary, unverified Comprehensive SR that a PACS files under the study of `images`.

    To be filed, it carries the patient's name, ID, birth date and sex from the films.

    Args:
        images: What the draft was made from, in the same order: paths, bytes or `pydicom.Dataset`s.
        study_id: Your own id for the study, which tells apart two reports of the same films. It is not written.
        replaces: The study's earlier SR. The new one names it as its predecessor, and has another UID.

    Raises:
        InputError: The films that the draft used are not DICOM, name no study, or are of two patients.
            Or `replaces` lacks its UIDs, or is another patient's.

    Example:
        >>> to_dicom_sr(pipeline("cxr-report")("pa.dcm"), "pa.dcm").save_as("report.dcm")
    """
    origin = Origin.of(images, draft.get("films") or ())
    return structured_report(draft, origin, origin.key(study_id), indication, replaces)


def check_fileable(origin: Origin) -> None:
    if not origin.headers:
        raise InputError("A DICOM SR is filed under its film's study, and this film is not DICOM. FHIR needs none.")
    if not origin.tag("StudyInstanceUID"):
        raise InputError("A DICOM SR is filed under its film's study, and this film has no Study Instance UID.")


def structured_report(
    draft: Mapping[str, Any], origin: Origin, study_key: UUID, indication: str, replaces: Dataset | None = None
) -> Dataset:
    check_fileable(origin)
    earlier = [] if replaces is None else [_predecessor(replaces, origin)]
    key = report_key(study_key, draft, indication, *(tags["SOPInstanceUID"] for tags in earlier))
    report = sr.ComprehensiveSR(
        evidence=[_blank_source()],
        content=_content(draft, indication),
        series_instance_uid=_uid(uuid5(key, "series")),
        series_number=SERIES_NUMBER,
        series_description=SERIES_DESCRIPTION,
        sop_instance_uid=_uid(key),
        instance_number=1,
        manufacturer=PRODUCT,
        manufacturer_model_name=PRODUCT,
        software_versions=version(PRODUCT),
        transfer_syntax_uid=uid.ExplicitVRLittleEndian,
    )
    report.ContentQualification = "RESEARCH"
    # A PACS finds the patient by the tags of one film, so they are not pieced together from several.
    study = _mended(origin.headers[0])
    _copy(report, {name: study[name] for name in STUDY_TAGS if study[name] or name in report})
    del report.CurrentRequestedProcedureEvidenceSequence
    studies: dict[str, list[Tags]] = {}
    for tags in origin.headers:
        if all(tags[name] for name in ("StudyInstanceUID", *INSTANCE_TAGS)):
            studies.setdefault(tags["StudyInstanceUID"], []).append(tags)
    if films := studies.pop(study["StudyInstanceUID"], None):
        report.CurrentRequestedProcedureEvidenceSequence = [_evidence(films)]
    if studies:  # Some devices start a study for each view.
        report.PertinentOtherEvidenceSequence = [_evidence(films) for films in studies.values()]
    if earlier:
        report.PredecessorDocumentsSequence = [_evidence(earlier)]
    # The films' own character set may lack the indication's letters, so all text is written anew.
    if not "".join([*study.values(), *draft_sections(draft).values(), indication]).isascii():
        report.SpecificCharacterSet = "ISO_IR 192"
    return report


def _predecessor(report: object, origin: Origin) -> Tags:
    tags = Origin.of([report]).headers[0] if isinstance(report, Dataset) else {}
    if not all(tags.get(name) for name in ("StudyInstanceUID", *INSTANCE_TAGS)):
        raise InputError("`replaces` must be the earlier SR as a pydicom.Dataset, with its four UIDs.")
    Origin.of([*origin.images, report])  # Refuses two patients.
    return tags


def _blank_source() -> Dataset:
    """highdicom refuses a source that lacks a tag or misspells one, and quotes the patient's name in a warning."""
    source = Dataset()
    for name in (*STUDY_TAGS, *INSTANCE_TAGS):
        if name not in ("IssuerOfPatientID", "StudyDescription"):
            setattr(source, name, "1.2" if name.endswith("UID") else None)
    source.SOPClassUID = uid.ComputedRadiographyImageStorage
    return source


def _mended(tags: Tags) -> Tags:
    """Dates, times and sex in the standard's spelling, or empty. Identifiers stay exactly as the PACS has them."""
    time, sex = tags["StudyTime"].replace(":", ""), tags["PatientSex"].upper()
    return tags | {
        "PatientBirthDate": _date(tags["PatientBirthDate"]),
        "StudyDate": _date(tags["StudyDate"]),
        "StudyTime": time if _TIME.fullmatch(time) else "",
        "PatientSex": sex[0] if sex in ("M", "F", "O", "MALE", "FEMALE", "OTHER") else "",
    }


def _date(value: str) -> str:
    """Old archives punctuate their dates."""
    try:
        return date.fromisoformat(re.sub("[./]", "-", value)).isoformat().replace("-", "")
    except ValueError:
        return ""


def _copy(target: Dataset, tags: Tags) -> Dataset:
    """Unchecked, since pydicom's warning about a value quotes it."""
    for name, value in tags.items():
        target.add(DataElement(name, dictionary_VR(name), value, validation_mode=config.IGNORE))
    return target


def _evidence(films: list[Tags]) -> Dataset:
    series: dict[str, dict[str, str]] = {}
    for tags in films:
        series.setdefault(tags["SeriesInstanceUID"], {})[tags["SOPInstanceUID"]] = tags["SOPClassUID"]
    study = _copy(Dataset(), {"StudyInstanceUID": films[0]["StudyInstanceUID"]})
    study.ReferencedSeriesSequence = []
    for series_uid, instances in series.items():
        item = _copy(Dataset(), {"SeriesInstanceUID": series_uid})
        item.ReferencedSOPSequence = [
            _copy(Dataset(), {"ReferencedSOPClassUID": kind, "ReferencedSOPInstanceUID": instance})
            for instance, kind in instances.items()
        ]
        study.ReferencedSeriesSequence.append(item)
    return study


def _content(draft: Mapping[str, Any], indication: str) -> sr.ContainerContentItem:
    sections = draft_sections(draft)
    findings, impression = sections.pop("Findings"), sections.pop("Impression")
    # Beside the impression, since that is what a viewer's reader goes to.
    limits = [*(f"{title}: {text}" for title, text in sections.items()), NOTICE]
    device = sr.DeviceObserverIdentifyingAttributes(
        uid=_uid(uuid5(NAMESPACE_OID, f"{PRODUCT} {version(PRODUCT)}")), name=PRODUCT
    )
    root = sr.ContainerContentItem(codes.LN.DiagnosticImagingReport, is_content_continuous=False, template_id="2000")
    root.ContentSequence = sr.ContentSequence(
        [
            *sr.LanguageOfContentItemAndDescendants(_ENGLISH),
            *sr.ObserverContext(codes.DCM.Device, device),
            *_section(codes.LN.IndicationsForProcedure, [(codes.LN.History, indication)]),
            *_section(codes.LN.Findings, [(codes.DCM.Finding, findings)]),
            *_section(
                codes.LN.Impressions,
                [(codes.DCM.Impression, impression), *((codes.DCM.Comment, line) for line in limits)],
            ),
        ]
    )
    return root


def _section(heading: Code, items: Iterable[tuple[Code, str]]) -> list[sr.ContainerContentItem]:
    """No container for a section without text, as a text item may not be empty."""
    texts = [sr.TextContentItem(name, text, _CONTAINS) for name, raw in items if (text := _printable(raw))]
    container = sr.ContainerContentItem(heading, is_content_continuous=False, relationship_type=_CONTAINS)
    container.ContentSequence = sr.ContentSequence(texts)
    return [container] if texts else []


def _printable(text: str) -> str:
    lines = ("".join(letter if letter.isprintable() else " " for letter in line) for line in text.splitlines())
    return "\r\n".join(lines).strip()


def _uid(key: UUID) -> str:
    return f"2.25.{key.int}"
