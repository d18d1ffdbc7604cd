"""The images given for one study to the films that it is drafted from, with an account of every image."""

import math
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import partial
from itertools import combinations, zip_longest
from typing import Any, NamedTuple, TypedDict, TypeVar

from PIL import Image
from pydicom import Dataset

from cxr_report.clinical.errors import InputError
from cxr_report.imaging.dates import ADULT_AGE, ADULTS_ONLY, CHILD
from cxr_report.imaging.dicom.geometry import tagged_mirrored
from cxr_report.imaging.dicom.visit import Visit
from cxr_report.imaging.files import OVERRULE, film_name, reading
from cxr_report.imaging.not_chest import check_view
from cxr_report.imaging.read import FilmSource, dicom_header, read_film

Value = TypeVar("Value")

ONLY_LATERAL = "the study has no frontal view, only a lateral one. Add a PA or AP film."


class View(StrEnum):
    FRONTAL = "frontal"
    LATERAL = "lateral"


class Region(StrEnum):
    """A part of the chest that a frontal film may leave out. The sides are the patient's."""

    RIGHT_APEX = "right apex"
    LEFT_APEX = "left apex"
    RIGHT_BASE = "right base"
    LEFT_BASE = "left base"
    HEART = "heart"


class ChestFilm(NamedTuple):
    """A picture that is fit to read, and what its pixels show. The last three are told of frontal films only.

    Attributes:
        score: How typical of its view it is.
        child: Whether it looks like a child's.
        mirrored: True for the heart on the picture's left, False for the usual way round, None where it can't be told.
        regions: Those that are in the picture. A base includes its costophrenic angle.
    """

    picture: Image.Image
    view: View
    score: float
    child: bool = False
    mirrored: bool | None = None
    regions: frozenset[Region] = frozenset(Region)


Judge = Callable[[Image.Image], ChestFilm]
"""Raises an `InputError` with the reason for a picture that is not fit to read."""


class FilmEntry(TypedDict):
    """An entry of a draft's `films`."""

    name: str
    view: str | None
    used: bool
    reason: str | None


@dataclass(frozen=True)
class FilmRecord:
    """What became of one image.

    Attributes:
        view: None where it is no chest film that can be read.
        mirrored: What Patient Orientation claims: True for the patient's left on the picture's left, False for the
            usual way round, and None where there is no such tag. The tag is often wrong, so no film is flipped.
    """

    name: str
    view: View | None
    used: bool
    reason: str | None = None
    mirrored: bool | None = None

    def to_dict(self) -> FilmEntry:
        return {"name": self.name, "view": self.view and self.view.value, "used": self.used, "reason": self.reason}


@dataclass(frozen=True)
class StudyFilms:
    """Attributes:
    frontals: Every frontal film, the most typical first, whatever order they were given in.
    records: One for each image, in the order given.
    positions: Where each of `frontals` stands among the images.
    judged: What the pixels of each of `frontals` show.
    """

    frontals: tuple[Image.Image, ...]
    lateral: Image.Image | None
    records: tuple[FilmRecord, ...]
    positions: tuple[int, ...]
    judged: tuple[ChestFilm, ...] = ()

    @property
    def main(self) -> int:
        return self.positions[0]


def read_study(
    images: Sequence[FilmSource], judge: Judge, *, views: Sequence[str] = (), ignore_tags: bool = False
) -> StudyFilms:
    """Read every image, and set aside those that cannot be used.

    Args:
        views: What a table calls each image's view. It can rule a film out, as the film's own tags can.
        ignore_tags: Overrule `views`, the age, date, modality, body part and view in DICOM headers, and a film that
            looks like a child's. The pixels must still show a chest.

    Raises:
        InputError: A file is missing, the films are not one adult's on one day, or there is no usable frontal film.
    """
    names = [film_name(image, f"image {n}" if len(images) > 1 else "image") for n, image in enumerate(images, 1)]
    visits = [(name, visit) for name, image in zip(names, images, strict=True) if (visit := _tag(Visit.of, image))]
    _check_visits(visits, ignore_tags)

    def judged(image: FilmSource, view: str) -> ChestFilm:
        if not ignore_tags:
            check_view(view, "listed")
        return judge(read_film(image, ignore_tags=ignore_tags))

    films = [verdict(partial(judged, view=view), image) for image, view in zip_longest(images, views, fillvalue="")]
    study = choose_films(films, names)
    for at, film in zip(study.positions, study.judged, strict=True):
        if film.child and not ignore_tags:  # Whatever age the tags give, since anonymisers make up birth dates.
            raise InputError(f"{names[at]}: judged from its pixels, {CHILD}")
    claims = [_tag(tagged_mirrored, image) for image in images]
    records = (replace(record, mirrored=claim) for record, claim in zip(study.records, claims, strict=True))
    return replace(study, records=tuple(records))


