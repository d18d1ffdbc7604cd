"""A study as every data source yields it and every training stage reads it."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.schema import Triple
from cxr_report.imaging.dates import is_child

PANEL = "Panel/"
"""Begins the codes that a panel of radiologists gave, as in "Panel/Nodule" and "Panel/Normal"."""
RSNA_OPACITY, RSNA_NORMAL = "RSNA/Lung Opacity", "RSNA/Normal"
_ZONES = {"upper zone": (0, 0.32), "mid zone": (0.32, 0.53), "base": (0.53, 1)}
"""Thirds of the lungs, which on a usual film run from a tenth to three quarters of its height."""
_ZONE_SHARE = 0.3


class Box(NamedTuple):
    """Where a label shows on the frontal film. The edges are shares of its width and height."""

    label: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def side(self) -> str:
        """The patient's left is the picture's right."""
        if self.left < 0.35 and self.right > 0.65:
            return "bilateral"
        return "right" if self.left + self.right < 1 else "left"

    @property
    def zones(self) -> set[str]:
        """Those that hold a good part of it."""
        least = _ZONE_SHARE * (self.bottom - self.top)
        return {zone for zone, (top, end) in _ZONES.items() if min(self.bottom, end) - max(self.top, top) >= least}


@dataclass(frozen=True)
class Study:
    """One examination and its report.

    Attributes:
        images: Absolute paths.
        views: For each image, "frontal", "lateral" or "" where the source does not say.
        triples: The annotator's reading of the findings, or of the impression where there are no findings.
        codes: The data set's own tags as published, such as Open-i's MeSH terms. Empty where it has none.
        coded_triples: `codes` in the project's schema. None where the study was not coded.
        columns: Any other columns of the source, such as `modality` and `institution`.
        labels: What the source itself says is there or not. It says nothing of a label that is left out.
        collection: The prepared data that the study was read from, which tells hospitals apart in a run on several.
        report: A table's whole report as it was typed. The sections that come from it have lost their line breaks.
    """

    id: str
    patient_id: str = ""
    images: tuple[str, ...] = ()
    views: tuple[str, ...] = ()
    indication: str = ""
    findings: str = ""
    impression: str = ""
    triples: tuple[Triple, ...] = ()
    codes: tuple[str, ...] = ()
    coded_triples: tuple[Triple, ...] | None = None
    columns: dict[str, str] = field(default_factory=dict)
    labels: dict[str, bool] = field(default_factory=dict)
    boxes: tuple[Box, ...] = ()
    collection: str = field(default="", compare=False)
    report: str = field(default="", compare=False, repr=False)

    @property
    def key(self) -> tuple[str, str]:
        """Two collections may use the same ids."""
        return self.collection, self.id

    @property
    def has_drain(self) -> bool | None:
        """Whether a chest drain is in place. None where the source does not say."""
        return {"1": True, "0": False}.get(self.columns.get("chest drain", ""))

    @property
    def is_child(self) -> bool:
        """Whether an age or birth date among the columns says so. One that cannot be read says nothing."""
        with suppress(InputError):
            return is_child(self.columns)
        return False

    @property
    def read_by_panel(self) -> bool:
        """Whether the labels are those that several radiologists agreed on."""
        return any(code.startswith(PANEL) for code in self.codes)

    @property
    def best_codes(self) -> set[str]:
        """A panel's, without their prefix, where one read the film. They outrank the collection's own."""
        return {code.removeprefix(PANEL) for code in self.codes if code.startswith(PANEL) == self.read_by_panel}

    def image(self, view: str) -> str | None:
        """The first image of this view."""
        return next((path for path, seen in zip(self.images, self.views, strict=True) if seen == view), None)
