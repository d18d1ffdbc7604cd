"""What someone with `transformers` habits expects of any model, asked of each of ours."""

import copy
import importlib
from dataclasses import dataclass

import numpy as np
import pytest
import torch
from datasets import Dataset
from peft import LoraConfig, PeftModel, get_peft_model
from PIL import Image
from transformers import (
    AutoConfig,
    AutoImageProcessor,
    AutoModel,
    AutoModelForImageTextToText,
    AutoModelForSeq2SeqLM,
    AutoProcessor,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    DataCollatorWithPadding,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
    Trainer,
    TrainingArguments,
    pipeline,
)

from cxr_report import BUNDLED, InputError, ReportGenerator, TripleExtractor, read_film, sample_path
from cxr_report.modeling.backbones.features import feature_width, folded
from cxr_report.modeling.classifier.modeling import FindingClassifier

TRIPLES = ["pleural effusion STATUS present; pleural effusion LOCATED_AT left", "heart STATUS normal"]
FINDINGS = ["There is a left pleural effusion. No pneumothorax.", "The heart is normal."]
IMPRESSIONS = ["Left pleural effusion.", "Normal."]
INDICATIONS = ["Cough and fever", "Pain"]


@dataclass
class Usage:
    subfolder: str
    auto_class: type
    texts: list[str]
    targets: list[str]
    sees_films: bool = True

    @property
    def folder(self):
        return BUNDLED / self.subfolder


USAGES = {
    "triples": Usage("triples", AutoModelForImageTextToText, INDICATIONS, TRIPLES),
    "report": Usage("report", AutoModelForImageTextToText, TRIPLES, FINDINGS),
    "impression": Usage("impression", AutoModelForSeq2SeqLM, FINDINGS, IMPRESSIONS, sees_films=False),
    "suite": Usage("", AutoModel, INDICATIONS, [f"FINDINGS: {FINDINGS[0]}\nIMPRESSION: {IMPRESSIONS[0]}", FINDINGS[1]]),
}
_VIT = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "patch_size": 8, "image_size": 64}
BACKBONES = {
    "vit": _VIT | {"intermediate_size": 8},
    "dinov2": _VIT,
    "swin": {"embed_dim": 4, "depths": [2, 1, 2], "num_heads": [1, 1, 2], "window_size": 4, "image_size": 64},
    "convnext": {"hidden_sizes": [4, 8, 12], "depths": [1, 1, 1], "num_stages": 3},
    "mobilenet_v2": {"depth_multiplier": 0.1, "finegrained_output": False, "initializer_range": 0.3},
    "efficientnet": {"width_coefficient": 0.1, "depth_coefficient": 0.1, "hidden_dim": 128, "initializer_range": 0.3},
}
TRAINING = {"max_steps": 2, "use_cpu": True, "report_to": "none", "save_strategy": "no", "disable_tqdm": True}
one_by_one = pytest.mark.parametrize("usage", ["triples", "report", "impression"], indirect=True)


@pytest.fixture(scope="module", params=USAGES)
def usage(request):
    return USAGES[request.param]


@pytest.fixture(scope="module")
def model(usage):
    return usage.auto_class.from_pretrained(usage.folder)


@pytest.fixture(scope="module")
def processor(usage):
    return AutoProcessor.from_pretrained(usage.folder)


@pytest.fixture(scope="module")
def film():
    return Image.fromarray((np.asarray(read_film(sample_path()).reduce(6)) * 255).astype(np.uint8))


@pytest.fixture
def process(usage, processor, film):
    """Calls the processor, with a film for each text if the model sees films."""

    def process(text=usage.texts, **arguments):
        films = film if isinstance(text, str) else [film] * len(text)
        return processor(text=text, **({"images": films} if usage.sees_films else {}) | arguments)

    return process


@pytest.fixture
def dataset(usage, process):
    def encode(row):
        return process(row["text"], text_target=row["target"])

    rows = Dataset.from_dict({"text": usage.texts, "target": usage.targets})
    return rows.map(encode, batched=True, batch_size=1, new_fingerprint="encoded")


def gradients(model, inputs):
    torch.manual_seed(0)
    model.zero_grad()
    model(**inputs).loss.backward()
    return {name: weight.grad for name, weight in model.named_parameters() if weight.grad is not None}


def test_a_text_is_a_batch_of_one_in_the_type_asked_for(usage, process):
    alone, listed = process(usage.texts[0], return_tensors="pt"), process(usage.texts[:1], return_tensors="np")
    assert len(alone["input_ids"]) == 1 and isinstance(listed["input_ids"], np.ndarray)
    torch.testing.assert_close(dict(alone), {name: torch.from_numpy(value) for name, value in listed.items()})
    assert process(usage.texts[:1], return_tensors=None)["input_ids"] == alone["input_ids"].tolist()


