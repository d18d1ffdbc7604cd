"""Score the annotator's labels against Open-i's MeSH tags, and time it on one core.

python benchmarks/annotator.py PREPARED_OPENI MESH_GROUPS_JSON --split validation
"""

import json
import time
from pathlib import Path
from typing import Annotated

import typer

from cxr_report.clinical.annotator import Annotator
from cxr_report.clinical.labels import positive_labels
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.evaluation.choices import Split
from cxr_report.evaluation.metrics.clinical import finding_f1


def main(
    data: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="What `cxr-report prepare` wrote.")],
    mesh_groups: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Labels to prefixes of MeSH tags.")],
    split: Annotated[Split, typer.Option(help="Develop on validation. Score test for a finished lexicon.")],
) -> None:
    groups = json.loads(mesh_groups.read_bytes())
    studies = list(load_prepared(data)[split.value])
    reports = [f"{study.findings}\n\n{study.impression}" for study in studies]
    annotator = Annotator()

    started = time.process_time()
    stated = [positive_labels(annotator(report).labels) for report in reports]
    seconds = time.process_time() - started

    coded = [
        {label for label, tags in groups.items() if any(code.startswith(tuple(tags)) for code in study.codes)}
        for study in studies
    ]
    for label in groups:
        print(
            f"{label:<18}F1 {finding_f1(stated, coded, [label]):.3f}  {sum(label in tags for tags in coded):>4} coded"
        )
    print(f"Finding F1 {finding_f1(stated, coded, groups):.3f} on {len(studies)} reports of the {split} split")
    print(f"{len(reports) / seconds:.0f} reports a second of CPU time")


if __name__ == "__main__":
    typer.run(main)
