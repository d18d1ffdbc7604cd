"""Model-written findings and impressions, of the sick patients that Open-i lacks. See README.md in this folder."""

import json
from importlib.resources import files

from cxr_report.datasets_scripts.splits import split_by_patient
from cxr_report.datasets_scripts.study import Study

COLLECTION = "model-written"


def written_reports() -> dict[str, list[Study]]:
    """`train`, and the same tenth or so as `validation` every time. No part is a test of anything."""
    sources = sorted((file for file in files(__package__).iterdir() if file.name.endswith(".jsonl")), key=str)
    rows = (json.loads(line) for file in sources for line in file.read_text(encoding="utf-8").splitlines())
    return split_by_patient((Study(**row, patient_id=row["id"], collection=COLLECTION) for row in rows), test=0)
