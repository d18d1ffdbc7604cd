"""Score a suite on a prepared collection, with 95% bootstrap intervals and beside the baselines.

python benchmarks/accuracy.py --data data/openi --labelled data/nih --split validation --output results.json
"""

import json
from collections import defaultdict
from pathlib import Path
from typing import Annotated

import typer

from cxr_report.checkpoints import BUNDLED
from cxr_report.cli.evaluate import check_new_file
from cxr_report.cli.output import print_error, stdout
from cxr_report.cli.score_tables import print_grids
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING
from cxr_report.datasets_scripts.labels.columns import answer
from cxr_report.datasets_scripts.labels.names import is_known, listed_labels
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.evaluation.benchmark.safety import Reader
from cxr_report.evaluation.benchmark.suite import RESULTS_FORMAT, measure_accuracy, measure_safety
from cxr_report.evaluation.choices import Split
from cxr_report.evaluation.display import benchmark_grids
from cxr_report.evaluation.intervals import Json
from cxr_report.evaluation.provenance import check_unseen
from cxr_report.evaluation.systems import read_references, read_training_studies
from cxr_report.model_cards.identity import identities
from cxr_report.modeling.common.loading import load_model
from cxr_report.pipelines.loading import IMPRESSION_TASK, REPORT_TASK, load_pipeline

MAJORITY = {"4343882785", "4343883593", "4343883996"}
"""Of Nabulsi et al.'s five radiologists, those whose majority is the panel. Against it, they would score too well."""


def main(
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="What `cxr-report prepare` wrote.")],
    split: Annotated[Split, typer.Option(help="Compare attempts on validation. Score test for a finished model.")],
    labelled: Annotated[list[Path] | None, typer.Option(help="More prepared data, with labels and no reports.")] = None,
    readers: Annotated[
        Path | None, typer.Option(help="NIH's test_individual_readers.csv, to score radiologists on the same films.")
    ] = None,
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
    hospitals = [read_references(folder, split) for folder in labelled or ()]
    for films in hospitals:
        check_unseen(model, films, allow_validation=split == Split.VALIDATION)
    radiologists = read_readers(readers, [film for films in hospitals for film in films]) if readers else None
    report, impression = (load_pipeline(task, str(model)) for task in (REPORT_TASK, IMPRESSION_TASK))
    results: Json = {"format_version": RESULTS_FORMAT, "split": split.value, "provenance": provenance}
    results["weights"] = identities(load_model(model).parts)  # A card shows the figures only for these weights.
    results |= measure_accuracy(report, impression, studies, read_training_studies(data), frontal_only)
    for films in hospitals:
        results["hospitals"] |= measure_safety(report, films, radiologists)
    if output:
        output.write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    stdout.print(f"The {split} split. The model: {provenance}", end="\n\n")
    print_grids(benchmark_grids(results))


def read_readers(table: Path, studies: list[Study]) -> dict[str, Reader]:
    """The labels that each radiologist outside the panel gave. Each must have read all of the panel's films."""
    readers: defaultdict[str, dict[str, dict[str, bool]]] = defaultdict(dict)
    for row in read_rows(table):
        if not {"image id", "reader id", "abnormal"} <= row.keys():
            raise InputError(f"{table} needs the columns Image ID, Reader ID and Abnormal.")
        seen = [name for name in row if (is_known(name) or name == "abnormal") and answer(row[name], name, table)]
        if row["reader id"] not in MAJORITY:
            readers[f"radiologist_{row['reader id']}"][Path(row["image id"]).stem] = listed_labels(seen or [NO_FINDING])
    films = {study.id for study in studies if study.read_by_panel}
    if not films:
        raise InputError("--readers needs a --labelled folder with films that a panel read.")
    if not readers or not all(films <= reads.keys() for reads in readers.values()):
        raise InputError(f"{table} needs readers outside the panel, each of whom read all its {len(films)} films.")
    return dict(sorted(readers.items()))


if __name__ == "__main__":
    try:
        typer.run(main)
    except InputError as error:
        print_error(error)
        raise SystemExit(1) from None
