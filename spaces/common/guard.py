"""What a visitor may send. Left alone, Gradio fetches any public URL that a request names, even for a textbox."""

import re
import shutil
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from tempfile import NamedTemporaryFile

import gradio as gr
from gradio.utils import get_upload_folder
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

MAX_UPLOAD_MB = 100
MAX_UPLOAD_FILES = 16
MAX_QUESTION_BYTES = 2**21
UPLOAD_LIFETIME_SECONDS = 600

_FORM_BYTES = 2**10  # What a form wraps around its file.
_API = "/gradio_api/"
_PLAIN_ROUTES = re.compile(r"info|app_id|startup-events")


class Guard:
    """Lets through the pages, their uploads and questions. The rest of Gradio's API reads, fetches or stores files."""

    def __init__(self, app: ASGIApp, blocks: gr.Blocks) -> None:
        self.app = app
        self.uploads: set[str] = blocks.upload_file_set  # Gradio deletes these as they age, and when it stops.
        self.checked = {
            "upload": RequestBodyLimitMiddleware(self._upload, MAX_UPLOAD_MB * 2**20 + _FORM_BYTES),
            "component_server": RequestBodyLimitMiddleware(app, MAX_QUESTION_BYTES),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, in_api, route = scope.get("path", "").partition(_API)
        if not in_api or _PLAIN_ROUTES.fullmatch(route):
            return await self.app(scope, receive, send)
        try:
            if route not in self.checked:
                raise HTTPException(403, "This app does not offer that.")
            with suppress(ClientDisconnect):
                await self.checked[route](scope, receive, send)
        except HTTPException as refusal:
            await JSONResponse({"error": refusal.detail}, refusal.status_code)(scope, receive, send)

    async def _upload(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with Request(scope, receive).form(max_files=MAX_UPLOAD_FILES) as form:
            files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
            paths = [await run_in_threadpool(_store, file) for file in files]
        self.uploads.update(paths)
        await JSONResponse(paths)(scope, receive, send)


def _store(file: UploadFile) -> str:
    """Gradio's own paths follow from the content and the name. This one cannot be guessed, and names no patient."""
    Path(get_upload_folder()).mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(prefix=token_hex(16), dir=get_upload_folder(), delete=False) as stored:
        shutil.copyfileobj(file.file, stored)
    return stored.name
