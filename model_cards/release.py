"""What is published: a suite or one of its models, with what is known of those very weights."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.evaluation.benchmark.suite import RESULTS_FORMAT
from cxr_report.evaluation.intervals import Json
from cxr_report.model_cards.identity import bundled_identity, identities, parts_of
from cxr_report.modeling.common.base import PartModel, PublishableModel
from cxr_report.modeling.suite.configuration import DRAFTING_PARTS
from cxr_report.modeling.suite.modeling import CxrReportModel

RESULTS_FILE = "results.json"
SUITE = "suite"


@dataclass(frozen=True)
class Release:
    """Attributes:
    kind: `SUITE`, or the name of the one part.
    bundled: The parts that are the bundled model's, unchanged.
    results: The accuracy benchmark's figures, where it measured these weights.
    bundled_results: They are the figures that come with the bundled model.
    """

    kind: str
    parts: dict[str, PartModel]
    bundled: frozenset[str]
    results: Json | None
    bundled_results: bool

    @property
    def is_bundled(self) -> bool:
        return self.bundled >= self.parts.keys()

    @property
    def drafts(self) -> bool:
        return self.parts.keys() >= {*DRAFTING_PARTS}

    @classmethod
    def of(cls, model: PublishableModel, part: str | None = None) -> Self:
        parts = parts_of(model)
        if part and part not in parts:
            raise InputError(f"{model.name_or_path} has no {part} model. It has: {', '.join(parts)}.")
        kind = part or (SUITE if isinstance(model, CxrReportModel) else model.part)
        chosen = parts if kind == SUITE else {kind: parts[kind]}
        own = identities(chosen)
        bundled = {name for name in own if own[name] == bundled_identity(name)}
        folder = Path(model.name_or_path).resolve()
        found = (_results_of(own, place / RESULTS_FILE) for place in (folder, folder.parent, BUNDLED))
        results = next(filter(None, found), None)
        is_theirs = results is not None and results == _results_of(own, BUNDLED / RESULTS_FILE)
        return cls(kind, chosen, frozenset(bundled), results, is_theirs)


def _results_of(weights: dict[str, str], file: Path) -> Json | None:
    """The file's figures if the benchmark wrote it for these weights. Another tool's file may have the same name."""
    try:
        results = json.loads(file.read_bytes())
        measured = weights.items() <= results["weights"].items()
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None
    check_format_version(results.get("format_version"), RESULTS_FORMAT, str(file))
    return results if measured else None
