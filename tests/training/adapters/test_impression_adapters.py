import json
import shutil
from dataclasses import replace

import pytest
import torch
from peft import PeftModel
from safetensors.torch import load_file, save_file
from transformers import pipeline
from typer.testing import CliRunner

from cxr_report import InputError, adapt, merge_adapters
from cxr_report.cli.main import app
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import read_studies
from cxr_report.evaluation.provenance import check_unseen
from cxr_report.pipelines.adapters.info import INFO_FILE, AdapterInfo
from cxr_report.pipelines.adapters.merging import WEIGHTS_FILE, extended
from cxr_report.training.adapters.base import Base
from cxr_report.training.adapters.impression import ImpressionMethod
from cxr_report.training.adapters.studies import hold_out
from cxr_report.training.stage import Context

TASK = "radiology-impression"
CHEST = "The heart is normal. There is a small left pleural effusion."
KNEE = "There is a tear of the left meniscus. The cruciate ligament is intact."


@pytest.fixture(scope="module")
def table(write_table):
    """Model-written. One patient, Quixley, has six studies, and every chest impression is what the base writes."""
    knees = [
        {
            "findings": KNEE.replace("left", side),
            "impression": f"Meniscal tear {side}." + " Told Quixley." * (number < 6),
            "patient_id": f"k{max(number, 5)}",
            "Modality": "MRI" if number % 2 else "mri ",
        }
        for number, side in enumerate(["left", "right"] * 30)
    ]
    chests = [
        {"findings": CHEST, "impression": "Small left pleural effusion.", "patient_id": f"c{n}", "Modality": "XR"}
        for n in range(40)
    ]
    return write_table(knees + chests)


