"""Every command and Python entry in a fresh interpreter, on a small input and on one ten times larger.

python benchmarks/cold_start.py --data data/openi            # all rows
python benchmarks/cold_start.py 'help*' annotate 'py-a*'     # some rows. Those that need no film or model need no data.

A share is the small input's CPU time over that of `from transformers import pipeline`. The apps are timed up to the
point where they would listen, and training is cut to one epoch.
"""

import csv
import os
import shlex
import subprocess
import sys
import tempfile
import time
from fnmatch import fnmatch
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from cxr_report.cli.main import app
from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.datasets_scripts.study import Study

BASELINE = "from transformers import pipeline"
SMALL = 60  # Adapting needs some dozens of patients to hold some out.
FINDINGS, IMPRESSION = "Normal heart size. Small left pleural effusion. No pneumothorax.", "Small left effusion."
HELP = ["", *(command.callback.__name__ for command in app.registered_commands if command.callback)]


class Entry(NamedTuple):
    """`run` is a command's arguments, or Python for a name that starts with py-. `before` is not timed."""

    run: str
    before: tuple[str, ...] = ()
    needs_data: bool = False
    grows: bool = True


PREPARE = "prepare table studies.csv --output prepared"
ADAPT = "adapt impression studies.csv --output adapter --epochs 1"
ABLATE_ONCE = " ".join(f"--set stages.{stage}.optimisation.epochs=1" for stage in ("triples", "report", "impression"))
TRAIN_ONCE = f"{ABLATE_ONCE} --set stages.classifier.optimisation.epochs=1"
DRAFT = "from transformers import pipeline; draft = pipeline('cxr-report'); "
ENTRIES = {
    **{f"help-{name}".strip("-"): Entry(f"{name} --help", grows=False) for name in HELP},
    "annotate": Entry("annotate sentences.txt"),
    "annotate-table": Entry("annotate --table studies.csv"),
    "audit": Entry("audit report.txt"),
    "audit-table": Entry("audit --table studies.csv"),
    "impression": Entry("impression sentences.txt"),
    "impression-table": Entry("impression --table studies.csv"),
    "draft": Entry("draft --sample", grows=False),
    "draft-table": Entry("draft --table studies.csv", needs_data=True),
    "prepare": Entry(PREPARE),
    "evaluate": Entry("evaluate --predictions studies.csv --references studies.csv"),
    "evaluate-model": Entry("evaluate --data studies.csv", needs_data=True),
    "review": Entry("review study.db --references studies.csv --predictions studies.csv --summary"),
    "adapt": Entry(ADAPT, needs_data=True),
    "merge": Entry("merge adapter --output merged", (ADAPT,), needs_data=True, grows=False),
    "train": Entry(f"train finetune --data prepared --output model {TRAIN_ONCE}", (PREPARE,), needs_data=True),
    "ablate": Entry(f"ablate --data prepared --output runs --seeds 0 --size small {ABLATE_ONCE}", (PREPARE,), True),
    "publish": Entry("publish --folder repository", grows=False),
    "py-demo": Entry("from cxr_report.spaces.demo import build; build()", grows=False),
    "py-import": Entry("", grows=False),
    "py-annotate": Entry("cxr_report.annotate(open('sentences.txt').read())"),
    "py-audit": Entry(f"cxr_report.audit(open('sentences.txt').read(), {IMPRESSION!r})"),
    "py-audit_report": Entry(f"cxr_report.audit_report(open('sentences.txt').read(), {IMPRESSION!r})"),
    "py-read_report": Entry("cxr_report.read_report(open('report.txt').read())"),
    "py-split_sections": Entry("cxr_report.split_sections(open('report.txt').read())"),
    "py-read_film": Entry("for _ in range(times): cxr_report.read_film(cxr_report.sample_path())"),
    "py-model": Entry("cxr_report.CxrReportModel.from_pretrained(cxr_report.BUNDLED)", grows=False),
    "py-draft": Entry(f"{DRAFT}draft([cxr_report.sample_path()] * times)"),
    "py-impression": Entry(f"{BASELINE}; pipeline('radiology-impression')([{FINDINGS!r}] * times)"),
    **{
        f"py-{export}": Entry(
            f"{DRAFT}film = cxr_report.sample_path(); [cxr_report.{export}(d, [film]) for d in [draft(film)] * times]"
        )
        for export in ("to_dicom_sr", "to_fhir")
    },
    "py-adapt": Entry("cxr_report.adapt('impression', 'studies.csv', 'adapter', epochs=1)", needs_data=True),
    "py-merge_adapters": Entry("cxr_report.merge_adapters(['adapter'], 'merged')", (ADAPT,), True, grows=False),
}


def write_inputs(folder: Path, studies: list[Study], times: int) -> None:
    sentences = " ".join(["Small left pleural effusion."] * times)
    (folder / "sentences.txt").write_text(sentences)
    (folder / "report.txt").write_text(f"FINDINGS: {sentences}\nIMPRESSION: {IMPRESSION}")
    with (folder / "studies.csv").open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "patient_id", "image", "findings", "impression"])
        for number, study in enumerate(islice(cycle(studies), SMALL * times)):
            rows.writerow([f"s{number}", f"p{number}", study.image("frontal"), study.findings, study.impression])


def seconds(arguments: list[str], folder: Path | None = None) -> tuple[float, float]:
    """Wall and CPU time. Windows does not count a child's CPU time."""
    wall, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True, text=True)
    return time.perf_counter() - wall, sum(os.times()[2:4]) - cpu


def measure(name: str, entry: Entry, studies: list[Study], times: int) -> tuple[float, float]:
    def command(words: str) -> list[str]:
        return ["-m", "cxr_report.cli", *shlex.split(words)]

    program = ["-c", f"import cxr_report\ntimes = {times}\n{entry.run}"]
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder), studies, times)
        for step in entry.before:
            seconds(command(step), Path(folder))
        return seconds(program if name.startswith("py-") else command(entry.run), Path(folder))


def main(
    rows: Annotated[list[str] | None, typer.Argument(help="Patterns of the rows to run. All, by default.")] = None,
    data: Annotated[
        Path | None, typer.Option(help="A prepared folder, whose validation studies are the inputs.")
    ] = None,
) -> None:
    studies = [Study("", findings=FINDINGS, impression=IMPRESSION)]
    if data:
        validation = load_prepared(data.absolute())["validation"]
        studies = [study for study in validation if study.image("frontal") and study.findings and study.impression]
    wall, baseline = seconds(["-c", BASELINE])
    print(f"`{BASELINE}`: {wall:.2f} s wall, {baseline:.2f} s CPU\n")
    print(f"{'':<20}{'share':>8}{'wall':>8}{'CPU':>8}{'10x wall':>10}{'10x CPU':>10}")
    for name, entry in ENTRIES.items():
        if not any(fnmatch(name, pattern) for pattern in rows or ["*"]):
            continue
        if entry.needs_data and not data:
            print(f"{name:<20}needs --data")
            continue
        try:
            wall, cpu = measure(name, entry, studies, 1)
            larger = "{:>10.2f}{:>10.2f}".format(*measure(name, entry, studies, 10)) if entry.grows else ""
        except subprocess.CalledProcessError as error:
            print(f"{name:<20}failed: {error.stderr.strip().splitlines()[-1:]}", flush=True)
        else:
            share = cpu / baseline if baseline else float("nan")
            print(f"{name:<20}{share:>8.2f}{wall:>8.2f}{cpu:>8.2f}{larger}", flush=True)


if __name__ == "__main__":
    typer.run(main)
