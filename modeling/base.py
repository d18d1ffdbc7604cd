"""What every model's configuration and processor share."""

from typing import Any

from transformers import PreTrainedConfig, ProcessorMixin

from cxr_report.clinical.errors import check_format_version

CHECKPOINT_FORMAT = 1


class VersionedConfig(PreTrainedConfig):
    """A configuration that records its format and refuses one that this release does not know."""

    format_version: int = CHECKPOINT_FORMAT

    def __post_init__(self, **kwargs: Any) -> None:
        check_format_version(self.format_version, CHECKPOINT_FORMAT, "This checkpoint")
        super().__post_init__(**kwargs)


class JsonProcessor(ProcessorMixin):
    """A processor whose whole state is the arguments of its `__init__`.

    Keep each as a JSON value under the same name, and `save_pretrained` writes them to `processor_config.json`.
    """

    def __init__(self) -> None:
        super().__init__()

    def __repr__(self) -> str:
        # The default prints the whole vocabulary, which `from_pretrained` would log.
        return f"{type(self).__name__}()"
