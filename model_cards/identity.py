"""Which weights a model has, so that a card repeats only the figures and claims that are its own."""

import hashlib
import json
from functools import cache

from cxr_report.checkpoints import BUNDLED
from cxr_report.modeling.common.base import PartModel, PublishableModel
from cxr_report.modeling.suite.modeling import PART_MODELS, CxrReportModel
from cxr_report.pipelines.adapters.merging import fingerprint


def parts_of(model: PublishableModel) -> dict[str, PartModel]:
    return model.parts if isinstance(model, CxrReportModel) else {model.part: model}


def identities(parts: dict[str, PartModel]) -> dict[str, str]:
    """A hash of each part's weights and calibration. Either one changes what it writes."""
    return {
        name: hashlib.sha256(
            json.dumps([fingerprint(model), getattr(model.config, "calibration", None)], sort_keys=True).encode()
        ).hexdigest()
        for name, model in parts.items()
    }


def bundled_part(name: str) -> PartModel:
    return PART_MODELS[name].from_pretrained(BUNDLED)


@cache
def bundled_identity(name: str) -> str:
    return identities({name: bundled_part(name)})[name]
