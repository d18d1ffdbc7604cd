"""What default drafts say of other hospitals' pneumonias, whole and with parts cut off.

python benchmarks/other_hospitals.py HANNOVER WORLD
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import typer
from film_check import cut_films, row
from transformers import pipeline

from cxr_report.clinical.labels import positive_labels_from
from cxr_report.clinical.schema import Triple
from cxr_report.evaluation.benchmark.faithfulness import denied_labels
from cxr_report.imaging.study import Region
from cxr_report.pipelines.evidence import RULES

STATED = {
    "An airspace finding": {"lung opacity", "consolidation", "pneumonia", "edema"},
    "A lung lesion": {"lung lesion"},
    "A pneumothorax": {"pneumothorax"},
}


def main(hannover: Path, world: Path, model: str | None = None) -> None:
    draft = pipeline("cxr-report", model=model, device="cpu", on_error="return")
    row("Stated", "Films", "Refused", *STATED)
    for name, paths in (("Hannover", hannover.glob("*.png")), ("Other hospitals", (world / "images").iterdir())):
        drafts = draft(sorted(paths))
        stated = [positive_labels_from(map(Triple.from_list, each.get("triples", ()))) for each in drafts]
        counts = (sum(not labels.isdisjoint(own) for own in stated) for labels in STATED.values())
        row(name, len(drafts), sum("error" in each for each in drafts), *counts)

    row("Cut off", "Films", "Refused", "Something there is denied")
    outcomes = defaultdict(list)
    for name, picture, missing in cut_films(world):
        drafted = draft(picture)
        is_wrong = any(missing.intersection(RULES["regions"].get(label, Region)) for label in denied_labels(drafted))
        outcomes[name].append(("error" in drafted, is_wrong))
    for name, pairs in outcomes.items():
        row(name, len(pairs), *np.sum(pairs, axis=0))


if __name__ == "__main__":
    typer.run(main)
