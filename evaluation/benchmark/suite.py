"""The accuracy benchmark: a suite's drafts against a coded collection, beside the baselines.

Every score is `{"value", "low", "high"}`, from 0 to 1. A refused study counts as an empty draft.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

import numpy as np

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import EIGHT_FINDINGS, positive_labels, positive_labels_from
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.clinical.schema import Status, Triple
from cxr_report.datasets_scripts.splits import patient_of
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.baselines import BASELINES, commonest_triples
from cxr_report.evaluation.benchmark.faithfulness import broken_rules
from cxr_report.evaluation.benchmark.safety import Safety
from cxr_report.evaluation.drafting import Pipeline, impression_request, report_request, run_pipeline
from cxr_report.evaluation.intervals import Bootstrap, Floats, Statistic, interval
from cxr_report.evaluation.metrics.clinical import MEASURES, LabelCounts, triple_statistic
from cxr_report.evaluation.metrics.overlap import count_distinct
from cxr_report.evaluation.metrics.probabilities import auroc_statistic, calibration_statistic
from cxr_report.evaluation.metrics.text_scores import TextScores, stated_labels
from cxr_report.evaluation.scorecard.section_results import Json
from cxr_report.pipelines.draft import Draft
from cxr_report.pipelines.strict.facts import labels_ruled_out

NORMAL_CODE = "normal"
RESULTS_FORMAT = 1


def measure_accuracy(
    report: Pipeline, impression: Pipeline, studies: Sequence[Study], train: Sequence[Study], frontal_only: bool = False
) -> Json:
    """Run each pass once and score it. `frontal_only` adds a pass with no lateral film and no indication."""
    filmed = _Drafts([study for study in studies if study.images and study.findings], train)
    requests = list(map(report_request, filmed.studies))
    strict = run_pipeline(report, requests, "Default", heat_maps=True)
    plain = run_pipeline(report, requests, "strict=False", strict=False)
    results: Json = {
        "studies": len(filmed.studies),
        "findings": filmed.findings(strict, plain),
        "observations": {"default": filmed.observations(strict)},
        "per_finding": filmed.per_finding(strict),
        "triples": filmed.triples(strict, plain),
        "drafts": filmed.faithfulness(strict),
        "hospitals": {filmed.studies[0].collection: Safety(filmed.studies, strict).results()},
    }
    if frontal_only:
        alone = [{"images": [study.image("frontal") or study.images[0]]} for study in filmed.studies]
        frontal = run_pipeline(report, alone, "Frontal film alone")
        results["findings"]["frontal_only"] = filmed.text_scores(_texts(frontal, "findings"))
        results["observations"]["frontal_only"] = filmed.observations(frontal)
    concluded = _Impressions([study for study in studies if study.findings and study.impression], train)
    return results | {"impression": concluded.results(impression)}


def measure_safety(report: Pipeline, studies: Sequence[Study]) -> Json:
    """The entry of "hospitals" for a collection that has labels and no reports."""
    drafts = run_pipeline(report, list(map(report_request, studies)), studies[0].collection, heat_maps=True)
    return {studies[0].collection: Safety(studies, drafts).results()}


class _Studies:
    def __init__(self, studies: Sequence[Study], train: Sequence[Study]) -> None:
        if not studies:
            raise InputError("The benchmark needs studies with images, findings and an impression.")
        self.studies, self.train = studies, train
        self._bootstrap = Bootstrap(patients=[patient_of(study) for study in studies])

    def estimate(self, statistic: Statistic, chosen: Sequence[bool] | None = None) -> Json:
        if chosen is None:
            return interval(statistic, self._bootstrap).as_json()
        return interval(statistic.on(chosen), self._bootstrap.on(chosen)).as_json()

    def baselines(self, section: str) -> dict[str, list[str]]:
        made = {name: make(self.train, self.studies) for name, make in BASELINES[section].items()}
        return {name: baseline.texts for name, baseline in made.items() if baseline}


class _Drafts(_Studies):
    """Drafts from films. The truth is the data set's own codes, where a study with none has no finding."""

    def __init__(self, studies: Sequence[Study], train: Sequence[Study]) -> None:
        super().__init__(studies, train)
        if all(study.coded_triples is None for study in studies):
            raise InputError("The benchmark needs a data set with codes of its own, such as Open-i's MeSH tags.")
        self.coded = [positive_labels_from(study.coded_triples or ()) for study in studies]
        self.truth = np.array([[label in labels for label in EIGHT_FINDINGS] for labels in self.coded])

    def findings(self, strict: Sequence[Draft], plain: Sequence[Draft]) -> Json:
        systems = {"default": _texts(strict, "findings"), "not_strict": _texts(plain, "findings")}
        return {name: self.text_scores(texts) for name, texts in (systems | self.baselines("findings")).items()}

    def text_scores(self, texts: Sequence[str]) -> Json:
        counts = LabelCounts(stated_labels(texts), self.coded, EIGHT_FINDINGS)
        normal = [NORMAL_CODE in study.codes for study in self.studies]
        return {
            "finding_f1": self.estimate(counts.macro("f1")),
            "normal_with_finding": self.estimate(Statistic.mean(counts.stated.any(axis=1)), normal),
            "bleu_4": self.estimate(TextScores(texts, [study.findings for study in self.studies]).bleu_4),
            "distinct": count_distinct(texts),
        }

    def observations(self, drafts: Sequence[Draft]) -> Json:
        """`finding_f1` is the classifier's own, which the text should keep."""
        probabilities = _probabilities(drafts)
        over = [
            {label for label, chance in draft.get("observations", {}).items() if chance >= draft["thresholds"][label]}
            for draft in drafts
        ]
        stated = [positive_labels(dict.fromkeys(labels, Status.PRESENT)) for labels in over]
        return {
            "finding_f1": self.estimate(LabelCounts(stated, self.coded, EIGHT_FINDINGS).macro("f1")),
            "mean_auroc": self.estimate(auroc_statistic(probabilities, self.truth)),
            "calibration_error": self.estimate(calibration_statistic(probabilities, self.truth)),
        }

    def per_finding(self, drafts: Sequence[Draft]) -> Json:
        counts = LabelCounts(stated_labels(_texts(drafts, "findings")), self.coded, EIGHT_FINDINGS)
        return {
            label: {
                "positives": int(truth.sum()),
                **{measure: self.estimate(counts.of_label(label, measure)) for measure in MEASURES},
                "auroc": self.estimate(auroc_statistic(probabilities, truth)),
            }
            for label, probabilities, truth in zip(EIGHT_FINDINGS, _probabilities(drafts).T, self.truth.T, strict=True)
        }

    def triples(self, strict: Sequence[Draft], plain: Sequence[Draft]) -> Json:
        """Against the triples of the real findings: all of them, and those about what the checkpoint assesses."""
        assessed = _first_accepted(strict)["observations"].keys()
        real = [study.triples for study in self.studies]
        systems: dict[str, Sequence[Iterable[Triple]]] = {
            "default": [list(map(Triple.from_list, draft.get("triples", ()))) for draft in strict],
            "not_strict": [list(map(Triple.from_list, draft.get("triples", ()))) for draft in plain],
            "commonest_set": [commonest_triples(self.train)] * len(real),
        }
        return {
            name: {
                "f1": self.estimate(triple_statistic(ours, real)),
                "f1_assessed": self.estimate(triple_statistic(_about(ours, assessed), _about(real, assessed))),
            }
            for name, ours in systems.items()
        }

    def faithfulness(self, drafts: Sequence[Draft]) -> Json:
        """The shares of plain sentences and broken rules are of the accepted studies."""
        accepted = ["error" not in draft for draft in drafts]
        broken = [broken_rules(draft) if drafted else [] for draft, drafted in zip(drafts, accepted, strict=True)]
        plain = [any(item["source"] == "plain" for item in draft.get("sentences", ())) for draft in drafts]
        return {
            "accepted": self.estimate(Statistic.mean(accepted)),
            "needed_plain_sentence": self.estimate(Statistic.mean(plain), accepted),
            "broke_a_rule": self.estimate(Statistic.mean(list(map(bool, broken))), accepted),
            "broken_rules": dict(Counter(rule for rules in broken for rule in rules).most_common()),
            "assessed": sorted(_first_accepted(drafts)["observations"]),
            "not_assessed": sorted(_first_accepted(drafts)["not_assessed"]),
        }


