"""The encoder-decoder Transformer that both steps of the first paper use (its section 2.2 and figure 4)."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import (
    AutoConfig,
    AutoModel,
    BartConfig,
    BartForConditionalGeneration,
    PreTrainedConfig,
)
from transformers.configuration_utils import SubConfigSpec
from transformers.modeling_outputs import Seq2SeqLMOutput

from cxr_report.modeling.common.backbone import feature_map
from cxr_report.modeling.common.base import PartModel, VersionedConfig
from cxr_report.modeling.common.vocabulary import END_ID, MASK_ID, PAD_ID, START_ID

IMAGE_SEGMENT, TEXT_SEGMENT = 0, 1


class FusionConfig(VersionedConfig):
    """Attributes:
    backbone_config: The model's own backbone. None where it is given the features of a shared one, or no image.
    image_width: The channels of those features. 0 for a model that takes no image.
    image_grid: The feature map is pooled to this many cells a side.
    layers: Of the encoder, and of the decoder.
    """

    sub_configs_defaults: ClassVar = {"backbone_config": SubConfigSpec(AutoConfig, model_type="resnet", optional=True)}

    backbone_config: dict | PreTrainedConfig | None = None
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


class FusionModel(PartModel):
    """Image features, [SEP] and text in; a token sequence out."""

    config_class = FusionConfig
    _supports_sdpa = True

    def __init__(self, config: FusionConfig) -> None:
        super().__init__(config)
        self.backbone: Any = config.backbone_config and AutoModel.from_config(config.backbone_config)
        if config.image_width:
            self.image_norm = nn.LayerNorm(config.image_width)
            self.image_projection = nn.Linear(config.image_width, config.hidden_size)
        self.segment_embedding = nn.Embedding(2, config.hidden_size)
        self.transformer = BartForConditionalGeneration(config.transformer_config())

    @classmethod
    def can_generate(cls) -> bool:
        """False, so that no generation config is kept here: `generate` passes on to the Transformer."""
        return False

    def get_input_embeddings(self) -> nn.Module:
        return self.transformer.get_input_embeddings()

    def grow_vocabulary(self, size: int) -> None:
        self.transformer.resize_token_embeddings(size, mean_resizing=False)
        self.config.vocab_size = size

    def image_features(self, pixel_values: Tensor) -> Tensor:
        """(batch, 1, height, width) to (batch, image_width, rows, columns)."""
        if self.backbone is None:
            raise ValueError("This model shares the triple extractor's backbone: pass its `image_features`.")
        return feature_map(self.backbone, pixel_values)

    def fuse(
        self, input_ids: Tensor, attention_mask: Tensor, pixel_values: Tensor | None, image_features: Tensor | None
    ) -> dict[str, Tensor]:
        """[I_1 ... I_N] [SEP] [W_1 ... W_M] with segment embeddings, as (batch, N + 1 + M, hidden_size).

        `input_ids` begin with the [SEP]. The Transformer adds the position embeddings.
        """
        segments = self.segment_embedding(torch.tensor([IMAGE_SEGMENT, TEXT_SEGMENT], device=input_ids.device))
        sequence = self.transformer.get_encoder().embed_tokens(input_ids) + segments[TEXT_SEGMENT]
        if self.config.image_width:
            if image_features is None:
                if pixel_values is None:
                    raise ValueError("This model needs `pixel_values` or `image_features`.")
                image_features = self.image_features(pixel_values)
            cells = functional.adaptive_avg_pool2d(image_features.to(self.dtype), self.config.image_grid)
            image = self.image_projection(self.image_norm(cells.flatten(2).transpose(1, 2))) + segments[IMAGE_SEGMENT]
            sequence = torch.cat([image, sequence], dim=1)
            attention_mask = functional.pad(attention_mask, (image.shape[1], 0), value=1)
        return {"inputs_embeds": sequence, "attention_mask": attention_mask}

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        pixel_values: Tensor | None = None,
        image_features: Tensor | None = None,
        labels: Tensor | None = None,
        **kwargs: Any,
    ) -> Seq2SeqLMOutput:
        return self.transformer(
            **self.fuse(input_ids, attention_mask, pixel_values, image_features), labels=labels, **kwargs
        )

    @torch.no_grad()
    def generate(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        pixel_values: Tensor | None = None,
        image_features: Tensor | None = None,
        **options: Any,
    ) -> Tensor:
        """Takes every option of `GenerationMixin.generate`."""
        defaults = {
            "max_new_tokens": self.config.max_output_tokens,
            "num_beams": self.config.num_beams,
            "suppress_tokens": [PAD_ID, START_ID, MASK_ID],
        }
        inputs = self.fuse(input_ids, attention_mask, pixel_values, image_features)
        return self.transformer.generate(**inputs, **defaults | options)
