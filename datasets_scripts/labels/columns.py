"""Label columns of a user's table: one list in NIH's style, or a column for each label in CheXpert's."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cxr_report.clinical.errors import InputError, tell
from cxr_report.clinical.labels import CHEXPERT_LABELS
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.labels.names import is_known, label_named, listed_labels, listed_names, spelt
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.grouping import CHEXPERT_PATH

_LISTS = ("findinglabels", "findinglabel", "labels")
_VAGUE_LISTS = ("label", "finding", "class", "classname")
_ANSWERS = {
    **dict.fromkeys(("1", "yes", "y", "true"), True),
    **dict.fromkeys(("0", "no", "n", "false"), False),
    **dict.fromkeys(("-1", ""), None),
}


def with_labels(studies: Sequence[Study], table: Path) -> list[Study]:
    """A list denies only the labels that some row names. An uncertain or blank cell leaves its label unknown.

    But CheXpert's labeller leaves a cell blank for what a report does not mention, so in its tables that is a denial.
    """
    headers = list(dict.fromkeys(name for study in studies for name in study.columns))
    listing = [name for name in headers if _is_list(name, studies)]
    lists = [listed_names("|".join(study.columns.get(name, "") for name in listing)) for study in studies]
    for study, names in zip(studies, lists, strict=True):
        if not all(map(is_known, names)):
            known = ", ".join(sorted(default_lexicon().labels))
            raise InputError(f"{table}: study {study.id} lists a finding that is neither NIH's nor one of {known}.")
    if read := [f'"{name}"' for name in headers if name in listing or label_named(name)]:
        tell(f"{table.name}: labels are read from {', '.join(read)}, and from no other column.")
    has_its_films = any(CHEXPERT_PATH.search(image) for study in studies for image in study.images)
    blank = "0" if has_its_films or set(map(label_named, headers)).issuperset(CHEXPERT_LABELS) else ""
    if blank:
        tell(f"{table.name}: this is a table of CheXpert's labeller, so a blank cell is read as absent.")
    considered = {label for names in lists for name in names if (label := label_named(name))}
    return [
        replace(study, labels=listed_labels(names, considered) | _answers(study, blank, table))
        for study, names in zip(studies, lists, strict=True)
    ]


def answer(cell: str, column: str, where: object) -> bool | None:
    """None is unknown. Where a study's rows differ, a finding on any of them counts."""
    parts = [
        re.sub(r"(?<=\d)[.,]0*(?:e\+00)?$", "", part) for part in cell.casefold().replace("\u2212", "-").split("|")
    ]
    if not all(part in _ANSWERS for part in parts):
        raise InputError(f"{where} has something other than 1, 0, -1 or a blank under `{column}`.")
    given = [_ANSWERS[part] for part in parts]
    return any(given) or (None if None in given else False)


def _is_list(header: str, studies: Sequence[Study]) -> bool:
    """A column with a vague header may hold anything, so it counts only where it mostly names labels."""
    if spelt(header) not in _VAGUE_LISTS:
        return spelt(header) in _LISTS
    names = [name for study in studies for name in listed_names(study.columns.get(header, ""))]
    return 2 * sum(map(is_known, names)) > len(names)


def _answers(study: Study, blank: str, table: Path) -> dict[str, bool]:
    cells: dict[str, list[bool | None]] = {}
    for name, cell in study.columns.items():
        if label := label_named(name):
            cells.setdefault(label, []).append(answer(cell or blank, name, f"{table}: study {study.id}"))
    # "Mass" and "Nodule" are one label, which is absent only if both are.
    labels = {label: any(given) for label, given in cells.items() if any(given) or None not in given}
    if labels.get("consolidation"):
        labels["lung opacity"] = True
    diseases = list(filter(default_lexicon().is_abnormal, cells))
    if any(map(labels.get, diseases)):
        return labels | {NO_FINDING: False}
    return dict.fromkeys(diseases, False) | labels if labels.get(NO_FINDING) else labels