class _Impressions(_Studies):
    """Impressions from the real findings and indication. Abnormal means that the real one names one of the eight."""

    def __init__(self, studies: Sequence[Study], train: Sequence[Study]) -> None:
        super().__init__(studies, train)
        self.real = [study.impression for study in studies]
        self.abnormal = [not labels.isdisjoint(EIGHT_FINDINGS) for labels in stated_labels(self.real)]

    def results(self, pipeline: Pipeline) -> Json:
        drafts = run_pipeline(pipeline, list(map(impression_request, self.studies)), "Impressions")
        systems = {"default": _texts(drafts, "impression")} | self.baselines("impression")
        return {
            "studies": len(self.studies),
            "abnormal_studies": sum(self.abnormal),
            "accepted": self.estimate(Statistic.mean(["error" not in draft for draft in drafts])),
            **{name: self._scores(texts) for name, texts in systems.items()},
        }

    def _scores(self, texts: Sequence[str]) -> Json:
        compared = TextScores(texts, self.real, "impression")
        return {
            "rouge_l": self.estimate(compared.rouge_l),
            "rouge_l_abnormal": self.estimate(compared.rouge_l, self.abnormal),
            "finding_f1": self.estimate(compared.labels().macro("f1")),
            "distinct": count_distinct(texts),
        }


def _texts(drafts: Sequence[Draft], section: Literal["findings", "impression"]) -> list[str]:
    return [draft.get(section, "") for draft in drafts]


def _first_accepted(drafts: Sequence[Draft]) -> Draft:
    return next(draft for draft in drafts if "error" not in draft)


def _probabilities(drafts: Sequence[Draft]) -> Floats:
    """`(studies, 8)`. A refused study, or a finding that is not assessed, has probability 0."""
    return np.array([[draft.get("observations", {}).get(label, 0) for label in EIGHT_FINDINGS] for draft in drafts])


def _about(studies: Sequence[Iterable[Triple]], assessed: Collection[str]) -> list[list[Triple]]:
    """The triples whose subject a checkpoint with these labels can speak of."""

    def is_assessed(subject: str) -> bool:
        labels = default_lexicon().labels_of(subject) or labels_ruled_out(subject)
        return bool(labels) and all(label in assessed for label in labels)

    return [[triple for triple in triples if is_assessed(triple.subject)] for triples in studies]
