"""A study as every data source yields it and every training stage reads it."""

from dataclasses import dataclass, field

from cxr_report.clinical.schema import Triple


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

    def image(self, view: str) -> str | None:
        """The first image of this view."""
        return next((path for path, seen in zip(self.images, self.views, strict=True) if seen == view), None)
