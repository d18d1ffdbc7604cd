"""The HTTP service. It holds a request only until it has answered, and logs nothing of it."""

import asyncio
from collections.abc import AsyncIterator, Callable
from importlib.metadata import version
from io import BytesIO
from secrets import compare_digest
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.security import APIKeyHeader, HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect

from cxr_report import annotate, audit_report, to_dicom_sr, to_fhir
from cxr_report.clinical.errors import InputError, describe
from cxr_report.service.batching import Batcher, Process
from cxr_report.service.bodies import AnnotateBody, AuditBody, DraftBody, ImpressionBody, documented, read_body
from cxr_report.service.log import log, without_its_message

MAX_BODY_MB = 100
UPLOAD_SECONDS = 120
LOCAL_HOSTS = ("127.0.0.1", "localhost")


def create_app(
    drafting: Process, writing: Process, *, token: str = "", batch_size: int = 16, queue_size: int = 64
) -> FastAPI:
    """The service over the "cxr-report" and "radiology-impression" pipelines.

    Args:
        token: What every POST must carry. Without one, only requests addressed to this machine are answered.
        queue_size: How many requests may be in hand, from their first byte to their answer. Any more get 503.
    """
    app = FastAPI(
        title="cxr-report",
        version=version("cxr-report"),
        description="Drafts chest X-ray reports. For research and teaching: not a medical device.",
        max_body_size=MAX_BODY_MB * 10**6,
        exception_handlers={HTTPException: _refusal},
        telemetry={"tracing": False, "logs": False, "operation_spans": False},  # These would record requests.
        redoc_url=None,
    )
    if not token:  # Or else a web page could use the service by pointing a name of its own at 127.0.0.1.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=LOCAL_HOSTS)
    run, places = Batcher(batch_size), asyncio.Semaphore(queue_size)

    async def take_place() -> AsyncIterator[None]:
        if places.locked():
            raise HTTPException(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})
        async with places:
            yield

    checks = [*([_token_check(token)] if token else []), take_place, _explain_errors]
    routes = APIRouter(dependencies=[Depends(check, scope="function") for check in checks])

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the models are loaded, however full the queue is."""
        return {"status": "ok", "version": app.version}

    @routes.post("/draft", openapi_extra=documented(DraftBody))
    async def draft(body: Annotated[DraftBody, _read(DraftBody)]) -> Response:
        """Draft one study. `format` chooses the pipeline's JSON, a DICOM Structured Report or a FHIR report."""
        result = await run(drafting, body.study(), **body.options())
        return JSONResponse(result) if body.format == "json" else await run.alone(_exported, result, body)

    @routes.post("/impression", openapi_extra=documented(ImpressionBody))
    async def impression(body: Annotated[ImpressionBody, _read(ImpressionBody)]) -> dict[str, Any]:
        """Write the impression of a report's findings."""
        return await run(writing, body.model_dump(exclude={"strict"}), strict=body.strict)

    @routes.post("/annotate", openapi_extra=documented(AnnotateBody))
    async def annotation(body: Annotated[AnnotateBody, _read(AnnotateBody)]) -> dict[str, Any]:
        """Read the triples and labels in a report's findings and impression."""
        return (await run.alone(annotate, body.text)).as_dict()

    @routes.post("/audit", openapi_extra=documented(AuditBody))
    async def audit(body: Annotated[AuditBody, _read(AuditBody)]) -> dict[str, Any]:
        """Flag where an impression disagrees with its findings."""
        return (await run.alone(audit_report, body.findings, body.impression)).as_dict()

    app.include_router(routes)
    return app


def _token_check(token: str) -> Callable[..., Any]:
    async def check(
        bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
        # A gateway in front, such as an Inference Endpoint's, needs `Authorization` for its own token.
        key: Annotated[str | None, Depends(APIKeyHeader(name="X-API-Key", auto_error=False))],
    ) -> None:
        if not compare_digest((key or (bearer.credentials if bearer else "")).encode(), token.encode()):
            raise HTTPException(401, "Send the token as `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})

    return check


def _read(kind: type[BaseModel]) -> Any:
    async def read(request: Request) -> BaseModel:
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):  # A client that stalls must give its place back.
                return await read_body(request, kind)
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, f"The body did not arrive within {UPLOAD_SECONDS} seconds.") from None

    return Depends(read)


async def _explain_errors() -> AsyncIterator[None]:
    """Gives every error a reply, since the server would log one that reached it, with a message that may quote text."""
    try:
        yield
    except HTTPException:
        raise
    except InputError as error:
        raise HTTPException(422, describe(error)) from None
    except Exception as error:
        log(f"A request failed. {without_its_message(error)}")
        raise HTTPException(500, f"Unexpected {type(error).__name__}.") from None


async def _refusal(request: Request, error: HTTPException) -> Response:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


def _exported(draft: dict[str, Any], body: DraftBody) -> Response:
    if body.format == "fhir":
        return JSONResponse(to_fhir(draft, body.images), media_type="application/fhir+json")
    to_dicom_sr(draft, body.images, indication=body.indication or "").save_as(file := BytesIO())
    return Response(file.getvalue(), media_type="application/dicom")
