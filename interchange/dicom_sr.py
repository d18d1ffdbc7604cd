"""A draft as a DICOM Structured Report: coded findings after TID 1500, as IHE's AI Results has them, and the text."""

import re
from collections.abc import Iterable, Mapping
from importlib.metadata import version
from typing import Any
from uuid import NAMESPACE_OID, UUID, uuid5

from highdicom import sr
from pydicom import DataElement, Dataset, config, uid
from pydicom.datadict import dictionary_VR
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dates import possible_dates
from cxr_report.imaging.files import reading
from cxr_report.interchange import outcomes
from cxr_report.interchange.origin import INSTANCE_TAGS, STUDY_TAGS, Origin, Tags
from cxr_report.interchange.outcomes import Certainty, Outcome
from cxr_report.pipelines.draft import NOTICE

PRODUCT = "cxr-report"
SERIES_DESCRIPTION = "Machine-made draft, unverified, not for clinical use"
SERIES_NUMBER = 9001  # Viewers list it after the films.

_CONTAINS = sr.RelationshipTypeValues.CONTAINS
_OWN_SCHEME = "99CXRREPORT"  # DICOM's private coding schemes start with 99.
_TIME = re.compile(r"([01]\d|2[0-3])([0-5]\d(([0-5]\d|60)(\.\d{1,6})?)?)?")


def to_dicom_sr(
    draft: Mapping[str, Any],
    images: object,
    *,
    indication: str = "",
    study_id: str = "",
    replaces: Dataset | None = None,
) -> Dataset:
    """The draft as a preliminary, unverified Comprehensive 3D SR that a PACS files under the study of `images`.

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
    return structured_report(draft, Origin(images, draft, study_id), indication, replaces)


def structured_report(
    draft: Mapping[str, Any], origin: Origin, indication: str, replaces: Dataset | None = None
) -> Dataset:
    if not origin.headers:
        raise InputError("A DICOM SR is filed under its film's study, and this film is not DICOM. FHIR needs none.")
    if not origin.tag("StudyInstanceUID"):
        raise InputError("A DICOM SR is filed under its film's study, and this film has no Study Instance UID.")
    earlier = [] if replaces is None else [_predecessor(replaces, origin)]
    key = origin.report_key(draft, indication, *(each.SOPInstanceUID for each in earlier))
    # A PACS finds the patient by the tags of one film, so they are not pieced together from several.
    study = _mended(origin.headers[0])
    films = [film for film in map(_cited, filter(_has_uids, origin.headers)) if _can_be_cited(film)]
    encoding = "utf-8" if origin.knows_character_set else "latin-1"
    sections = {"Indication": indication, **outcomes.report_sections(draft)}
    sections = {title: _printable(text, encoding) for title, text in sections.items()}
    findings = outcomes.outcomes_of(draft)
    with reading("DICOM SR"):  # pydicom's warning about a malformed UID quotes it.
        report = sr.Comprehensive3DSR(
            # highdicom takes the study from the first film, and needs one.
            evidence=films or [_cited(study | {"SOPClassUID": uid.ComputedRadiographyImageStorage})],
            content=_content([_finding(each, key, films) for each in findings], sections),
            previous_versions=earlier or None,
            series_instance_uid=_uid(uuid5(key, "series")),
            series_number=SERIES_NUMBER,
            series_description=SERIES_DESCRIPTION,
            sop_instance_uid=_uid(key),
            instance_number=1,
            manufacturer=PRODUCT,
            manufacturer_model_name=PRODUCT,
            software_versions=version(PRODUCT),
        )
    if not films:
        del report.CurrentRequestedProcedureEvidenceSequence
    report.ContentQualification = "RESEARCH"
    report.update(_dataset({name: study[name] for name in STUDY_TAGS if study[name] or name in report}))
    report.update(origin.issuers)
    # The films' own character set may lack the indication's letters, so all text is written anew.
    if origin.knows_character_set and not "".join([*study.values(), *sections.values(), str(origin.issuers)]).isascii():
        report.SpecificCharacterSet = "ISO_IR 192"
    return report


def _predecessor(report: object, origin: Origin) -> Dataset:
    tags = Origin(report).headers[0] if isinstance(report, Dataset) else {}
    if not _has_uids(tags):
        raise InputError("`replaces` must be the earlier SR as a pydicom.Dataset, with its four UIDs.")
    if tags["PatientID"] not in ("", origin.tag("PatientID")):
        raise InputError("The films and the report that is to be replaced are of two patients, by their IDs.")
    return _cited(tags)


def _has_uids(tags: Tags) -> bool:
    return all(tags.get(name) for name in ("StudyInstanceUID", *INSTANCE_TAGS))


def _can_be_cited(film: Dataset) -> bool:
    """Readers reject a whole SR that refers to an image by a malformed UID or a class that they do not know."""
    return film.SOPInstanceUID.is_valid and "Image Storage" in film.SOPClassUID.name and not film.SOPClassUID.is_retired


def _cited(tags: Tags) -> Dataset:
    """Only the UIDs. highdicom refuses a source that lacks a tag or misspells one, and quotes a name in a warning."""
    needed = (name for name in tags if name not in ("IssuerOfPatientID", "StudyDescription"))
    return _dataset({name: tags[name] if name.endswith("UID") else "" for name in needed})


def _mended(tags: Tags) -> Tags:
    """Dates, times and sex in the standard's spelling, or empty. Identifiers stay exactly as the PACS has them."""
    time, sex = tags["StudyTime"].replace(":", ""), tags["PatientSex"].upper()
    dates = {name: possible_dates(tags[name]) for name in ("PatientBirthDate", "StudyDate")}
    return tags | {
        **{name: f"{days[0]:%Y%m%d}" if len(days) == 1 else "" for name, days in dates.items()},
        "StudyTime": time if _TIME.fullmatch(time) else "",
        "PatientSex": sex[0] if sex in ("M", "F", "O", "MALE", "FEMALE", "OTHER") else "",
    }


