"""The pipelines as `transformers` and PEFT users load them."""

import logging
import pickle
from unittest.mock import Mock

import pytest
import torch
from datasets import Dataset
from peft import LoraConfig, get_peft_model
from transformers import AutoModel, AutoProcessor, pipeline
from transformers.pipelines.pt_utils import KeyDataset

from cxr_report import BUNDLED, InputError, sample_path
from cxr_report.pipelines import batched
from cxr_report.pipelines.adapters import merging
from cxr_report.pipelines.draft import draft_text

TASK = "radiology-impression"
FINDINGS = "The heart is normal. There is a small left pleural effusion."


def test_a_misspelt_key_is_refused(toy_impression_model):
    with pytest.raises(InputError, match="Did you mean 'background'"):
        pipeline(TASK, model=str(toy_impression_model))({"findings": FINDINGS, "backgroud": "Cough"})


def with_random_lora(model):
    torch.manual_seed(0)
    return get_peft_model(model, LoraConfig(task_type="SEQ_2_SEQ_LM", lora_alpha=2000, init_lora_weights=False)).eval()


@pytest.fixture(scope="module")
def lora(toy_impression_model, tmp_path_factory):
    model = with_random_lora(AutoModel.from_pretrained(toy_impression_model))
    model.save_pretrained(folder := tmp_path_factory.mktemp("peft") / "style")
    return model, folder


def test_the_bundled_model_loads_in_silence(capfd):
    listener = logging.Handler(logging.WARNING)
    listener.emit = Mock()
    logging.getLogger("transformers").addHandler(listener)
    try:
        pipeline(TASK, device="cpu")("Mild cardiomegaly.")
    finally:
        logging.getLogger("transformers").removeHandler(listener)
    assert not listener.emit.called and capfd.readouterr() == ("", "")


def test_a_plain_peft_folder_or_model_is_taken_as_the_model_or_as_an_adapter(lora, toy_impression_model):
    model, folder = lora
    (expected,) = model.processor.batch_decode(model.generate(**model.processor(FINDINGS)))
    base = {"model": toy_impression_model}
    for arguments in ({"model": model}, {"model": folder}, base | {"adapter": model}, base | {"adapter": folder}):
        assert pipeline(TASK, **arguments)(FINDINGS, strict=False)["impression"] == expected
    assert pipeline(TASK, **base)(FINDINGS, strict=False)["impression"] != expected


def test_an_adapter_of_the_report_generator_drafts_with_the_rest_of_its_suite(drafting, tmp_path):
    model = with_random_lora(AutoModel.from_pretrained(BUNDLED / "report"))
    model.save_pretrained(tmp_path)
    ways = ({"model": model}, {"model": tmp_path}, {"model": drafting.model, "adapter": tmp_path})
    (written,) = {pipeline("cxr-report", device="cpu", **way)(sample_path(), strict=False)["findings"] for way in ways}
    assert written != drafting(sample_path(), strict=False)["findings"]
    with pytest.raises(InputError, match="does not fit the impression model"):
        pipeline(TASK, model=drafting.model, adapter=tmp_path, device="cpu")


def test_an_untrained_adapter_is_refused_however_it_is_given(toy_impression_model, tmp_path):
    model = get_peft_model(AutoModel.from_pretrained(toy_impression_model), LoraConfig())
    model.save_pretrained(tmp_path)
    for arguments in ({"model": model}, {"model": tmp_path}, {"model": toy_impression_model, "adapter": tmp_path}):
        with pytest.raises(ValueError, match="would do nothing"):
            pipeline(TASK, **arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {"adapter": "site/style", "token": "hf_made_up", "revision": "v2"},
        {"adapter": "site/style@v2", "token": "hf_made_up"},
        {"adapter": "site/style", "adapter_kwargs": {"token": "hf_made_up", "revision": "v2"}},
    ],
)
def test_the_token_and_the_revision_reach_an_adapter(lora, toy_impression_model, monkeypatch, arguments):
    monkeypatch.setattr(merging, "snapshot_download", download := Mock(return_value=lora[1]))
    assert pipeline(TASK, model=toy_impression_model, **arguments).adapter_names == ["style"]
    assert download.call_args.args == ("site/style",)
    assert download.call_args.kwargs.items() >= {"token": "hf_made_up", "revision": "v2"}.items()


