"""Where a model's files come from, and the token for sending them to the Hub."""

from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import get_token
from transformers import PreTrainedConfig

from cxr_report.clinical.errors import InputError

SUITE_TYPE = "cxr-report"
_HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


class ModelOrigin(NamedTuple):
    """What a model was loaded by: its name, and `hub_options`."""

    name: str
    options: dict[str, Any]

    def of_suite(self, part: str) -> "ModelOrigin":
        """The suite that a part was loaded out of, by the suite's name or by its own subfolder's."""
        folder = Path(self.name).resolve()
        name = str(folder.parent) if folder.is_dir() and folder.name == part else self.name
        return ModelOrigin(name, self.options | {"subfolder": ""})


def hub_options(options: dict[str, Any]) -> dict[str, Any]:
    """Those of `from_pretrained`'s options that say where files come from."""
    return {key: options[key] for key in _HUB_OPTIONS if options.get(key) not in (None, "")}


def saved_config(name: str | PathLike[str], options: dict[str, Any]) -> dict[str, Any]:
    return PreTrainedConfig.get_config_dict(name, **hub_options(options))[0]


def locate(part: str, name: str | PathLike[str], options: dict[str, Any]) -> dict[str, Any]:
    """`from_pretrained`'s options, pointed at the part's subfolder where `name` is a whole suite."""
    if options.get("subfolder") or (config := saved_config(name, options)).get("model_type") != SUITE_TYPE:
        return options
    if part not in config["parts"]:
        raise InputError(f"The suite {name} has no {part} model.")
    return options | {"subfolder": part}


def require_token(token: str | bool | None = None) -> str:
    """The given token, or the one that the user logged in with."""
    found = get_token() if token in (None, True) else token
    if not (found and isinstance(found, str)):
        raise InputError(
            "Uploading needs a Hugging Face token with write access. Run `hf auth login` or set HF_TOKEN. "
            "`cxr-report publish --folder DIR` needs none."
        )
    return found