def test_labels_are_padded_with_minus_100_and_read_back(usage, process, processor):
    labels = process(text_target=usage.targets)["labels"]
    assert labels[1, -1] == -100 and processor.tokenizer.pad_token_id not in labels
    assert processor.batch_decode(labels, skip_special_tokens=True) == usage.targets


def test_uneven_lists_and_unknown_options_are_refused(usage, process):
    with pytest.raises(InputError, match="1 in `text_target`"):
        process(text_target=usage.targets[:1])
    with pytest.raises(InputError, match="text_traget"):
        process(text_traget=usage.targets)


@pytest.mark.parametrize("usage", ["triples", "report", "suite"], indirect=True)
def test_any_pil_mode_and_the_auto_image_processor_give_the_same_pixels(usage, process, film):
    expected = process(usage.texts[0])["pixel_values"]
    for mode in ("RGB", "RGBA", "LA", "P", "I", "F"):
        torch.testing.assert_close(process(usage.texts[0], images=film.convert(mode))["pixel_values"], expected)
    apart = AutoImageProcessor.from_pretrained(usage.folder)(film, return_tensors="pt")
    torch.testing.assert_close(apart["pixel_values"], expected)


def test_generation_is_the_same_alone_in_a_batch_and_from_the_auto_tokenizer(usage, model, processor, process, film):
    written = processor.batch_decode(model.generate(**process()), skip_special_tokens=True)
    assert all(written) and written[1] == processor.decode(model.generate(**process(usage.texts[1]))[0])
    tokenizer = AutoTokenizer.from_pretrained(usage.folder)
    inputs = dict(tokenizer(usage.texts, padding=True, return_tensors="pt"))
    if usage.sees_films:
        inputs |= AutoImageProcessor.from_pretrained(usage.folder)([film] * 2, return_tensors="pt")
    assert tokenizer.is_fast and tokenizer.batch_decode(model.generate(**inputs), skip_special_tokens=True) == written


@one_by_one
def test_either_limit_on_length_holds(model, process):
    assert model.generate(**process(), min_new_tokens=2, max_new_tokens=2, num_beams=2).shape == (2, 3)
    assert model.generate(**process(), max_length=2).shape == (2, 2)


def test_training_makes_the_loss_lower_than_from_config(usage, model, process):
    inputs, untrained = (
        process(text_target=usage.targets),
        AutoModel.from_config(AutoConfig.from_pretrained(usage.folder)),
    )
    assert type(untrained) is type(model) and untrained.num_parameters() == model.num_parameters()
    assert 0 < model(**inputs).loss < untrained(**inputs).loss < torch.inf


def test_trainer_trains_it_and_what_it_saves_runs_alone(usage, model, processor, process, dataset, tmp_path):
    tuned, inputs = copy.deepcopy(model), process(text_target=usage.targets)
    arguments = TrainingArguments(tmp_path, learning_rate=2e-4, **TRAINING)
    trainer = Trainer(tuned, arguments, DataCollatorForSeq2Seq(processor), dataset, processing_class=processor)
    trainer.train()
    trainer.save_model(tmp_path / "tuned")
    loaded = usage.auto_class.from_pretrained(tmp_path / "tuned")
    assert AutoProcessor.from_pretrained(tmp_path / "tuned").tokenizer.get_vocab() == processor.tokenizer.get_vocab()
    torch.testing.assert_close(loaded(**inputs).loss, tuned.eval()(**inputs).loss)
    assert loaded(**inputs).loss < model(**inputs).loss
    assert trainer.evaluate(dataset)["eval_loss"] == pytest.approx(loaded(**inputs).loss.item(), rel=1e-3)
    resumed = Trainer(copy.deepcopy(model), arguments)
    resumed._load_from_checkpoint(str(tmp_path / "tuned"))
    torch.testing.assert_close(resumed.model(**inputs).loss, loaded(**inputs).loss)


def test_it_runs_in_the_precision_asked_for(usage, process):
    half = usage.auto_class.from_pretrained(usage.folder, dtype=torch.bfloat16)
    assert {weight.dtype for weight in half.parameters()} == {torch.bfloat16}
    assert len(half.generate(**process(usage.texts[0]), max_new_tokens=3)) == 1


