"""One study as a caller gives it, checked and read."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.facts import contradictions, parse_triples, reconcile
from cxr_report.clinical.limits import check_text
from cxr_report.clinical.schema import Relation, Triple
from cxr_report.imaging.files import film_name
from cxr_report.imaging.read import read_film
from cxr_report.modeling.film_check.modeling import FilmCheck

MAX_IMAGES = 16
MAX_TRIPLES = 200
IMAGE_TYPES = (str, os.PathLike, Image.Image, np.ndarray)


@dataclass(frozen=True)
class Request:
    """`triples` are the caller's own facts, to be written up in place of the extractor's."""

    frontal: Image.Image
    lateral: Image.Image | None = None
    indication: str = ""
    triples: tuple[Triple, ...] | None = None
    more_frontals: tuple[Image.Image, ...] = ()


def read_request(study: Any, film_check: FilmCheck) -> Request:
    """Take an image, or a dict with `images` and perhaps `indication` and `triples`."""
    fields = study if isinstance(study, Mapping) else {"images": study}
    images = fields.get("images", fields.get("image"))
    images = [images] if isinstance(images, IMAGE_TYPES) else images
    if not isinstance(images, list | tuple) or not images:
        raise InputError('A study needs an image: pass a path, a PIL image, an array or {"images": [...]}.')
    if len(images) > MAX_IMAGES:
        raise InputError(f"The study has {len(images)} images, and the limit is {MAX_IMAGES}.")
    indication = fields.get("indication") or ""
    if not isinstance(indication, str):
        raise InputError("The indication must be text.")
    check_text(indication, "The indication")
    # A row of prepared data holds the real report's triples, which a draft must not be made from.
    edited = None if "coded_triples" in fields else fields.get("triples")
    triples = None if edited is None else _edited_triples(edited)

    frontal, lateral = film_check.pick_views([read_film(image) for image in images], list(map(film_name, images)))
    return Request(frontal, lateral, indication, triples)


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
