"""What a visitor may send. Left alone, Gradio fetches any public URL that a request names, even for a textbox."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import gradio as gr
from gradio.utils import get_upload_folder
from gradio_client.utils import strip_invalid_filename_characters
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_UPLOAD_MB = 100
MAX_UPLOAD_FILES = 16
MAX_EVENT_BYTES = 2**21

_API = "/gradio_api/"
_PLAIN_ROUTES = re.compile(r"queue/data|heartbeat/[\w-]+|upload_progress|info|app_id|startup-events")


class Guard:
    """Lets through the page, uploads and queued events. The rest of Gradio's API reads, fetches or stores files."""

    def __init__(self, app: ASGIApp, blocks: gr.Blocks) -> None:
        self.app = app
        self.uploads: set[str] = blocks.upload_file_set  # Gradio deletes these as they age, and when it stops.
        self.checked = {
            "upload": RequestBodyLimitMiddleware(self._upload, MAX_UPLOAD_MB * 2**20),
            "queue/join": RequestBodyLimitMiddleware(self._event, MAX_EVENT_BYTES),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        _, in_api, route = scope.get("path", "").partition(_API)
        if not in_api or _PLAIN_ROUTES.fullmatch(route):
            return await self.app(scope, receive, send)
        try:
            if route not in self.checked:
                raise HTTPException(403, "This app does not offer that.")
            await self.checked[route](scope, receive, send)
        except HTTPException as refusal:
            await JSONResponse({"error": refusal.detail}, refusal.status_code)(scope, receive, send)

    async def _upload(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with Request(scope, receive).form(max_files=MAX_UPLOAD_FILES) as form:
            files = [file for file in form.getlist("files") if isinstance(file, UploadFile)]
            paths = [await run_in_threadpool(_store, file) for file in files]
        self.uploads.update(paths)
        await JSONResponse(paths)(scope, receive, send)

    async def _event(self, scope: Scope, receive: Receive, send: Send) -> None:
        body = await Request(scope, receive).body()
        try:
            json.loads(body, object_hook=self._check_file)
        except (ValueError, RecursionError):
            raise HTTPException(400, "The request is not JSON.") from None
        unread = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, replay, send)

    def _check_file(self, fields: dict[str, Any]) -> None:
        if "path" in fields and not (isinstance(fields["path"], str) and fields["path"] in self.uploads):
            raise HTTPException(403, "Only uploaded files are read: no URL, and no path on the server.")


def _store(file: UploadFile) -> str:
    """Gradio stores by content, so deleting one visitor's copy of a film would take another's. Each gets a folder."""
    Path(get_upload_folder()).mkdir(parents=True, exist_ok=True)
    name = strip_invalid_filename_characters(file.filename or "").lstrip(".") or "image"
    path = Path(mkdtemp(dir=get_upload_folder()), name)
    with path.open("wb") as stored:
        shutil.copyfileobj(file.file, stored)
    return str(path)


def delete_upload(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
        path.parent.rmdir()