def test_seq2seq_trainer_trains_lora_and_the_suite_takes_its_folder(
    usage, model, processor, process, dataset, tmp_path
):
    def metrics(prediction):
        assert processor.batch_decode(prediction.label_ids, skip_special_tokens=True) == usage.targets
        return {"written": sum(map(bool, processor.batch_decode(prediction.predictions, skip_special_tokens=True)))}

    lora = get_peft_model(copy.deepcopy(model), LoraConfig(task_type="SEQ_2_SEQ_LM"))
    arguments = Seq2SeqTrainingArguments(tmp_path, learning_rate=3e-3, predict_with_generate=True, **TRAINING)
    collator = DataCollatorForSeq2Seq(processor.tokenizer, model=lora)
    trainer = Seq2SeqTrainer(lora, arguments, collator, dataset, processing_class=processor, compute_metrics=metrics)
    trainer.train()
    assert trainer.evaluate(dataset)["eval_written"] == 2
    trainer.save_model(tmp_path)

    inputs, suite = process(text_target=usage.targets), AutoModel.from_pretrained(BUNDLED)
    loss = lora.eval()(**inputs).loss
    assert loss < model(**inputs).loss
    suite.load_adapter(tmp_path)
    attached = copy.deepcopy(model)
    attached.load_adapter(tmp_path)
    wrapped = PeftModel.from_pretrained(copy.deepcopy(model), tmp_path)
    for loaded in (getattr(suite, usage.subfolder, suite), attached, wrapped, AutoModel.from_pretrained(str(tmp_path))):
        torch.testing.assert_close(loaded(**inputs).loss, loss, atol=1e-3, rtol=0)


def test_an_adapter_that_would_do_nothing_is_refused(model, tmp_path):
    get_peft_model(copy.deepcopy(model), LoraConfig(task_type="SEQ_2_SEQ_LM")).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="would do nothing"):
        model.load_adapter(tmp_path)


@one_by_one
def test_added_words_are_whole_words_that_the_model_can_learn(usage, model, process, film):
    grown = copy.deepcopy(model)
    tokenizer = grown.processor.tokenizer
    size = len(tokenizer)
    assert tokenizer.add_tokens(["zorb", "pain"]) >= 1 and tokenizer.convert_tokens_to_ids("zorb") == size
    assert size in tokenizer("zorb")["input_ids"] and size not in tokenizer("zorbular")["input_ids"]
    assert grown.resize_token_embeddings(len(tokenizer), pad_to_multiple_of=64).num_embeddings == len(tokenizer)
    assert grown(**process(), labels=torch.tensor([[size]] * 2)).loss.isfinite()


@pytest.mark.parametrize(
    ("usage", "embedding"),
    [("triples", "frozen"), ("report", "lora"), ("report", "new rows")]
    + [("impression", embedding) for embedding in ("frozen", "lora", "new rows")],
    indirect=["usage"],
)
def test_lora_with_new_words_loads_every_way(usage, model, process, embedding, tmp_path):
    torch.manual_seed(0)
    processor, grown = AutoProcessor.from_pretrained(usage.folder), copy.deepcopy(model)
    processor.tokenizer.add_tokens(["zorb"])
    grown.resize_token_embeddings(len(processor.tokenizer))
    new = len(processor.tokenizer) - 1
    options = {
        "lora": {"target_modules": ["embed_tokens" if usage.sees_films else "glove"]},
        "new rows": {"trainable_token_indices": [new]},
    }.get(embedding, {})
    lora = get_peft_model(grown, LoraConfig(task_type="SEQ_2_SEQ_LM", **options)).eval()
    inputs = {**process(), "labels": torch.tensor([[new, new]] * 2)}
    before, learnt = lora(**inputs).loss, "lora_embedding" if embedding == "lora" else "trainable_tokens_delta"
    before.backward()
    assert embedding == "frozen" or any(
        weight.grad is not None and weight.grad.any() for name, weight in lora.named_parameters() if learnt in name
    )
    torch.optim.Adam(lora.parameters(), lr=0.001).step()
    loss = lora(**inputs).loss
    assert loss < before

    task = "cxr-report" if usage.sees_films else "radiology-impression"
    with pytest.raises(InputError, match=r"set `model\.processor`"):
        pipeline(task, model=lora, device="cpu")
    lora.save_pretrained(tmp_path)
    with pytest.raises(InputError, match="save its processor"):
        model.load_adapter(tmp_path)

    processor.save_pretrained(tmp_path)
    attached, suite = copy.deepcopy(model), AutoModel.from_pretrained(BUNDLED)
    attached.load_adapter(tmp_path)
    suite.load_adapter(tmp_path)
    given = pipeline(task, model=lora, tokenizer=processor.tokenizer, device="cpu").model
    lora.processor = processor
    carried = pipeline(task, model=lora, device="cpu").model
    for loaded in (attached, suite, AutoModel.from_pretrained(str(tmp_path)), given, carried):
        loaded = getattr(loaded, usage.subfolder, loaded)
        assert loaded.processor.tokenizer.words[-1] == "zorb"
        torch.testing.assert_close(loaded(**inputs).loss, loss, atol=1e-4, rtol=0)


