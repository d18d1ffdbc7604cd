"""What a run of `draft` adds to each row: the study's date, numbers to sort by, and its report files."""

from collections.abc import Sequence
from dataclasses import replace

from cxr_report.bulk.journal import Row
from cxr_report.bulk.runner import Job
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import default_lexicon
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables.studies import JOINED_BY, stated_date, weakly_joined
from cxr_report.imaging.dates import possible_dates
from cxr_report.imaging.study import study_date
from cxr_report.interchange.outbox import Outbox

COLUMNS = (
    "priority",
    "study_date",
    "findings",
    "impression",
    "not_excluded",
    "not_assessed",
    "notes",
    "films",
    "observations",
    "triples",
)


def as_worklist(job: Job, outbox: Outbox, adapters: Sequence[str] | None) -> Job:
    """`job` drafts the studies. Adapters may assess other labels than their base, so then every label gets a column."""

    def numbers(row: Row) -> dict[str, float | None]:
        if "observations" not in row:
            return {}
        labels = default_lexicon().labels if adapters else row["observations"]
        return {"priority": row["priority"]} | {label: row["observations"].get(label) for label in labels}

    def extend(study: Study, result: Row) -> Row:
        written = stated_date(study.columns)
        day = written if len(possible_dates(written)) == 1 else str(study_date(study.images) or "")
        more: Row = {"study_date": day or written}
        if JOINED_BY in study.columns and sum(film["view"] == "frontal" for film in result.get("films", ())) > 1:
            more["error"] = InputError(weakly_joined("two frontal films", study))
        elif "error" not in result:
            for kind, saved in outbox.save(result, study.images, study.indication, study.id, day).items():
                more |= {"error": saved} if isinstance(saved, InputError) else {kind: saved.name}
        return more

    # As text, so that a folder is not taken for a model and compared by what it holds.
    folders = {kind: f"in {folder.resolve()}" for kind, folder in outbox.folders.items()}
    options = {**job.options, **folders}
    return replace(job, columns=[*job.columns, *folders], options=options, extend=extend, numbers=numbers)
