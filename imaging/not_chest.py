"""The words of `dicom/not_chest.yaml`, which rule a film out. Tables use them too, without loading pydicom."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.files import OVERRULE


@cache
def not_chest() -> dict[str, Any]:
    return yaml.safe_load((Path(__file__).parent / "dicom" / "not_chest.yaml").read_text(encoding="utf-8"))


def unknown_view(described: str) -> str | None:
    """The view that a description names, if it is one that the model has not learnt, such as "oblique"."""
    words = re.findall("[A-Z]+", described.upper())
    return next((view for view, names in not_chest()["views"].items() if set(names).intersection(words)), None)


def check_view(described: str, source: str) -> None:
    """Refuse a film of an `unknown_view`. `source` says in a word where the description is from."""
    if view := unknown_view(described):
        raise InputError(f"its {source} view is {view}, and the model knows PA, AP and lateral ones only. {OVERRULE}")
