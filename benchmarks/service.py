"""`cxr-report serve` under load, and `cxr-report watch` through faults. Both run on 127.0.0.1, on validation studies.

python benchmarks/service.py serve --data data/openi
python benchmarks/service.py watch --data data/openi    # needs Orthanc on the PATH, and its DICOMweb plugin
"""

import json
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import psutil
import requests
import typer
from PIL import Image
from pydicom import Dataset, dcmread, uid

from cxr_report.datasets_scripts.prepared import load_prepared
from cxr_report.pipelines.loading import load_pipeline

COMMAND = (sys.executable, "-m", "cxr_report.cli")
app = typer.Typer()


def two_view_studies(data: Path, count: int) -> list[dict[str, Any]]:
    """Each has its frontal film first."""
    found = [study for study in load_prepared(data)["validation"] if sorted(study.views) == ["frontal", "lateral"]]
    return [
        {
            "images": [Path(study.image(view)).read_bytes() for view in ("frontal", "lateral")],
            "indication": f"{study.indication} Visit {number}.",
        }
        for number, study in enumerate(islice(cycle(found), count))
    ]


def free_address() -> tuple[int, str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return (port := free.getsockname()[1]), f"http://127.0.0.1:{port}"


def wait_until(happened: Callable[[], object], seconds: int = 300) -> None:
    for _ in range(seconds * 10):
        with suppress(requests.ConnectionError):
            if happened():
                return
        time.sleep(0.1)
    raise TimeoutError


@contextmanager
def running(*command: object, log: Any = subprocess.DEVNULL) -> Iterator[psutil.Popen]:
    """The program is killed, with no chance to tidy up, when the block ends."""
    with psutil.Popen(list(map(str, command)), stderr=log) as process:
        try:
            yield process
        finally:
            process.kill()


@app.command()
def serve(data: Annotated[Path, typer.Option()], studies: int = 2000, clients: int = 16, rounds: int = 10) -> None:
    """The service and the batched pipeline take turns, so that a busy moment costs both alike."""
    inputs, (port, url) = two_view_studies(data, studies), free_address()
    pipeline = load_pipeline("cxr-report")
    pipeline(inputs[0])

    def post(study: dict[str, Any]) -> dict[str, Any]:
        files = [("images", image) for image in study["images"]]
        return requests.post(f"{url}/draft", {"indication": study["indication"]}, files=files, timeout=300).json()

    ratios, same, size = [], 0, studies // rounds
    with running(*COMMAND, "serve", "--port", port) as server, ThreadPoolExecutor(clients) as pool:
        wait_until(lambda: requests.get(f"{url}/health", timeout=30).ok)
        for end in range(size, studies + 1, size):
            start = time.perf_counter()
            expected = pipeline(inputs[end - size : end], batch_size=16)
            middle = time.perf_counter()
            served = list(pool.map(post, inputs[end - size : end]))
            direct, over_http = size / (middle - start), size / (time.perf_counter() - middle)
            ratios.append(over_http / direct)
            for one, other in zip(expected, served, strict=True):
                same += all(one[key] == other.get(key) for key in ("findings", "impression"))
            memory = server.memory_info().rss / 10**6
            print(f"{end} studies: pipeline {direct:.1f} a second, service {over_http:.1f}, in {memory:.0f} MB")
    print(f"Median {statistics.median(ratios):.0%} of the pipeline's rate. The same text in {same} of {studies}.")


def as_dicom(picture: bytes, number: int) -> bytes:
    film = Dataset()
    film.update({"SOPClassUID": uid.ComputedRadiographyImageStorage, "Modality": "CR", "PatientID": f"P{number}"})
    film.update({"StudyInstanceUID": f"1.2.{number}", "StudyDate": f"{date.today():%Y%m%d}"})
    film.SeriesInstanceUID = uid.generate_uid()
    film.set_pixel_data(np.asarray(Image.open(BytesIO(picture)).convert("L")), "MONOCHROME2", 8)
    film.save_as(file := BytesIO(), enforce_file_format=True)
    return file.getvalue()


def cited(report: Dataset, sequence: str) -> set[str]:
    series = (each for study in report.get(sequence, ()) for each in study.ReferencedSeriesSequence)
    return {instance.ReferencedSOPInstanceUID for each in series for instance in each.ReferencedSOPSequence}


@app.command()
def watch(data: Annotated[Path, typer.Option()], studies: int = 200) -> None:
    """The watcher is killed, then the archive. Every tenth study gets its lateral late, and a film is sent twice."""
    films = [[as_dicom(image, n) for image in each["images"]] for n, each in enumerate(two_view_studies(data, studies))]
    late, (port, url) = range(0, studies, 10), free_address()
    program = Path(shutil.which("Orthanc") or sys.exit("Orthanc is not on the PATH.")).resolve()

    def send(film: bytes) -> None:
        requests.post(f"{url}/instances", film, timeout=30).raise_for_status()

    def get(path: str) -> requests.Response:
        return requests.get(f"{url}/{path}", timeout=30)

    def stored() -> int:
        return get("statistics").json()["CountInstances"] - (2 * studies - len(late))

    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        settings = {"HttpPort": port, "RemoteAccessAllowed": False, "DicomServerEnabled": False}
        settings |= {"StorageDirectory": folder, "IndexDirectory": folder}
        settings["Plugins"] = [str(program.parents[1] / "share/orthanc/plugins/libOrthancDicomWeb.so")]
        (configuration := Path(folder, "orthanc.json")).write_text(json.dumps(settings))
        watcher = (*COMMAND, "watch", f"{url}/dicom-web", "--state", f"{folder}/state", "--quiet-seconds", 3)
        watcher += ("--interval", 1)

        def logged(words: str) -> int:
            return Path(log.name).read_text().count(words)

        with running(program, configuration) as archive:
            wait_until(lambda: get("system").ok)
            subprocess.run([*map(str, watcher), "--once"], check=True, stderr=log)  # "Now" is before any film.
            for number, (frontal, lateral) in enumerate(films):
                for film in (frontal,) if number in late else (frontal, lateral):
                    send(film)
            with running(*watcher, log=log):
                wait_until(lambda: stored() >= studies // 4)
            print(f"Killed the watcher at {stored()} reports.")
            with running(*watcher, log=log):
                wait_until(lambda: stored() >= studies // 2)
                print(f"Killing the archive at {stored()} reports.")
                archive.kill()
                wait_until(lambda: logged("Waiting") >= 3)
                with running(program, configuration):
                    wait_until(lambda: stored() + logged("refused:") >= studies)
                    for number, (frontal, lateral) in enumerate(films):
                        send(lateral if number in late else frontal)
                    wait_until(lambda: logged("replaces") >= len(late))
                    time.sleep(15)  # Time for a report too many.
                    objects = [
                        dcmread(BytesIO(get(f"instances/{name}/file").content)) for name in get("instances").json()
                    ]
        print(f"Refused: {logged('refused:')}. Failed and tried again: {logged('failed.')}.")

    by_study: dict[str, dict[str, list[Dataset]]] = defaultdict(lambda: defaultdict(list))
    for each in objects:
        by_study[each.StudyInstanceUID][each.Modality].append(each)
    right = 0
    for study in by_study.values():
        replaced = {name for report in study["SR"] for name in cited(report, "PredecessorDocumentsSequence")}
        current = [
            (report.PatientID, cited(report, "CurrentRequestedProcedureEvidenceSequence"))
            for report in study["SR"]
            if report.SOPInstanceUID not in replaced
        ]
        right += current == [(study["CR"][0].PatientID, {film.SOPInstanceUID for film in study["CR"]})]
    reports = sum(len(study["SR"]) for study in by_study.values())
    print(f"{right} of {studies} studies have one current report, of their own patient and of both films.")
    print(f"{reports} reports in all, where {studies + len(late)} are due.")


if __name__ == "__main__":
    app()
