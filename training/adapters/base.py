"""The model that adapters are made for, and their merging into it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.saving import whole
from cxr_report.evaluation.provenance import record_studies
from cxr_report.modeling.common.loading import load_model
from cxr_report.modeling.suite.modeling import CxrReportModel
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Location, Part, adapter_folder, by_stage, load_adapter, parts_of


class Base:
    """A suite or one model of it, from a folder or Hub id. The bundled model by default."""

    def __init__(self, source: Location | None = None) -> None:
        self.source = str(source or BUNDLED)
        self.name = Path(self.source).resolve().name if Path(self.source).exists() else self.source
        self.model = load_model(self.source)
        self.parts = parts_of(self.model)

    def part(self, stage: Stage) -> Part:
        if stage not in self.parts:
            raise InputError(f"{self.source} holds no {stage} model.")
        return self.parts[stage]


def merge_adapters(adapters: Location | Sequence[Location], output: Location, *, model: Location | None = None) -> None:
    """Save `model` with these adapters, one a stage, merged in. The folder then loads as any trained model does."""
    folders = list(map(adapter_folder, [adapters] if isinstance(adapters, str | PathLike) else adapters))
    with new_folder(output) as folder:
        base = Base(model)
        merged = base.model
        for stage, part in by_stage([load_adapter(adapter, base.parts) for adapter in folders]).items():
            if isinstance(merged, CxrReportModel):
                setattr(merged, stage, part.model)
            else:
                merged = part.model
        merged.save_pretrained(folder)
        for learner in [Path(base.source), *folders]:
            record_studies(folder, (), (), base=learner)


@contextmanager
def new_folder(output: Location) -> Iterator[Path]:
    """A folder that becomes `output` whole or not at all. Its parent is scratch space."""
    target = Path(output).resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InputError(f"{output} exists and is not an empty folder. Choose another folder.")
    with whole(target) as folder:
        folder.mkdir()
        yield folder
        if target.exists():
            target.rmdir()  # Fails, and so replaces nothing, if it has been filled meanwhile.
