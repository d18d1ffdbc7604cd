"""The format of wording data. `prose.yaml` explains each field."""

from collections.abc import Mapping
from functools import cache
from os import PathLike
from pathlib import Path
from string import Template
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.lexicon.file_format import first_fault, read_yaml

FORMAT_VERSION = 1
BUILT_IN = {path.stem: path for path in Path(__file__).parent.glob("*.yaml")}
DEVICES, LUNGS = "devices", "lungs"


def _template(text: str) -> str:
    template = Template(text)
    if not template.is_valid() or {*template.get_identifiers()} - {"is"} not in ({"finding"}, {"bare"}):
        raise ValueError("a sentence needs $finding or $bare, and may have $is")
    return text


Pattern = Annotated[str, AfterValidator(_template)]
Doubt = Literal["probable", "suspected", "possible", "questionable"]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Part(_Entry):
    systems: tuple[str, ...]
    heading: str = ""
    gap: Literal[" ", "\n", "\n\n"] | None = None
    open: str = ""
    unassessed: str = ""


class Sentences(_Entry):
    present: Pattern
    stable: Pattern
    absent: Pattern
    resolved: Pattern


class Impression(_Entry):
    numbered: bool
    normal: str
    normal_elsewhere: str
    well_placed: Pattern
    removed: Pattern
    nothing_seen: str
    unexplained: str
    advice: dict[str, str]


class Style(_Entry):
    """A house style: the parts of the findings, and the words for facts."""

    format_version: int
    parts: tuple[Part, ...]
    case: Literal["sentence", "lower", "upper"]
    unsaid: tuple[str, ...]
    sentences: Sentences
    terms: dict[str, str]
    normal: dict[str, str]
    doubts: dict[Doubt, str]
    conclusions: dict[Doubt | Literal["present"], str]
    changes: dict[Literal["new", "larger", "smaller", "stable", "resolved"], str]
    adjoining: tuple[str, ...]
    impression: Impression
    systems: dict[str, tuple[str, ...]]

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        lexicon, placed = default_lexicon(), [system for part in self.parts for system in part.systems]
        for where, used, known in (
            ("terms", self.terms, lexicon.findings),
            ("advice", self.impression.advice, lexicon.findings),
            ("normal", self.normal, lexicon.anatomy),
            ("unsaid", self.unsaid, {*lexicon.findings, *lexicon.anatomy}),
            ("parts", placed, {*self.systems, DEVICES, LUNGS}),
        ):
            if unknown := [name for name in used if name not in known]:
                raise ValueError(f"{where} names {unknown[0]!r}, which is not among {', '.join(sorted(known)[:8])}...")
        return self

    def system_of(self, name: str) -> str:
        entry = default_lexicon().findings.get(name)
        listed = (system for system, names in self.systems.items() if name in names)
        return DEVICES if entry and entry.device else next(listed, LUNGS)

    def part_of(self, name: str) -> int:
        """The position of the part that speaks of a concept. The last part takes any system that has none."""
        system = self.system_of(name)
        return next((at for at, part in enumerate(self.parts) if system in part.systems), len(self.parts) - 1)

    def gap_before(self, at: int) -> str:
        return self.parts[at].gap or ("\n" if any(part.heading for part in self.parts) else " ")

    def opener_of(self, at: int) -> int:
        """The part that begins the heading or the line that this part is written in."""
        return next((own for own in range(at, 0, -1) if self.parts[own].heading or self.gap_before(own) != " "), 0)

    def changed(self, changes: Mapping[str, Any]) -> "Style":
        """This style with some of its entries replaced."""
        own = self.model_dump()
        merged = {
            key: own[key] | new if isinstance(own.get(key), dict) and isinstance(new, dict) else new
            for key, new in changes.items()
        }
        return Style.model_validate(own | merged)


@cache
def default_style() -> Style:
    return Style.model_validate(read_yaml(BUILT_IN["prose"]))


def load_style(source: str | PathLike[str] | None = None) -> Style:
    """A style from a YAML file, or the built-in "prose" or "structured" one.

    Raises:
        InputError: The file cannot be read, or an entry of it is faulty.
    """
    if source is None:
        return default_style()
    path = BUILT_IN.get(str(source), Path(source))
    content = read_yaml(path, "style")
    version = str(content.get("format_version", FORMAT_VERSION))
    check_format_version(int(version) if version.isdecimal() else version, FORMAT_VERSION, f"The style {path}")
    return style_with(content, f"The style {path}")


def style_with(changes: Mapping[str, Any] | None, what: str = "The model's house style") -> Style:
    """The default style with the entries of a file, or those that a model carries."""
    try:
        return default_style().changed(changes) if changes else default_style()
    except ValidationError as error:
        raise InputError(f"{what} is invalid: {first_fault(error)}.") from error
