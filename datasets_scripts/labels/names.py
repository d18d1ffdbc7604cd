"""Other people's names for labels."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

import yaml

from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon

_NAMES = yaml.safe_load(Path(__file__).with_name("names.yaml").read_text(encoding="utf-8"))
NIH_LABELS: frozenset[str] = frozenset(filter(None, _NAMES["nih"].values()))


@lru_cache(maxsize=1024)
def spelt(name: str) -> str:
    """Only the letters and digits: "Pleural_Thickening" and "PleuralThickening" are one name."""
    return re.sub(r"[\W_]", "", name.casefold())


@cache
def _labels() -> dict[str, str | None]:
    names = _NAMES["other"] | _NAMES["nih"] | {label: label for label in default_lexicon().labels}
    return {spelt(name): label for name, label in names.items()}


def label_named(name: str) -> str | None:
    """The label for a name such as "Pleural_Thickening" or "Lung Opacity", if there is one."""
    return _labels().get(spelt(name))


def is_known(name: str) -> bool:
    return spelt(name) in _labels()


def listed_names(cell: str) -> list[str]:
    """The names in a cell such as "Effusion|Mass", or a list of them as JSON or pandas writes it."""
    return [name for part in re.split(r"[|;,\n]", cell) if (name := part.strip(" []'\""))]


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
