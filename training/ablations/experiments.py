"""Train every variant of both papers over seeds, and write their tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

from accelerate import Accelerator

from cxr_report.clinical.errors import InputError, check_format_version
from cxr_report.clinical.saving import whole
from cxr_report.datasets_scripts.study import Study
from cxr_report.training import run
from cxr_report.training.ablations import scores
from cxr_report.training.ablations.scores import Splits, Trained
from cxr_report.training.ablations.tables import FORMAT_VERSION, Results, SeedScores, Tables, over_seeds
from cxr_report.training.loop import make_accelerator
from cxr_report.training.recipe import Recipe, Stages, load_recipe
from cxr_report.training.stage import Context
from cxr_report.training.stages.impression import paired_reports

Size = Literal["paper", "small"]
SMALL = Path(__file__).with_name("small.yaml")


@dataclass(frozen=True)
class Experiment:
    """One paper's experiments.

    Attributes:
        full_model: The recipe from which the variants differ.
        variants: The recipes to train, and the one stage of each that no other has trained.
        usable: Whether a study has what these models need. All variants get the same studies.
    """

    name: str
    full_model: str
    variants: Mapping[str, str]
    usable: Callable[[Study], bool]
    baselines: Callable[[Splits], Tables]
    rows: Callable[[Mapping[str, Trained], Splits], Tables]

    def recipe(self, variant: str, changes: Sequence[str]) -> Recipe:
        """The variant's one stage. `changes` do not reach what sets it apart from the full model."""
        stage = self.variants[variant]
        full, own = (getattr(load_recipe(name).stages, stage) for name in (self.full_model, variant))
        apart = {key: value for key, value in own if value != getattr(full, key)}
        changed = load_recipe(self.full_model, changes)
        settings = getattr(changed.stages, stage)
        if settings is None or changed.start_from:
            raise InputError("The ablations train every stage afresh, so --set can neither drop one nor start_from.")
        return changed.model_copy(update={"stages": Stages(**{stage: settings.model_copy(update=apart)})})


EXPERIMENTS = (
    Experiment(
        name="findings",
        full_model="paper-report",
        variants={
            "paper-triples": "triples",
            "paper-triples-no-indication": "triples",
            "paper-report": "report",
            "paper-report-no-mask": "report",
            "paper-report-no-image": "report",
            "paper-lower-bound": "report",
        },
        usable=lambda study: bool(study.findings and study.image("frontal")),
        baselines=scores.two_step_baselines,
        rows=scores.two_step_rows,
    ),
    Experiment(
        name="impressions",
        full_model="paper-impression",
        variants={"paper-impression": "impression", "paper-impression-no-bert": "impression"},
        usable=lambda study: bool(paired_reports([study])),
        baselines=scores.impression_baselines,
        rows=scores.impression_rows,
    ),
)


@dataclass(frozen=True)
class Plan:
    """An experiment with its recipes and its studies."""

    experiment: Experiment
    recipes: Mapping[str, Recipe]
    splits: Splits

    def scores(self, seed: int, output: Path, accelerator: Accelerator) -> Tables:
        """Train and score whatever an earlier call has not."""
        file = output / f"seed-{seed}" / f"{self.experiment.name}.json"
        if file.exists():
            stored = SeedScores.model_validate_json(file.read_bytes())
            check_format_version(stored.format_version, FORMAT_VERSION, str(file))
            return stored.tables
        features, scored = output / "features", list(chain(*scores.scored_studies(self.splits).values()))
        decoding = Context((), scored, output, accelerator=accelerator, feature_folder=features)
        models = {}
        for name, recipe in self.recipes.items():
            folder, stage = file.with_name(name), self.experiment.variants[name]
            if not (folder / "config.json").exists():
                seeded = recipe.model_copy(update={"seed": seed})
                run.train(seeded, self.splits["train"], self.splits["validation"], folder, feature_folder=features)
            models[name] = Trained(folder, stage, getattr(recipe.stages, stage), decoding)
        tables = self.experiment.rows(models, self.splits)
        _write(file, SeedScores(tables=tables).model_dump_json(), accelerator)
        return tables


def ablate(
    splits: Splits, output: Path, seeds: Sequence[int], size: Size = "paper", changes: Sequence[str] = ()
) -> Results:
    """Write `tables.md` and `tables.json`, anew after each seed. The same call resumes, and may add seeds.

    An experiment is left out where a split has no study for it, as with reports that have no films.
    One extractor feeds every generator of its seed, and the models stay in `seed-N/RECIPE`. Changes apply to every
    variant, but spare what sets it apart: `stages.report.masking=0.2` changes only the masked model.
    """
    sizing = [f"stages={SMALL.read_text(encoding='utf-8')}"] if size == "small" else []
    plans = _plans(splits, [*sizing, *changes])
    recipes = [recipe for plan in plans for recipe in plan.recipes.values()]
    accelerator = make_accelerator(mixed_precision=recipes[0].mixed_precision)
    with accelerator.main_process_first():
        run.claim(output, output / "run", recipes, chain(*splits.values()), accelerator.num_processes)

    runs = [plan.experiment.baselines(plan.splits) for plan in plans]
    studies = {plan.experiment.name: {name: len(split) for name, split in plan.splits.items()} for plan in plans}
    seeds = list(dict.fromkeys(seeds))
    for count, seed in enumerate(seeds, 1):
        runs += [plan.scores(seed, output, accelerator) for plan in plans]
        results = Results(
            size=size, changes=list(changes), seeds=seeds[:count], studies=studies, tables=over_seeds(runs)
        )
        _write(output / "tables.json", results.model_dump_json(indent=2), accelerator)
        _write(output / "tables.md", results.markdown(), accelerator)
    return results


def _plans(splits: Splits, changes: Sequence[str]) -> list[Plan]:
    recipes = [{name: experiment.recipe(name, changes) for name in experiment.variants} for experiment in EXPERIMENTS]
    viewed = {name: run.with_views(studies) for name, studies in splits.items()}
    plans = [
        Plan(experiment, own, {name: list(filter(experiment.usable, studies)) for name, studies in viewed.items()})
        for experiment, own in zip(EXPERIMENTS, recipes, strict=True)
    ]
    if not (possible := [plan for plan in plans if all(plan.splits.values())]):
        raise InputError(
            "The ablations need training, validation and test studies with findings and a frontal film or impression."
        )
    return possible


def _write(file: Path, text: str, accelerator: Accelerator) -> None:
    if accelerator.is_main_process:
        with whole(file) as new:
            new.write_text(text, encoding="utf-8")
