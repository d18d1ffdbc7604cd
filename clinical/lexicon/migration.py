"""Reads a lexicon of format 1, which had `acute` and `pathologies` where format 2 has `importance`."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from cxr_report.clinical.schema import Importance

Content = dict[str, Any]
_NEW_FIELDS = ("when", "harmless", "sign", "device")


class _Finding(BaseModel):
    model_config = ConfigDict(extra="allow")

    acute: bool = False
    labels: tuple[str, ...] = ()


class _File(BaseModel):
    model_config = ConfigDict(extra="allow")

    findings: dict[str, _Finding]
    pathologies: tuple[str, ...] = ()


def from_version_1(content: Content, bundled: Content) -> Content:
    """Keep all that the file says. What its format could not say comes from the bundled finding of the same name.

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
