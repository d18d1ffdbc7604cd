"""The encoder-decoder Transformer that both steps of the first paper use (its section 2.2 and figure 4)."""

import copy
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import torch
from PIL import Image
from torch import Tensor, nn
from torch.nn import functional
from transformers import (
    AutoConfig,
    AutoModel,
    BartConfig,
    BartForConditionalGeneration,
    GenerationMixin,
    PreTrainedConfig,
)
from transformers.configuration_utils import SubConfigSpec
from transformers.modeling_outputs import Seq2SeqLMOutput

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.backbones.features import feature_map, pooled
from cxr_report.modeling.common.base import PartModel, VersionedConfig
from cxr_report.modeling.common.films import film_tensor
from cxr_report.modeling.common.generation import decoder_inputs, generation_options
from cxr_report.modeling.common.processing import FusionProcessor
from cxr_report.modeling.tokenization.special_tokens import END_ID, IGNORED_LABEL, MASK_ID, PAD_ID, START_ID

IMAGE_SEGMENT, TEXT_SEGMENT = 0, 1
_TOO_LONG = "The {} is longer than this model's {} tokens. Give the processor `truncation=True`."


class FusionConfig(VersionedConfig):
    """Attributes:
    backbone_config: None for a model that takes no image.
    frozen_backbone: No loss trains the backbone, and its BatchNorm keeps its statistics.
    image_width: The channels of the backbone's features. 0 for a model that takes no image.
    image_grid: The feature map is pooled to this many cells a side.
    layers: Of the encoder, and of the decoder.
    """

    sub_configs_defaults: ClassVar = {"backbone_config": SubConfigSpec(AutoConfig, model_type="resnet", optional=True)}
    keys_to_ignore_at_inference: ClassVar = ["past_key_values", "encoder_last_hidden_state"]

    backbone_config: dict | PreTrainedConfig | None = None
    frozen_backbone: bool = False
    image_width: int = 2048
    image_grid: int = 7
    vocab_size: int = 8
    hidden_size: int = 512
    layers: int = 3
    heads: int = 8
    feed_forward_size: int = 2048
    dropout: float = 0.1
    max_input_tokens: int = 512
    max_output_tokens: int = 256
    num_beams: int = 1
    is_encoder_decoder: bool = True
    tie_word_embeddings: bool = True  # As in the Transformer inside. PEFT looks here.
    pad_token_id: int = PAD_ID
    bos_token_id: int = START_ID
    eos_token_id: int = END_ID
    decoder_start_token_id: int = START_ID

    def transformer_config(self) -> BartConfig:
        halves = {"layers": self.layers, "attention_heads": self.heads, "ffn_dim": self.feed_forward_size}
        return BartConfig(
            **{f"{half}_{key}": value for half in ("encoder", "decoder") for key, value in halves.items()},
            vocab_size=self.vocab_size,
            d_model=self.hidden_size,
            dropout=self.dropout,
            activation_function="relu",
            max_position_embeddings=max(self.image_grid**2 + self.max_input_tokens, self.max_output_tokens + 1),
            init_std=0.45 * self.hidden_size**-0.5,  # The usual 0.02 at width 512. Narrow models learn slowly with it.
            pad_token_id=PAD_ID,
            bos_token_id=START_ID,
            eos_token_id=END_ID,
            decoder_start_token_id=START_ID,
            forced_eos_token_id=None,
        )


