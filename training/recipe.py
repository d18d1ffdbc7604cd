"""Recipes: YAML files that name the stages to train and their settings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import ValidationError

from cxr_report.clinical.errors import InputError
from cxr_report.training.stages.classifier import StageSettings as ClassifierSettings
from cxr_report.training.stages.film_check import StageSettings as FilmCheckSettings
from cxr_report.training.stages.impression import StageSettings as ImpressionSettings
from cxr_report.training.stages.report import StageSettings as ReportSettings
from cxr_report.training.stages.triples import StageSettings as TriplesSettings
from cxr_report.training.task import Settings

RECIPES = Path(__file__).with_name("recipes")


class Stages(Settings):
    """In the order in which they run."""

    film_check: FilmCheckSettings | None = None
    classifier: ClassifierSettings | None = None
    triples: TriplesSettings | None = None
    report: ReportSettings | None = None
    impression: ImpressionSettings | None = None


class Recipe(Settings):
    stages: Stages
    seed: int = 0
    start_from: str | None = None
    """A suite's folder, or "bundled". Its parts are fine-tuned, and those with no stage here are copied."""
    half_precision_weights: bool = True
    mixed_precision: Literal["no", "fp16", "bf16"] | None = None
    """None leaves it to `accelerate launch`."""
    tracker: str | None = None
    """An Accelerate tracker, such as "tensorboard". It gets the validation figures and nothing else."""


def recipe_names() -> list[str]:
    return sorted(path.stem for path in RECIPES.glob("*.yaml"))


def load_recipe(name: str | Path, changes: Sequence[str] = ()) -> Recipe:
    """Read a bundled recipe or a YAML file, with `changes` such as `stages.report.masking=0`."""
    content = _read(str(name), seen=())
    for change in changes:
        path, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"The change {change!r} must read KEY=VALUE, as in seed=1.")
        update = _parse(value, f"The change {change!r}")
        for key in reversed(path.split(".")):
            update = {key: update}
        content = merged(content, update)
    try:
        return Recipe.model_validate(content)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"The recipe {name} is invalid at {'.'.join(map(str, first['loc']))}: {first['msg']}."
        ) from None


def merged(base: Any, update: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(update, dict)):
        return update
    return base | {key: merged(base.get(key), value) for key, value in update.items()}


def _read(name: str, seen: tuple[Path, ...]) -> dict[str, Any]:
    path = RECIPES / f"{name}.yaml" if name in recipe_names() else (seen[-1].parent if seen else Path()) / name
    if not path.is_file():
        raise InputError(f"{name} is neither a recipe file nor one of {', '.join(recipe_names())}.")
    if path.resolve() in seen:
        raise InputError(f"The recipe {name} extends itself.")
    content = _parse(path.read_bytes(), f"The recipe {name}")
    if not isinstance(content, dict):
        raise InputError(f"The recipe {name} has no `stages`.")
    parent = content.pop("extends", None)
    return merged(_read(str(parent), (*seen, path.resolve())), content) if parent else content


def _parse(text: str | bytes, what: str) -> Any:
    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise InputError(f"{what} is not valid YAML: {' '.join(str(error).split())}") from None
