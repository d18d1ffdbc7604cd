"""Run a recipe's stages and put their models together as a suite."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from accelerate.utils import set_seed
from tqdm.auto import tqdm

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.provenance import record_studies
from cxr_report.imaging.read import read_film
from cxr_report.modeling.common.migration import part_files, suite_parts
from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.modeling.suite.configuration import PARTS
from cxr_report.modeling.suite.modeling import save_suite_files
from cxr_report.training.loop import make_accelerator
from cxr_report.training.recipe import Recipe
from cxr_report.training.stage import Context
from cxr_report.training.stages import classifier, film_check, impression, report, triples

STAGES: dict[str, Callable[[Any, Context], None]] = {
    "film_check": film_check.run,
    "classifier": classifier.run,
    "triples": triples.run,
    "report": report.run,
    "impression": impression.run,
}
FROM_FILMS_ALONE = ("film_check", "classifier")


def train(
    recipe: Recipe,
    train: Sequence[Study],
    validation: Sequence[Study],
    output: Path,
    feature_folder: Path | None = None,
) -> None:
    """Train into `output`, which `from_pretrained` and `pipeline` then take. The same call resumes a killed run."""
    stages = {name: settings for name, settings in recipe.stages if settings is not None}
    start_from = _start_from(recipe)
    if not (stages and train and validation):
        raise InputError("Training needs a recipe with a stage, and data with training and validation studies.")
    if not start_from and any(settings.optimisation.lora_rank for settings in stages.values()):
        raise InputError("LoRA changes a trained model, so `lora_rank` needs `start_from`.")

    accelerator = make_accelerator(
        mixed_precision=recipe.mixed_precision, log_with=recipe.tracker, project_dir=output / "logs"
    )
    context = Context(
        train, validation, output, recipe.seed, recipe.half_precision_weights, start_from, accelerator, feature_folder
    )
    with accelerator.main_process_first():
        claim(output, context.work / "run", [recipe], (*train, *validation), accelerator.num_processes)
    if stages.keys() - {"impression"}:
        context = replace(context, train=with_views(train), validation=with_views(validation))
    accelerator.init_trackers("cxr-report")
    for name, settings in stages.items():
        if not (done := context.work / f"{name}.done").exists():
            set_seed(recipe.seed)
            STAGES[name](settings, context if name in FROM_FILMS_ALONE else context.with_reports())
            done.touch()
    accelerator.wait_for_everyone()
    if accelerator.is_main_process:
        assemble(context)
        shutil.rmtree(context.work)
    for tracker in accelerator.trackers:
        tracker.finish()
    accelerator.wait_for_everyone()


def assemble(context: Context) -> None:
    """Complete the suite with the parts that it needs and did not train."""
    output, source = context.output, context.start_from or BUNDLED
    # The paper's two steps are completed with the bundled models, but not with a classifier, which would overrule them.
    drafts = (output / "triples").is_dir() and (output / "report").is_dir()
    for part in suite_parts(source, {}) if context.start_from else ("film_check", "impression") * drafts:
        if not (output / part).is_dir():
            with part_files(part, source, {}) as (folder, options):
                stored = Path(folder, options.get("subfolder", ""))
                copied = shutil.copytree(stored, context.work / part, dirs_exist_ok=True)
            shutil.copymode(output, copied)  # A temporary folder is for its owner alone.
            copied.rename(output / part)
    record_studies(output, context.train, context.validation, base=context.start_from)
    parts = [part for part in PARTS if (output / part).is_dir()]
    save_suite_files(parts, output)


def with_views(studies: Sequence[Study]) -> Sequence[Study]:
    """Name, with the bundled film check, the views that the data does not."""
    if all(all(study.views) for study in studies):
        return studies
    check = FilmCheck.from_pretrained(BUNDLED, subfolder="film_check")

    def views(study: Study) -> tuple[str, ...]:
        known = zip(study.images, study.views, strict=True)
        return tuple(view or str(check.views([read_film(path)])[0] or "other") for path, view in known)

    return [replace(study, views=views(study)) for study in tqdm(studies, desc="views", leave=False, disable=None)]


def _start_from(recipe: Recipe) -> Path | None:
    if recipe.start_from is None:
        return None
    folder = BUNDLED if recipe.start_from == "bundled" else Path(recipe.start_from)
    if not (folder / "config.json").is_file():
        raise InputError(f"start_from names {folder}, which is not a trained suite's folder.")
    return folder


def claim(output: Path, record: Path, recipes: Iterable[Recipe], studies: Iterable[Study], processes: int) -> None:
    """Go on only in an empty folder, or in one whose `record` shows that it holds this same run."""
    digest = hashlib.sha256("".join(recipe.model_dump_json(exclude={"tracker"}) for recipe in recipes).encode())
    for study in studies:
        digest.update(repr(study).encode())
    identity = f"{digest.hexdigest()} {processes}"
    if record.is_file():
        if record.read_text() != identity:
            raise InputError(
                f"{output} holds a run with another recipe, data or number of processes. "
                "Repeat that command to resume it, or choose another --output."
            )
    elif output.exists() and any(output.iterdir()):
        raise InputError(f"{output} is not empty. Choose another --output.")
    else:
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(identity)
