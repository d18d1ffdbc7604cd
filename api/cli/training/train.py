"""`cxr-report train`."""

from pathlib import Path
from typing import Annotated

import typer

from cxr_report.cli.output import print_message


def train(
    recipe: Annotated[str, typer.Argument(help="A YAML file, or a built-in recipe such as bundled or finetune.")],
    data: Annotated[list[Path], typer.Option(help="A folder that `cxr-report prepare` wrote. Repeat it for several.")],
    output: Annotated[Path, typer.Option(help="A new folder. The same command resumes a killed run.")],
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the recipe, as in stages.report.masking=0."),
    ] = None,
) -> None:
    """Train or fine-tune the models of a recipe."""
    from cxr_report.datasets_scripts.prepared import load_together
    from cxr_report.training import run
    from cxr_report.training.recipe import load_recipe

    settings, splits = load_recipe(recipe, changes or ()), load_together(data)
    run.train(settings, splits["train"], splits["validation"], output)
    print_message(f"Saved the model in {output}.")
