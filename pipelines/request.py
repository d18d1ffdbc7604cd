"""One study as a caller gives it, checked and read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import Fact
from cxr_report.clinical.given import parse_triples, prior_facts
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.clinical.triples import contradictions, reconcile
from cxr_report.imaging.dates import check_adult
from cxr_report.imaging.read import is_image
from cxr_report.imaging.study import FilmRecord, Region, View, read_study
from cxr_report.modeling.film_check.modeling import FilmCheck
from cxr_report.pipelines.batched import refuse_misspelt
from cxr_report.pipelines.classifiers import Observations, read_observations

MAX_IMAGES = 16
MAX_TRIPLES = 200
_OPTIONAL_KEYS = ("indication", "triples", "observations", "prior", "ignore_tags")
_CALL_OPTIONS = ("strict", "heat_maps", "generate_kwargs", "thresholds", "threshold", "classifier", "style", "on_error")
_MEANT = {
    "observations": re.compile(r"prob(?:s|abilit(?:y|ies))|predictions?|preds|scores|logits"),
    "prior": re.compile(
        r"(?:priors?|previous|earlier|old)(?:[ _-]?(?:images?|films?|reports?|stud(?:y|ies)|drafts?|text|findings))?"
    ),
}
"""Other names that a caller may guess for our keys."""


class Frontal(NamedTuple):
    """Attributes:
    position: Where it stands among the study's images.
    mirrored: Whether the patient's left is on the picture's left. None where the tags and the anatomy disagree.
    """

    picture: Image.Image
    position: int = 0
    mirrored: bool | None = False

    @property
    def usual(self) -> Image.Image:
        """The picture the usual way round, as the models take it."""
        return ImageOps.mirror(self.picture) if self.mirrored else self.picture


@dataclass(frozen=True)
class Request:
    """Attributes:
    frontals: The main one first, in an order that does not depend on the caller's. None are needed with `observations`.
    triples: The caller's own facts, to be written up in place of the classifier's.
    prior: The facts of the earlier report.
    regions: Those that some frontal film shows.
    films: What became of each image that was given.
    """

    frontals: tuple[Frontal, ...] = ()
    lateral: Image.Image | None = None
    indication: str = ""
    triples: tuple[Triple, ...] | None = None
    observations: Observations | None = None
    prior: tuple[Fact, ...] = ()
    regions: frozenset[Region] = frozenset(Region)
    films: tuple[FilmRecord, ...] = ()

    @property
    def main_film(self) -> Image.Image | None:
        return self.frontals[0].usual if self.frontals else None


def study_fields(study: Any) -> Mapping[str, Any]:
    """A study as a dict, which an image alone stands for."""
    return study if isinstance(study, Mapping) and not is_image(study) else {"images": study}


def read_request(study: Any, film_check: FilmCheck) -> Request:
    """Take an image, or a dict with `images` and perhaps the keys of `_OPTIONAL_KEYS`."""
    if isinstance(study, Request):  # A caller that needs the films too has read them already.
        return study
    fields = study_fields(study)
    _check_keys(fields)
    given = fields.get("observations")
    observations = None if given is None else read_observations(given)
    images = _images(fields, needed=observations is None)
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
    prior = () if fields.get("prior") in (None, "") else tuple(prior_facts(fields["prior"]))
    request = Request(indication=indication, triples=triples, observations=observations, prior=prior)
    if not images:
        return request

    films = read_study(images, film_check.judge, views=_views(fields, len(images)), ignore_tags=ignore_tags)
    frontals = tuple(
        Frontal(film.picture, at, _mirrored(films.records[at].mirrored, film.mirrored))
        for at, film in zip(films.positions, films.judged, strict=True)
    )
    regions = frozenset[Region]().union(*(film.regions for film in films.judged))
    return replace(request, frontals=frontals, lateral=films.lateral, regions=regions, films=films.records)


def _mirrored(tagged: bool | None, seen: bool | None) -> bool | None:
    """A film is the usual way round unless something says otherwise, and mirrored only if both tag and anatomy do."""
    return bool(tagged) if bool(tagged) == bool(seen) else None


def _check_keys(fields: Mapping[str, Any]) -> None:
    """Refuse a key that was meant for us. A data set's other columns pass, since its rows are studies."""
    refuse_misspelt(fields, _OPTIONAL_KEYS)
    for key, value in fields.items():
        spelt = str(key).strip().lower()
        if spelt in _CALL_OPTIONS:
            raise InputError(f"Unknown key {key!r} in a study: it is an option of the call.")
        for meant, guesses in _MEANT.items():
            if key != meant and guesses.fullmatch(spelt):
                raise InputError(
                    f"Unknown key {key!r} in a study. Did you mean {meant!r}? See the reference for its form."
                )
        for_films = spelt in list(View) or (spelt[:1] == "i" and get_close_matches(spelt, ["images"], 1, cutoff=0.8))
        if for_films and key not in ("image", "images") and value is not None and not isinstance(value, int | float):
            raise InputError(f"Unknown key {key!r} in a study: give every film under 'images'.")


def _images(fields: Mapping[str, Any], needed: bool) -> list[Any]:
    given = [fields[key] for key in ("images", "image") if fields.get(key) is not None]
    if len(given) > 1:
        raise InputError("The study has both 'image' and 'images'. Give every film under 'images'.")
    images: Any = given[0] if given else None
    if is_image(images):
        # A data set in NumPy or torch format stacks a row's films.
        images = list(images) if getattr(images, "ndim", 0) == 4 else [images]
    if not needed and (images is None or images in ([], ())):
        return []
    if not isinstance(images, list | tuple) or not images:
        raise InputError('A study needs an image: pass a path, bytes, a PIL image, an array or {"images": [...]}.')
    if len(images) > MAX_IMAGES:
        raise InputError(f"The study has {len(images)} images, and the limit is {MAX_IMAGES}.")
    return list(images)


def _views(fields: Mapping[str, Any], images: int) -> list[str]:
    """What a table or data set calls each image's view. Without one for each, any image may be meant."""
    given = [np.array(fields[key], object) for key in ("views", "view") if fields.get(key) is not None]
    views = [str(view) for listed in given for view in listed.flat]
    return views if len(views) == images else [" ".join(views)] * images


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
