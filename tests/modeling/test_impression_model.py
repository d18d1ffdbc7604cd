import json
import shutil
import socket
from unittest.mock import Mock

import pytest
import torch
from huggingface_hub import close_session
from peft import LoraConfig, get_peft_model
from transformers import BertConfig, BertForPreTraining

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.impression.configuration import ImpressionGeneratorConfig
from cxr_report.modeling.impression.modeling import ImpressionGenerator
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.impression.tokenization import ImpressionTokenizer
from cxr_report.modeling.impression.vocabulary import SPECIAL_WORDS
from cxr_report.modeling.impression.word_encoder import PINNED_REVISIONS, WordEncoder

WORDS = [*SPECIAL_WORDS, ".", "no", "left", "effusion"]
TOKENIZER = ImpressionTokenizer.of(WORDS, copy_slots=4)
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", "No", "no", "left", "eff", "##usion"]
FINDINGS = ["No left effusion. Left zorbular effusion, zorbular.", "No effusion."]


@pytest.fixture
def biobert(tmp_path):
    """BioBERT's file layout: a pre-training checkpoint as .bin, a cased vocab.txt and no tokenizer settings."""
    folder = tmp_path / "private" / "biobert"
    config = BertConfig(
        vocab_size=len(PIECES),
        hidden_size=8,
        num_hidden_layers=2,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=16,
    )
    config.save_pretrained(folder)
    torch.save(BertForPreTraining(config).state_dict(), folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(PIECES))
    return folder


def tiny(**sizes):
    torch.manual_seed(0)
    small = {"hidden_size": 8, "glove_size": 4, "background_size": 4, "attention_size": 4, "findings_layers": 2}
    return ImpressionGenerator(
        ImpressionGeneratorConfig(vocab_size=len(WORDS) + 4, copy_slots=4, **small, **sizes)
    ).eval()


@pytest.fixture
def processor():
    return ImpressionProcessor(TOKENIZER)


def test_a_words_vector_is_the_mean_of_its_pieces_in_a_cased_biobert(biobert):
    encoder = WordEncoder(str(biobert))
    pieces = encoder.model(torch.tensor([[2, 6, 9, 10, 3]])).last_hidden_state[0]
    torch.testing.assert_close(encoder([["No", "effusion"]])[0], torch.stack([pieces[1], pieces[2:4].mean(0)]))


def test_findings_longer_than_the_encoder_reads_are_not_cut(biobert):
    long, empty = WordEncoder(str(biobert), layers=1)([["left", "effusion"] * 30, []])
    assert long.shape == (60, 8) and long.abs().sum(1).min() > 0
    assert empty.shape == (0, 8)


def test_an_export_carries_its_encoder_and_not_its_path(biobert, tmp_path):
    processor = ImpressionProcessor(TOKENIZER, text_encoder=str(biobert), text_encoder_layers=1)
    expected = processor(FINDINGS)["findings_features"]
    processor.export(tmp_path / "suite" / "impression")
    shutil.rmtree(biobert)
    assert not any(b"private" in file.read_bytes() for file in (tmp_path / "suite").rglob("*.*"))
    ImpressionProcessor.from_pretrained(tmp_path / "suite", subfolder="impression").save_pretrained(tmp_path / "copy")
    shutil.rmtree(tmp_path / "suite")
    torch.testing.assert_close(
        ImpressionProcessor.from_pretrained(tmp_path / "copy")(FINDINGS)["findings_features"], expected
    )


def test_a_missing_encoder_is_named(tmp_path):
    with pytest.raises(InputError, match="text encoder"):
        ImpressionProcessor(TOKENIZER, text_encoder=str(tmp_path / "gone"))(FINDINGS)


def test_too_many_unfamiliar_words_are_refused_not_cut(processor):
    with pytest.raises(InputError, match="5 different unfamiliar words"):
        processor(["one two three four five"])


def test_a_repeated_word_gets_the_sum_of_its_attention(processor):
    output = tiny()(**processor(FINDINGS), labels=torch.tensor([[9, 3], [6, 3]]))
    torch.testing.assert_close(output.logits.exp().sum(-1), torch.ones(2, 2))
    assert output.pointed[0, 0, 9] > 0 and output.pointed[1, 0, 9] == 0


@pytest.mark.parametrize("track_copying", [True, False])
@pytest.mark.parametrize("beams", [1, 3])
def test_cached_decoding_equals_uncached(processor, track_copying, beams):
    model, options = tiny(track_copying=track_copying), {"output_scores": True, "return_dict_in_generate": True}
    cached, uncached = (
        model.generate(
            **processor(FINDINGS), min_new_tokens=6, max_new_tokens=6, num_beams=beams, use_cache=use, **options
        )
        for use in (True, False)
    )
    torch.testing.assert_close(cached.scores, uncached.scores)


def test_padding_changes_nothing(biobert):
    model = tiny(text_encoder_size=8)
    processor = ImpressionProcessor(TOKENIZER, text_encoder=str(biobert))
    written = torch.tensor([[2, 6, 8]])
    alone = model(**processor(FINDINGS[1:], [""]), decoder_input_ids=written).logits
    batched = model(**processor(FINDINGS, ["left effusion", ""]), decoder_input_ids=written.expand(2, -1)).logits
    torch.testing.assert_close(batched[1:], alone)


def test_the_background_is_read(processor):
    with_it, without = (
        tiny()(**processor(FINDINGS, [b, b]), labels=torch.tensor([[6], [6]])).loss for b in ("left", "")
    )
    assert with_it != without


def test_it_reloads_the_same_and_refuses_another_format(processor, tmp_path):
    model, labels = tiny(), torch.tensor([[9, 3], [6, 3]])
    model.save_pretrained(tmp_path)
    reloaded = ImpressionGenerator.from_pretrained(tmp_path)
    assert reloaded(**processor(FINDINGS), labels=labels).loss == model(**processor(FINDINGS), labels=labels).loss
    config = tmp_path / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="format version 99"):
        ImpressionGenerator.from_pretrained(tmp_path)


def test_lora_reaches_every_lstm(processor):
    base = tiny()
    lstms = sum(isinstance(module, torch.nn.LSTM) for module in base.modules())
    model = get_peft_model(base, LoraConfig(r=2, target_modules=[], target_parameters=["weight_ih_l0", "weight_hh_l0"]))
    model(**processor(FINDINGS, ["left", "no"]), labels=torch.tensor([[9, 3], [6, 3]])).loss.backward()
    moved = [name for name, weight in model.named_parameters() if "lora_B" in name and weight.grad.abs().sum() > 0]
    assert len(moved) == 2 * lstms == 14


def test_a_cached_encoder_is_loaded_at_its_pinned_revision_with_no_network(monkeypatch):
    name, revision = next(iter(PINNED_REVISIONS.items()))
    assert ImpressionProcessor(text_encoder=name, text_encoder_layers=1).word_encoder().revision == revision
    monkeypatch.setattr(socket.socket, "connect", connect := Mock(side_effect=OSError))
    close_session()  # An open connection would be used again.
    assert WordEncoder(name, layers=1, revision=revision).size == 384
    assert not connect.called
