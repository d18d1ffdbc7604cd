"""Configuration of the impression generator."""

from typing import ClassVar

from cxr_report.modeling.common.base import VersionedConfig
from cxr_report.modeling.impression.vocabulary import END, PAD, START


class ImpressionGeneratorConfig(VersionedConfig):
    """The paper's model has `hidden_size=1024`, `findings_layers=4`, `text_encoder_size=768`, `track_copying=False`.

    Attributes:
        vocab_size: The vocabulary's words and the copy slots after them, as `generate` counts.
        copy_slots: Ids that stand, in each report, for its own words outside the vocabulary.
        text_encoder_size: The width of the processor's frozen encoder. 0 is the variant without BERT.
        text_projection_size: Narrow its vectors to this before the LSTMs, for speed. 0 leaves them, as the paper does.
        hidden_size: The width of the decoder, and of the findings encoder's two directions together.
        background_size: The width of the background encoder's two directions together.
        track_copying: Tell the decoder where in the findings its last words came from. After an unknown word it
            otherwise sees only the unknown token, and a small corpus does not teach it to keep its place.
    """

    model_type = "cxr-impression-generator"
    keys_to_ignore_at_inference: ClassVar = ["pointed", "cache"]

    vocab_size: int = 2048
    copy_slots: int = 1024
    glove_size: int = 100
    text_encoder_size: int = 0
    text_projection_size: int = 0
    hidden_size: int = 256
    findings_layers: int = 1
    background_size: int = 64
    background_layers: int = 1
    attention_size: int = 64
    dropout: float = 0.3
    track_copying: bool = True
    is_encoder_decoder: bool = True
    pad_token_id: int = PAD
    decoder_start_token_id: int = START
    eos_token_id: int = END

    @property
    def word_count(self) -> int:
        return self.vocab_size - self.copy_slots
