"""Label columns of a user's table: one list in NIH's style, or a column for each label in CheXpert's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.datasets_scripts.labels.names import is_known, label_named, listed_labels, listed_names
from cxr_report.datasets_scripts.study import Study

_LISTS = ("finding labels", "finding_labels", "finding label", "finding_label", "labels")
_ANSWERS = {
    **dict.fromkeys(("1", "1.0", "1,0", "yes", "y", "true"), True),
    **dict.fromkeys(("0", "0.0", "0,0", "no", "n", "false"), False),
    **dict.fromkeys(("-1", "-1.0", "-1,0", ""), None),
}


def with_labels(studies: Sequence[Study], table: object) -> list[Study]:
    """A list denies only the labels that some row names. An uncertain or blank cell leaves its label unknown."""
    lists = [listed_names(next((s.columns[name] for name in _LISTS if s.columns.get(name)), "")) for s in studies]
    for study, names in zip(studies, lists, strict=True):
        if not all(map(is_known, names)):
            known = ", ".join(sorted(default_lexicon().labels))
            raise InputError(f"{table}: study {study.id} lists a finding that is neither NIH's nor one of {known}.")
    considered = {label for names in lists for name in names if (label := label_named(name))}
    return [
        replace(study, labels=listed_labels(names, considered) | _answers(study.columns, f"{table}: study {study.id}"))
        for study, names in zip(studies, lists, strict=True)
    ]


def _answers(columns: Mapping[str, str], where: str) -> dict[str, bool]:
    cells: dict[str, list[bool | None]] = {}
    for name, cell in columns.items():
        if label := label_named(name):
            if cell.casefold() not in _ANSWERS:
                raise InputError(f"{where} has something other than 1, 0, -1 or a blank under `{name}`.")
            cells.setdefault(label, []).append(_ANSWERS[cell.casefold()])
    # "Mass" and "Nodule" are one label, which is absent only if both are.
    labels = {label: any(given) for label, given in cells.items() if any(given) or None not in given}
    if labels.get("consolidation"):
        labels["lung opacity"] = True
    diseases = list(filter(default_lexicon().is_abnormal, cells))
    if any(map(labels.get, diseases)):
        return labels | {NO_FINDING: False}
    return dict.fromkeys(diseases, False) | labels if labels.get(NO_FINDING) else labels
