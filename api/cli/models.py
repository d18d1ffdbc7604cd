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
        "--adapter",
        help="A folder that `adapt` or `calibrate` wrote, or a Hub id. Repeat it to route rows among several.",
    ),
]
Classifier = Annotated[
    str | None,
    typer.Option("--classifier", help="A multi-label image classifier's folder or Hub id, in place of the model's."),
]
Style = Annotated[str | None, typer.Option("--style", help='A house style\'s YAML file, or "structured".')]


def load_pipeline(
    task: str, model: str | None, adapters: Sequence[str] | None = None, **options: Any
) -> "AdaptablePipeline":
    """Loads torch, which takes seconds, so check the user's input first."""
    from cxr_report.pipelines import loading

    return loading.load_pipeline(task, model, adapters, **options)


def pipeline_job(
    command: str,
    task: str,
    request: Callable[[Study], dict[str, Any]],
    columns: Sequence[str],
    *,
    model: str | None,
    adapters: Sequence[str] | None,
    batch_size: int,
    **options: Any,
) -> "Job":
    """A pipeline's run over many studies. `request` makes its input from a study."""
    from cxr_report.bulk.runner import Job, Process

    def load() -> Process:
        pipeline = load_pipeline(task, model, adapters, **options)
        pipeline([])  # Options that do not go together stop the run here, and do not fail every study.
        return lambda studies: pipeline(list(map(request, studies)), batch_size=len(studies))

    identity = {"model": model, "adapters": adapters, **options}
    return Job(command, load, [*columns, "adapters"] if adapters else columns, identity, batch_size)
