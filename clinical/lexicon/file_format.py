"""The format of a lexicon file, and its validation."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, Literal, Self

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.lexicon.migration import from_version_1, from_version_2
from cxr_report.clinical.schema import Importance

FORMAT_VERSION = 3
BUNDLED_LEXICON = Path(__file__).with_name("lexicon.yaml")


class Cue(StrEnum):
    """The roles that a phrase can play in a sentence. The bundled lexicon explains each."""

    NEGATION = "negation"
    ABSENCE = "absence"
    DOUBT = "doubt"
    HEDGE = "hedge"
    SUGGESTION = "suggestion"
    CONCLUSION = "conclusion"
    HYPOTHETICAL = "hypothetical"
    DISCLAIMER = "disclaimer"
    PERSISTENCE = "persistence"
    NORMAL = "normal"
    STOP = "stop"
    NO_CHANGE = "no_change"
    ASIDE = "aside"
    WITH = "with"
    COMMA = "comma"
    BREAK = "break"
    COLON = "colon"
    AND = "and"
    OR = "or"
    VERSUS = "versus"
    VERB = "verb"
    PREPOSITION = "preposition"
    ARTICLE = "article"
    DEFINITE = "definite"


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    synonyms: tuple[str, ...] = ()


def _importance(name: object) -> Importance:
    if (level := Importance.__members__.get(str(name).upper())) is None:
        raise ValueError(f"use one of {', '.join(level.name.lower() for level in Importance)}")
    return level


Level = Annotated[Importance, BeforeValidator(_importance)]


class Device(BaseModel):
    """The landmarks at which a device is well or badly placed, and how far from a good one it may be, in mm."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    belongs_in: tuple[str, ...] = ()
    misplaced_in: tuple[str, ...] = ()
    distance: tuple[float, float] | None = None


class Finding(Entry):
    like: str = ""
    labels: tuple[str, ...] = ()
    importance: Level = Importance.SIGNIFICANT
    when: dict[str, Level] = {}
    harmless: bool | tuple[str, ...] = False
    sign: bool = False
    device: Device | None = None
    located: bool = True
    only_denied: bool = False
    say: str = ""
    vague: bool = False
    companion: bool = False
    general: bool = False
    toward: bool = False
    supports: tuple[str, ...] = ()
    explains: tuple[str, ...] = ()
    sought_after: tuple[str, ...] = ()
    rules_out: tuple[str, ...] = ()
    implied: tuple[str, ...] = ()
    not_at: tuple[str, ...] = ()
    denial_clears: tuple[str, ...] = ()


def _inherit(entry: Finding, findings: Mapping[str, Finding]) -> Finding:
    own = {field: getattr(entry, field) for field in {*entry.model_fields_set, "synonyms", "say", "rules_out"}}
    return findings[entry.like].model_copy(update=own) if entry.like else entry


class Place(Entry):
    at: str = ""
    both: str = ""
    adjective: str = ""


class Anatomy(Place):
    normal: str = ""
    side: Literal["", "left", "right"] = ""
    ratio_limit: float | None = None
    rules_out: tuple[str, ...] = ()
    denies: tuple[str, ...] = ()


class Descriptor(Entry):
    of: dict[str, str] = {}
    alone: str = ""
    elsewhere: str = ""
    modifier: str = ""