class FusionModel(PartModel, GenerationMixin):
    """Image features, [SEP] and text in; a token sequence out."""

    config_class = FusionConfig
    task_class = "AutoModelForImageTextToText"
    _supports_sdpa = True
    _tied_weights_keys: ClassVar[dict[str, str]] = {}  # Only with a dict here does PEFT collect the Transformer's.

    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        self.backbone: Any = config.backbone_config and AutoModel.from_config(config.backbone_config)
        if config.image_width:
            self.image_norm = nn.LayerNorm(config.image_width)
            self.image_projection = nn.Linear(config.image_width, config.hidden_size)
        self.segment_embedding = nn.Embedding(2, config.hidden_size)
        self.transformer = BartForConditionalGeneration(config.transformer_config())
        self._complete_generation_config()
        self.post_init()

    def adjust_generation_fn(self, *arguments: Any, **options: Any) -> None:
        super().adjust_generation_fn(*arguments, **options)
        self._complete_generation_config()

    def _complete_generation_config(self) -> None:
        """Format 1 saved none."""
        shared = ("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id", "num_beams")
        self.generation_config.update(
            defaults_only=True,
            max_new_tokens=self.config.max_output_tokens,
            **{name: getattr(self.config, name) for name in shared},
        )
        self.generation_config._from_model_config = False

    def get_input_embeddings(self) -> nn.Module:
        """With LoRA on `embed_tokens`, that layer: PEFT would otherwise not save the rows of new words."""
        used = self.transformer.get_encoder().embed_tokens
        return used if hasattr(used, "lora_A") else self.transformer.get_input_embeddings()

    def resize_token_embeddings(self, new_num_tokens: int | None = None, **options: Any) -> nn.Module:
        """`pad_to_multiple_of` is not followed, so that there stays one row for each word of the tokenizer."""
        embeddings = self.transformer.resize_token_embeddings(new_num_tokens, None, options.get("mean_resizing", False))
        for half in (self.transformer.get_encoder(), self.transformer.get_decoder()):
            # BART now has one module under three names, of which PEFT would find only one. They share only weights.
            half.embed_tokens = copy.deepcopy(embeddings, {id(embeddings.weight): embeddings.weight})
        self.config.vocab_size = embeddings.num_embeddings
        return embeddings

    def prepare_decoder_input_ids_from_labels(self, labels: Tensor) -> Tensor:
        return self.transformer.prepare_decoder_input_ids_from_labels(labels)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        if self.config.frozen_backbone:
            self.backbone.eval()
        return self

    def image_features(self, pixel_values: Tensor) -> Tensor:
        """(batch, 1, height, width) to (batch, image_width, rows, columns)."""
        if self.backbone is None:
            raise InputError(f"This {self.part} model has no backbone. If it was part of a suite, load it from there.")
        with torch.set_grad_enabled(torch.is_grad_enabled() and not self.config.frozen_backbone):
            return feature_map(self.backbone, pixel_values)

    def film_features(self, films: Sequence[Image.Image | None], processor: FusionProcessor) -> Tensor | None:
        """`image_features` for each study's film, and zeros where it has none. None if the model takes no image."""
        width, grid = self.config.image_width, self.config.image_grid
        if not width:
            return None
        features = torch.zeros(len(films), width, grid, grid, dtype=self.dtype, device=self.device)
        if shown := {row: film for row, film in enumerate(films) if film is not None}:
            pixels = film_tensor(list(shown.values()), processor.image_size, processor.framing).to(self.device)
            features[list(shown)] = pooled(self.image_features(pixels), grid).to(self.dtype)
        return features

    def fuse(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None,
        pixel_values: Tensor | None,
        image_features: Tensor | None,
    ) -> dict[str, Tensor]:
        """[I_1 ... I_N] [SEP] [W_1 ... W_M] with segment embeddings, as (batch, N + 1 + M, hidden_size).

        `input_ids` begin with the [SEP]. The Transformer adds the position embeddings.
        """
        attention_mask = (input_ids != PAD_ID).long() if attention_mask is None else attention_mask
        segments = self.segment_embedding(torch.tensor([IMAGE_SEGMENT, TEXT_SEGMENT], device=input_ids.device))
        sequence = self.transformer.get_encoder().embed_tokens(input_ids) + segments[TEXT_SEGMENT]
        if self.config.image_width:
            if image_features is None:
                if pixel_values is None:
                    raise InputError("This model needs a film. Give its processor `images`, or pass `image_features`.")
                image_features = self.image_features(pixel_values)
            cells = pooled(image_features.to(self.dtype), self.config.image_grid)
            image = self.image_projection(self.image_norm(cells.flatten(2).transpose(1, 2))) + segments[IMAGE_SEGMENT]
            sequence = torch.cat([image, sequence], dim=1)
            attention_mask = functional.pad(attention_mask, (image.shape[1], 0), value=1)
        if attention_mask[:, self._positions :].any():
            raise InputError(_TOO_LONG.format("text", self.config.max_input_tokens))
        return {"inputs_embeds": sequence[:, : self._positions], "attention_mask": attention_mask[:, : self._positions]}

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        image_features: Tensor | None = None,
        labels: Tensor | None = None,
        decoder_input_ids: Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        decoder_input_ids = decoder_inputs(self, decoder_input_ids, labels, kwargs.pop("label_ids", None))
        if labels is not None:
            labels = labels.masked_fill(labels == PAD_ID, IGNORED_LABEL)
        if decoder_input_ids.shape[1] > self._positions:
            raise InputError(_TOO_LONG.format("target", self._positions))
        inputs = self.fuse(input_ids, attention_mask, pixel_values, image_features)
        given = {name: value for name, value in kwargs.items() if value is not None}  # PEFT names every argument.
        output = self.transformer(**inputs, labels=labels, decoder_input_ids=decoder_input_ids, **given)
        # `DataParallel` joins its replicas' outputs, and the encoder's differ in length.
        return Seq2SeqLMOutput(loss=output.loss, logits=output.logits) if self._is_replica else output

    @torch.no_grad()
    def generate(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        pixel_values: Tensor | None = None,
        image_features: Tensor | None = None,
        **options: Any,
    ) -> Tensor:
        """Takes every option of `GenerationMixin.generate`."""
        defaults = {"max_new_tokens": self.config.max_output_tokens, "suppress_tokens": [PAD_ID, START_ID, MASK_ID]}
        options = defaults | generation_options(self.generation_config, options)
        options["max_new_tokens"] = min(options["max_new_tokens"], self._positions)
        inputs = self.fuse(input_ids, attention_mask, pixel_values, image_features)
        return self.transformer.generate(**inputs, **options)

    @property
    def _positions(self) -> int:
        return self.transformer.config.max_position_embeddings
