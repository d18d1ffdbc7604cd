"""The accuracy benchmark: a suite's drafts against a coded collection, beside the baselines.

Every score is `{"value", "low", "high"}`, from 0 to 1. A refused study counts as an empty draft.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import EIGHT_FINDINGS, labels_from, positive_labels
from cxr_report.clinical.schema import Status, Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.baselines import BASELINES, commonest_triples
from cxr_report.evaluation.benchmark.faithfulness import broken_rules, within_assessed
from cxr_report.evaluation.benchmark.safety import Reader, Safety, coded_normal, probabilities
from cxr_report.evaluation.drafting import Pipeline, impression_request, report_request, run_pipeline
from cxr_report.evaluation.intervals import Json, Statistic
from cxr_report.evaluation.labelling import Labeller, annotator_labeller
from cxr_report.evaluation.metrics.clinical import LabelCounts, triple_statistic
from cxr_report.evaluation.metrics.overlap import count_distinct
from cxr_report.evaluation.metrics.probabilities import auroc_statistic, calibration_statistic
from cxr_report.evaluation.scorecard import ReferenceSection, Scored
from cxr_report.pipelines.draft import Draft

RESULTS_FORMAT = 1

Passes = Mapping[str, Sequence[Draft]]
"""The drafts of the same studies, for each way of running the model."""


def measure_accuracy(
    report: Pipeline, impression: Pipeline, studies: Sequence[Study], train: Sequence[Study], frontal_only: bool = False
) -> Json:
    """Run each pass once and score it. `frontal_only` adds a pass with no lateral film and no indication."""
    filmed = [study for study in studies if study.images and study.findings]
    concluded = [study for study in studies if study.findings and study.impression]
    if not filmed or not concluded:
        raise InputError("The benchmark needs studies with images, findings and an impression.")
    if all(study.coded_triples is None for study in filmed):
        raise InputError("The benchmark needs a data set with codes of its own, such as Open-i's MeSH tags.")

    requests = list(map(report_request, filmed))
    default = run_pipeline(report, requests, "Default", heat_maps=True)
    passes = {"default": default, "not_strict": run_pipeline(report, requests, "strict=False", strict=False)}
    if frontal_only:
        alone = [{"images": [study.image("frontal") or study.images[0]]} for study in filmed]
        passes["frontal_only"] = run_pipeline(report, alone, "Frontal film alone")
    impressions = run_pipeline(impression, list(map(impression_request, concluded)), "Impressions")
    return _from_films(passes, filmed, train) | {
        "hospitals": {filmed[0].collection: Safety(filmed, default).results()},
        "impression": _from_findings(impressions, concluded, train),
    }


def measure_safety(report: Pipeline, studies: Sequence[Study], readers: Mapping[str, Reader] | None = None) -> Json:
    """The entry of "hospitals" for a collection that has labels and no reports."""
    drafts = run_pipeline(report, list(map(report_request, studies)), studies[0].collection, heat_maps=True)
    return {studies[0].collection: Safety(studies, drafts).results(readers)}


def _from_films(passes: Passes, studies: Sequence[Study], train: Sequence[Study]) -> Json:
    """The truth is the data set's own codes, where a study with none has no finding."""
    coded = {study.id: labels_from(study.coded_triples or ()) for study in studies}
    section = ReferenceSection("findings", studies, Labeller("codes", EIGHT_FINDINGS, lambda key, _text: coded[key]))
    systems = _score_beside_baselines(passes, section, train)
    counts, normal = systems["default"].counts, list(map(coded_normal, studies))
    chances, faithful = probabilities(passes["default"]), _faithfulness(passes["default"])
    results = {
        "studies": len(studies),
        "findings": {
            name: {
                "finding_f1": scored.statistics["finding_f1"],
                "normal_with_finding": Statistic.mean(scored.counts.stated.any(axis=1)).on(normal),
                "bleu_4": scored.statistics["bleu_4"],
                "distinct": count_distinct(scored.texts),
            }
            for name, scored in systems.items()
        },
        "observations": {name: _observations(passes[name], counts) for name in passes if name != "not_strict"},
        "per_finding": {
            label: {
                "positives": int(real.sum()),
                **counts.micro([label]),
                "auroc": auroc_statistic(chances[label], real),
            }
            for label, real in zip(counts.labels, counts.real.T, strict=True)
        },
        "triples": _triples(passes, studies, train, faithful["assessed"]),
        "drafts": faithful,
    }
    return section.bootstrap.estimates(results)


