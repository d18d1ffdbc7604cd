"""A draft as a FHIR R4B DiagnosticReport that contains its Observations."""

import re
from base64 import b64encode
from collections.abc import Mapping
from datetime import UTC, datetime
from html import escape
from importlib.metadata import version
from typing import Any

from cxr_report.clinical.schema import Relation
from cxr_report.imaging.study import study_date
from cxr_report.interchange import outcomes
from cxr_report.interchange.origin import Origin
from cxr_report.interchange.outcomes import Certainty, Outcome
from cxr_report.pipelines.draft import NOTICE

Json = dict[str, Any]

_HL7 = "http://terminology.hl7.org/CodeSystem"
_SNOMED = "http://snomed.info/sct"
_INTERPRETATIONS = {
    Certainty.PRESENT: ("POS", "Positive"),
    Certainty.UNCERTAIN: ("E", "Equivocal"),
    Certainty.NOT_EXCLUDED: ("IND", "Indeterminate"),
    Certainty.UNDETERMINED: ("IND", "Indeterminate"),  # Not ND, "not detected", which is a kind of negative.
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
    return diagnostic_report(draft, Origin(images, draft, study_id))


def diagnostic_report(draft: Mapping[str, Any], origin: Origin, day: str = "") -> Json:
    """`day` is the study's date, as 2024-05-31. By default it is that of the films."""
    key, sections = origin.report_key(draft), outcomes.report_sections(draft)
    limits = [f"{title}: {text}" for title, text in sections.items() if title not in ("Findings", "Impression")]
    when = day or str(study_date(origin.images) or "")
    study_uid, accession = origin.tag("StudyInstanceUID"), origin.tag("AccessionNumber")
    order = {"type": _concept(f"{_HL7}/v2-0203", "ACSN", "Accession ID"), "value": accession}
    study = {"system": "urn:dicom:uid", "value": f"urn:oid:{study_uid}"}
    findings = outcomes.outcomes_of(draft)
    observations = [_observation(finding, number, when) for number, finding in enumerate(findings, start=1)]
    weights = [{"type": {"text": role}, "value": name} for role, name in outcomes.model_names(draft)]
    device = {
        "resourceType": "Device",
        "id": "model",
        "deviceName": [{"name": "cxr-report", "type": "model-name"}],
        "version": [{"value": version("cxr-report")}, *weights],
    }
    plain = "\n\n".join([*(f"{title}: {text}" for title, text in sections.items()), NOTICE])
    return _filled(
        resourceType="DiagnosticReport",
        id=str(key),
        meta={"security": [_coding(f"{_HL7}/v3-ObservationValue", "AIAST", "Artificial Intelligence asserted")]},
        language="en",
        text={"status": "additional", "div": _narrative(sections)},
        # FHIR forbids a contained resource that nothing refers to.
        contained=[*observations, device] if any("device" in each for each in observations) else observations,
        # A server searches these, and not the identifiers within `basedOn` and `imagingStudy`.
        identifier=[
            {"system": "urn:ietf:rfc:3986", "value": key.urn},
            *([{"type": {"text": "Study id"}, "value": origin.study_id}] if origin.study_id.strip() else []),
            *([order] if accession else []),
            *([study] if study_uid else []),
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
            {"contentType": "text/plain; charset=utf-8", "data": b64encode(plain.encode(errors="replace")).decode()}
        ],
    )


def _observation(finding: Outcome, number: int, when: str) -> Json:
    result = _concept(f"{_HL7}/v3-ObservationInterpretation", *_INTERPRETATIONS[finding.certainty])
    answer = _coding(_SNOMED, *outcomes.SNOMED_ANSWERS[finding.certainty])
    snomed = outcomes.SNOMED.get(finding.name)
    places = dict.fromkeys(fact.tail for fact in finding.facts if fact.relation == Relation.LOCATED_AT)
    probability = {"code": {"text": "The model's probability"}, "valueQuantity": {"value": finding.probability}}
    return _filled(
        resourceType="Observation",
        id=f"finding-{number}",
        status="preliminary",
        category=[_concept(f"{_HL7}/observation-category", "imaging", "Imaging")],
        code=(_concept(_SNOMED, *snomed) if snomed else {}) | {"text": finding.name},
        effectiveDateTime=when,
        performer=finding.edited and [{"display": "A person who edited the draft"}],
        valueCodeableConcept={"coding": [*result["coding"], answer], "text": str(finding.certainty)},
        interpretation=[result],
        note=finding.facts and [{"text": "; ".join(" ".join(fact) for fact in finding.facts)}],
        bodySite=_filled(coding=[_coding(_SNOMED, *site) for site in finding.sites], text=", ".join(places)),
        method=_concept(_SNOMED, *outcomes.MANUAL if finding.edited else outcomes.AUTOMATED),
        device=not finding.edited and {"reference": "#model"},
        component=finding.probability is not None and [probability],
    )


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