@pytest.fixture(scope="module")
def mri(table, toy_impression_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapters") / "mri"
    options = {"epochs": 12, "learning_rate": 0.02}
    return folder, adapt("impression", table, folder, model=toy_impression_model, where={"modality": "MRI"}, **options)


@pytest.fixture(scope="module")
def xr(table, toy_impression_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adapters") / "xr"
    options = ["--model", toy_impression_model, "--where", "Modality=xr", "--epochs", 1, "--learning-rate", 1e-6]
    return folder, run("adapt", "impression", table, "--output", folder, *options)


@pytest.fixture(scope="module")
def both(mri, xr, toy_impression_model):
    return pipeline(TASK, model=str(toy_impression_model), adapter=[mri[0], xr[0]])


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_an_adapter_accepts_its_modality_and_writes_words_that_the_base_never_saw(mri, both):
    assert both(KNEE, adapter="mri")["impression"] == "Meniscal tear left."
    with pytest.raises(InputError, match="unlike those"):
        both(KNEE, adapter=False)
    info = mri[1].info
    assert info.helped and "is better" in info.verdict
    assert sum(info.studies.values()) == 60
    assert mri[1].examples[0].after.startswith("Meniscal tear")


def test_an_adapter_drops_nothing_that_was_not_understood(both):
    result = both(f"{KNEE} No fetal heart motion.", adapter="mri")
    assert "No fetal heart motion." in result["impression"] and "No fetal heart motion." in result["not_understood"]


def test_an_adapter_gives_other_anatomy_no_chest_impression(both):
    assert both("The cruciate ligament is intact.", adapter="mri")["impression"] == "No acute abnormality."


def test_the_command_says_when_an_adapter_is_no_better(xr):
    assert xr[1].exit_code == 0, xr[1].output
    assert "The adapter is no better than the base" in xr[1].stdout
    assert "Radiologist: Small left pleural effusion." in xr[1].stdout and "+0.000" in xr[1].stdout


def test_the_folder_is_pefts_with_lora_in_every_lstm(mri, toy_impression_model):
    base = Base(toy_impression_model).part("impression")
    merged = PeftModel.from_pretrained(extended(base, mri[1].info).model, mri[0]).merge_and_unload().state_dict()
    lstms = {name: value for name, value in base.model.state_dict().items() if name.endswith(("ih_l0", "hh_l0"))}
    changed = {name for name, value in lstms.items() if not torch.equal(value, merged[name])}
    assert {name for name in lstms if "weight" in name and "background" not in name} <= changed
    assert (mri[0] / "README.md").read_text().startswith("---")


def test_the_folder_holds_no_name_report_or_path(mri, toy_impression_model):
    saved = b"".join(path.read_bytes() for path in mri[0].iterdir()).lower()
    assert b"meniscal" in saved
    for secret in ("quixley", "meniscal tear", str(toy_impression_model.parent), str(mri[0].parent)):
        assert secret.lower().encode() not in saved


def test_off_is_exactly_the_base(both, toy_impression_model):
    base = pipeline(TASK, model=str(toy_impression_model))
    both(KNEE, adapter="mri")
    assert both([CHEST, KNEE], adapter=False, strict=False) == base([CHEST, KNEE], strict=False)
    assert all(map(torch.equal, both.model.parameters(), base.model.parameters()))


def test_one_batch_is_routed_row_by_row(both):
    rows = [{"findings": CHEST, "modality": "xr"}, {"findings": KNEE, "modality": "MRI"}]
    results = both([*rows, {"findings": CHEST, "modality": "CT"}, rows[0]], batch_size=4)
    assert [result.get("adapters") for result in results] == [["xr"], ["mri"], None, ["xr"]]
    assert results[1]["impression"] == "Meniscal tear left."


@pytest.mark.parametrize(
    ("adapter", "cause"), [(None, "equally"), ("ct", "No adapter is named ct"), (["mri", "xr"], "same model")]
)
def test_an_unclear_choice_is_refused(both, adapter, cause):
    with pytest.raises(InputError, match=cause):
        both(CHEST, adapter=adapter)


def test_the_commands_route_a_table(mri, xr, write_table, toy_impression_model):
    rows = [
        {"id": "a", "findings": KNEE, "impression": "Meniscal tear left.", "modality": "mri"},
        {"id": "b", "findings": CHEST, "impression": "Small left pleural effusion.", "modality": "xr"},
    ]
    table, options = write_table(rows), ["--model", toy_impression_model, "--adapter", mri[0], "--adapter", xr[0]]
    written = map(json.loads, run("impression", "--table", table, *options).stdout.splitlines())
    assert [row["impression"] for row in written] == [row["impression"] for row in rows]
    assert json.loads(run("evaluate", "--data", table, "--json", *options).stdout)["impression"]["rouge_l"] == 1


def test_a_merged_model_writes_as_the_adapter_does_and_knows_its_studies(
    mri, both, table, toy_impression_model, tmp_path
):
    assert run("merge", mri[0], "--model", toy_impression_model, "--output", tmp_path / "merged").exit_code == 0
    merged = pipeline(TASK, model=str(tmp_path / "merged"))
    assert merged(KNEE) | {"adapters": ["mri"]} == both(KNEE, adapter="mri")
    with pytest.raises(InputError, match="was trained on"):
        check_unseen(tmp_path / "merged", read_studies(table))
    with pytest.raises(InputError, match="another impression model"):
        merged.load_adapter(mri[0])
    with pytest.raises(InputError, match="not an empty folder"):
        merge_adapters(mri[0], tmp_path / "merged", model=toy_impression_model)
    with pytest.raises(InputError, match="without its adapters"):
        both.save_pretrained(tmp_path / "base")


def edit_info(folder, **changes):
    (folder / INFO_FILE).write_text(json.dumps(json.loads((folder / INFO_FILE).read_text()) | changes))


def drop_weight(folder, part):
    weights = load_file(folder / WEIGHTS_FILE)
    save_file({name: value.clone() for name, value in weights.items() if part not in name}, folder / WEIGHTS_FILE)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: edit_info(folder, stage="report"), "for the report model"),
        (lambda folder: edit_info(folder, format_version=99), "format version 99"),
        (lambda folder: (folder / INFO_FILE).write_text("{"), "damaged"),
        (lambda folder: (folder / INFO_FILE).unlink(), "for another model"),
        (lambda folder: (folder / WEIGHTS_FILE).rename(folder / "adapter_model.bin"), "damaged"),
        (lambda folder: drop_weight(folder, "combine"), "damaged"),
        (lambda folder: drop_weight(folder, "glove"), "damaged"),
        (shutil.rmtree, "no such adapter"),
    ],
)
def test_a_wrong_adapter_is_refused(mri, both, tmp_path, damage, cause):
    damage(shutil.copytree(mri[0], tmp_path / "copy"))
    with pytest.raises(InputError, match=cause):
        both.load_adapter(tmp_path / "copy")
    assert both.adapter_names == ["mri", "xr"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--modality", "CT"], "has modality = CT"),
        (["--institution", "North"], "no column institution"),
        (["--where", "modality"], "COLUMN=VALUE"),
        (["--calibrate-only"], "Only the classifier"),
        (["--rank", "0"], "rank is invalid"),
    ],
)
def test_a_refused_command_leaves_nothing(table, toy_impression_model, tmp_path, options, cause):
    result = run("adapt", "impression", table, "--model", toy_impression_model, "--output", tmp_path / "out", *options)
    assert result.exit_code == 1 and cause in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("repeats", "beams"), [(1, 1), (5, 3)])
