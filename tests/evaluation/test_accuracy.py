import json
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from PIL import Image

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import EIGHT_FINDINGS
from cxr_report.datasets_scripts.openi.mesh import coded_triples
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.benchmark.suite import measure_accuracy
from cxr_report.evaluation.display import benchmark_grids

NORMAL, ENLARGED = "No pleural effusion. No pneumothorax.", "The heart is enlarged."
# The real findings, impression and code, then what the fake model writes and its probability of cardiomegaly.
CASES = [
    (NORMAL, "Normal chest.", "normal", "No pleural effusion.", 0.0),
    (NORMAL, "Normal chest.", "normal", ENLARGED, 0.75),
    (ENLARGED, "Cardiomegaly.", "Cardiomegaly", ENLARGED, 1.0),
    (ENLARGED, "Mild cardiomegaly.", "Cardiomegaly", None, None),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, studies, requests = tmp_path_factory.mktemp("films"), [], []
    for number, (findings, impression, code, _, _) in enumerate(CASES):
        film = folder / f"{number}.png"
        Image.fromarray(np.random.default_rng(number).integers(256, size=(128, 128), dtype=np.uint8)).save(film)
        coding = {"triples": annotate(findings).triples, "codes": (code,), "coded_triples": coded_triples([code])}
        studies.append(
            Study(
                str(number),
                "",
                ("lateral.png", str(film)),
                ("lateral", "frontal"),
                "Cough",
                findings,
                impression,
                **coding,
            )
        )

    def draft(request, strict):
        *_, text, probability = CASES[int(request["images"][-1][-5])]
        if text is None:
            return {"error": "Not a chest radiograph."}
        text = text if strict else NORMAL
        return {
            "findings": text,
            "impression": "No acute disease." if probability < 1 else "Cardiomegaly.",
            "triples": [triple.as_list() for triple in annotate(text).triples],
            "observations": dict.fromkeys(EIGHT_FINDINGS, 0.0) | {"cardiomegaly": probability},
            "thresholds": dict.fromkeys(EIGHT_FINDINGS, 0.9),
            "not_assessed": ["pneumothorax"],
            "sentences": [{"text": text, "source": "decoder" if probability else "plain"}],
        }

    def report(inputs, batch_size, on_error, strict=True, heat_maps=False):
        assert on_error == "return"
        for request in inputs:
            if "error" not in (result := draft(request, strict)):
                requests.append(request)
            yield result

    def impression(batch, batch_size, on_error):
        return [
            {"impression": "Cardiomegaly." if request["findings"] == ENLARGED else "Normal chest."} for request in batch
        ]

    return measure_accuracy(report, impression, studies, studies[:3], frontal_only=True), requests


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("findings default finding_f1", 0.5),
        ("findings default normal_with_finding", 0.5),
        ("findings not_strict finding_f1", 0),
        ("findings constant normal_with_finding", 0),
        ("observations default finding_f1", 2 / 3),
        ("observations default mean_auroc", (1 + 1 + 0.5 + 0) / 4),
        ("observations frontal_only calibration_error", (1 + 0.75) / 4 / 8),
        ("per_finding cardiomegaly recall", 0.5),
        ("per_finding edema auroc", None),
        ("triples default f1", 2 * 2 / (3 + 6)),
        ("triples default f1_assessed", 2 * 2 / (3 + 4)),
        ("triples commonest_set f1", 2 * 4 / (8 + 6)),
        ("drafts accepted", 3 / 4),
        ("drafts needed_plain_sentence", 1 / 3),
        ("drafts broke_a_rule", 2 / 3),
        ("impression default rouge_l", (3 + 2 / 3) / 4),
        ("impression default rouge_l_abnormal", (1 + 2 / 3) / 2),
        ("impression default finding_f1", 1),
        ("impression constant rouge_l", 0.5),
    ],
)
def test_each_figure(run, path, expected):
    score = run[0]
    for key in path.split():
        score = score[key]
    assert score["value"] == pytest.approx(expected, abs=1e-4)


def test_each_accepted_study_is_drafted_once_a_pass(run):
    assert [len(request["images"]) for request in run[1]] == [2] * 6 + [1] * 3
    assert "indication" not in run[1][-1]


def test_results_are_plain_json_and_can_be_shown(run):
    results = json.loads(json.dumps(run[0], allow_nan=False))
    assert results["drafts"]["broken_rules"]["abnormal_impression_when_abnormal"] == 1
    findings = benchmark_grids(results)[0]
    assert findings.header == ["", "Finding F1", "Normal with finding", "BLEU-4", "Distinct"]
    assert findings.rows[0][1].startswith("0.500 [")


def test_only_the_radiologists_outside_the_panel_are_read(tmp_path):
    read_readers = run_path(Path(__file__).parents[2] / "benchmarks" / "accuracy.py")["read_readers"]
    rows = ["Image ID,Reader ID,Abnormal,Nodule,Other", "a.png,1,1,YES,NO", "b.png,1,0,NO,NO", "c.png,1,1,NO,YES"]
    (table := tmp_path / "readers.csv").write_text("\n".join([*rows, "a.png,4343882785,0,NO,NO"]))
    films = [Study(name, codes=("Panel/Normal",)) for name in "abcd"]
    (reads,) = read_readers(table, films[:3]).values()
    said = [(reads[name]["lung lesion"], reads[name]["no finding"]) for name in "abc"]
    assert said == [(True, False), (False, True), (False, False)]
    with pytest.raises(InputError, match="all its 4 films"):
        read_readers(table, films)
