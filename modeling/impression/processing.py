"""Findings and background to the generator's inputs, and its output to text."""

import copy
from collections.abc import Sequence
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

import torch
from torch import Tensor
from transformers import BatchFeature, ProcessorMixin

from cxr_report.modeling.common.base import JsonProcessor
from cxr_report.modeling.common.hub import hub_options, locate
from cxr_report.modeling.common.processing import TextProcessor, check_counts, text_options, texts
from cxr_report.modeling.impression.domain import Domain
from cxr_report.modeling.impression.tokenization import ImpressionTokenizer, Words
from cxr_report.modeling.impression.vocabulary import Vocabulary
from cxr_report.modeling.impression.word_encoder import PINNED_REVISIONS, WordEncoder, load_word_encoder
from cxr_report.modeling.impression.words import WrittenWord
from cxr_report.modeling.tokenization.words import as_requested, stacked

ENCODER_FOLDER = "text_encoder"
LOCAL_ENCODER = "local"


class ImpressionProcessor(TextProcessor):
    """The tokenizer, the frozen text encoder and the domain of an `ImpressionGenerator`.

    Args:
        domain: `Domain.to_dict()`. With none, all findings are accepted.
        text_encoder: A Hub id or folder, loaded on first use. None is the variant without BERT.
        text_encoder_layers: Use only this many of its layers.
        text_encoder_revision: The commit of it that the model was trained on.
        carries_encoder: The encoder's files are in the checkpoint's own folder. See `export`.
        style: The house style that an adapter brought: its changes to the default `Style`.
        selector: The fields of an adapter's `Selector`, which quotes the findings in place of the decoder.
    """

    part = ImpressionTokenizer.part
    tokenizer_type = ImpressionTokenizer
    tokenizer: ImpressionTokenizer

    def __init__(
        self,
        tokenizer: ImpressionTokenizer | None = None,
        domain: dict[str, Any] | None = None,
        text_encoder: str | None = None,
        text_encoder_layers: int | None = None,
        text_encoder_revision: str | None = None,
        carries_encoder: bool = False,
        style: dict[str, Any] | None = None,
        selector: dict[str, Any] | None = None,
    ) -> None:
        ProcessorMixin.__init__(self, tokenizer=ImpressionTokenizer.of() if tokenizer is None else tokenizer)
        self.domain, self.carries_encoder, self.style, self.selector = domain, carries_encoder, style, selector
        self.text_encoder, self.text_encoder_layers = text_encoder, text_encoder_layers
        self.text_encoder_revision = text_encoder_revision or PINNED_REVISIONS.get(text_encoder or "")
        self._carried_at: dict[str, Any] = {}

    def __call__(
        self,
        text: str | Sequence[str],
        background: str | Sequence[str] | None = None,
        device: torch.device | str = "cpu",
        *,
        text_target: str | Sequence[str] | None = None,
        **options: Any,
    ) -> BatchFeature:
        """`text` is the findings, and `text_target` the impression. The text encoder runs on `device`."""
        findings = texts(text, "the findings")
        backgrounds = [""] * len(findings) if background is None else texts(background, "the background")
        targets = None if text_target is None else texts(text_target, "the impression")
        check_counts(text=findings, background=backgrounds, text_target=targets)
        options = text_options(options)
        batch = dict(self.tokenizer(findings, backgrounds, targets, **options))
        sources = batch.pop("source_bytes")
        if self.text_encoder:
            words, context = self.tokenizer.source_words_in(sources)
            vectors = self.word_vectors(words, context, device)
            for name, rows in zip(("findings_features", "background_features"), vectors, strict=True):
                batch[name] = as_requested(stacked(rows), options["return_tensors"])
        return BatchFeature(batch).to(device) if options["return_tensors"] == "pt" else BatchFeature(batch)

    def word_vectors(
        self, findings: Sequence[Words], backgrounds: Sequence[Words], device: torch.device | str
    ) -> tuple[list[Tensor], list[Tensor]]:
        """[words + 1, size] for each text. The end token's vector is zero."""
        words = self.word_encoder(device)([*findings, *backgrounds])
        vectors = [torch.nn.functional.pad(rows, (0, 0, 0, 1)) for rows in words]
        return vectors[: len(findings)], vectors[len(findings) :]

    @property
    def vocabulary(self) -> Vocabulary:
        return self.tokenizer.vocabulary

    def read(self, text: str, what: str = "the text") -> list[str]:
        return self.tokenizer.read(text, what)

    def tidy(self, text: str) -> str:
        return self.tokenizer.tidy(text)

    def sentences(self, ids: Sequence[int], findings: Words, copied: Sequence[bool] = ()) -> list[list[WrittenWord]]:
        return self.tokenizer.sentences(ids, findings, copied)

    def load_domain(self) -> Domain | None:
        return Domain.from_dict(self.domain) if self.domain else None

    def word_encoder(self, device: torch.device | str = "cpu") -> WordEncoder:
        location = self._carried_at or {"source": self.text_encoder, "revision": self.text_encoder_revision}
        return load_word_encoder(layers=self.text_encoder_layers, device=str(device), **location)

    @property
    def encoder_name(self) -> str | None:
        """`text_encoder` as others may see it: never a local path."""
        return LOCAL_ENCODER if self.text_encoder and Path(self.text_encoder).exists() else self.text_encoder

    def export(self, folder: str | PathLike) -> None:
        """Save with a copy of the text encoder, so that the folder loads offline and names no local path."""
        exported = copy.copy(self)
        if self.text_encoder:
            self.word_encoder().save(Path(folder, ENCODER_FOLDER))
            exported.text_encoder, exported.carries_encoder = self.encoder_name, True
        JsonProcessor.save_pretrained(exported, folder)

    def save_pretrained(self, save_directory: str | PathLike, **options: Any) -> list[str]:
        if self.carries_encoder:
            self.word_encoder().save(Path(save_directory, ENCODER_FOLDER))
        return super().save_pretrained(save_directory, **options)

    @classmethod
    def from_pretrained(cls, name: str | PathLike, **options: Any) -> "ImpressionProcessor":
        options = locate(cls.part, name, options)
        processor = super().from_pretrained(name, **options)
        if processor.carries_encoder:
            local = Path(name)
            processor._carried_at = hub_options(options) | {
                "source": str(local.resolve() if local.is_dir() else name),
                "subfolder": str(PurePosixPath(options.get("subfolder") or "", ENCODER_FOLDER)),
            }
        return processor
