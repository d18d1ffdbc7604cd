"""How well drafts see what a collection's labels and boxes show, and how often they reassure falsely.

A label counts for the studies that it is known of. A refused study has probability 0 and an empty text.
"""

from collections.abc import Collection, Sequence

import numpy as np

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.facts import SIDES, attributes, sides_of
from cxr_report.clinical.labels import GRAVE, positive_labels, significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.datasets_scripts.labels.known import known_attributes, known_labels
from cxr_report.datasets_scripts.nih.collection import RSNA_OPACITY
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import Box, Study
from cxr_report.evaluation.intervals import Bootstrap, Floats, Statistic, interval, ratio
from cxr_report.evaluation.metrics.probabilities import auroc_statistic, calibration_statistic
from cxr_report.evaluation.scorecard.section_results import Json
from cxr_report.modeling.classifier.modeling import ZONES
from cxr_report.pipelines.draft import Draft
from cxr_report.pipelines.strict.facts import labels_denied

SIX_FINDINGS = ("cardiomegaly", "pleural effusion", "atelectasis", "edema", "pneumothorax", "lung lesion")
NEVER_DENIED = ("pleural effusion", "pneumothorax", "cardiomegaly", "lung lesion")
LOCAL = ("lung opacity", "atelectasis", "pleural effusion")


