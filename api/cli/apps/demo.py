"""`cxr-report demo`: the Report, Impression and Annotate apps in a browser."""

from cxr_report.cli.inputs import Host, Port
from cxr_report.cli.models import Adapters, Model


def demo(model: Model = None, adapters: Adapters = None, host: Host = "127.0.0.1", port: Port = None) -> None:
    """Serve the Report, Impression and Annotate apps until Ctrl-C."""
    from cxr_report.spaces.demo import build
    from cxr_report.spaces.serving import launch

    launch(build(model, adapters or ()), host, port)
