"""Which column of a table holds what, by its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import yaml

from cxr_report.clinical.sections.headings import section_named
from cxr_report.datasets_scripts.tables.cells import column_name

SECTIONS = ("indication", "findings", "impression")
TEXTS = (*SECTIONS, "report")
CONTENT = frozenset({"findings", "impression", "report", "image", "another_image"})
IDS = ("id", "accession", "study_uid", "study_number")
"""The roles that can identify a study, best first."""
MAX_HEADER_CHARS = 64

_OWN_IDS = ("id", "study_id", "uid")
_DICOM_TAG = re.compile(r"[(\[]?\b[0-9a-f]{4}, ?[0-9a-f]{4}\b[)\]]?", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_]+")
_TEXT_OF = re.compile(r"^(?:report|rpt|rad|radiology) | (?:text|txt|section)$")
_LIKE_A_LABEL = ("finding", "observation")


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    stored = yaml.safe_load(Path(__file__).with_name("headers.yaml").read_text(encoding="utf-8"))
    number, around = f"(?:{stored['number']})", f"(?:{stored['qualifiers']})?"
    return [
        (role, re.compile(f"{around}(?:{pattern.replace('NUMBER', number)}){around}"))
        for role, patterns in stored["roles"].items()
        for pattern in patterns
    ]


@lru_cache(maxsize=1024)
def _meaning(header: str) -> tuple[str, int]:
    """A header's role or "", and how well it fits: the lower the better."""
    name = column_name(header)
    if name in _OWN_IDS:
        return "id", _OWN_IDS.index(name)
    if name in SECTIONS:
        return name, 0
    if len(header) > MAX_HEADER_CHARS:
        return "", 0
    words = _words(_DICOM_TAG.sub("", header)) or _words(header)
    joined = words.replace(" ", "")
    for rank, (role, pattern) in enumerate(_patterns()):
        if pattern.fullmatch(joined):
            return role, rank
    section = section_named(words) or section_named(_TEXT_OF.sub("", words))
    return (section, 2 if words in _LIKE_A_LABEL else 1) if section in SECTIONS else ("", 0)


def _words(header: str) -> str:
    return " ".join(_WORD.findall(header.replace("#", " number ").replace("&", " and "))).lower()


def role_of(header: str) -> str:
    return _meaning(header)[0]


@dataclass(frozen=True)
class Layout:
    """What the columns of one header row hold.

    Attributes:
        roles: The headers that have each role, best first.
    """

    headers: tuple[str, ...]
    roles: dict[str, list[str]]

    @classmethod
    def of(cls, headers: Sequence[str]) -> "Layout":
        return _layout(tuple(headers))

    @cached_property
    def ids(self) -> list[str]:
        """The column of ids, then those that stand in for it in a row that leaves it empty."""
        return self.roles.get("id", [])[:1] or [header for role in IDS for header in self.roles.get(role, [])]

    @cached_property
    def images(self) -> list[str]:
        return [*self.roles.get("image", [])[:1], *self.roles.get("another_image", [])]

    @property
    def kinds(self) -> set[str]:
        """The roles that mark a header row. A title above one has "Date" or "Patient name" as well."""
        return {"id" if role in IDS else role for role in self.roles if role in (*IDS, *TEXTS, *CONTENT, "patient_id")}

    @cached_property
    def renamed(self) -> dict[str, str]:
        """Our name for each column that a study is made from."""
        names = {self.roles[role][0]: role for role in ("patient_id", "view", *TEXTS) if role in self.roles}
        return dict.fromkeys(self.ids[:1], "id") | dict.fromkeys(self.images, "image") | names


@lru_cache(maxsize=64)
def _layout(headers: tuple[str, ...]) -> Layout:
    roles: dict[str, list[str]] = {}
    for header in sorted(filter(role_of, headers), key=lambda header: _meaning(header)[1]):
        roles.setdefault(role_of(header), []).append(header)
    # Beside a report, or beside a film and no impression, a column named "Finding" holds a label.
    labelled = "report" in roles or ("image" in roles and "impression" not in roles)
    if labelled and "findings" in roles and _words(roles["findings"][0]) in _LIKE_A_LABEL:
        del roles["findings"]
    return Layout(headers, roles)
