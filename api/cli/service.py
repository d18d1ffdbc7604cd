"""The commands that run until they are stopped: `demo`, `serve` and `watch`."""

import hashlib
import time
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from cxr_report.cli.inputs import Host, Port
from cxr_report.cli.models import Adapters, Classifier, Model, Style, load_pipeline
from cxr_report.clinical.errors import InputError
from cxr_report.imaging.sample import sample_path


def demo(model: Model = None, adapters: Adapters = None, host: Host = "127.0.0.1", port: Port = None) -> None:
    """Serve the Report, Impression and Annotate apps until Ctrl-C."""
    from cxr_report.spaces.demo import build
    from cxr_report.spaces.serving import launch

    launch(build(model, adapters or ()), host, port)


def serve(
    model: Model = None,
    adapters: Adapters = None,
    classifier: Classifier = None,
    style: Style = None,
    host: Annotated[str, typer.Option(help="Where to listen. Beyond this machine, it needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    token: Annotated[str, typer.Option(envvar="CXR_REPORT_TOKEN", help="The secret that clients must send.")] = "",
    batch_size: Annotated[int, typer.Option(min=1, help="The most requests that share a batch.")] = 16,
    queue_size: Annotated[int, typer.Option(min=1, help="The most requests in hand. Any more get 503.")] = 64,
) -> None:
    """Serve drafts, impressions, annotations and audits over HTTP until Ctrl-C."""
    import uvicorn

    from cxr_report.service.app import LOCAL_HOSTS, create_app

    if host not in LOCAL_HOSTS and not token.strip():
        raise InputError(f"To listen on {host}, set CXR_REPORT_TOKEN to a secret that clients must send.")
    drafting = _tried(load_pipeline("cxr-report", model, adapters, classifier=classifier, style=style), adapter=False)
    stages = (info.stage for info in drafting.adapters.values())
    for_impressions = [source for source, stage in zip(adapters or (), stages, strict=True) if stage == "impression"]
    writing = load_pipeline("radiology-impression", model, for_impressions, style=style)
    app = create_app(drafting, writing, token=token.strip(), batch_size=batch_size, queue_size=queue_size)
    uvicorn.run(app, host=host, port=port, access_log=False)  # A client may put a patient's data in the URL.


def watch(
    url: Annotated[str, typer.Argument(metavar="DICOMWEB_URL", help="Such as http://localhost:8042/dicom-web.")],
    since: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d", "%Y%m%d"], metavar="YYYY-MM-DD", help="Take all studies from this date on."),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Draft what is there, and stop.")] = False,
    quiet: Annotated[
        float, typer.Option("--quiet-seconds", min=0, help="How long a study's films must stay the same.")
    ] = 60,
    interval: Annotated[float, typer.Option(min=0.1, help="Seconds between searches.")] = 30,
    state: Annotated[Path | None, typer.Option(help="The file in which it keeps its place.")] = None,
    token: Annotated[str, typer.Option(envvar="CXR_REPORT_ARCHIVE_TOKEN", help="The archive's bearer token.")] = "",
    model: Model = None,
    adapters: Adapters = None,
    classifier: Classifier = None,
    style: Style = None,
) -> None:
    """Draft a DICOMweb archive's new chest studies, and store a DICOM SR of each in it."""
    from cxr_report.service.archive import Archive, ArchiveError
    from cxr_report.service.log import log
    from cxr_report.service.watcher import Watcher, open_state

    archive = Archive(url, token.strip())
    name = hashlib.sha256(archive.url.encode()).hexdigest()[:16]
    state = state or Path(typer.get_app_dir("cxr-report"), f"watch-{name}.sqlite")
    with open_state(state) as connection:
        watcher = Watcher(archive, connection, since and since.date(), quiet, interval)
        is_new = watcher.saved_since is None
        start = "that arrives from now on" if is_new else "that is new since it last ran"
        which = f"dated {since:%Y-%m-%d} or later" if since else start
        log(f"It will store an unverified draft report (DICOM SR) in {archive.url} for each chest study {which}.")
        log(f"It keeps its place in {state}.")
        if is_new or once:  # Before the model loads, so that "now" is now and a mistyped URL is told at once.
            watcher.search()
        draft = _tried(load_pipeline("cxr-report", model, adapters, classifier=classifier, style=style))
        while not once:
            try:
                watcher.search()
                watcher.work(draft)
            except ArchiveError as error:
                log(f"{error} Waiting for it.")
            time.sleep(interval)
        watcher.work(draft)
        time.sleep(quiet if watcher.unsettled else 0)
        watcher.work(draft)
        if watcher.unsettled:
            raise InputError(f"Studies that failed or are still arriving: {watcher.unsettled}. Run it again.")


def _tried(drafting: Any, **options: Any) -> Any:
    """Drafts the sample first, so that a model that cannot run stops the command and does not refuse every study."""
    drafting({"images": [sample_path()]}, **options)
    return drafting
