"""Which split a study belongs to, and how to recognise a study that a model has trained on."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_rows

SPLITS = ("train", "validation", "test")
BY_HASH = "a hash of the patient"
SPELLINGS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def _digest(*parts: object) -> bytes:
    return hashlib.blake2b(json.dumps(parts).encode(), digest_size=8).digest()


def patient_of(study: Study) -> str:
    """A study that names no patient counts as a patient of its own."""
    return study.patient_id or study.id


def hashed_split(patient: str, validation: float = 0.1, test: float = 0.1, seed: int = 0) -> str:
    """A patient's split. It depends on no other patient, so adding studies moves nobody."""
    position = int.from_bytes(_digest(seed, patient)) / 2**64
    return "test" if position < test else "validation" if position < test + validation else "train"


def split_by_patient(
    studies: Iterable[Study], validation: float = 0.1, test: float = 0.1, seed: int = 0
) -> dict[str, list[Study]]:
    """Share studies out by `hashed_split`. The shares are approximate, so a small table may leave a split empty."""
    splits: dict[str, list[Study]] = {split: [] for split in SPLITS}
    for study in studies:
        splits[hashed_split(patient_of(study), validation, test, seed)].append(study)
    return splits


def study_fingerprint(study: Study) -> str:
    """A one-way hash of a study's ids and words, the same however the text is spaced, cased or punctuated.

    Neither part would do alone: many tables have an id "1", and many studies share one normal text.
    """
    sections = (study.indication, study.findings, study.impression)
    return _digest(study.id, patient_of(study), *(re.findall(r"\w+", text.casefold()) for text in sections)).hex()


def check_splits_agree(splits: Mapping[str, Iterable[Study]]) -> None:
    """Refuse a study that two collections have in different splits.

    Ids alone do not tell, since many tables have a "1". It is known by its id and report together, or by a film.
    """
    alike: dict[object, list[tuple[str, Study, str]]] = defaultdict(list)
    for split, studies in splits.items():
        for study in studies:
            if study.findings or study.impression:
                alike[study_fingerprint(study)].append((split, study, ""))
            for image in filter(Path.is_file, map(Path, study.images)):
                alike[image.name, image.stat().st_size].append((split, study, str(image)))
    for group in alike.values():
        if len({split for split, _, _ in group}) == 1 or len({study.collection for _, study, _ in group}) == 1:
            continue
        # Only now are files read, as two scanners may write an IM0001 of the same size.
        seen: dict[bytes, tuple[str, Study]] = {}
        for split, study, film in group:
            content = hashlib.sha256(Path(film).read_bytes()).digest() if film else b""
            other_split, other = seen.setdefault(content, (split, study))
            if other_split != split and other.collection != study.collection:
                raise InputError(
                    f"Study {other.id} in the {other_split} split of {other.collection} is also study {study.id} "
                    f"in the {split} split of {study.collection}. Give it one split in both, or leave it out of one."
                )


def split_named(name: str, where: object) -> str:
    """Our name for a split as a file spells it."""
    try:
        return SPELLINGS[name.strip().casefold()]
    except KeyError:
        raise InputError(f"{where} has a split that is not train, validation or test.") from None


def read_split_file(path: Path) -> dict[str, str]:
    """Each study's split, from a table of `study_id` and `split` or from R2Gen's annotation.json."""
    splits: dict[str, str] = {}
    entries = _r2gen_entries(path) if path.suffix.lower() == ".json" else read_pairs(path, "study_id", "split")
    for study_id, name in entries:
        split = split_named(name, f"{path}: study {study_id}")
        if splits.setdefault(study_id, split) != split:
            raise InputError(f"{path} puts study {study_id} in two splits.")
    return splits


def read_pairs(path: Path, key: str, value: str) -> Iterator[tuple[str, str]]:
    """Two columns of a table. A `key` of "study_id" may also be headed "Study ID" or "id"."""
    for row in read_rows(path):
        found = row.get(key) or row.get(key.replace("_", " ")) or row.get("id")
        if not found or value not in row:
            raise InputError(f"{path} needs `{key}` and `{value}` in every row.")
        yield found, row[value]


def _r2gen_entries(path: Path) -> list[tuple[str, str]]:
    """MIMIC-CXR's entries have a `study_id`. Open-i's have only an `id` such as CXR2384_IM-0942."""
    try:
        return [
            (str(entry.get("study_id") or entry["id"].partition("_")[0]), name)
            for name, entries in json.loads(path.read_bytes()).items()
            for entry in entries
        ]
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        raise InputError(f"{path} is not R2Gen's annotation.json, which lists train, val and test.") from error
