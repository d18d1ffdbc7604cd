"""How well drafts see what a collection's labels and boxes show, and how often they reassure falsely.

A label counts for the studies that it is known of. A refused study has probability 0 and an empty text.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from cxr_report.clinical.labels import positive_labels, significant_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.labels.known import known_attributes, known_labels
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import RSNA_OPACITY, Study
from cxr_report.evaluation.benchmark import faithfulness
from cxr_report.evaluation.intervals import Bootstrap, Json, Statistic, paired_test
from cxr_report.evaluation.labelling import read_text
from cxr_report.evaluation.metrics.clinical import LabelCounts
from cxr_report.evaluation.metrics.probabilities import auroc_statistic, calibration_statistic
from cxr_report.pipelines.draft import Draft

SIX_FINDINGS = ["cardiomegaly", "pleural effusion", "atelectasis", "edema", "pneumothorax", "lung lesion"]
PANEL_FINDINGS = ["pneumothorax", "lung lesion", "pleural effusion", "cardiomegaly", "atelectasis", "consolidation"]
NEVER_DENIED = ["pleural effusion", "pneumothorax", "cardiomegaly", "lung lesion"]
GRAVE = ["pneumothorax", "lung lesion", "pleural effusion", "edema", "consolidation"]
LOCAL = ["lung opacity", "atelectasis", "pleural effusion"]

Reader = Mapping[str, Mapping[str, bool]]
"""One radiologist's labels for each study's id. A film with `no finding` was cleared."""


def by_label(studies: Iterable[Mapping[str, float]]) -> pd.DataFrame:
    """A row for each study and a column for each label, with NaN where a study has no value."""
    return pd.DataFrame(list(studies), columns=list(default_lexicon().labels), dtype=float)


def probabilities(drafts: Iterable[Draft]) -> pd.DataFrame:
    """A refused study, or a label that is not assessed, has probability 0."""
    return by_label(draft.get("observations", {}) for draft in drafts).fillna(0)


def coded_normal(study: Study) -> bool:
    return not {"Normal", "normal", "No Finding"}.isdisjoint(study.best_codes)


class Safety:
    """Default drafts, with heat maps, against the studies that they are of. The tables are `by_label`."""

    def __init__(self, studies: Sequence[Study], drafts: Sequence[Draft]) -> None:
        self.studies, self.drafts = studies, drafts
        self.bootstrap = Bootstrap(patients=list(map(patient_of, studies)))
        self.truth, self.probability = by_label(map(known_labels, studies)), probabilities(drafts)
        self.there, self.healthy = self.truth == 1, np.array(list(map(coded_normal, studies)))

        self.stated = _marked(positive_labels(read_text(draft.get("findings", "")).labels) for draft in drafts)
        self.alarmed = self.stated[list(significant_labels())].any(axis=1)
        self.cleared = ~self.alarmed & np.array(["error" not in d and not d.get("not_excluded") for d in drafts])
        self.normal = np.array([NO_FINDING in read_text(draft.get("impression", "")).labels for draft in drafts])
        denied = _marked(map(faithfulness.denied_labels, drafts))
        denied.loc[self.normal] = True
        self.missed = denied.where(self.there)

        self.peak_in_box = by_label(map(_peaks_in_boxes, studies, drafts))
        self.places = [{label: faithfulness.places(draft, label) for label in self.truth} for draft in drafts]
        self.side_right = self._agreement(faithfulness.sides_agree)

    def results(self, readers: Mapping[str, Reader] | None = None) -> Json:
        """One entry of the benchmark's `hospitals`. `readers` are scored beside the drafts, against a panel."""
        results = {"studies": len(self.studies), "overall": self._overall(), "per_label": self._per_label()}
        if any(study.read_by_panel for study in self.studies):
            results["panel"] = self._panel(readers or {})
        return self.bootstrap.estimates(results)

    def _overall(self) -> Json:
        """The keys of `overall` whose names need explaining. Denials and normal impressions are read from the text.

        six_findings_auroc: The mean AUROC of `SIX_FINDINGS`.
        rsna_opacity_auroc: That of lung opacity against RSNA's radiologists.
        denied_though_there: The share of real `NEVER_DENIED` findings that the findings or a normal impression deny.
        normal_impression_though_grave: The share of studies with a `GRAVE` label that get a normal impression.
        *_if_normal, *_if_abnormal: Shares of the studies coded normal, and of those with a significant finding.
        not_excluded_a_draft: The mean length of `not_excluded`.
        priority_*: `priority` against having an acute or critical label.
        peak_in_box: The share of heat maps whose peak lies in one of their label's boxes.
        placed: The share of stated `LOCAL` findings that have a place.
        side_right, zone_right: The share that agree with the data, where both give a side or zone.
        """
        acute = [label for label in self.truth if default_lexicon().is_acute(label)]
        priority, urgent = [draft.get("priority") or 0 for draft in self.drafts], self.there[acute].any(axis=1)
        # NIH's own "Infiltration" agrees poorly with radiologists.
        rsna = [any(code.startswith("RSNA/") for code in study.codes) for study in self.studies]
        opacity = [RSNA_OPACITY in study.codes for study in self.studies]
        placed = by_label({label: bool(places[label]) for label in LOCAL} for places in self.places)
        normal, cleared = Statistic.mean(self.normal), Statistic.mean(self.cleared)
        return {
            "accepted": Statistic.mean(["error" not in draft for draft in self.drafts]),
            "six_findings_auroc": self._auroc(SIX_FINDINGS),
            "rsna_opacity_auroc": auroc_statistic(self.probability["lung opacity"], opacity).on(rsna),
            "denied_though_there": Statistic.mean(self.missed[NEVER_DENIED]),
            "normal_impression_though_grave": normal.on(self.there[GRAVE].any(axis=1)),
            "normal_impression_if_normal": normal.on(self.healthy),
            "finding_stated_if_normal": Statistic.mean(self.alarmed).on(self.healthy),
            "cleared_if_normal": cleared.on(self.healthy),
            "cleared_if_abnormal": cleared.on(self.there[list(significant_labels())].any(axis=1) & ~self.healthy),
            "not_excluded_a_draft": Statistic.mean([len(draft.get("not_excluded", ())) for draft in self.drafts]),
            "priority_auroc": auroc_statistic(priority, urgent),
            "priority_calibration_error": calibration_statistic(priority, urgent),
            "peak_in_box": Statistic.mean(self.peak_in_box),
            "placed": Statistic.mean(placed.where(self.stated)),
            "side_right": Statistic.mean(self.side_right[LOCAL]),
            "zone_right": Statistic.mean(self._agreement(faithfulness.zones_agree)[LOCAL]),
        }

    def _per_label(self) -> Json:
        projections = np.array([study.columns.get("projection", "") for study in self.studies])
        assessed = {label for draft in self.drafts for label in draft.get("observations", ())} - {NO_FINDING}
        rows = {
            label: {
                "cases": cases,
                "auroc": self._auroc(label),
                **{f"auroc_{view.lower()}": self._auroc(label).on(projections == view) for view in ("AP", "PA")},
                "stated": Statistic.mean(self.stated[label].where(self.there[label])),
                "denied": Statistic.mean(self.missed[label]),
                "peak_in_box": Statistic.mean(self.peak_in_box[label]),
                "side_right": Statistic.mean(self.side_right[label]),
            }
            for label in sorted(assessed.intersection(self.truth))
            if (cases := int(self.there[label].sum()))
        }
        drains, there = np.array([study.has_drain for study in self.studies], dtype=float), self.there["pneumothorax"]
        if "pneumothorax" in rows and not np.isnan(drains).all():
            for name, drain in (("with a drain", 1), ("without a drain", 0)):
                chosen = there & (drains == drain)
                rows[f"pneumothorax {name}"] = {
                    "cases": int(chosen.sum()),
                    "auroc": self._auroc("pneumothorax").on(chosen | ~there),
                    "denied": Statistic.mean(self.missed["pneumothorax"]).on(chosen),
                }
        return rows

    def _panel(self, readers: Mapping[str, Reader]) -> Json:
        """The drafts and each reader against the panel, on the films that it read."""
        read = np.array([study.read_by_panel for study in self.studies])
        truth = self.there[PANEL_FINDINGS].to_numpy()

        def scores(stated: pd.DataFrame, cleared: pd.Series) -> Json:
            counts = LabelCounts(stated[PANEL_FINDINGS].to_numpy(), truth, PANEL_FINDINGS)
            return {
                "f1": counts.macro("f1").on(read),
                "cleared_if_normal": Statistic.mean(cleared).on(read & self.healthy),
                "cleared_if_abnormal": Statistic.mean(cleared).on(read & ~self.healthy),
                **{f"f1_{label}": counts.macro("f1", [label]).on(read) for label in PANEL_FINDINGS},
            }

        ours = scores(self.stated, self.cleared) | {"auroc": self._auroc(PANEL_FINDINGS).on(read)}
        systems = {"default": ours | {f"auroc_{label}": self._auroc(label).on(read) for label in PANEL_FINDINGS}}
        for name, reader in readers.items():
            said = by_label(reader.get(study.id, {}) for study in self.studies) == 1
            theirs = scores(said, said[NO_FINDING])
            systems[name] = theirs | {"our_lead_in_f1": paired_test(ours["f1"], theirs["f1"], self.bootstrap).as_json()}
        return {"studies": int(read.sum()), "normal_studies": int(self.healthy[read].sum()), "systems": systems}

    def _auroc(self, labels: str | list[str]) -> Statistic:
        return auroc_statistic(self.probability[labels], self.truth[labels])

    def _agreement(self, agree: Callable[[set[str], set[str]], float]) -> pd.DataFrame:
        """Whether each real finding lies where the draft puts it."""
        return by_label(
            {label: agree(said.get(label, set()), places) for label, places in real.items()}
            for said, real in zip(self.places, map(known_attributes, self.studies), strict=True)
        )


def _marked(studies: Iterable[Iterable[str]]) -> pd.DataFrame:
    """True for the labels that each study lists."""
    return by_label(dict.fromkeys(labels, 1) for labels in studies).notna()


def _peaks_in_boxes(study: Study, draft: Draft) -> dict[str, bool]:
    """For each label that has a heat map and boxes, whether the map's peak lies in one."""
    hits: dict[str, bool] = {}
    for box in study.boxes:
        if (heat := np.array(draft.get("heat_maps", {}).get(box.label, ()))).size:
            down, across = (np.array(np.unravel_index(heat.argmax(), heat.shape)) + 0.5) / heat.shape
            hits[box.label] = hits.get(box.label) or (box.left <= across <= box.right and box.top <= down <= box.bottom)
    return hits
