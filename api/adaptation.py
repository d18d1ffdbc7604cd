"""`cxr_report.adapt`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from cxr_report.clinical.errors import InputError
from cxr_report.pipelines.adapters.info import Stage
from cxr_report.pipelines.adapters.merging import Location
from cxr_report.training.adapters.base import Base, merge_adapters, new_folder

if TYPE_CHECKING:
    from cxr_report.training.adapters.adapt import Adaptation
    from cxr_report.training.adapters.studies import Where

__all__ = ["adapt", "merge_adapters"]


def adapt(
    stage: str,
    table: Location,
    output: Location,
    *,
    model: Location | None = None,
    where: "Where | None" = None,
    boxes: Location | None = None,
    **options: Any,
) -> "Adaptation":
    """Fit one model of a suite to a table of a site's own studies, and save the adapter in the new folder `output`.

    Example:
        >>> result = adapt("impression", "reports.xlsx", "ct", where={"modality": "CT"})
        >>> print(result.info.verdict)

    Args:
        stage: "impression", "report" or "classifier". "triples" is the classifier too, unless the base has none.
        model: The base's folder or Hub id. The bundled model by default.
        where: Use only the rows that have this value, or one of these values, in each column.
        boxes: For "classifier", a table of boxes around findings.
        options: `rank`, `epochs`, `learning_rate`, `batch_size` and `seed`. `calibrate_only=True` does what
            `cxr-report calibrate` does, and takes its `classifier` and `sensitivity`.
    """
    # Imported here, because every use of the package would otherwise wait for PEFT and the training code.
    from cxr_report.datasets_scripts.own_table import labelled
    from cxr_report.model_cards.cards import adapter_card
    from cxr_report.training.adapters.adapt import AdaptSettings, choose_method, make_adapter
    from cxr_report.training.adapters.calibration import make_calibration
    from cxr_report.training.adapters.studies import read_table, row_filter

    if stage not in list(Stage):
        raise InputError(f"The stage must be one of {', '.join(Stage)}.")
    from_films = stage in (Stage.CLASSIFIER, Stage.TRIPLES)
    if boxes and not from_films:
        raise InputError("Only the classifier learns from boxes.")
    try:
        settings = AdaptSettings(**options)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"The option {first['loc'][0]} is invalid: {first['msg']}.") from None
    wanted = row_filter(where or {})
    with new_folder(output) as folder:
        needs = ["image"] if from_films else ["findings", "impression", "report"]
        studies, unreadable = read_table(Path(table), wanted, needs)
        if from_films:
            studies = labelled(studies, Path(table), Path(boxes) if boxes else None)
        method = choose_method(Stage(stage), Base(model), settings)
        if unreadable:
            method.notes.append(f"{len(unreadable)} studies of the table could not be read and were left out.")
            logging.getLogger(__name__).warning("Leaving out unreadable studies. The first: %s", unreadable[0].error)
        make: Any = make_calibration if settings.calibrate_only else make_adapter
        adaptation = make(method, studies, folder, settings, wanted)
        adapter_card(folder).save(folder / "README.md")
    return adaptation
