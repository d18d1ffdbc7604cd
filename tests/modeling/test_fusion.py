import json

import numpy as np
import pytest
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModel, AutoProcessor, BitImageProcessorPil, Dinov2Config

from cxr_report import (
    BUNDLED,
    InputError,
    ReportGenerator,
    ReportGeneratorProcessor,
    TripleExtractor,
    TripleExtractorProcessor,
)
from cxr_report.modeling.backbones.features import feature_map, feature_maps, folded, pooled, preferred_size
from cxr_report.modeling.backbones.mobilenet import MobileNetV3Config, MobileNetV3Model
from cxr_report.modeling.backbones.pretrained import load_backbone
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.common.image_processing import FilmImageProcessor

SIZES = {"hidden_size": 16, "layers": 1, "heads": 2, "feed_forward_size": 16, "image_grid": 2, "max_output_tokens": 8}


@pytest.fixture(params=[TripleExtractor, ReportGenerator])
def model(request, tiny_backbone):
    torch.manual_seed(0)
    backbone = AutoConfig.from_pretrained(tiny_backbone)
    config = request.param.config_class(backbone_config=backbone, image_width=16, vocab_size=30, **SIZES)
    model = request.param(config).eval()
    for parameter in model.transformer.parameters():
        parameter.data.normal_()  # Large weights, so that the output depends on the input.
    return model


@pytest.fixture
def inputs():
    input_ids = torch.tensor([[4, 7, 8, 9], [4, 10, 0, 0]])
    pixel_values = torch.randn(2, 1, 32, 32, generator=torch.Generator().manual_seed(0))
    return {"input_ids": input_ids, "attention_mask": (input_ids > 0).long(), "pixel_values": pixel_values}


@pytest.mark.parametrize("beams", [1, 3])
def test_cached_decoding_equals_uncached(model, inputs, beams):
    options = {"num_beams": beams, "min_new_tokens": 8}
    assert torch.equal(model.generate(**inputs, **options), model.generate(**inputs, **options, use_cache=False))


def test_padding_changes_nothing(model, inputs):
    labels = torch.tensor([[11, 12, 2]] * 2)
    alone = {name: value[1:, :2] if value.ndim == 2 else value[1:] for name, value in inputs.items()}
    torch.testing.assert_close(
        model(**alone, labels=labels[1:]).logits[0], model(**inputs, labels=labels).logits[1], atol=1e-3, rtol=0
    )


def test_the_image_reaches_the_output(model, inputs):
    model(**inputs, labels=torch.tensor([[11, 2]] * 2)).loss.backward()
    assert next(model.backbone.parameters()).grad.abs().sum() > 0


def test_the_auto_class_loads_what_was_saved(model, inputs, tmp_path):
    model.resize_token_embeddings(35)
    model.save_pretrained(tmp_path)
    loaded = AutoModel.from_pretrained(tmp_path)
    assert type(loaded) is type(model)
    labels = torch.tensor([[34, 2]] * 2)
    torch.testing.assert_close(loaded(**inputs, labels=labels).logits, model(**inputs, labels=labels).logits)


def test_a_checkpoint_of_an_unknown_format_is_refused(model, tmp_path):
    model.save_pretrained(tmp_path)
    config = tmp_path / "config.json"
    stored = json.loads(config.read_text())
    assert stored["format_version"] == 3
    config.write_text(json.dumps(stored | {"format_version": 4}))
    with pytest.raises(InputError, match="format version 4"):
        AutoModel.from_pretrained(tmp_path)


@pytest.mark.parametrize("kind", [TripleExtractorProcessor, ReportGeneratorProcessor])
def test_the_auto_class_loads_a_saved_processor(kind, tmp_path):
    kind(kind.tokenizer_type.of(["cough"], spelling="words"), FilmImageProcessor(32)).save_pretrained(tmp_path)
    loaded = AutoProcessor.from_pretrained(tmp_path)
    assert (type(loaded), loaded.tokens[-1], loaded.spelling, loaded.image_size) == (kind, "cough", "words", 32)


