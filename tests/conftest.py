import json
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import pytest
import torch
from PIL import Image
from transformers import ResNetConfig, ResNetModel, pipeline

from cxr_report.clinical.annotator import annotate
from cxr_report.datasets_scripts.study import Study
from cxr_report.training.stage import Context
from cxr_report.training.stages import impression


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the Open-i, Hannover and MTSamples data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def toy_reports():
    """Model-written studies, each of its own patient, in which the impression follows from the findings."""
    pairs = [("The lungs are clear. No pleural effusion.", "No acute cardiopulmonary abnormality.")] * 2
    pairs += [("Enlarged heart.", "Cardiomegaly.")] * 2
    pairs += [
        (f"The heart is normal. There is a {size} {side} {finding}.", f"{size.title()} {side} {finding}.")
        for size in ("small", "large")
        for side in ("left", "right")
        for finding in ("pleural effusion", "pneumothorax")
    ]
    return [Study(str(n), indication="Cough", findings=f, impression=i) for n, (f, i) in enumerate(pairs * 5)]


@pytest.fixture(scope="session")
def toy_impression_model(toy_reports, tmp_path_factory):
    """The folder of an impression model without BERT, trained on `toy_reports`."""
    settings = impression.StageSettings(
        text_encoder=None,
        model={"hidden_size": 32, "glove_size": 16, "background_size": 4, "copy_slots": 64, "dropout": 0.0},
        max_impression_words=20,
        augmentation={"hidden_word_rate": 0.15, "no_background_rate": 0.5},
        optimisation={"epochs": 36, "batch_size": 12, "learning_rate": 0.015, "validate_every": 36},
    )
    output = tmp_path_factory.mktemp("toy")
    impression.run(settings, Context(toy_reports, toy_reports[:12], output))
    return output / "impression"


@pytest.fixture(scope="session")
def tiny_backbone(tmp_path_factory):
    """The folder of a ResNet with 16 output channels."""
    folder = tmp_path_factory.mktemp("backbone")
    torch.manual_seed(0)
    config = ResNetConfig(num_channels=1, embedding_size=8, hidden_sizes=[8, 16], depths=[1, 1], layer_type="basic")
    ResNetModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def toy_studies(tmp_path_factory):
    """48 studies. A bright block on a film's left or right is an effusion, and a third have none."""
    folder, random, studies = tmp_path_factory.mktemp("films"), np.random.default_rng(0), []
    for number in range(48):
        side = (None, "left", "right")[number % 3]
        pixels = random.integers(0, 90, (48, 48), dtype=np.uint8)
        if side:
            pixels[28:44, 28:44] = 255
        Image.fromarray(pixels[:, ::-1] if side == "right" else pixels).save(path := folder / f"{number}.png")
        effusion = f"There is a {side} pleural effusion." if side else "No pleural effusion."
        findings = f"The heart is normal in size. {effusion}"
        studies.append(
            Study(
                id=f"s{number}",
                patient_id=f"p{number}",
                images=(str(path),) * (1 + number % 2),
                views=("frontal", "lateral")[: 1 + number % 2],
                indication="Cough",
                findings=findings,
                impression=f"{side.title()} pleural effusion." if side else "No acute disease.",
                triples=annotate(findings).triples,
            )
        )
    return studies


@pytest.fixture(scope="session")
def drafting():
    """`pipeline("cxr-report")` with the bundled model. Leave it as you found it."""
    return pipeline("cxr-report", device="cpu")


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def orthanc(tmp_path_factory, free_port):
    """Calls the REST API of an Orthanc of its own, which answers only this machine. `dicomweb` is its DICOMweb root."""
    program = shutil.which("Orthanc")
    plugin = program and Path(program).resolve().parents[1] / "share/orthanc/plugins/libOrthancDicomWeb.so"
    if not (plugin and plugin.exists()):
        pytest.skip("needs Orthanc and its DICOMweb plugin, which .ci/run unpacks")
    folder = tmp_path_factory.mktemp("orthanc")
    settings = {"HttpPort": free_port, "RemoteAccessAllowed": False, "DicomServerEnabled": False}
    (folder / "orthanc.json").write_text(json.dumps(settings | {"DefaultEncoding": "Utf8", "Plugins": [str(plugin)]}))

    def call(path, data=None, method=None):
        request = Request(f"http://127.0.0.1:{free_port}/{path}", data, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=30) as reply:
            return json.load(reply) if "json" in reply.headers["Content-Type"] else reply.read()

    call.dicomweb = f"http://127.0.0.1:{free_port}/dicom-web"
    log = folder / "log"
    with log.open("w") as file, subprocess.Popen([program, "orthanc.json"], cwd=folder, stderr=file) as server:
        try:
            deadline = time.monotonic() + 60
            while "Orthanc has started" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield call
        finally:
            server.kill()