def _dataset(tags: Tags) -> Dataset:
    """Unchecked, since pydicom's warning about a value quotes it."""
    elements = (DataElement(name, dictionary_VR(name), tags[name], validation_mode=config.IGNORE) for name in tags)
    return Dataset({element.tag: element for element in elements})


def _finding(finding: Outcome, key: UUID, films: list[Dataset]) -> Any:
    """A measurement group (TID 1501). Only what is stated is its "Finding", which viewers list with no qualifier."""
    snomed = outcomes.SNOMED.get(finding.name)
    concept = _snomed(*snomed) if snomed else Code(finding.name, _OWN_SCHEME, finding.name[:64])
    scores = [] if finding.probability is None else [round(finding.probability, 4)]
    return sr.MeasurementsAndQualitativeEvaluations(
        sr.TrackingIdentifier(_uid(uuid5(key, finding.name)), finding.name),
        finding_type=concept if finding.certainty in (Certainty.PRESENT, Certainty.UNCERTAIN) else None,
        finding_sites=[sr.FindingSite(_snomed(*site)) for site in finding.sites],
        method=_snomed(*outcomes.MANUAL if finding.edited else outcomes.AUTOMATED),
        qualitative_evaluations=[
            sr.QualitativeEvaluation(concept, _snomed(*outcomes.SNOMED_ANSWERS[finding.certainty]))
        ],
        measurements=[sr.Measurement(codes.DCM.Probability, score, codes.UCUM.NoUnits) for score in scores],
        source_images=[sr.SourceImageForMeasurementGroup(film.SOPClassUID, film.SOPInstanceUID) for film in films],
    )[0]


def _content(findings: list[sr.ContentItem], sections: dict[str, str]) -> sr.ContainerContentItem:
    """The text comes before the codes, since that is what a viewer's reader goes to."""
    texts = dict(sections)
    history, found, impression = (texts.pop(title) for title in ("Indication", "Findings", "Impression"))
    comments = [*(f"{title}: {text}" for title, text in texts.items()), NOTICE]
    device = sr.DeviceObserverIdentifyingAttributes(
        uid=_uid(uuid5(NAMESPACE_OID, f"{PRODUCT} {version(PRODUCT)}")), name=PRODUCT, model_name=texts.get("Model")
    )
    root = sr.ContainerContentItem(codes.DCM.ImagingMeasurementReport, is_content_continuous=False, template_id="1500")
    root.ContentSequence = sr.ContentSequence(
        [
            *sr.LanguageOfContentItemAndDescendants(sr.CodedConcept("en", "RFC5646", "English")),
            *sr.ObserverContext(codes.DCM.Device, device),
            sr.CodeContentItem(codes.DCM.ProcedureReported, codes.SCT.ImagingProcedure, "HAS CONCEPT MOD"),
            *_section(codes.LN.IndicationsForProcedure, _texts(codes.LN.History, [history])),
            *_section(codes.LN.Findings, _texts(codes.DCM.Finding, [found])),
            *_section(
                codes.LN.Impressions, _texts(codes.DCM.Impression, [impression]) + _texts(codes.DCM.Comment, comments)
            ),
            *_section(codes.DCM.ImagingMeasurements, findings),
        ]
    )
    return root


def _section(heading: Code, items: list[sr.ContentItem]) -> list[sr.ContentItem]:
    """No container for a section with nothing in it."""
    container = sr.ContainerContentItem(heading, is_content_continuous=False, relationship_type=_CONTAINS)
    container.ContentSequence = sr.ContentSequence(items)
    return [container] if items else []


def _texts(name: Code, texts: Iterable[str]) -> list[sr.ContentItem]:
    """A text item may not be empty."""
    return [sr.TextContentItem(name, text, _CONTAINS) for text in texts if text]


def _printable(text: str, encoding: str) -> str:
    """A letter that the encoding lacks is spelt out by its name."""
    lines = ("".join(letter if letter.isprintable() else " " for letter in line) for line in text.splitlines())
    return "\r\n".join(lines).strip().encode(encoding, "namereplace").decode(encoding)


def _snomed(code: str, term: str) -> Code:
    return Code(code, "SCT", term)


def _uid(key: UUID) -> str:
    return f"2.25.{key.int}"