class LexiconFile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: int
    findings: dict[str, Finding]
    anatomy: dict[str, Anatomy] = {}
    locations: dict[str, Place] = {}
    modifiers: dict[str, tuple[str, ...]] = {}
    landmarks: dict[str, tuple[str, ...]] = {}
    affirming_modifiers: tuple[str, ...] = ()
    aggravating: tuple[str, ...] = ()
    alarming: tuple[str, ...] = ()
    descriptive: tuple[str, ...] = ()
    bystanders: tuple[str, ...] = ()
    degrees: dict[str, int] = {}
    apart: tuple[tuple[str, ...], ...] = ()
    alike_landmarks: tuple[tuple[str, ...], ...] = ()
    compounds: dict[str, tuple[str, ...]] = {}
    descriptors: dict[str, Descriptor] = {}
    cues: dict[Cue, tuple[str, ...]]
    ignored: tuple[str, ...] = ()
    fillers: frozenset[str] = frozenset()
    spellings: dict[str, str] = {}
    plurals: dict[str, str] = {}

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        names = [*self.findings, *self.anatomy, *self.locations, *self.modifiers]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"{name!r} is defined in two sections")
        sections: dict[str, Container[str]] = {
            "findings": self.findings,
            "anatomy": self.anatomy,
            "places": [*self.anatomy, *self.locations],
            "modifiers": self.modifiers,
            "landmarks": self.landmarks,
            "concepts": names,
        }
        for where, used, section in self._references():
            for name in used:
                if name not in sections[section]:
                    raise ValueError(f"{where} names {name!r}, which is not among the {section}")
        return self

    def complete_findings(self) -> dict[str, Finding]:
        """The findings, each with what it takes from the one that it is `like`. It stands wherever that one does."""
        own = {name: _inherit(entry, self.findings) for name, entry in self.findings.items()}
        alike = defaultdict(list)
        for name, entry in own.items():
            alike[entry.like or name].append(name)
        complete = {}
        for name, entry in own.items():
            supports = (kin for other in (*entry.supports, entry.like or name) for kin in alike[other] or [other])
            complete[name] = entry.model_copy(update={"supports": tuple(kin for kin in supports if kin != name)})
        return complete

    def _references(self) -> Iterator[tuple[str, Iterable[str], str]]:
        """Each place that names other entries, the names, and the section that must define them."""
        yield "aggravating", self.aggravating, "modifiers"
        yield "alarming", self.alarming, "modifiers"
        yield "degrees", self.degrees, "modifiers"
        yield "affirming_modifiers", self.affirming_modifiers, "modifiers"
        yield "descriptive", self.descriptive, "modifiers"
        yield "bystanders", self.bystanders, "places"
        yield "alike_landmarks", chain(*self.alike_landmarks), "landmarks"
        for name, finding in self.findings.items():
            others = finding.labels + finding.supports + finding.explains + finding.rules_out
            yield f"findings > {name}", others, "findings"
            yield f"findings > {name}", filter(None, [finding.like]), "findings"
            yield f"findings > {name}", finding.implied + finding.not_at + finding.denial_clears, "anatomy"
            if finding.device:
                yield f"findings > {name}", finding.device.belongs_in + finding.device.misplaced_in, "landmarks"
        for name, anatomy in self.anatomy.items():
            yield f"anatomy > {name}", anatomy.rules_out + anatomy.denies, "findings"
        for name, descriptor in self.descriptors.items():
            yield f"descriptors > {name}", descriptor.of, "places"
            named = [*descriptor.of.values(), descriptor.alone, descriptor.elsewhere]
            yield f"descriptors > {name}", filter(None, named), "findings"
            yield f"descriptors > {name}", filter(None, [descriptor.modifier]), "modifiers"
        for phrase, parts in self.compounds.items():
            yield f"compounds > {phrase}", parts, "concepts"


class _Loader(yaml.CBaseLoader):
    """Reads every scalar as text, so that the cue `no` is not False, and refuses a key that would replace another."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value!r} is defined twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        # An entry with nothing after its colon has only its name.
        mapping = super().construct_mapping(node, deep)
        return {key: {} if value == "" else value for key, value in mapping.items()}


def first_fault(error: ValidationError) -> str:
    """Where a file first breaks its format, and how, without quoting its content."""
    fault = error.errors()[0]
    where = " > ".join(map(str, fault["loc"]))
    return f"{where}{': ' if where else ''}{fault['msg'].removeprefix('Value error, ')}"


def read_yaml(path: Path, what: str = "lexicon") -> dict:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"Cannot read the {what} {path}: {error.strerror}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"The {what} {path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise InputError(f"The {what} {path} has no sections. Start from a copy of the bundled one.")
    return content


def read_lexicon_file(path: Path) -> LexiconFile:
    content = read_yaml(path)
    try:
        version = str(content.get("format_version"))
        if version in ("1", "2"):
            bundled = read_yaml(BUNDLED_LEXICON)
            content = from_version_2(from_version_1(content, bundled) if version == "1" else content, bundled)
        else:
            check_format_version(
                int(version) if version.isdecimal() else version, FORMAT_VERSION, f"The lexicon {path}"
            )
        return LexiconFile.model_validate(content)
    except ValidationError as error:
        raise InputError(f"The lexicon {path} is invalid: {first_fault(error)}.") from error