def _from_findings(drafts: Sequence[Draft], studies: Sequence[Study], train: Sequence[Study]) -> Json:
    """Impressions from the real findings and indication. Abnormal means that the real one names one of the eight."""
    section = ReferenceSection("impression", studies, annotator_labeller(EIGHT_FINDINGS))
    systems = _score_beside_baselines({"default": drafts}, section, train)
    abnormal = systems["default"].counts.real.any(axis=1)
    accepted = Statistic.mean(["error" not in draft for draft in drafts])
    results: Json = {"studies": len(studies), "abnormal_studies": int(abnormal.sum()), "accepted": accepted}
    for name, scored in systems.items():
        rouge, f1 = scored.statistics["rouge_l"], scored.statistics["finding_f1"]
        results[name] = {"rouge_l": rouge, "rouge_l_abnormal": rouge.on(abnormal), "finding_f1": f1}
        results[name]["distinct"] = count_distinct(scored.texts)
    return section.bootstrap.estimates(results)


def _score_beside_baselines(passes: Passes, section: ReferenceSection, train: Sequence[Study]) -> dict[str, Scored]:
    texts = {name: [str(draft.get(section.name, "")) for draft in drafts] for name, drafts in passes.items()}
    for name, make in BASELINES[section.name].items():
        if baseline := make(train, section.studies):
            texts[name] = baseline.texts
    return {name: section.score(written) for name, written in texts.items()}


def _observations(drafts: Sequence[Draft], counts: LabelCounts) -> Json:
    """`finding_f1` is the classifier's own, which the text should keep. `counts` has the truth."""
    over = [
        {label for label, chance in draft.get("observations", {}).items() if chance >= draft["thresholds"][label]}
        for draft in drafts
    ]
    stated = [positive_labels(dict.fromkeys(labels, Status.PRESENT)) for labels in over]
    chances = probabilities(drafts)[list(counts.labels)]
    return {
        "finding_f1": LabelCounts(stated, counts.real, counts.labels).macro("f1"),
        "mean_auroc": auroc_statistic(chances, counts.real),
        "calibration_error": calibration_statistic(chances, counts.real),
    }


def _triples(passes: Passes, studies: Sequence[Study], train: Sequence[Study], assessed: Sequence[str]) -> Json:
    """Against the triples of the real findings: all of them, and those about what the checkpoint assesses."""
    real = [study.triples for study in studies]
    systems: dict[str, Sequence[Iterable[Triple]]] = {
        name: [list(map(Triple.from_list, draft.get("triples", ()))) for draft in passes[name]]
        for name in ("default", "not_strict")
    }
    systems["commonest_set"] = [commonest_triples(train)] * len(real)
    return {
        name: {
            "f1": triple_statistic(ours, real),
            "f1_assessed": triple_statistic(within_assessed(ours, assessed), within_assessed(real, assessed)),
        }
        for name, ours in systems.items()
    }


def _faithfulness(drafts: Sequence[Draft]) -> Json:
    """The shares of plain sentences and broken rules are of the accepted studies."""
    accepted = ["error" not in draft for draft in drafts]
    broken = [broken_rules(draft) if drafted else [] for draft, drafted in zip(drafts, accepted, strict=True)]
    plain = [any(item["source"] == "plain" for item in draft.get("sentences", ())) for draft in drafts]
    first = drafts[accepted.index(True)]
    return {
        "accepted": Statistic.mean(accepted),
        "needed_plain_sentence": Statistic.mean(plain).on(accepted),
        "broke_a_rule": Statistic.mean(list(map(bool, broken))).on(accepted),
        "broken_rules": dict(Counter(rule for rules in broken for rule in rules).most_common()),
        "assessed": sorted(first["observations"]),
        "not_assessed": sorted(first["not_assessed"]),
    }
