"""`cxr-report publish`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from cxr_report.cli.models import Model
from cxr_report.cli.output import print_message, stdout
from cxr_report.clinical.errors import InputError

PartName = Literal["film_check", "classifier", "triples", "report", "impression"]
SpaceName = Literal["report", "impression", "annotate"]


def _instead(text: str) -> Any:
    return typer.Option(help=text, case_sensitive=False, rich_help_panel="In place of the whole suite")


def publish(
    repo_id: Annotated[str | None, typer.Argument(help="A Hub repository, as owner/name.")] = None,
    folder: Annotated[Path | None, typer.Option(help="Write to this new folder, and upload nothing.")] = None,
    model: Model = None,
    part: Annotated[PartName | None, _instead("One model of the suite.")] = None,
    adapter: Annotated[str | None, _instead("A folder that `adapt` wrote.")] = None,
    space: Annotated[SpaceName | None, _instead("One of the apps, as a Space.")] = None,
    public: Annotated[
        bool, typer.Option("--public", help="Let anyone download it. Weights can leak the reports that they learnt.")
    ] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the files of a Hub repository.")] = False,
) -> None:
    """Export a suite, one model, an adapter or a Space, with its card, to a folder or a private Hub repository."""
    if (repo_id is None) == (folder is None):
        raise InputError("Give either a repository id or --folder.")
    if sum(map(bool, (model or part, adapter, space))) > 1:
        raise InputError("Publish one thing at a time: a model (--model, --part), an --adapter or a --space.")
    if folder and (public or overwrite):
        raise InputError("--public and --overwrite are for a Hub repository. --folder takes a new folder.")

    from cxr_report.model_cards.release import Release
    from cxr_report.model_cards.repositories.export import AdapterRepository, ModelRepository
    from cxr_report.model_cards.repositories.publishing import Repository, export, upload
    from cxr_report.model_cards.repositories.space import SpaceRepository
    from cxr_report.modeling.common.hub import require_token
    from cxr_report.modeling.common.loading import load_model

    if repo_id is not None:
        require_token()
    repository: Repository
    if space:
        repository = SpaceRepository(space)
    elif adapter:
        repository = AdapterRepository(adapter)
    else:
        repository = ModelRepository(Release.of(load_model(model), part))
    if folder:
        export(repository, folder)
        print_message(f"Exported to {folder}.")
    elif repo_id is not None:
        stdout.print(upload(repository, repo_id, private=not public, overwrite=overwrite), soft_wrap=True)
