"""A repository to a folder or to the Hub."""

import tempfile
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

from huggingface_hub import HfApi
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import httpx

from cxr_report.clinical.errors import InputError
from cxr_report.model_cards.release import Release
from cxr_report.model_cards.repositories.export import CARD, ModelRepository
from cxr_report.modeling.common.base import PublishableModel
from cxr_report.modeling.common.hub import require_token
from cxr_report.training.adapters.base import new_folder

_STARTER_FILES = {".gitattributes", CARD}
"""What the Hub may put in a repository that it creates."""
_OUR_FILES = ["*.json", "*.safetensors", "*.whl"]


class Repository(Protocol):
    @property
    def repo_type(self) -> str: ...

    def write(self, folder: Path, repo_id: str | None = None) -> None:
        """Fill an empty folder. The card's snippet names `repo_id`."""


def export(repository: Repository, folder: str | PathLike[str]) -> None:
    """The folder must be new or empty, and is written whole or not at all."""
    with new_folder(folder) as unfinished:
        repository.write(unfinished)


def upload(
    repository: Repository,
    repo_id: str,
    *,
    private: bool | None = True,
    token: str | bool | None = None,
    overwrite: bool = False,
    commit_message: str | None = None,
    commit_description: str | None = None,
    create_pr: bool = False,
) -> str:
    """Returns the commit's address. Only `private=False` lets anything into a public repository."""
    api, kind = HfApi(token=require_token(token)), repository.repo_type
    try:
        repo_id = _open(api, repo_id, kind, private=private is not False, overwrite=overwrite or create_pr)
        with tempfile.TemporaryDirectory() as folder:
            repository.write(Path(folder), repo_id)
            return api.upload_folder(
                repo_id=repo_id,
                repo_type=kind,
                folder_path=folder,
                commit_message=commit_message or "Publish with cxr-report",
                commit_description=commit_description,
                create_pr=create_pr,
                delete_patterns=_OUR_FILES,  # An earlier release's parts or figures must not outlive it.
            ).commit_url
    except HFValidationError:
        raise InputError(f"{repo_id} is not a Hub id such as owner/name. To export to disk, use --folder.") from None
    except httpx.TransportError as error:
        raise ConnectionError(f"Cannot reach the Hub: {error}") from error


def push_model(model: PublishableModel, repo_id: str, **options: Any) -> str:
    """What every model's `push_to_hub` does."""
    require_token(options.get("token"))
    return upload(ModelRepository(Release.of(model)), repo_id, **options)


def _open(api: HfApi, repo_id: str, kind: str, private: bool, overwrite: bool) -> str:
    """Create the repository, or check the one that exists. Returns its full id."""
    sdk = "gradio" if kind == "space" else None
    repo_id = api.create_repo(repo_id, repo_type=kind, private=private, space_sdk=sdk, exist_ok=True).repo_id
    # `create_repo` leaves a repository that exists as it is, whatever `private` says.
    found: Any = api.repo_info(repo_id, repo_type=kind)
    if private and not found.private:
        raise InputError(f"{repo_id} exists and is public. Choose another id, or pass --public (private=False).")
    if not overwrite and {file.rfilename for file in found.siblings or ()} - _STARTER_FILES:
        raise InputError(f"{repo_id} already has files. Choose another id, or pass --overwrite (overwrite=True).")
    return repo_id
