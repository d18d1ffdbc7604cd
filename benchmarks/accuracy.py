"""Score a suite on a prepared collection, with 95% bootstrap intervals and beside the baselines.

python benchmarks/accuracy.py --data data/openi --labelled data/nih --split validation --output results.json
"""

import json
from pathlib import Path
from typing import Annotated

import typer

from cxr_report.checkpoints import BUNDLED
from cxr_report.cli.evaluate import check_new_file
from cxr_report.cli.output import print_error, stdout
from cxr_report.cli.score_tables import print_grids
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.evaluation.benchmark.suite import RESULTS_FORMAT, measure_accuracy, measure_safety
from cxr_report.evaluation.choices import Split
from cxr_report.evaluation.display import benchmark_grids
from cxr_report.evaluation.provenance import check_unseen
from cxr_report.evaluation.scorecard.section_results import Json
from cxr_report.evaluation.systems import read_references, read_training_studies
from cxr_report.model_cards.identity import identities
from cxr_report.modeling.common.loading import load_model
from cxr_report.pipelines.loading import IMPRESSION_TASK, REPORT_TASK, load_pipeline


def main(
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="What `cxr-report prepare` wrote.")],
    split: Annotated[Split, typer.Option(help="Compare attempts on validation. Score test for a finished model.")],
    labelled: Annotated[list[Path] | None, typer.Option(help="More prepared data, with labels and no reports.")] = None,
    model: Annotated[Path, typer.Option(exists=True, file_okay=False, help="A suite's folder.")] = BUNDLED,
    output: Annotated[Path | None, typer.Option(dir_okay=False, help="A JSON file for the results.")] = None,
    frontal_only: Annotated[
        bool, typer.Option("--frontal-only", help="Also draft from the frontal film alone, with no indication.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")] = False,
) -> None:
    """Measure a suite's clinical accuracy and faithfulness."""
    check_new_file(output, overwrite)
    studies = read_references(data, split)
    provenance = check_unseen(model, studies, allow_validation=split == Split.VALIDATION)
    report, impression = (load_pipeline(task, str(model)) for task in (REPORT_TASK, IMPRESSION_TASK))
    results: Json = {"format_version": RESULTS_FORMAT, "split": split.value, "provenance": provenance}
    results["weights"] = identities(load_model(model).parts)  # A card shows the figures only for these weights.
    results |= measure_accuracy(report, impression, studies, read_training_studies(data), frontal_only)
    for folder in labelled or ():
        check_unseen(model, films := load_prepared(folder)[split], allow_validation=split == Split.VALIDATION)
        results["hospitals"] |= measure_safety(report, list(films))
    if output:
        output.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    stdout.print(f"The {split} split. The model: {provenance}", end="\n\n")
    print_grids(benchmark_grids(results))


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        print_error(error)
        raise SystemExit(1) from None
