"""A model that a user names."""

from os import PathLike

from transformers import AutoModel, PreTrainedModel

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError


def load_model(model: str | PathLike[str] | None) -> PreTrainedModel:
    """A folder, a Hub id or the bundled model. The classes are the installed ones: no remote code runs."""
    try:
        return AutoModel.from_pretrained(model or BUNDLED, trust_remote_code=False)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot load the model {model}: {str(error).splitlines()[0]}") from None