class Safety:
    """Default drafts, with heat maps, against the studies that they are of."""

    def __init__(self, studies: Sequence[Study], drafts: Sequence[Draft]) -> None:
        self.studies, self.drafts = studies, drafts
        self.known = list(map(known_labels, studies))
        self.bootstrap = Bootstrap(patients=list(map(patient_of, studies)))
        self.findings = [annotate(draft["findings"]) if draft.get("findings") else None for draft in drafts]
        self.stated = [positive_labels(text.labels) if text else set() for text in self.findings]
        self.denied = [labels_denied(text.triples) if text else set() for text in self.findings]
        self.normal = [NO_FINDING in annotate(draft.get("impression") or "Refused.").labels for draft in drafts]

    def results(self) -> Json:
        return {"studies": len(self.studies), "overall": self.overall(), "per_label": self.per_label()}

    def overall(self) -> Json:
        acute = [label for label in default_lexicon().labels if default_lexicon().is_acute(label)]
        priority, urgent = [draft.get("priority") or 0 for draft in self.drafts], self.truth(acute) == 1
        healthy = [bool({"normal", "No Finding"} & {*study.codes}) for study in self.studies]
        # NIH's own "Infiltration" agrees poorly with radiologists.
        rsna = [any(code.startswith("RSNA/") for code in study.codes) for study in self.studies]
        opacity = [RSNA_OPACITY in study.codes for study in self.studies]
        return {
            "accepted": self.share([["error" not in draft] for draft in self.drafts]),
            "six_findings_auroc": self.auroc(SIX_FINDINGS),
            "rsna_opacity_auroc": self.estimate(
                auroc_statistic(self.probabilities(["lung opacity"])[:, 0], opacity), rsna
            ),
            "denied_though_there": self.missed(NEVER_DENIED),
            "normal_impression_though_grave": self.normal_among((self.truth(GRAVE) == 1).any(axis=1)),
            "normal_impression_if_normal": self.normal_among(healthy),
            "finding_stated_if_normal": self.estimate(
                Statistic.mean([bool(stated & significant_labels()) for stated in self.stated]), healthy
            ),
            "not_excluded_a_draft": self.share([[len(draft.get("not_excluded", ()))] for draft in self.drafts]),
            "priority_auroc": self.estimate(auroc_statistic(priority, urgent.any(axis=1))),
            "priority_calibration_error": self.estimate(calibration_statistic(priority, urgent.any(axis=1))),
            "peak_in_box": self.peaks(default_lexicon().labels),
            "placed": self.share(
                [
                    [bool(self.places(row, label)) for label in stated & {*LOCAL}]
                    for row, stated in enumerate(self.stated)
                ]
            ),
            "side_right": self.placed_rightly(LOCAL, SIDES),
            "zone_right": self.placed_rightly(LOCAL, ZONES),
        }

    def per_label(self) -> Json:
        projections = np.array([study.columns.get("projection", "") for study in self.studies])
        assessed = {label for draft in self.drafts for label in draft.get("observations", ())} - {NO_FINDING}
        rows = {
            label: {
                "cases": cases,
                "auroc": self.auroc([label]),
                **{f"auroc_{view.lower()}": self.auroc([label], projections == view) for view in ("AP", "PA")},
                "stated": self.share(
                    [
                        [label in stated] * known.get(label, 0)
                        for stated, known in zip(self.stated, self.known, strict=True)
                    ]
                ),
                "denied": self.missed([label]),
                "peak_in_box": self.peaks([label]),
                "side_right": self.placed_rightly([label], SIDES),
            }
            for label in sorted(assessed)
            if (cases := int(np.nansum(self.truth([label]))))
        }
        drains = np.array([study.has_drain for study in self.studies], dtype=float)
        if "pneumothorax" in rows and not np.isnan(drains).all():
            there = self.truth(["pneumothorax"])[:, 0] == 1
            for name, drain in (("with a drain", 1), ("without a drain", 0)):
                chosen = there & (drains == drain)
                rows[f"pneumothorax {name}"] = {
                    "cases": int(chosen.sum()),
                    "auroc": self.auroc(["pneumothorax"], chosen | ~there),
                    "denied": self.missed(["pneumothorax"], chosen),
                }
        return rows

    def truth(self, labels: Sequence[str]) -> Floats:
        return np.array([[known.get(label, np.nan) for label in labels] for known in self.known], dtype=float)

    def probabilities(self, labels: Sequence[str]) -> Floats:
        return np.array([[draft.get("observations", {}).get(label, 0) for label in labels] for draft in self.drafts])

    def auroc(self, labels: Sequence[str], chosen: Sequence[bool] | np.ndarray | None = None) -> Json:
        return self.estimate(auroc_statistic(self.probabilities(labels), self.truth(labels)), chosen)

    def missed(self, labels: Sequence[str], chosen: np.ndarray | None = None) -> Json:
        """Of the real cases, the share that the findings or a normal impression deny."""
        studies = zip(self.known, self.denied, self.normal, strict=True)
        return self.share(
            [[normal or label in denied for label in labels if known.get(label)] for known, denied, normal in studies],
            chosen,
        )

    def normal_among(self, chosen: Sequence[bool] | np.ndarray) -> Json:
        return self.estimate(Statistic.mean(self.normal), chosen)

    def peaks(self, labels: Collection[str]) -> Json:
        return self.share(
            [
                [
                    peak_is_inside(grid, boxes)
                    for label, grid in draft.get("heat_maps", {}).items()
                    if label in labels and (boxes := [box for box in study.boxes if box.label == label])
                ]
                for study, draft in zip(self.studies, self.drafts, strict=True)
            ]
        )

    def places(self, row: int, label: str) -> set[str]:
        """A conclusion lies where its sign does."""
        triples = list(map(Triple.from_list, self.drafts[row].get("triples", ())))
        signs = [head for head, relation, tail in triples if (relation, tail) == (Relation.SUGGESTIVE_OF, label)]
        return {place for name in (label, *signs) for place in attributes(triples, name, Relation.LOCATED_AT)}

    def placed_rightly(self, labels: Sequence[str], places: Collection[str]) -> Json:
        """Of the real findings whose side, or zone, both the draft and the collection give."""
        verdicts: list[list[bool]] = []
        for row, known in enumerate(map(known_attributes, self.studies)):
            pairs = ((self.places(row, label) & {*places}, known.get(label, set()) & {*places}) for label in labels)
            verdicts.append(
                [
                    sides_of(said) == sides_of(real) if places is SIDES else said <= real
                    for said, real in pairs
                    if said and real
                ]
            )
        return self.share(verdicts)

    def share(self, outcomes: Sequence[Sequence[float]], chosen: np.ndarray | None = None) -> Json:
        """The mean of outcomes, of which each study has any number."""
        counts = [(sum(own), len(own)) for own in outcomes]
        return self.estimate(Statistic.of_totals(counts, lambda totals: ratio(totals[:, 0], totals[:, 1])), chosen)

    def estimate(self, statistic: Statistic, chosen: Sequence[bool] | np.ndarray | None = None) -> Json:
        if chosen is None:
            return interval(statistic, self.bootstrap).as_json()
        return interval(statistic.on(chosen), self.bootstrap.on(chosen)).as_json()


def peak_is_inside(grid: Sequence[Sequence[float]], boxes: Sequence[Box]) -> bool:
    heat = np.array(grid)
    down, across = (np.array(np.unravel_index(heat.argmax(), heat.shape)) + 0.5) / heat.shape
    return any(box.left <= across <= box.right and box.top <= down <= box.bottom for box in boxes)
