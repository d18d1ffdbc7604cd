"""Where a study's labels come from: our annotator, the data set's own codes, or a CheXpert or CheXbert table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import CHEXPERT_LABELS, labels_from, positive_labels
from cxr_report.clinical.lexicon import NO_FINDING, default_lexicon
from cxr_report.clinical.schema import POSITIVE, Status, Triple
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_rows
from cxr_report.evaluation.choices import Uncertain
from cxr_report.evaluation.intervals import Statistic
from cxr_report.evaluation.metrics.clinical import MEASURES, LabelCounts, triple_statistic
from cxr_report.evaluation.metrics.overlap import word_tokens

Labels = Mapping[str, Status]

_CHEXPERT_VALUES = {"1": Status.PRESENT, "0": Status.ABSENT, "-1": Status.UNCERTAIN}
_ID_COLUMNS = ("id", "study_id", "study id")
_TEXT_COLUMNS = ("reports", "report impression", "report")  # The first is CheXpert's, the second CheXbert's.


class TextFacts(NamedTuple):
    """What the annotator makes of a text."""

    labels: Labels
    triples: tuple[Triple, ...]


@lru_cache(maxsize=20_000)  # Reports repeat, and each is needed for labels and for triples.
def read_text(text: str) -> TextFacts:
    """An empty draft states nothing, not even "no finding"."""
    if not text.strip():
        return TextFacts({}, ())
    annotation = annotate(text)
    return TextFacts(annotation.labels, annotation.triples)


def triple_scores(predictions: Sequence[str], references: Sequence[str]) -> dict[str, Statistic]:
    """Precision, recall and F1 of the triples that the annotator reads in both texts."""
    ours, theirs = ([read_text(text).triples for text in texts] for texts in (predictions, references))
    return {f"triple_{measure}": triple_statistic(ours, theirs, measure) for measure in MEASURES}


@dataclass(frozen=True)
class Labeller:
    """A source of labels.

    Attributes:
        name: How a result names it.
        labels: The labels that it can give.
        read: From a study's id and text to its labels, or None for a study that was not labelled.
        as_published: Whether to score its labels exactly as given. If not, a consolidation is also a lung opacity.
    """

    name: str
    labels: tuple[str, ...]
    read: Callable[[str, str], Labels | None]
    as_published: bool = False

    def read_all(self, studies: Iterable[Study], texts: Iterable[str]) -> list[Labels | None]:
        return [self.read(study.id, text) for study, text in zip(studies, texts, strict=True)]

    def positives(self, labels: Labels, uncertain: Uncertain) -> set[str]:
        """The labels that count as positive where this source is the reference."""
        counted = {Status.PRESENT} if uncertain == Uncertain.NEGATIVE else POSITIVE
        stated = {label: status for label, status in labels.items() if status in counted}
        return set(stated) if self.as_published else positive_labels(stated)


def count_labels(
    predicted: Sequence[Labels | None],
    reference: Sequence[Labels | None],
    labellers: tuple[Labeller, Labeller],
    uncertain: Uncertain,
) -> LabelCounts:
    """Compare over the labels that both `labellers` give. A study with no reference labels adds no count."""
    ours, theirs = labellers
    stated, real = [], []
    for said, truth in zip(predicted, reference, strict=True):
        unsure = {label for label, status in (truth or {}).items() if status == Status.UNCERTAIN}
        ignored = unsure if uncertain == Uncertain.IGNORE else set()
        stated.append(set() if truth is None else theirs.positives(said or {}, uncertain) - ignored)
        real.append(theirs.positives(truth or {}, uncertain) - ignored)
    return LabelCounts(stated, real, [label for label in theirs.labels if label in ours.labels])


def annotator_labeller(labels: Iterable[str] = ()) -> Labeller:
    """Our annotator, for these labels, or else for all but `no finding`."""
    labels = tuple(labels or (label for label in default_lexicon().labels if label != NO_FINDING))
    return Labeller("cxr-report's annotator", labels, lambda _id, text: read_text(text).labels)


def codes_labeller(studies: Sequence[Study]) -> Labeller:
    """The data set's own codes, such as Open-i's MeSH tags. Only labels that they use in `studies` are scored."""
    coded = {study.id: labels_from(study.coded_triples) for study in studies if study.coded_triples is not None}
    if not coded:
        raise InputError("The references have no codes of their own. Those come with prepared Open-i or MIMIC-CXR.")
    used = set().union(*map(positive_labels, coded.values()))
    labels = tuple(label for label in annotator_labeller().labels if label in used)
    return Labeller("the data set's own codes", labels, lambda study_id, _text: coded.get(study_id))


def table_labeller(path: Path) -> Labeller:
    """A table of CheXpert's labels as 1, 0, -1 or blank, joined by id or, as the labellers write it, by text."""
    rows = list(read_rows(path))
    columns = {name.replace("_", " "): name for name in rows[0]}
    labels = tuple(label for label in CHEXPERT_LABELS if label in columns)
    key = next((name for name in (*_ID_COLUMNS, *_TEXT_COLUMNS) if name in rows[0]), None)
    if not labels or key is None:
        raise InputError(f"{path} needs columns named for CheXpert's labels, and one named id, study_id or Reports.")

    def key_of(study_id: str, text: str) -> str:
        return study_id if key in _ID_COLUMNS else " ".join(word_tokens(text))

    known: dict[str, Labels] = {}
    for row in rows:
        cells = {label: row.get(columns[label], "") for label in labels}
        found = {label: _chexpert_status(cell, label, path) for label, cell in cells.items() if cell}
        if known.setdefault(key_of(row.get(key, ""), row.get(key, "")), found) != found:
            raise InputError(f"{path} has two rows with the same {key} and different labels.")

    def read(study_id: str, text: str) -> Labels:
        if text and key_of(study_id, text) not in known:
            raise InputError(f"{path} has no labels for study {study_id}, looked up by the column {key}.")
        return known.get(key_of(study_id, text), {})

    return Labeller(f"the CheXpert-format table {path.name}", labels, read, as_published=True)


def _chexpert_status(cell: str, label: str, path: Path) -> Status:
    try:
        return _CHEXPERT_VALUES[cell.replace(",", ".").removesuffix(".0")]
    except KeyError:
        raise InputError(f"{path}: the column {label} must hold 1, 0, -1 or nothing.") from None
