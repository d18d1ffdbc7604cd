"""A page of an app: a Gradio component whose state is in the browser, and whose server only answers questions.

Gradio's own events cannot keep a screen true. They drop a trigger while another runs, show a late reply over newer
input, and reload the page after a network cut. Here only the reply to the latest question is shown, and since no
answer depends on an earlier one, a question that was cut off is simply asked again.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from importlib.resources import files
from typing import Any
from weakref import WeakKeyDictionary

import gradio as gr
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool

from cxr_report.clinical.errors import InputError

Reply = dict[str, Any]
"""For a page's script: `html` to show, or an `error`."""


_TURNS: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


class ReportForm(BaseModel):
    """What the form of the Impression and Annotate pages sends."""

    report: str
    adapter: str = ""

    def text(self) -> str:
        """The whole report as it was pasted, for the same call that Python and the commands make."""
        if not self.report.strip():
            raise InputError("Paste a report first, or try the example.")
        return self.report


class Page(ABC):
    """Adds itself to the app that is being built.

    Args:
        html: The page as it starts.
        script: The file in `spaces/` that runs it, after page.js.
    """

    def __init__(self, html: str, script: str = "common/form.js") -> None:
        async def ask(question: Any, request: gr.Request) -> Reply:
            try:
                return await self.answer(question, request)
            except InputError as error:
                return {"error": str(error)}
            except ValidationError:  # Its message quotes the question, which must not reach a log.
                return {"error": "The server did not understand this page. Reload it."}

        component = gr.HTML(html, js_on_load=None, apply_default_css=False, server_functions=[ask], elem_classes="page")
        sources = (files("cxr_report.spaces").joinpath(name).read_text("utf-8") for name in ("common/page.js", script))
        component.js_on_load = "\n".join([f"const COMPONENT = {component._id};", *sources])

    @abstractmethod
    async def answer(self, question: Any, request: gr.Request) -> Reply:
        """`question` is JSON from a browser, and is not to be trusted."""


async def in_turn(request: gr.Request, work: Callable[[], Reply]) -> Reply:
    """One call at a time on a server: the models share tokenizers, and each already uses every core.

    A question that its page took back while it waited is skipped.
    """
    async with _TURNS.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
        return {} if await request.is_disconnected() else await run_in_threadpool(work)
