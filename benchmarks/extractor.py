"""What the extractor's decoder would add to the classifier's facts: triple F1 against the real findings' triples.

python benchmarks/extractor.py --data data/openi --split validation
"""

from pathlib import Path
from typing import Annotated

import torch
import typer

from cxr_report import BUNDLED, CxrReportModel, read_film
from cxr_report.clinical.given import triples_of
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.clinical.triples import reconcile
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.evaluation.choices import Split
from cxr_report.evaluation.display import with_interval
from cxr_report.evaluation.intervals import interval, paired_test
from cxr_report.evaluation.metrics.clinical import triple_statistic
from cxr_report.modeling.classifier.calibration import Reading
from cxr_report.pipelines.evidence import backed_facts, can_deny
from cxr_report.pipelines.extractor import Extractor
from cxr_report.pipelines.observer import Observer
from cxr_report.pipelines.request import Frontal, Request

BATCH_SIZE = 32
INCIDENTAL_FROM = 0.3


def combinations(reading: Reading, decoded: tuple[Triple, ...]) -> dict[str, tuple[Triple, ...]]:
    """In each row but the second, the classifier decides what the decoder may assert."""
    head = triples_of(backed_facts(reading))
    negatives = [triple for triple in decoded if triple.tail in ("absent", "normal") and can_deny(reading, triple.head)]
    details = [triple for triple in decoded if triple.relation != Relation.STATUS and triple.subject in reading.stated]
    likely = {label for label, probability in reading.observations.items() if probability >= INCIDENTAL_FROM}
    findings = [triple for triple in decoded if triple.subject in likely - reading.stated and triple.tail != "absent"]
    return {
        "The classifier alone": head,
        "The decoder alone": decoded,
        "Both: the decoder adds negatives": reconcile([*head, *negatives]),
        "Both: the decoder adds places and severity": reconcile([*head, *details]),
        "Both: the decoder adds findings near their threshold": reconcile([*head, *findings]),
        "Both: all three": reconcile([*head, *negatives, *details, *findings]),
    }


@torch.inference_mode()
def main(data: Annotated[Path, typer.Option()], split: Annotated[Split, typer.Option()], model: Path = BUNDLED) -> None:
    suite, rows = CxrReportModel.from_pretrained(model), []
    observer, extractor = Observer(suite.classifier), Extractor(suite.triples, suite.triples.processor)
    studies = [study for study in load_prepared(data)[split] if study.findings and study.image("frontal")]
    for start in range(0, len(studies), BATCH_SIZE):
        requests = [
            Request(
                (Frontal(read_film(study.image("frontal"))),),
                (side := study.image("lateral")) and read_film(side),
                study.indication,
            )
            for study in studies[start : start + BATCH_SIZE]
        ]
        observed = observer.observe(requests)
        rows += map(combinations, (seen.reading for seen in observed), extractor.decode(requests, observed))
    real = [study.triples for study in studies]
    scores = {name: triple_statistic([row[name] for row in rows], real) for name in rows[0]}
    for name, score in scores.items():
        gain = paired_test(score, scores["The classifier alone"])
        print(
            name, with_interval(**vars(interval(score))), with_interval(gain.value, gain.low, gain.high, "+"), sep=" | "
        )


if __name__ == "__main__":
    typer.run(main)