def verdict(judge: Callable[[Any], ChestFilm], image: FilmSource) -> ChestFilm | str:
    """The image as a chest film, or the reason why it is none."""
    try:
        return judge(image)
    except InputError as error:
        return str(error).removeprefix(f"{film_name(image)}: ").removesuffix(".")


def choose_films(films: Sequence[ChestFilm | str], names: Sequence[str]) -> StudyFilms:
    """Every frontal film and the most typical lateral one. A text stands for an image that is unfit, and says why."""
    if not films:
        raise InputError("The study has no image.")
    fit = {at: film for at, film in enumerate(films) if isinstance(film, ChestFilm)}
    tied = len({film.score for film in fit.values()}) < len(fit)
    ranked = sorted(fit, key=lambda at: (-fit[at].score, zlib.crc32(fit[at].picture.tobytes()) if tied else 0))
    frontals, laterals = ([at for at in ranked if fit[at].view == view] for view in View)
    records = []
    for at, (name, film) in enumerate(zip(names, films, strict=True)):
        if isinstance(film, str):
            records.append(FilmRecord(name, None, False, film))
        elif at in laterals[1:]:
            records.append(FilmRecord(name, film.view, False, "only one lateral film is read, and another was used"))
        else:
            records.append(FilmRecord(name, film.view, True))
    if not frontals:
        raise InputError(_no_frontal(records))
    lateral = fit[laterals[0]].picture if laterals else None
    judged = tuple(fit[at] for at in frontals)
    return StudyFilms(tuple(film.picture for film in judged), lateral, tuple(records), tuple(frontals), judged)


def study_date(images: Sequence[FilmSource]) -> date | None:
    """The earliest date in the images' DICOM headers. No pixel is decoded, and an unreadable image has no say."""
    days = []
    for image in images:
        with suppress(InputError):
            if (visit := _tag(Visit.of, image)) and visit.day:
                days.append(visit.day)
    return min(days, default=None)


def is_one_study(images: Sequence[FilmSource]) -> bool:
    """Whether every image's DICOM tags name the same study of the same patient."""
    visits = [visit for image in images if (visit := _tag(Visit.of, image)) and visit.study_uid]
    return len(visits) == len(images) and all(
        one.study_uid == other.study_uid and not one.is_of_another_patient(other)
        for one, other in combinations(visits, 2)
    )


def _tag(read: Callable[[Dataset], Value], image: FilmSource) -> Value | None:
    """What `read` finds in an image's DICOM header, or None if it has none."""
    header = dicom_header(image)
    with reading(film_name(image)):
        return None if header is None else read(header)


def _check_visits(visits: Sequence[tuple[str, Visit]], ignore_tags: bool) -> None:
    for (name, visit), (other_name, other) in combinations(visits, 2):
        if visit.is_of_another_patient(other):
            raise InputError(f"{name} and {other_name} are of two patients, by their DICOM tags. Draft each apart.")
        if visit.is_of_another_day(other) and not ignore_tags:
            raise InputError(f"{name} and {other_name} are of two studies on different days. {OVERRULE}.")
    for name, visit in visits:
        if visit.age is not None and not (visit.age >= ADULT_AGE or ignore_tags):
            unread = f"its DICOM age or birth date cannot be read, {ADULTS_ONLY}"
            raise InputError(f"{name}: {unread if math.isnan(visit.age) else CHILD}")


def _no_frontal(records: Sequence[FilmRecord]) -> str:
    causes = [f"{record.name}: {record.reason}." for record in records if record.view is None]
    if laterals := ", ".join(record.name for record in records if record.view):
        causes.append(f"{laterals}: {ONLY_LATERAL}")
    return " ".join(causes)
