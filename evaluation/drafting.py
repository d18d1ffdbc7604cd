"""Runs a model over studies. A study that it refuses counts as an empty draft, so that refusing is never a gain."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.studies import given_dates

if TYPE_CHECKING:
    from cxr_report.evaluation.systems import System
    from cxr_report.pipelines.draft import Draft

Pipeline = Callable[..., Any]

BATCH_SIZE = 16


def report_request(study: Study) -> dict[str, Any]:
    fields = {"images": list(study.images), "indication": study.indication, "columns": study.columns}
    return fields | {"views": list(study.views)} | given_dates(study.columns)


def impression_request(study: Study) -> dict[str, Any]:
    background = study.indication or study.columns.get("background")
    return {"findings": study.findings, "background": background, "columns": study.columns}


def run_pipeline(pipeline: Pipeline, requests: Sequence[dict[str, Any]], title: str, **options: Any) -> list["Draft"]:
    """One draft for each request, with progress on standard error."""
    results = pipeline(iter(requests), batch_size=BATCH_SIZE, on_error="return", **options)
    drafts = list(tqdm(results, desc=title, total=len(requests), unit=" studies", disable=None))
    if drafts and all("error" in draft for draft in drafts):
        raise InputError(f"The model refused every study. The first: {drafts[0]['error']}")
    return drafts


def run_model(
    model: str,
    studies: Sequence[Study],
    *,
    adapters: Sequence[str] = (),
    allow_validation: bool = False,
    **options: Any,
) -> tuple["System", list[Study]]:
    """Draft the studies that have the model's input and a report to compare with, and return those studies too."""
    # Imported here, so that a command can build requests and refuse a wrong input before torch loads.
    from cxr_report.evaluation.provenance import check_unseen
    from cxr_report.evaluation.systems import System
    from cxr_report.pipelines.adapters.merging import adapter_folder
    from cxr_report.pipelines.loading import IMPRESSION_TASK, REPORT_TASK, load_pipeline, task_of

    task = task_of(model)
    if task == REPORT_TASK:
        needs, request = "an image and a report", report_request
        usable = [study for study in studies if study.images and (study.findings or study.impression)]
    else:
        needs, request = "findings and an impression", impression_request
        usable = [study for study in studies if study.findings and study.impression]
    if not usable:
        raise InputError(f"No study has {needs}, which this model needs to be scored.")
    learners = [("The model", Path(model)), *(("The adapter", Path(adapter_folder(name))) for name in adapters)]
    notes = [f"{role}: {check_unseen(folder, usable, allow_validation=allow_validation)}" for role, folder in learners]
    if len(usable) < len(studies):
        notes.append(f"{len(studies) - len(usable)} studies are left out: they do not have both {needs}.")

    drafts = run_pipeline(load_pipeline(task, model, adapters), list(map(request, usable)), "Drafting", **options)
    reports = {
        study.id: Study(
            study.id,
            findings="" if task == IMPRESSION_TASK else draft.get("findings", ""),
            impression=draft.get("impression", ""),
            columns={"error": draft["error"]} if "error" in draft else {},
        )
        for study, draft in zip(usable, drafts, strict=True)
    }
    name = " + ".join(Path(folder).resolve().name for folder in (model, *adapters))
    return System(name, reports, notes=notes), usable
