"""Three adapters on real data: to other modalities, to one reporting style, and to another hospital's films.

python benchmarks/adapt_demonstrations.py modality mtsamples/train.csv mtsamples/test.csv --output runs/modality
python benchmarks/adapt_demonstrations.py style prepared --split test --output runs/style
python benchmarks/adapt_demonstrations.py images prepared-nih --model openi-only --split test --output runs/images
"""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Annotated

import typer
from accelerate.utils import set_seed

from cxr_report.adaptation import adapt
from cxr_report.cli.models import Model, load_pipeline
from cxr_report.cli.output import stdout
from cxr_report.cli.score_tables import print_grids
from cxr_report.cli.training.adapt import NewFolder, show_adaptation
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.choices import Split
from cxr_report.evaluation.display import Grid, with_interval
from cxr_report.evaluation.drafting import impression_request, run_pipeline
from cxr_report.evaluation.intervals import Statistic, interval, paired_test
from cxr_report.evaluation.metrics.overlap import TextScores
from cxr_report.evaluation.provenance import check_unseen
from cxr_report.imaging.read import read_film
from cxr_report.pipelines.adapters.merging import extended
from cxr_report.pipelines.impression import ImpressionPipeline
from cxr_report.pipelines.loading import IMPRESSION_TASK
from cxr_report.training import run
from cxr_report.training.adapters.adapt import AdaptSettings, make_adapter
from cxr_report.training.adapters.base import Base, new_folder
from cxr_report.training.adapters.impression import ImpressionMethod
from cxr_report.training.adapters.method import Method
from cxr_report.training.adapters.report import ReportMethod
from cxr_report.training.adapters.studies import hold_out, read_table
from cxr_report.training.adapters.triples import ClassifierMethod
from cxr_report.training.loop import fit
from cxr_report.training.recipe import Recipe
from cxr_report.training.stage import Context

LEAD_WORDS = 30
FULL_LEARNING_RATE = 3e-3
TEMPLATE = ("heart size and pulmonary vascularity appear within", "lungs are free of focal airspace disease")
SMALL_BASE = {
    "use_image": False,
    "recombined": 1,
    "model": {"hidden_size": 96, "layers": 2, "heads": 4, "feed_forward_size": 192, "max_output_tokens": 100},
    "optimisation": {"epochs": 8, "learning_rate": 3e-3, "max_gradient_norm": 1, "validate_every": 8},
}
MIN_FILM_WIDTH = 256

Prepared = Annotated[Path, typer.Argument(help="Open-i as `cxr-report prepare` wrote it.")]
Mixed = Annotated[Path | None, typer.Option(help="More reports, of which those that the base refuses are scored.")]
Scored = Annotated[Split, typer.Option(help="Try settings on validation, and score test once.")]
app = typer.Typer(no_args_is_help=True, add_completion=False)


@app.command()
def modality(train: Path, test: Path, output: NewFolder, model: Model = None, mixed: Mixed = None) -> None:
    """Adapt the impression model to CT, MRI and ultrasound, beside full fine-tuning on the same patients."""
    with timed("The adapter"):
        result = adapt("impression", train, output, model=model)
    show_adaptation(result)

    method = ImpressionMethod(Base(model))
    splits = hold_out(
        method.usable(read_table(train, {}, ["impression", "report"])[0]),
        method.validation_share,
        method.test_share,
        seed=0,
    )
    set_seed(0)
    full = extended(method.part, result.info.model_copy(update={"selector": None}))
    with timed("Full fine-tuning"):
        task = method.task(full, Context(splits["train"], splits["validation"], output))
        fit(task, method.optimisation.model_copy(update={"learning_rate": FULL_LEARNING_RATE}), name="full")

    base, adapted = ImpressionPipeline(*method.part), load_pipeline(IMPRESSION_TASK, model, [str(output)])
    systems = {"Adapter": adapted, "Base": base}
    studies = method.usable(read_table(test, {}, ["impression", "report"])[0])
    check_unseen(output, studies)
    compare_impressions(test.name, studies, systems | {"Full fine-tuning": ImpressionPipeline(*full)})
    if mixed and (domain := base.worker.domain):
        studies = method.usable(read_table(mixed, {}, ["impression", "report"])[0])
        compare_impressions(mixed.name, [study for study in studies if domain.objection(study.findings)], systems)


