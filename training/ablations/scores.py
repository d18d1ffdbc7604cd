"""The rows of the papers' tables, from one seed's trained variants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from cxr_report.clinical.labels import CHEXPERT_LABELS, EIGHT_FINDINGS
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.baselines import commonest_triples, constant_findings, constant_impression, lexrank
from cxr_report.evaluation.labelling import annotator_labeller
from cxr_report.evaluation.metrics.clinical import finding_f1_of_triples, triple_f1
from cxr_report.evaluation.metrics.overlap import count_distinct
from cxr_report.evaluation.scorecard import ReferenceSection
from cxr_report.modeling.suite.modeling import PART_MODELS
from cxr_report.training.ablations.tables import Row, Tables
from cxr_report.training.loop import in_batches
from cxr_report.training.stage import Context
from cxr_report.training.stages.impression import ImpressionTask
from cxr_report.training.stages.report import ReportTask
from cxr_report.training.stages.triples import TriplesTask

DECODING_BATCH = 128
SCORED_TRAINING_STUDIES = 500
COLUMNS = {
    "findings": {f"bleu_{order}": f"BL-{order}" for order in (1, 2, 3, 4)}
    | {"meteor": "MTR", "rouge_l": "RG-L", "precision": "P", "recall": "R", "f1": "F1"},
    "impression": {"rouge_1": "ROUGE-1", "rouge_2": "ROUGE-2", "rouge_l": "ROUGE-L"},
}
Splits = Mapping[str, Sequence[Study]]
Triples = Sequence[Sequence[Triple]]


@dataclass(frozen=True)
class Trained:
    """One variant's saved model, decoded as its stage validates it. `context` holds the studies to decode."""

    folder: Path
    stage: str
    settings: Any
    context: Context

    def triples(self, splits: Splits) -> dict[str, Triples]:
        task = TriplesTask(self._load(), self.settings, self.context)
        return {split: in_batches(task.predict, studies, DECODING_BATCH) for split, studies in splits.items()}

    def findings(self, studies: Sequence[Study], triples: Triples) -> list[str]:
        task = ReportTask(self._load(), self.settings, self.context)
        given = [replace(study, triples=tuple(facts)) for study, facts in zip(studies, triples, strict=True)]
        return in_batches(task.predict, task.real_pairs(given), DECODING_BATCH)

    def impressions(self, studies: Sequence[Study]) -> list[str]:
        task = ImpressionTask(model := self._load(), model.processor, (), studies)
        return in_batches(task.predict, task.validation, DECODING_BATCH)

    def _load(self) -> Any:
        return PART_MODELS[self.stage].from_pretrained(self.folder).to(self.context.accelerator.device)


def scored_studies(splits: Splits) -> Splits:
    """With some of the training studies, to show how much better a model does on films that its backbone has seen."""
    train = splits["train"]
    return {**splits, "train": Random(0).sample(list(train), min(len(train), SCORED_TRAINING_STUDIES))}


def two_step_rows(models: Mapping[str, Trained], splits: Splits) -> Tables:
    """Tables 1 and 2 of Dalla Serra et al. The upper bound is the Trp -> RR model, given the true triples."""
    test, scored = splits["test"], scored_studies(splits)
    visual, multimodal = (models[name].triples(scored) for name in ("paper-triples-no-indication", "paper-triples"))
    extracted, true = multimodal["test"], [study.triples for study in test]
    generators = {
        "Lower bound: CXR → RR": ("paper-lower-bound", extracted),
        "Trp → RR": ("paper-report-no-image", extracted),
        "CXR + Trp → RR": ("paper-report-no-mask", extracted),
        "CXR + Trp → RR (with mask)": ("paper-report", extracted),
        "Upper bound: GT-Trp → RR": ("paper-report-no-image", true),
    }
    written = {row: models[name].findings(test, given) for row, (name, given) in generators.items()}
    return {
        "1": {"CXR → Trp": triples_row(visual, scored), "CXR + Ind → Trp": triples_row(multimodal, scored)},
        "2": text_rows("findings", written, test),
    }


def two_step_baselines(splits: Splits) -> Tables:
    train, test, scored = splits["train"], splits["test"], scored_studies(splits)
    commonest = {split: [tuple(commonest_triples(train))] * len(studies) for split, studies in scored.items()}
    constant = {"Constant": constant_findings(train, test).texts}
    return {"1": {"Constant": triples_row(commonest, scored)}, "2": text_rows("findings", constant, test)}


def impression_rows(models: Mapping[str, Trained], splits: Splits) -> Tables:
    """Table III of Gundogdu et al."""
    rows, test = {"PG": "paper-impression-no-bert", "PG ⊕ BERT": "paper-impression"}, splits["test"]
    return {"III": text_rows("impression", {row: models[name].impressions(test) for row, name in rows.items()}, test)}


def impression_baselines(splits: Splits) -> Tables:
    test = splits["test"]
    written = {
        "Constant": constant_impression(splits["train"], test).texts,
        "LexRank": [lexrank(study.findings) for study in test],
    }
    return {"III": text_rows("impression", written, test)}


def triples_row(predicted: Mapping[str, Triples], splits: Splits) -> Row:
    real = {split: [study.triples for study in studies] for split, studies in splits.items()}
    columns = {"train": "train F1", "validation": "val F1", "test": "test F1"}
    return {
        **{column: triple_f1(predicted[split], real[split]) for split, column in columns.items()},
        "Finding F1": finding_f1_of_triples(predicted["test"], real["test"]),
        "Distinct": len(set(map(frozenset, predicted["test"]))),
    }


def text_rows(section: str, written: Mapping[str, Sequence[str]], studies: Sequence[Study]) -> dict[str, Row]:
    """A row for each system's texts, with the scorecard's scores under the paper's headings."""
    labeller = annotator_labeller({*CHEXPERT_LABELS, *EIGHT_FINDINGS})
    references, rows = ReferenceSection(section, studies, labeller), {}
    scale = 100 if section == "impression" else 1
    for name, texts in written.items():
        scored = references.score(texts, labeller)
        scores = scored.statistics | scored.counts.micro(CHEXPERT_LABELS)
        row = {column: scale * scores[key].value for key, column in COLUMNS[section].items()}
        rows[name] = row | {
            "Finding F1": float(np.nan_to_num(scores["finding_f1"].value)),
            "Distinct": count_distinct(texts),
        }
    return rows
