"""Other people's names for labels."""

import re
from collections.abc import Iterable
from pathlib import Path

import yaml

from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon

_NAMES = yaml.safe_load(Path(__file__).with_name("names.yaml").read_text(encoding="utf-8"))
NIH_LABELS: frozenset[str] = frozenset(filter(None, _NAMES["nih"].values()))


def _spelt(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def label_named(name: str) -> str | None:
    """The label for a name such as "Pleural_Thickening" or "Lung Opacity", if there is one."""
    name = _spelt(name)
    return name if name in default_lexicon().labels else _NAMES["nih"].get(name) or _NAMES["other"].get(name)


def is_known(name: str) -> bool:
    return label_named(name) is not None or _spelt(name) in _NAMES["nih"]


def listed_names(cell: str) -> list[str]:
    """The names in a cell such as "Effusion|Mass"."""
    return [name.strip() for name in re.split(r"[|;,]", cell) if name.strip()]


def listed_labels(names: Iterable[str], considered: Iterable[str] = NIH_LABELS) -> dict[str, bool]:
    """A list in NIH's style names what is there, so the other `considered` labels are not."""
    names = list(names)
    if not names:
        return {}
    named = set(map(label_named, names))
    labels = {label: label in named for label in sorted(filter(None, {*considered, *named}))}
    labels[NO_FINDING] = NO_FINDING in named
    if labels.get("consolidation") or named == {NO_FINDING}:
        labels["lung opacity"] = not labels[NO_FINDING]
    return labels