def compare_impressions(title: str, studies: Sequence[Study], systems: Mapping[str, ImpressionPipeline]) -> None:
    requests = list(map(impression_request, studies))
    drafts = {name: run_pipeline(system, requests, name, strict=False) for name, system in systems.items()}
    drafts["Adapter, strict"] = run_pipeline(systems["Adapter"], requests, "Strict")
    texts = {name: [draft.get("impression", "") for draft in written] for name, written in drafts.items()}
    texts[f"First {LEAD_WORDS} words"] = [" ".join(study.findings.split()[:LEAD_WORDS]) for study in studies]
    references = [study.impression for study in studies]
    scores = {name: TextScores(ours, references, "impression").rouge_l for name, ours in texts.items()}
    rows = [
        [name, shown(score), with_interval(lead.value, lead.low, lead.high, "+")]
        for name, score in scores.items()
        for lead in [paired_test(scores["Adapter"], score)]
    ]
    refused = sum("error" in draft for draft in drafts["Adapter, strict"])
    caption = f"{len(studies)} reports. Strict mode refused {refused}, which score 0."
    print_grids([Grid(title, ["System", "ROUGE-L", "The adapter's lead"], rows, caption)])


@app.command()
def style(data: Prepared, split: Scored, output: NewFolder) -> None:
    """Train a small findings model without one template's reports, then adapt it to them."""

    def in_style(study: Study) -> bool:
        return any(phrase in study.findings.lower() for phrase in TEMPLATE)

    splits = three_splits(data, split)
    train, validation = ([study for study in splits[name] if not in_style(study)] for name in ("train", "validation"))
    with timed("The small base"):
        run.train(Recipe.model_validate({"stages": {"report": SMALL_BASE}}), train, validation, output / "base")
    cluster = {name: list(filter(in_style, studies)) for name, studies in splits.items()}
    adapt_on(ReportMethod(Base(output / "base")), cluster, output / "adapter")


@app.command()
def images(
    data: Annotated[Path, typer.Argument(help="NIH ChestX-ray14 as `cxr-report prepare` wrote it.")],
    split: Scored,
    output: NewFolder,
    model: Annotated[Path, typer.Option(help="A suite that has seen no NIH film.")],
    films: int = 500,
    epochs: int = 3,
) -> None:
    """Adapt the triple extractor to another hospital's labelled films."""
    splits = three_splits(data, split)
    large = [study for study in splits["train"] if read_film(study.images[0]).width >= MIN_FILM_WIDTH]
    adapt_on(ClassifierMethod(Base(model)), splits | {"train": Random(0).sample(large, films)}, output, epochs)


def three_splits(data: Path, scored: Split) -> dict[str, Sequence[Study]]:
    """To score validation, half of it stands in for test."""
    splits = load_prepared(data)
    if scored == Split.TEST:
        return splits
    validation = list(splits["validation"])
    return {"train": splits["train"], "validation": validation[::2], "test": validation[1::2]}


def adapt_on(method: Method, splits: Mapping[str, Sequence[Study]], output: Path, epochs: int | None = None) -> None:
    studies = [replace(study, columns={"split": name}) for name, members in splits.items() for study in members]
    with timed("The adapter"), new_folder(output) as folder:
        result = make_adapter(method, studies, folder, AdaptSettings(epochs=epochs), where={})
    show_adaptation(result)


def shown(score: Statistic) -> str:
    return with_interval(**vars(interval(score)))


@contextmanager
def timed(what: str) -> Iterator[None]:
    start = time.process_time()
    yield
    stdout.print(f"{what} took {time.process_time() - start:.0f} s of CPU.")


if __name__ == "__main__":
    app()
