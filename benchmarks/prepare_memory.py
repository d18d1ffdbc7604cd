"""Peak memory of `cxr-report prepare mimic` on generated trees of growing size.

python benchmarks/prepare_memory.py --studies 3000 30000
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import pandas as pd

SENTENCES = (
    "The heart is mildly enlarged.",
    "There is a small left pleural effusion.",
    "No pneumothorax is seen.",
    "Patchy opacity at the right base may reflect atelectasis.",
    "The mediastinal and hilar contours are normal.",
    "There are degenerative changes of the thoracic spine.",
)


def generate_tree(root: Path, studies: int) -> None:
    """MIMIC-CXR's layout with two empty image files a study, since preparing only checks that they exist."""
    draw = random.Random(0)
    rows = []
    for number in range(studies):
        patient, study = 10_000_000 + number // 3, 50_000_000 + number
        folder = root / f"files/p{str(patient)[:2]}/p{patient}/s{study}"
        folder.mkdir(parents=True)
        # No two reports are alike, so that neither a cache nor Parquet's dictionaries can hide growth.
        findings = "\n ".join([*draw.sample(SENTENCES, 4), f"A nodule measures {number} mm."])
        report = f" INDICATION: ___ with cough\n\n FINDINGS: {findings}\n\n IMPRESSION: {draw.choice(SENTENCES)}\n"
        folder.with_suffix(".txt").write_text(report)
        split = {0: "validate", 1: "test"}.get(patient % 50, "train")
        for view in ("PA", "LATERAL"):
            image = str(uuid.UUID(int=draw.getrandbits(128)))
            (folder / f"{image}.jpg").touch()
            rows.append((image, patient, study, view, split))
    table = pd.DataFrame(rows, columns=["dicom_id", "subject_id", "study_id", "ViewPosition", "split"])
    table.drop(columns="split").to_csv(root / "mimic-cxr-2.0.0-metadata.csv.gz", index=False)
    table.drop(columns="ViewPosition").to_csv(root / "mimic-cxr-2.0.0-split.csv.gz", index=False)
    labels = table[["subject_id", "study_id"]].drop_duplicates().assign(**{"Lung Lesion": 1})
    labels.to_csv(root / "mimic-cxr-2.0.0-chexpert.csv.gz", index=False)


def measure(studies: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "mimic"), Path(folder, "data")
        generate_tree(source, studies)
        command = [Path(sys.executable).with_name("cxr-report"), "prepare", "mimic", source, "--output", output]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit("Preparing failed.")
        kept = sum(json.loads((output / "manifest.json").read_text())["studies"].values())
    return f"| {kept:,} | {usage.ru_maxrss / 1024:.0f} MB | {usage.ru_utime + usage.ru_stime:.0f} s |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, nargs="+", default=[3000, 30000])
    sizes = parser.parse_args().studies
    print("| Studies | Peak resident memory | CPU time |\n| --- | --- | --- |")
    for size in sizes:
        print(measure(size), flush=True)
