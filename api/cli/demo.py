"""`cxr-report demo`: the Report, Impression and Annotate apps in a browser."""

from cxr_report.cli.inputs import Host, Port
from cxr_report.cli.models import Adapters, Model
from cxr_report.modeling.common.loading import load_model


def demo(model: Model = None, adapters: Adapters = None, host: Host = "127.0.0.1", port: Port = None) -> None:
    """Serve the Report, Impression and Annotate apps until Ctrl-C."""
    from cxr_report.spaces.demo import build
    from cxr_report.spaces.serving import launch

    launch(build(load_model(model), adapters or ()), host, port)
