"""Reads the lexicons of earlier formats. What a format could not say comes from the bundled lexicon."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from cxr_report.clinical.schema import Importance

Content = dict[str, Any]
_NEW_FIELDS = ("when", "harmless", "sign", "device")
_FIELDS_OF_3 = ("vague", "companion", "toward", "sought_after", "adjective")


class _Finding(BaseModel):
    model_config = ConfigDict(extra="allow")

    acute: bool = False
    labels: tuple[str, ...] = ()


class _File(BaseModel):
    model_config = ConfigDict(extra="allow")

    findings: dict[str, _Finding]
    pathologies: tuple[str, ...] = ()


class _Names(BaseModel):
    model_config = ConfigDict(extra="allow")

    findings: dict[str, Content]
    anatomy: dict[str, Content] = {}
    locations: dict[str, Content] = {}
    modifiers: Content = {}
    landmarks: Content = {}
    degrees: tuple[str, ...] = ()


def from_version_2(content: Content, bundled: Content) -> Content:
    """Format 3 adds what comparing and phrasing need. Each addition keeps only the names that the file defines."""
    old = _Names.model_validate(content)
    defined = {*old.findings, *old.anatomy, *old.locations, *old.modifiers}

    def own(names: list[str]) -> list[str]:
        return [name for name in names if name in defined]

    new = old.model_dump()
    for section in ("findings", "anatomy", "locations"):
        for name, entry in new[section].items():
            known = bundled[section].get(name, {})
            entry.update({field: known[field] for field in _FIELDS_OF_3 if field in known})
            entry.update({"explains": own(known["explains"])} if "explains" in known else {})
    return new | {
        "degrees": {name: bundled["degrees"].get(name, 2) for name in old.degrees},
        "descriptive": own(bundled["descriptive"]),
        "bystanders": own(bundled["bystanders"]),
        "apart": bundled["apart"],
        "alike_landmarks": [[name for name in alike if name in old.landmarks] for alike in bundled["alike_landmarks"]],
    }


def from_version_1(content: Content, bundled: Content) -> Content:
    """Format 1 had `acute` and `pathologies` where later ones have `importance`.

    A finding of the user's own is significant unless it is acute, since nothing says that it is harmless.
    """
    old = _File.model_validate(content)
    findings = {}
    for name, finding in old.findings.items():
        known = bundled["findings"].get(name, {})
        importance = Importance[known.get("importance", "significant").upper()]
        if finding.acute:
            importance = max(importance, Importance.ACUTE)
        elif set(finding.labels).isdisjoint(old.pathologies):
            importance = min(importance, Importance.SIGNIFICANT)
        else:
            importance = min(max(importance, Importance.NOTABLE), Importance.SIGNIFICANT)
        inherited = {field: known[field] for field in _NEW_FIELDS if field in known}
        findings[name] = inherited | finding.model_dump(exclude={"acute"}) | {"importance": importance.name}
    kept = old.model_dump(exclude={"findings", "pathologies"})
    modifiers = content.get("modifiers", ())
    grades = {key: [name for name in bundled[key] if name in modifiers] for key in ("aggravating", "alarming")}
    return {"landmarks": bundled["landmarks"]} | grades | kept | {"findings": findings}
