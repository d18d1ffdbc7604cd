"""Peak memory of `cxr-report draft --table` as the table grows. The rows are the validation studies, over and over.

python benchmarks/draft_memory.py --data data/openi
"""

import os
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from cxr_report.datasets_scripts.prepared import load_prepared


def main(data: Annotated[Path, typer.Option()], sizes: Annotated[list[int] | None, typer.Option()] = None) -> None:
    studies = [study for study in load_prepared(data)["validation"] if study.image("frontal")]
    for size in sizes or (300, 3000):
        rows = [
            {"id": number, "image": image, "indication": f"{study.indication} Visit {number}."}
            for number, study in enumerate(islice(cycle(studies), size))
            for image in study.images
        ]
        with tempfile.TemporaryDirectory() as folder:
            table, output = Path(folder, "studies.csv"), Path(folder, "drafts.jsonl")
            pd.DataFrame(rows).to_csv(table, index=False)
            command = [sys.executable, "-m", "cxr_report.cli", "draft", "--table", table, "--output", output]
            usage = os.wait4(subprocess.Popen(command).pid, 0)[2]
            print(f"{len(output.read_bytes().splitlines())} rows written: {usage.ru_maxrss / 1024:.0f} MB at the peak")


if __name__ == "__main__":
    typer.run(main)
