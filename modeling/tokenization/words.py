"""The word-level tokenizer that every text model builds on."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from os import PathLike
from typing import Any, ClassVar, NoReturn, Self

import numpy as np
import torch
from tokenizers import AddedToken, Tokenizer
from tokenizers.models import WordLevel
from tokenizers.processors import TemplateProcessing
from torch import Tensor
from transformers import BatchEncoding, ProcessorMixin, TokenizersBackend

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.hub import hub_options, locate
from cxr_report.modeling.common.migration import tokenizer_arguments
from cxr_report.modeling.tokenization.special_tokens import (
    END,
    IGNORED_LABEL,
    MASK,
    PAD,
    SEP,
    SPECIAL_TOKENS,
    START,
    UNKNOWN,
)
from cxr_report.modeling.tokenization.typesetting import typed


class WordTokenizer(TokenizersBackend):
    """One id a word. `tokenizers` holds the vocabulary, and adds special tokens, truncates and pads.

    A subclass says what the words of a text are, which no pre-tokenizer can: they may be triples, or keep the case of
    an acronym. Its settings are the keywords of `of`, which `save_pretrained` keeps.
    """

    model_input_names = ["input_ids", "attention_mask"]  # noqa: RUF012
    part: ClassVar[str] = ""
    """Its subfolder in a suite."""
    reserved: ClassVar[Sequence[str]] = SPECIAL_TOKENS
    roles: ClassVar[dict[str, Any]] = {
        "pad_token": PAD,
        "bos_token": START,
        "eos_token": END,
        "unk_token": UNKNOWN,
        "sep_token": SEP,
        "mask_token": MASK,
    }
    frame: ClassVar[Sequence[str]] = (PAD, START, END)
    """The tokens around a text."""
    source_template, target_template = f"{SEP} $A", f"$A {END}"
    _reads_target = False

    @classmethod
    def of(cls, words: Iterable[str] = (), **settings: Any) -> Self:
        backend = Tokenizer(cls._vocabulary([*cls.reserved, *words]))
        backend.post_processor = cls._template(cls.source_template)
        return cls(tokenizer_object=backend, **cls.roles, **settings)

    @classmethod
    def from_pretrained(cls, name: str | PathLike[str], **options: Any) -> Self:
        options = locate(cls.part, name, options)
        if earlier := tokenizer_arguments(ProcessorMixin.get_processor_dict(name, **hub_options(options))[0]):
            return cls.of(**earlier)
        tokenizer = super().from_pretrained(name, **options)
        tokenizer.init_kwargs.pop("auto_map", None)  # Only a published repository has the file that it points to.
        return tokenizer

    @classmethod
    def register_for_auto_class(cls, auto_class: str = "AutoTokenizer") -> None:
        """Loading a published repository calls this, after which every save would copy source files."""

    def save_pretrained(self, save_directory: str | PathLike[str], push_to_hub: bool = False, **options: Any) -> Any:
        return self.push_to_hub() if push_to_hub else super().save_pretrained(save_directory, **options)

    def push_to_hub(self, *arguments: Any, **options: Any) -> NoReturn:
        # The inherited method would put a vocabulary from patients' reports in a public repository.
        raise InputError("A tokenizer is not pushed alone: its model's `push_to_hub` uploads both.")

    @cached_property
    def words(self) -> list[str]:
        """The vocabulary in the order of its ids."""
        ids = self.get_vocab()
        return sorted(ids, key=ids.__getitem__)

    def source_words(self, text: str) -> list[str]:
        raise NotImplementedError

    def target_words(self, text: str) -> list[str]:
        return self.source_words(text)

    def source_text(self, words: Sequence[str]) -> str:
        return self.target_text(words)

    def target_text(self, words: Sequence[str]) -> str:
        return typed([word for word in words if word not in (SEP, MASK)])

    def __call__(self, text: Any = None, text_pair: Any = None, text_target: Any = None, **options: Any) -> Any:
        """As any tokenizer's, but `labels` are padded with -100, so that padding adds no loss."""
        try:
            encoded = super().__call__(text, text_pair, text_target, **options)
        finally:
            self._switch_to_input_mode()
        if isinstance(labels := encoded.get("labels"), list):
            encoded["labels"] = self._ignoring_padding(labels)
        elif labels is not None:
            labels[labels == self.pad_token_id] = IGNORED_LABEL
        return encoded

    def pad(self, encoded_inputs: Any, *arguments: Any, return_tensors: Any = None, **options: Any) -> BatchEncoding:
        """Also pads all else that a processor returns, so that the stock data collators take its output."""
        rows = encoded_inputs
        if isinstance(rows, Mapping):
            if not isinstance(rows["input_ids"][0], list):
                return super().pad(rows, *arguments, return_tensors=return_tensors, **options)
            rows = [dict(zip(rows, values, strict=True)) for values in zip(*rows.values(), strict=True)]
        if np.ndim(rows[0]["input_ids"]) == 2:  # A processor gives one example as a batch of one.
            rows = [{name: values[0] for name, values in row.items()} for row in rows]
        text = [{name: row[name] for name in self.model_input_names if name in row} for row in rows]
        batch = super().pad(text, *arguments, return_tensors=return_tensors, **options)
        for name in [name for name in rows[0] if name not in batch]:
            padded = stacked([row[name] for row in rows], IGNORED_LABEL if name == "labels" else 0)
            batch[name] = as_requested(padded, "pt" if isinstance(batch["input_ids"], Tensor) else return_tensors)
        return batch

    def convert_tokens_to_string(self, tokens: Sequence[str], skip_special_tokens: bool = False) -> str:
        """An unknown word is shown even among no special tokens: leaving it out would change the statement."""
        pieces = []
        for special, group in groupby(tokens, key=self.frame.__contains__):
            run = list(group)
            if not special:
                pieces.append(self.source_text(run[1:]) if run[0] == SEP else self.target_text(run))
            elif not skip_special_tokens:
                pieces += run
        return " ".join(filter(None, pieces))

    def _decode(self, token_ids: int | Sequence[int], skip_special_tokens: bool = False, **options: Any) -> str:
        ids = [token_ids] if isinstance(token_ids, int) else token_ids
        return self.convert_tokens_to_string(self._tokens([id_ for id_ in ids if id_ >= 0]), skip_special_tokens)

    def _tokens(self, ids: Sequence[int]) -> list[str]:
        return [self.words[id_] if id_ < len(self.words) else self.unk_token for id_ in ids]

    def _encode_plus(self, text: Any, text_pair: Any = None, is_split_into_words: bool = False, **options: Any) -> Any:
        if text_pair is not None:
            raise InputError(f"The {self.part} model takes one text for each study, not a pair.")
        if not is_split_into_words:
            split = self.target_words if self._reads_target else self.source_words
            text = split(text) if isinstance(text, str) else list(map(split, text))
        return super()._encode_plus(text, is_split_into_words=True, **options)

    def _add_tokens(self, new_tokens: Sequence[str | AddedToken], special_tokens: bool = False) -> int:
        """New words join the vocabulary. As added tokens they would also be found inside longer words."""
        size = len(self)
        if special_tokens or any(getattr(token, "special", False) for token in new_tokens):
            super()._add_tokens(new_tokens, special_tokens)
        else:
            self.backend_tokenizer.model = self._vocabulary([*self.words, *map(str, new_tokens)])
        self.__dict__.pop("words", None)
        return len(self) - size

    def _switch_to_input_mode(self) -> None:
        if self._reads_target:
            self._reads_target, self.backend_tokenizer.post_processor = False, self._template(self.source_template)

    def _switch_to_target_mode(self) -> None:
        self._reads_target, self.backend_tokenizer.post_processor = True, self._template(self.target_template)

    def _ignoring_padding(self, labels: Any) -> Any:
        if isinstance(labels, list):
            return list(map(self._ignoring_padding, labels))
        return IGNORED_LABEL if labels == self.pad_token_id else labels

    @classmethod
    def _vocabulary(cls, words: Iterable[str]) -> WordLevel:
        return WordLevel({word: id_ for id_, word in enumerate(dict.fromkeys(words))}, cls.roles["unk_token"])

    @classmethod
    def _template(cls, template: str) -> TemplateProcessing:
        used = [(token, id_) for id_, token in enumerate(cls.reserved) if token in template.split()]
        return TemplateProcessing(single=template, special_tokens=used)


def stacked(rows: Sequence[Any], padding: int = 0) -> Tensor:
    """Arrays of any sizes as one, each padded at the end of every axis."""
    tensors = [torch.as_tensor(row) for row in rows]
    shape = [max(sizes) for sizes in zip(*(tensor.shape for tensor in tensors), strict=True)]
    batch = tensors[0].new_full((len(tensors), *shape), padding)
    for row, tensor in enumerate(tensors):
        batch[row][tuple(slice(size) for size in tensor.shape)] = tensor
    return batch


def as_requested(tensor: Tensor, return_tensors: str | None) -> Any:
    """A tensor, an array or lists."""
    return tensor if return_tensors == "pt" else tensor.numpy() if return_tensors == "np" else tensor.tolist()
