"""A draft as a FHIR R4B DiagnosticReport that contains its Observations."""

import re
from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any
from uuid import UUID

import yaml

from cxr_report.clinical.schema import Relation
from cxr_report.imaging.study import study_date
from cxr_report.interchange.origin import Origin, report_key
from cxr_report.interchange.outcomes import Certainty, Outcome, outcomes_of
from cxr_report.pipelines.draft import NOTICE, draft_sections, draft_text

Json = dict[str, Any]

_HL7 = "http://terminology.hl7.org/CodeSystem"
_INTERPRETATIONS = {
    Certainty.PRESENT: ("POS", "Positive"),
    Certainty.UNCERTAIN: ("E", "Equivocal"),
    Certainty.NOT_EXCLUDED: ("IND", "Indeterminate"),
    Certainty.NOT_DETECTED: ("ND", "Not detected"),
    Certainty.ABSENT: ("NEG", "Negative"),
}
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def to_fhir(draft: Mapping[str, Any], images: object = (), *, study_id: str = "") -> Json:
    """The draft as a preliminary DiagnosticReport, ready for `json.dumps`. It names no patient.

    Args:
        images: What the draft was made from, in the same order. DICOM gives the study's UID, accession number and date.
        study_id: Your own id for the study, written as an identifier of the report.

    Example:
        >>> to_fhir(pipeline("cxr-report")("pa.dcm"), "pa.dcm")["status"]
        'preliminary'
    """
    origin = Origin.of(images, draft.get("films") or ())
    return diagnostic_report(draft, origin, origin.key(study_id), study_id)


def diagnostic_report(draft: Mapping[str, Any], origin: Origin, study_key: UUID, study_id: str, day: str = "") -> Json:
    """`day` is the study's date, as 2024-05-31. By default it is that of the films."""
    findings = outcomes_of(draft)
    key = report_key(study_key, draft, [finding.certainty for finding in findings])
    sections = draft_sections(draft)
    limits = [f"{title}: {text}" for title, text in sections.items() if title not in ("Findings", "Impression")]
    when = day or str(study_date(origin.images) or "")
    study_uid, accession = origin.tag("StudyInstanceUID"), origin.tag("AccessionNumber")
    order = {"type": _concept(f"{_HL7}/v2-0203", "ACSN", "Accession ID"), "value": accession}
    study = {"system": "urn:dicom:uid", "value": f"urn:oid:{study_uid}"}
    observations = [_observation(finding, number, when) for number, finding in enumerate(findings, start=1)]
    device = {
        "resourceType": "Device",
        "id": "model",
        "deviceName": [{"name": "cxr-report", "type": "model-name"}],
        "version": [{"value": version("cxr-report")}],
    }
    return _filled(
        resourceType="DiagnosticReport",
        id=str(key),
        meta={"security": [_coding(f"{_HL7}/v3-ObservationValue", "AIAST", "Artificial Intelligence asserted")]},
        language="en",
        text={"status": "additional", "div": _narrative(sections)},
        contained=observations and [*observations, device],
        identifier=[
            {"system": "urn:ietf:rfc:3986", "value": key.urn},
            *([{"type": {"text": "Study id"}, "value": study_id}] if study_id.strip() else []),
        ],
        basedOn=accession and [{"type": "ServiceRequest", "identifier": order}],
        status="preliminary",
        category=[_concept(f"{_HL7}/v2-0074", "RAD", "Radiology")],
        code=_concept("http://loinc.org", "18748-4", "Diagnostic imaging study") | {"text": "Chest X-ray report"},
        effectiveDateTime=when,
        issued=datetime.now(UTC).isoformat(timespec="seconds"),
        result=[{"reference": f"#{each['id']}", "display": each["code"]["text"]} for each in observations],
        imagingStudy=study_uid and [{"type": "ImagingStudy", "identifier": study}],
        # Many systems show the conclusion alone.
        conclusion="\n\n".join(filter(None, [sections["Impression"], *limits, NOTICE])),
        presentedForm=[
            {
                "contentType": "text/plain; charset=utf-8",
                "data": b64encode(draft_text(draft).encode(errors="replace")).decode(),
            }
        ],
    )


def _observation(finding: Outcome, number: int, when: str) -> Json:
    result = _concept(f"{_HL7}/v3-ObservationInterpretation", *_INTERPRETATIONS[finding.certainty])
    snomed = _snomed().get(finding.name)
    places = dict.fromkeys(fact.tail for fact in finding.facts if fact.relation == Relation.LOCATED_AT)
    probability = {"code": {"text": "The model's probability"}, "valueQuantity": {"value": finding.probability}}
    return _filled(
        resourceType="Observation",
        id=f"finding-{number}",
        status="preliminary",
        category=[_concept(f"{_HL7}/observation-category", "imaging", "Imaging")],
        code=(_concept("http://snomed.info/sct", *snomed) if snomed else {}) | {"text": finding.name},
        effectiveDateTime=when,
        valueCodeableConcept=result | {"text": str(finding.certainty)},
        interpretation=[result],
        note=finding.facts and [{"text": "; ".join(" ".join(fact) for fact in finding.facts)}],
        bodySite=places and {"text": ", ".join(places)},
        device={"reference": "#model"},
        component=finding.probability is not None and [probability],
    )


@cache
def _snomed() -> dict[str, tuple[str, str]]:
    return yaml.safe_load(Path(__file__).with_name("snomed.yaml").read_text(encoding="utf-8"))


def _narrative(sections: Mapping[str, str]) -> str:
    paragraphs = "".join(
        f"<p><b>{title}:</b> {escape(_NOT_XML.sub(' ', text), quote=False)}</p>" for title, text in sections.items()
    )
    return f'<div xmlns="http://www.w3.org/1999/xhtml" lang="en" xml:lang="en">{paragraphs}<p>{NOTICE}</p></div>'


def _coding(system: str, code: str, display: str) -> Json:
    return {"system": system, "code": code, "display": display}


def _concept(system: str, code: str, display: str) -> Json:
    return {"coding": [_coding(system, code, display)]}


def _filled(**elements: object) -> Json:
    """FHIR forbids an empty string, list or object."""
    return {name: value for name, value in elements.items() if value}
