"""How every app is built and served: on this machine only, with no request to any other."""

import contextlib
import os
import signal
import sys
import time
from pathlib import Path

import gradio as gr
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

from cxr_report.clinical.errors import InputError
from cxr_report.spaces.common.guard import MAX_UPLOAD_MB, UPLOAD_LIFETIME_SECONDS, Guard

LOCAL_HOSTS = ("127.0.0.1", "localhost")
MAX_SESSIONS = 100
NOTICE = "For research and teaching. Not a medical device, and not for the care of patients."


def new_app(title: str) -> gr.Blocks:
    """An empty app. Use this in place of `gr.Blocks`, which reports to Gradio's servers as soon as it is made."""
    return gr.Blocks(title=title, analytics_enabled=False, delete_cache=(60, UPLOAD_LIFETIME_SECONDS))


def header(title: str, subtitle: str) -> None:
    """The page's heading and the research-use notice. Both texts are HTML, so never pass a user's text."""
    masthead = f'<header class="masthead"><h1>{title}</h1><p>{subtitle}</p><p class="notice">{NOTICE}</p></header>'
    gr.HTML(masthead, js_on_load=None, apply_default_css=False)


def theme() -> gr.Theme:
    return gr.themes.Base(
        primary_hue="sky",
        secondary_hue="sky",
        neutral_hue="slate",
        font=[gr.themes.Font(name) for name in ("Segoe UI", "Helvetica Neue", "Roboto", "Arial", "sans-serif")],
        font_mono=[gr.themes.Font(name) for name in ("Menlo", "Consolas", "monospace")],
    ).set(
        body_background_fill="*neutral_50",
        body_text_color_subdued="*neutral_600",
        body_text_color_subdued_dark="*neutral_300",
    )


def launch(app: gr.Blocks, host: str = "127.0.0.1", port: int | None = None, *, block: bool = True) -> str:
    """Serve an app from `new_app` and return its address. Gradio's environment variables cannot open it wider.

    Args:
        port: By default the first free one from 7860.
        block: Return only when the user interrupts the server. Otherwise stop it with `app.close()`.
    """
    if app.analytics_enabled:
        raise ValueError("Build the app with new_app(), which turns Gradio's analytics off.")
    # Without this check, a web page could read a local app by pointing a name of its own at 127.0.0.1.
    host_check = [Middleware(TrustedHostMiddleware, allowed_hosts=LOCAL_HOSTS)] if host in LOCAL_HOSTS else []
    try:
        _, address, _ = app.launch(
            server_name=host,
            server_port=port,
            share=False,
            ssr_mode=False,
            mcp_server=False,
            enable_monitoring=False,
            run_history=False,
            pwa=False,
            state_session_capacity=MAX_SESSIONS,
            max_file_size=f"{MAX_UPLOAD_MB}mb",
            app_kwargs={"middleware": [*host_check, Middleware(Guard, blocks=app)]},
            theme=theme(),
            css_paths=sorted(Path(__file__).parent.glob("*/style.css")),
            footer_links=[],
            inline=False,
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port or 'from 7860'}. Choose another with --port.") from error
    if block:
        print(f"Serving at {address} until Ctrl-C.", file=sys.stderr)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # Closing is what deletes the remaining uploads.
        with contextlib.suppress(KeyboardInterrupt):
            while True:
                time.sleep(1)
        app.close(verbose=False)
    return address


def launch_space(app: gr.Blocks) -> None:
    """Serve an app where Hugging Face says if this is a Space, and otherwise on this machine only."""
    if "SPACE_ID" in os.environ:
        launch(app, os.environ.get("GRADIO_SERVER_NAME", "0.0.0.0"), int(os.environ.get("GRADIO_SERVER_PORT", 7860)))
    else:
        launch(app)