def test_generate_kwargs_hold_for_their_call_alone(toy_impression_model, drafting):
    write = pipeline(TASK, model=toy_impression_model, strict=False, generate_kwargs={"max_new_tokens": 2})
    assert write(FINDINGS, generate_kwargs={"max_new_tokens": 1})["impression"] == "Small."
    assert write(FINDINGS, generate_kwargs={"num_beams": 2})["impression"] == "Small left."
    with pytest.raises(InputError, match="num_beam"):
        write(FINDINGS, generate_kwargs={"num_beam": 2})
    short = drafting(sample_path(), strict=False, generate_kwargs={"max_new_tokens": 2})
    assert len(short["findings"].split()) <= 2 < len(drafting(sample_path(), strict=False)["findings"].split())


@pytest.mark.parametrize("strict", [{}, {"strict": False}])
def test_the_suite_generates_the_pipelines_draft(drafting, strict):
    processor = AutoProcessor.from_pretrained(BUNDLED)
    written = drafting.model.generate(**processor(images=sample_path(), text="Cough"), **strict)
    draft = drafting({"images": [sample_path()], "indication": "Cough"}, **strict)
    assert processor.batch_decode(written) == [draft_text(draft)]


def test_the_device_holds_once_a_process_group_exists(toy_impression_model, monkeypatch):
    monkeypatch.setattr(torch.distributed, "is_initialized", lambda: True)
    assert pipeline(TASK, model=toy_impression_model, device="meta").model.device.type == "meta"
    assert pipeline(TASK, model=toy_impression_model, device=-1).device.type == "cpu"


@pytest.fixture(params=["cxr-report", TASK])
def used(request, drafting):
    """A pipeline, an input that it takes, and one that it refuses."""
    if request.param == TASK:
        return pipeline(TASK, model=drafting.model, device="cpu"), FINDINGS, ""
    return drafting, str(sample_path()), "no-such-film.png"


def test_a_pickled_pipeline_writes_the_same(used):
    pipe, good, _ = used
    expected = pipe(good)
    assert pickle.loads(pickle.dumps(pipe))(good) == expected


@pytest.mark.parametrize("workers", [0, 1])
def test_a_data_sets_results_have_a_length_and_go_on_past_a_refusal(used, workers):
    pipe, good, bad = used
    rows = KeyDataset(Dataset.from_dict({"given": [bad, good]}), "given")
    results = pipe(rows, batch_size=2, num_workers=workers, on_error="return")
    assert len(results) == 2
    with pytest.raises(InputError) as refusal:
        pipe([bad, good])
    assert list(results) == [{"error": str(refusal.value)}, pipe(good)]


@pytest.mark.parametrize("wrong", [{"on_error": "skip"}, {"adapter": "ct"}, {"generate_kwargs": {"num_beam": 2}}])
def test_a_wrong_option_is_raised_and_not_returned(toy_impression_model, wrong):
    write = pipeline(TASK, model=toy_impression_model, on_error="return")
    assert write("") == {"error": "The findings are empty."}
    with pytest.raises(InputError):
        write(FINDINGS, **wrong)


def test_a_compiled_model_is_taken(toy_impression_model):
    model = AutoModel.from_pretrained(toy_impression_model)
    assert pipeline(TASK, model=torch.compile(model))(FINDINGS) == pipeline(TASK, model=model)(FINDINGS)


def test_named_adapters_are_pointed_to_in_their_subfolders(toy_impression_model, tmp_path):
    config = LoraConfig(init_lora_weights=False)
    get_peft_model(AutoModel.from_pretrained(toy_impression_model), config, "ct").save_pretrained(tmp_path)
    with pytest.raises(InputError, match=r"subfolders.*: ct"):
        pipeline(TASK, model=toy_impression_model, adapter=tmp_path)
    for way in ({"adapter": tmp_path / "ct"}, {"adapter": tmp_path, "adapter_kwargs": {"subfolder": "ct"}}):
        assert pipeline(TASK, model=toy_impression_model, **way)(FINDINGS)["adapters"]


@pytest.mark.parametrize(("task", "given"), [("cxr-report", sample_path()), (TASK, FINDINGS)], ids=["draft", "write"])
def test_half_precision_reaches_neither_the_callers_model_nor_what_is_saved(task, given, monkeypatch, tmp_path):
    monkeypatch.setattr(batched, "HALF_PRECISION_DEVICES", ("cpu",))
    pipe = pipeline(task, model=(suite := AutoModel.from_pretrained(BUNDLED)), device="cpu")
    assert pipe.model.dtype == torch.half and pipe(given)["impression"]
    pipe.save_pretrained(tmp_path)
    for model in (suite, AutoModel.from_pretrained(tmp_path)):
        assert {weight.dtype for weight in model.parameters()} == {torch.float32}
