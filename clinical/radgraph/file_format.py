"""RadGraph's JSON, in the label styles of both the original release and the `radgraph` package."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, NonNegativeInt, TypeAdapter, ValidationError, model_validator

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon.file_format import first_fault
from cxr_report.clinical.schema import Status

_LABEL = re.compile(
    r"(?:(?P<anatomy>anat|anatomy)|obs|observation)(?:::measurement)?(?:-|::)(?P<status>.+)", re.IGNORECASE
)
_STATUSES = {
    "dp": Status.PRESENT,
    "definitely present": Status.PRESENT,
    "u": Status.UNCERTAIN,
    "uncertain": Status.UNCERTAIN,
    "da": Status.ABSENT,
    "definitely absent": Status.ABSENT,
}


class Label(NamedTuple):
    is_anatomy: bool
    status: Status


def _parse_label(label: object) -> Label:
    match = _LABEL.fullmatch(str(label))
    if not match or match["status"].lower() not in _STATUSES:
        raise ValueError("not a RadGraph label, such as 'OBS-DP' or 'Observation::definitely present'")
    return Label(bool(match["anatomy"]), _STATUSES[match["status"].lower()])


class GraphEntity(BaseModel):
    label: Annotated[Label, BeforeValidator(_parse_label)]
    start_ix: NonNegativeInt
    end_ix: NonNegativeInt
    relations: list[tuple[Literal["modify", "located_at", "suggestive_of"], str]] = []


class Graph(BaseModel):
    """One report. Indices count the white-space tokens of `text`, and the end is inclusive."""

    text: str
    entities: dict[str, GraphEntity]

    @model_validator(mode="before")
    @classmethod
    def _first_labeller(cls, report: Any) -> Any:
        """The release's `test.json` has two radiologists' graphs of each report, and no `entities` beside them."""
        first = report.get("labeler_1") if isinstance(report, dict) else None
        return first | report if isinstance(first, dict) else report

    @model_validator(mode="after")
    def _check_references(self) -> Self:
        length = len(self.text.split())
        for key, entity in self.entities.items():
            if not entity.start_ix <= entity.end_ix < length:
                raise ValueError(f"entity {key} lies outside the text")
            if any(target not in self.entities for _, target in entity.relations):
                raise ValueError(f"entity {key} is related to an entity that does not exist")
        return self


def read_graphs(path: Path) -> dict[str, Graph]:
    try:
        return TypeAdapter(dict[str, Graph]).validate_json(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError:
        raise InputError(f"{path} is not RadGraph's JSON: it is not UTF-8 text.") from None
    except ValidationError as error:
        # Pydantic's own message quotes the input, which is a patient's report.
        raise InputError(f"{path} is not RadGraph's JSON: {first_fault(error)}.") from None
