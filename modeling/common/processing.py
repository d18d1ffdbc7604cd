"""What the processors of the text models share."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from os import PathLike
from typing import Any, ClassVar, Self

from torch import Tensor
from torch.nn import functional
from transformers import BatchFeature, ProcessorMixin

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.limits import check_text
from cxr_report.modeling.common.base import JsonProcessor
from cxr_report.modeling.common.films import Framing
from cxr_report.modeling.common.hub import hub_options, locate
from cxr_report.modeling.common.image_processing import FilmImageProcessor
from cxr_report.modeling.common.migration import image_processor_arguments
from cxr_report.modeling.tokenization.triple_tokens import Spelling
from cxr_report.modeling.tokenization.words import WordTokenizer, as_requested

_TEXT_OPTIONS = {"padding", "truncation", "max_length", "max_target_length", "pad_to_multiple_of", "return_tensors"}


class TextProcessor(JsonProcessor):
    """A call takes one study or a list of them, and returns a padded batch of tensors.

    Its other options are the tokenizer's `padding`, `truncation`, `max_length`, `max_target_length`,
    `pad_to_multiple_of` and `return_tensors`.
    """

    tokenizer_type: ClassVar[type[WordTokenizer]]
    tokenizer: Any
    padding_side = "right"

    def __init_subclass__(cls) -> None:
        if "__call__" in vars(cls):
            cls.__call__ = _with_label_ids(cls.__call__)

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], **options: Any) -> Self:
        place = hub_options(locate(cls.part, name, options))
        saved = cls.get_processor_dict(name, **place)[0]
        if saved.get("processor_class") != cls.__name__:
            raise InputError(f"{name} holds no {cls.__name__}.")
        arguments = saved | {"tokenizer": cls.tokenizer_type.from_pretrained(name, **place)} | options
        if "image_processor" in cls.get_attributes() and "image_processor" not in options:
            arguments["image_processor"] = FilmImageProcessor(**image_processor_arguments(saved))
        return cls(**{key: arguments[key] for key in inspect.signature(cls).parameters if key in arguments})

    @property
    def pad_token_id(self) -> int:
        return self.tokenizer.pad_token_id

    def pad(self, *arguments: Any, **options: Any) -> Any:
        """With this, `DataCollatorForSeq2Seq` takes the processor as well as its tokenizer."""
        batch = self.tokenizer.pad(*arguments, **options)
        if isinstance(ids := batch.get("label_ids"), Tensor):  # To the length that the collator gives `labels`.
            length = (options.get("padding") == "max_length" and options.get("max_length")) or ids.shape[1]
            length += -length % (options.get("pad_to_multiple_of") or 1)
            batch["label_ids"] = functional.pad(ids, (0, length - ids.shape[1]))
        return batch

    def decode(self, ids: Any, skip_special_tokens: bool = True, **options: Any) -> Any:
        return self.tokenizer.decode(ids, skip_special_tokens=skip_special_tokens, **options)

    def batch_decode(self, sequences: Any, skip_special_tokens: bool = True, **options: Any) -> list[str]:
        return self.tokenizer.batch_decode(sequences, skip_special_tokens=skip_special_tokens, **options)

    def encode(
        self,
        sources: Sequence[Sequence[str]],
        targets: Sequence[Sequence[str]] | None = None,
        others: Mapping[str, Tensor] | None = None,
        **options: Any,
    ) -> BatchFeature:
        """A batch from each study's words. `others` are its further inputs."""
        check_counts(text=sources, text_target=targets)
        options = text_options(options)
        encoded = self.tokenizer(sources, text_target=targets, is_split_into_words=True, **options)
        further = {name: as_requested(tensor, options["return_tensors"]) for name, tensor in (others or {}).items()}
        return BatchFeature({**encoded, **further})


class FusionProcessor(TextProcessor):
    """A tokenizer and an image processor, for either Transformer."""

    image_processor: FilmImageProcessor

    def __init__(self, tokenizer: WordTokenizer | None, image_processor: FilmImageProcessor | None) -> None:
        tokenizer = self.tokenizer_type.of() if tokenizer is None else tokenizer
        ProcessorMixin.__init__(self, tokenizer=tokenizer, image_processor=image_processor or FilmImageProcessor())

    @property
    def tokens(self) -> list[str]:
        return self.tokenizer.words

    @property
    def spelling(self) -> Spelling:
        return self.tokenizer.spelling

    @property
    def image_size(self) -> int:
        return self.image_processor.image_size

    @property
    def framing(self) -> Framing:
        return self.image_processor.framing


def _with_label_ids(call: Callable[..., BatchFeature]) -> Callable[..., BatchFeature]:
    """Repeats `labels` as `label_ids`. To smooth labels or use a loss of its own, `Trainer` keeps the first from the
    model, whose decoder still needs the text. As `decoder_input_ids`, that text would also reach `generate`."""

    @wraps(call)
    def repeating(*arguments: Any, **options: Any) -> BatchFeature:
        if "labels" in (batch := call(*arguments, **options)):
            batch["label_ids"] = batch["labels"]
        return batch

    return repeating


def text_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """A call's options for the tokenizer. Unpadded rows cannot be a tensor, so they are lists."""
    options = {name: value for name, value in options.items() if value is not None or name == "return_tensors"}
    if unknown := options.keys() - _TEXT_OPTIONS:
        raise InputError(f"Unknown option {min(unknown)!r}. The options are {', '.join(sorted(_TEXT_OPTIONS))}.")
    padding = options.get("padding", True)
    return {"padding": padding, "return_tensors": None if padding in (False, "do_not_pad") else "pt", **options}


def texts(given: Any, what: str) -> list[str]:
    """One text or several, as a list. A table's empty cell is an empty text."""
    many = isinstance(given, Sequence) or getattr(given, "ndim", 0) > 0
    listed = list(given) if many and not isinstance(given, str | bytes | Tensor) else [given]
    for text in (listed := ["" if text is None else text for text in listed]):
        check_text(text, what)
    return listed


def check_counts(**arguments: Sequence[Any] | None) -> None:
    counts = {name: len(values) for name, values in arguments.items() if values is not None}
    if len(set(counts.values())) > 1 or not all(counts.values()):
        given = ", ".join(f"{count} in `{name}`" for name, count in counts.items())
        nested = " Give the films of one study together, as in `images=[[frontal, lateral]]`."
        raise InputError(f"Each study needs one of each, and there are {given}.{nested * ('images' in counts)}")
