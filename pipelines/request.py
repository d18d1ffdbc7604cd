"""One study as a caller gives it, checked and read."""

from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from PIL import Image

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import contradictions, parse_triples, reconcile
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.imaging.dates import check_adult
from cxr_report.imaging.read import is_image
from cxr_report.imaging.study import FilmRecord, View, read_study
from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.pipelines.batched import refuse_misspelt

MAX_IMAGES = 16
MAX_TRIPLES = 200
_OPTIONAL_KEYS = ("indication", "triples", "ignore_tags")
_CALL_OPTIONS = ("strict", "heat_maps", "generate_kwargs")


@dataclass(frozen=True)
class Request:
    """Attributes:
    frontal: The main frontal film, which the heat maps cover.
    triples: The caller's own facts, to be written up in place of the extractor's.
    more_frontals: The study's other frontal films, in an order that does not depend on the caller's.
    films: What became of each image that was given.
    main_film: The position of `frontal` in `films`.
    """

    frontal: Image.Image
    lateral: Image.Image | None = None
    indication: str = ""
    triples: tuple[Triple, ...] | None = None
    more_frontals: tuple[Image.Image, ...] = ()
    films: tuple[FilmRecord, ...] = ()
    main_film: int = 0


def study_fields(study: Any) -> Mapping[str, Any]:
    """A study as a dict, which an image alone stands for."""
    return study if isinstance(study, Mapping) and not is_image(study) else {"images": study}


def read_request(study: Any, film_check: FilmCheck) -> Request:
    """Take an image, or a dict with `images` and perhaps `indication`, `triples` and `ignore_tags`."""
    if isinstance(study, Request):  # A caller that needs the films too has read them already.
        return study
    fields = study_fields(study)
    _check_keys(fields)
    images = _images(fields)
    indication = fields.get("indication") or ""
    if not isinstance(indication, str):
        raise InputError("The indication must be text.")
    check_text(indication, "The indication")
    # A row of prepared data holds the real report's triples, which a draft must not be made from.
    edited = None if "coded_triples" in fields else fields.get("triples")
    triples = None if edited is None else _edited_triples(edited)
    ignore_tags = fields.get("ignore_tags") or False
    if ignore_tags not in (True, False):
        raise InputError("ignore_tags must be True or False.")
    if not ignore_tags:
        _check_age(fields)

    films = read_study(images, film_check.judge, ignore_tags=ignore_tags)
    return Request(films.frontals[0], films.lateral, indication, triples, films.frontals[1:], films.records, films.main)


def _check_keys(fields: Mapping[str, Any]) -> None:
    """Refuse a key that was meant for us. A data set's other columns pass, since its rows are studies."""
    refuse_misspelt(fields, _OPTIONAL_KEYS)
    for key, value in fields.items():
        spelt = str(key).strip().lower()
        if spelt in _CALL_OPTIONS:
            raise InputError(f"Unknown key {key!r} in a study: it is an option of the call.")
        for_films = spelt in list(View) or (spelt[:1] == "i" and get_close_matches(spelt, ["images"], 1, cutoff=0.8))
        if for_films and key not in ("image", "images") and value is not None and not isinstance(value, int | float):
            raise InputError(f"Unknown key {key!r} in a study: give every film under 'images'.")


def _images(fields: Mapping[str, Any]) -> list[Any]:
    given = [fields[key] for key in ("images", "image") if fields.get(key) is not None]
    if len(given) > 1:
        raise InputError("The study has both 'image' and 'images'. Give every film under 'images'.")
    images: Any = given[0] if given else None
    if is_image(images):
        # A data set in NumPy or torch format stacks a row's films.
        images = list(images) if getattr(images, "ndim", 0) == 4 else [images]
    if not isinstance(images, list | tuple) or not images:
        raise InputError('A study needs an image: pass a path, bytes, a PIL image, an array or {"images": [...]}.')
    if len(images) > MAX_IMAGES:
        raise InputError(f"The study has {len(images)} images, and the limit is {MAX_IMAGES}.")
    return list(images)


def _check_age(fields: Mapping[str, Any]) -> None:
    """A table or data set may give the age that a PNG cannot."""
    columns = fields.get("columns") or {}
    if isinstance(columns, list):  # A row of prepared data.
        columns = {column["name"]: column["value"] for column in columns}
    check_adult({**columns, **fields})


def _edited_triples(rows: Any) -> tuple[Triple, ...]:
    """An added finding overrules a general "normal", and a weaker status listed before it, as a draft's denial is.

    Any other contradiction within one finding is for the caller to settle.
    """
    if isinstance(rows, list | tuple) and not 0 < len(rows) <= MAX_TRIPLES:
        raise InputError(f"Give between 1 and {MAX_TRIPLES} triples, or leave `triples` out.")
    triples = parse_triples(rows)
    for first, second in contradictions(triples):
        added = first.relation == Relation.STATUS and triples.index(first) < triples.index(second)
        if not added and second.subject in (first.head, first.tail):
            raise InputError(f"The triples contradict each other: remove `{' '.join(first)}` or `{' '.join(second)}`.")
    return reconcile(triples)