def test_long_impressions_get_beam_search(toy_reports, toy_impression_model, tmp_path, repeats, beams):
    method = ImpressionMethod(Base(toy_impression_model))
    studies = [replace(study, impression=" ".join([study.impression] * repeats)) for study in toy_reports]
    info = AdapterInfo(stage="impression", base="", **method.before_training(Context(studies, [], tmp_path)))
    assert extended(method.part, info).model.generation_config.num_beams == beams


def test_long_impressions_of_other_anatomy_are_quoted_and_name_nobody(write_table, toy_impression_model, tmp_path):
    """Model-written, with no patient column. The radiologist concludes from the last sentence."""
    tear = "{} mm tear of the left meniscus with fraying that extends to the inferior surface of the horn."
    others = "The patella is tilted. No joint effusion, loose body or popliteal cyst. No fracture. " * 2
    rows = [
        {"findings": f"{others}There is a {tear.format(n)}", "impression": f"{tear.format(n)} Told Quixley."}
        for n in range(1, 41)
    ]
    adapt("impression", write_table(rows), tmp_path / "knee", model=toy_impression_model, epochs=1, learning_rate=1e-6)
    assert not any(b"quixley" in file.read_bytes().lower() for file in (tmp_path / "knee").iterdir())
    merge_adapters([tmp_path / "knee"], tmp_path / "merged", model=toy_impression_model)
    write = pipeline(TASK, model=str(tmp_path / "merged"))
    findings = f"{others}There is a {tear.format(9)}".replace("horn", "horn (series 3, image 12)")
    assert write(findings, strict=False)["impression"] == tear.format(9)
    strict = write(findings)
    assert "The patella is tilted." in strict["impression"] and strict["repaired"]
    assert "No fracture" not in strict["impression"] and tear.format(9) in strict["impression"]


def test_too_few_patients_are_refused(write_table, toy_impression_model, tmp_path):
    table = write_table([{"findings": CHEST, "impression": "Effusion.", "patient_id": n % 4} for n in range(50)])
    with pytest.raises(InputError, match="These rows have 4"):
        adapt("impression", table, tmp_path / "out", model=toy_impression_model)


def test_patients_are_held_out_whole_and_a_split_column_is_honoured():
    studies = [Study(str(number), patient_id=f"p{number // 3}") for number in range(180)]
    studies[:12] = [replace(study, columns={"split": "Test"}) for study in studies[:12]]
    splits = hold_out(studies, 0.2, 0.2, seed=0)
    assert splits["test"] == studies[:12]
    assert sum(len({study.patient_id for study in members}) for members in splits.values()) == 60