@one_by_one
@pytest.mark.parametrize("padding", [{}, {"pad_to_multiple_of": 16}, {"padding": "max_length", "max_length": 40}])
def test_trainer_smooths_labels(usage, model, processor, process, dataset, padding, tmp_path):
    arguments = TrainingArguments(tmp_path, label_smoothing_factor=0.1, **TRAINING)
    trainer = Trainer(copy.deepcopy(model), arguments, DataCollatorForSeq2Seq(processor, **padding), dataset)
    inputs = process(text_target=usage.targets)
    expected = trainer.label_smoother(model(**inputs), inputs["labels"]).item()
    assert trainer.evaluate(dataset)["eval_loss"] == pytest.approx(expected, rel=1e-3)


def test_the_target_reaches_neither_generation_nor_the_loss_as_padding(usage, model, processor, process, dataset):
    inputs = process(text_target=usage.targets)
    collated = DataCollatorWithPadding(processor)(list(dataset.remove_columns(["text", "target"])))
    torch.testing.assert_close(model(**collated).loss, model(**inputs).loss, atol=1e-3, rtol=0)
    del inputs["labels"]
    assert model.generate(**inputs).equal(model.generate(**process()))


def test_gradient_checkpointing_stores_less_and_gives_the_same_gradients(usage, model, process):
    tuned, inputs = copy.deepcopy(model).train(), process(text_target=usage.targets)

    def step():
        stored = []
        with torch.autograd.graph.saved_tensors_hooks(lambda tensor: stored.append(0) or tensor, lambda tensor: tensor):
            return gradients(tuned, inputs), len(stored)

    expected, stored = step()
    tuned.activation_checkpointing_enable()
    found, fewer = step()
    assert fewer < stored
    torch.testing.assert_close(found, expected)


@pytest.mark.parametrize("usage", ["impression"], indirect=True)  # The others are BART, and take a minute.
def test_it_trains_compiled(usage, model, process):
    inputs, tuned = process(text_target=usage.targets), copy.deepcopy(model)
    expected = gradients(tuned, inputs)
    tuned.compile(backend="eager")
    torch.testing.assert_close(gradients(tuned, inputs), expected)


def test_data_parallels_replicas_give_outputs_that_can_be_joined(usage, model, process, monkeypatch):
    """`replicate` is torch's own, less the copying to a GPU."""
    parallel = importlib.import_module("torch.nn.parallel.replicate")
    monkeypatch.setattr(parallel, "_get_device_index", lambda device, _: device)
    monkeypatch.setattr(parallel, "_broadcast_coalesced_reshape", lambda all_, *_, **__: [[t + 0 for t in all_]] * 2)
    inputs = process(text_target=usage.targets)
    for row, replica in enumerate(parallel.replicate(model, [0, 1])):
        assert not list(replica.parameters())
        own = {name: value[row : row + 1] for name, value in inputs.items()}
        torch.testing.assert_close((output := replica(**own)).loss, model(**own).loss)
        assert output.keys() <= {"loss", "logits", "pointed"}


@pytest.mark.parametrize("kind", BACKBONES)
def test_any_backbone_trains_saves_and_folds_in_the_classifier_and_the_transformers(kind, tmp_path):
    torch.manual_seed(0)
    backbone = AutoConfig.for_model(kind, **BACKBONES[kind], input_blur=1.0, input_range=[[-1, -2, -3], [1, 2, 3]])
    films = {"pixel_values": torch.randn(2, 1, 72, 72)}
    lateral = {"lateral_values": torch.randn(1, 1, 44, 44), "has_lateral": torch.tensor([True, False])}
    config = FindingClassifier.config_class(backbone_config=backbone, labels=["a"], fine_width=4, peer_scales=[0.75])
    cases = [(FindingClassifier(config), films | lateral | {"labels": torch.tensor([[1.0], [0.0]])})]
    sizes = {"hidden_size": 8, "layers": 1, "heads": 2, "feed_forward_size": 8, "image_width": feature_width(backbone)}
    text = {"input_ids": torch.tensor([[4, 7]] * 2), "labels": torch.tensor([[6, 2]] * 2)}
    for fusion in (TripleExtractor, ReportGenerator):
        cases.append((fusion(fusion.config_class(backbone_config=backbone, **sizes)), films | text))
    for built, inputs in cases:
        learnt = gradients(built.train(), inputs)
        assert any(gradient.any() for name, gradient in learnt.items() if name.startswith("backbone."))
        built.save_pretrained(folder := tmp_path / type(built).__name__)
        loaded = folded(AutoModel.from_pretrained(folder))
        torch.testing.assert_close(loaded(**inputs).logits, built.eval()(**inputs).logits, atol=1e-3, rtol=1e-3)
