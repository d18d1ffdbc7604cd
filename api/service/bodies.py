"""What a request may hold, and its reading from JSON or a form. An image is always its content, never a path or URL."""

from base64 import b64decode
from typing import Annotated, Any, Literal, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel, BeforeValidator, Field, ValidationError
from pydantic_core import from_json

from cxr_report.clinical.errors import InputError

JSON, FORM = "application/json", "multipart/form-data"
_CALL_OPTIONS = {"strict", "heat_maps", "thresholds"}


def _content(image: Any) -> bytes:
    try:
        return image if isinstance(image, bytes) else b64decode("".join(str.split(image)), validate=True)
    except (TypeError, ValueError):
        raise ValueError("an image is an uploaded file, or base64 in JSON. No path or URL is read") from None


class _PipelineBody(BaseModel, extra="allow"):
    # Any JSON value but no bytes, so that a film under another name is refused and not passed over.
    __pydantic_extra__: dict[str, str | bool | int | float | list[Any] | dict[str, Any] | None]

    columns: dict[str, str | int | float | None] | None = Field(None, description="The study's row of a table.")


class DraftBody(_PipelineBody):
    """One study. Any other key, such as `observations` or `prior`, goes to the pipeline with it."""

    images: list[Annotated[bytes, BeforeValidator(_content)]] = Field([], description="Files, or base64 in JSON.")
    indication: str | None = None
    ignore_tags: bool = False
    format: Literal["json", "dicom-sr", "fhir"] = "json"
    strict: bool | None = None
    heat_maps: bool | None = None
    thresholds: dict[str, float | tuple[float, float]] | None = None

    def study(self) -> dict[str, Any]:
        if "image" in self.model_fields_set:  # The pipeline would take it for a path.
            raise InputError("Give every film under `images`.")
        # `images` is there even when it is empty, as the pipeline takes a dict with only a `path` for an image.
        return self.model_dump(exclude={"format", *_CALL_OPTIONS}) | {"images": self.images or None}

    def options(self) -> dict[str, Any]:
        return self.model_dump(include=_CALL_OPTIONS, exclude_none=True)


class ImpressionBody(_PipelineBody):
    """Any other key, such as the `modality` that chooses an adapter, goes to the pipeline."""

    findings: str = Field(description="The findings, or a whole report.")
    background: str = ""
    strict: bool = True


class AnnotateBody(BaseModel, extra="forbid"):
    text: str = Field(description="A report, or its findings.")


class AuditBody(BaseModel, extra="forbid"):
    findings: str
    impression: str


Body = TypeVar("Body", bound=BaseModel)


async def read_body(request: Request, kind: type[Body]) -> Body:
    """The fields of the body and the query string together. A refusal names the field, and never quotes its value."""
    fields: list[tuple[str, str | bytes]] = list(request.query_params.multi_items())
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    given: dict[str, Any] = {}
    if media_type == JSON:
        try:
            given = from_json(await request.body(), allow_inf_nan=False, cache_strings=False)
        except ValueError as error:
            raise HTTPException(400, f"The body is not JSON: {error}.") from None
        if not isinstance(given, dict):
            raise InputError("The body must be one JSON object.")
    elif media_type == FORM:
        async with request.form() as form:
            fields += [
                (name, part if isinstance(part, str) else await part.read()) for name, part in form.multi_items()
            ]
    else:
        raise HTTPException(415, f"Send the body as {JSON} or {FORM}, and say so in Content-Type.")
    for name, value in fields:
        if name == "images" and media_type == FORM:
            given.setdefault(name, []).append(value)
        elif name in given:
            raise InputError(f"{name}: it is given twice.")
        else:
            given[name] = value
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['loc'][0]}: {fault['msg'].removeprefix('Value error, ')}.") from None


def documented(kind: type[BaseModel]) -> dict[str, Any]:
    """The body's entry in OpenAPI. FastAPI would read a body that it knew of before checking the token or the queue."""
    schema = {"schema": kind.model_json_schema()}
    return {"requestBody": {"required": True, "content": {JSON: schema, FORM: schema}}}
