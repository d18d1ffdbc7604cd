"""The arguments that choose a model, its loading, and its run over many studies."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cxr_report.datasets_scripts.study import Study

if TYPE_CHECKING:
    from cxr_report.bulk.runner import Job
    from cxr_report.pipelines.adapters.routing import AdaptablePipeline

Model = Annotated[
    str | None, typer.Option("--model", help="A trained folder or a Hub id. The bundled model without it.")
]
Strict = Annotated[bool, typer.Option("--strict/--no-strict", help="--no-strict gives the decoders' unchecked text.")]
Adapters = Annotated[
    list[str] | None,
    typer.Option(
        "--adapter", help="A folder that `adapt` wrote, or a Hub id. Repeat it to route a table's rows among several."
    ),
]


def load_pipeline(task: str, model: str | None, adapters: Sequence[str] | None = None) -> "AdaptablePipeline":
    """Loads torch, which takes seconds, so check the user's input first."""
    from cxr_report.pipelines import loading

    return loading.load_pipeline(task, model, adapters)


def pipeline_job(
    command: str,
    task: str,
    request: Callable[[Study], dict[str, Any]],
    columns: Sequence[str],
    *,
    model: str | None,
    adapters: Sequence[str] | None,
    strict: bool,
    batch_size: int,
    **call_options: bool,
) -> "Job":
    """A pipeline's run over many studies. `request` makes its input from a study."""
    from cxr_report.bulk.runner import Job, Process

    def load() -> Process:
        pipeline = load_pipeline(task, model, adapters)
        return lambda studies: pipeline(
            list(map(request, studies)), batch_size=len(studies), strict=strict, **call_options
        )

    options = {"model": model, "adapters": adapters, "strict": strict, **call_options}
    return Job(command, load, [*columns, "adapters"] if adapters else columns, options, batch_size)