def test_a_backbone_sees_a_film_as_its_own_processor_would_show_it_and_keeps_that_when_saved(tmp_path):
    original = AutoModel.from_config(Dinov2Config(hidden_size=8, num_hidden_layers=1, num_attention_heads=2)).eval()
    processor = BitImageProcessorPil(size={"shortest_edge": 56}, crop_size=56, image_mean=[0.2, 0.4, 0.6])
    original.save_pretrained(tmp_path / "published")
    processor.save_pretrained(tmp_path / "published")
    load_backbone(str(tmp_path / "published")).save_pretrained(tmp_path / "ours")
    backbone = AutoModel.from_pretrained(tmp_path / "ours")
    assert preferred_size(backbone.config) == 56 and preferred_size(MobileNetV3Config()) == 224

    film = Image.fromarray(np.random.default_rng(0).integers(0, 256, (56, 56), dtype=np.uint8))
    patches = original(**processor(film, return_tensors="pt")).last_hidden_state[:, 1:]
    features = feature_map(backbone, film_tensor([film], 56))
    torch.testing.assert_close(features.flatten(2).mT, patches, atol=1e-4, rtol=0)


def test_folding_batch_norm_keeps_the_features(tiny_backbone, inputs):
    backbone = load_backbone(tiny_backbone).train()
    feature_map(backbone, inputs["pixel_values"] + 3)
    faster = folded(backbone.eval())
    assert not any(isinstance(module, torch.nn.BatchNorm2d) for module in faster.modules())
    torch.testing.assert_close(
        feature_map(faster, inputs["pixel_values"]), feature_map(backbone, inputs["pixel_values"]), atol=1e-4, rtol=0
    )


def test_squeezing_keeps_the_edges_that_cropping_loses():
    film = Image.new("F", (200, 100))
    film.paste(1.0, (0, 0, 20, 100))
    assert film_tensor([film], 32).max() > 2
    assert film_tensor([film], 32, "crop").max() == 0


def test_a_saved_blur_hides_grain_from_the_backbone(tiny_backbone, tmp_path):
    backbone = load_backbone(tiny_backbone)
    film = torch.linspace(-1, 1, 32).expand(1, 1, 32, 32)
    grainy = film + (torch.arange(32)[:, None] + torch.arange(32)) % 2 - 0.5

    def moved(backbone):
        return (feature_map(backbone, grainy) - feature_map(backbone, film)).abs().mean()

    sharp = moved(backbone)
    backbone.config.input_blur = 1.0
    backbone.save_pretrained(tmp_path)
    assert moved(load_backbone(str(tmp_path))) < sharp / 5


@pytest.mark.parametrize("shape", [(7, 7), (3, 3), (16, 9), (2, 2)])
def test_pooling_by_products_is_adaptive_pooling(shape):
    features = torch.randn(2, 4, *shape)
    torch.testing.assert_close(pooled(features, 3), torch.nn.functional.adaptive_avg_pool2d(features, 3))


def test_a_mobilenet_gives_its_last_two_stages_and_is_saved_whole(tmp_path):
    backbone, films = MobileNetV3Model(MobileNetV3Config()), torch.randn(2, 1, 64, 64)
    shapes = [grid.shape[1:3] for grid in feature_maps(backbone, films)]
    assert shapes == [(112, 4), (960, 2)]
    backbone.save_pretrained(tmp_path)
    torch.testing.assert_close(load_backbone(str(tmp_path)).state_dict(), backbone.state_dict())


def test_timms_mobilenet_is_renamed_into_ours_and_folds():
    name = "timm/mobilenetv3_large_100.ra_in1k"
    try:
        published = load_file(hf_hub_download(name, "model.safetensors"))
    except OSError:
        pytest.skip(f"{name} cannot be downloaded here")
    backbone, film = load_backbone(name).eval(), torch.randn(1, 1, 64, 64)
    assert backbone.encoder["stages"][2][5].project.convolution.weight.equal(published["blocks.4.1.conv_pwl.weight"])
    torch.testing.assert_close(feature_map(folded(backbone), film), feature_map(backbone, film), atol=2e-3, rtol=1e-3)


def test_another_timm_backbone_is_refused_by_name(tmp_path):
    (tmp_path / "config.json").write_text('{"architecture": "densenet121", "pretrained_cfg": {}}')
    with pytest.raises(InputError, match="one of timm's"):
        load_backbone(str(tmp_path))


def test_the_film_checks_labels_are_in_its_configuration():
    check = AutoConfig.from_pretrained(BUNDLED / "film_check")
    assert check.label2id["lateral"] == 1 and check.num_labels == 3
