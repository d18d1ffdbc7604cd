"""Configuration of the composite model."""

from cxr_report.modeling.common.base import VersionedConfig
from cxr_report.modeling.common.hub import SUITE_TYPE
from cxr_report.modeling.tokenization.special_tokens import END_ID, PAD_ID, START_ID

PARTS = ("film_check", "classifier", "triples", "report", "impression")
DRAFTING_PARTS = tuple(part for part in PARTS if part != "classifier")
"""The paper's suite drafts with no classifier."""


class CxrReportConfig(VersionedConfig):
    """`parts` names the subfolders. Each is an ordinary model folder, so it can be trained or loaded alone."""

    model_type = SUITE_TYPE

    parts: list[str] | tuple[str, ...] = PARTS
    is_encoder_decoder: bool = True
    pad_token_id: int = PAD_ID
    bos_token_id: int = START_ID
    eos_token_id: int = END_ID
