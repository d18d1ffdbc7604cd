"""Findings and background to the generator's inputs, and its output to text."""

import re
from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

import torch
from spacy.lang.en.stop_words import STOP_WORDS
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import BatchFeature

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.limits import check_text
from cxr_report.modeling.common.base import JsonProcessor
from cxr_report.modeling.common.hub import hub_options, locate
from cxr_report.modeling.impression.domain import Domain
from cxr_report.modeling.impression.vocabulary import END, PAD, SPECIAL_WORDS, START, UNKNOWN, Vocabulary
from cxr_report.modeling.impression.word_encoder import WordEncoder, load_word_encoder
from cxr_report.modeling.impression.words import Word, sentence_spans, split_sentences, typeset, without_repeats

ENCODER_FOLDER = "text_encoder"
LOCAL_ENCODER = "local"
_UNSTOPPED_LINE = re.compile(r"\b(\w+)(?=[ \r]*\n *[A-Z][a-z])")
Words = Sequence[str]


class ImpressionProcessor(JsonProcessor):
    """The vocabulary, the frozen text encoder and the domain of an `ImpressionGenerator`.

    Args:
        words: The vocabulary, and `word_pairs` its common neighbours: see `Vocabulary`.
        domain: `Domain.to_dict()`. With none, all findings are accepted.
        text_encoder: A Hub id or folder, loaded on first use. None is the variant without BERT.
        text_encoder_layers: Use only this many of its layers.
        carries_encoder: The encoder's files are in the checkpoint's own folder. See `export`.
        repeat_window: How far back, in words, to look for repeats: the paper's T.
    """

    part = "impression"

    def __init__(
        self,
        words: Words = SPECIAL_WORDS,
        word_pairs: Words = (),
        domain: dict[str, Any] | None = None,
        text_encoder: str | None = None,
        text_encoder_layers: int | None = None,
        carries_encoder: bool = False,
        copy_slots: int = 1024,
        repeat_window: int = 20,
    ) -> None:
        super().__init__()
        self.words, self.word_pairs, self.domain = list(words), list(word_pairs), domain
        self.text_encoder, self.text_encoder_layers = text_encoder, text_encoder_layers
        self.carries_encoder, self.copy_slots, self.repeat_window = carries_encoder, copy_slots, repeat_window
        self.vocabulary = Vocabulary(words, word_pairs)
        self._carried_at: dict[str, Any] = {}

    def __call__(
        self, findings: Sequence[str], backgrounds: Sequence[str] | None = None, device: torch.device | str = "cpu"
    ) -> BatchFeature:
        """A padded batch for `generate`, on `device`."""
        findings = [findings] if isinstance(findings, str) else findings
        backgrounds = [backgrounds] if isinstance(backgrounds, str) else backgrounds or [""] * len(findings)
        sources = [self.read(text, "the findings") for text in findings]
        contexts = [self.read(text, "the background") for text in backgrounds]
        features = self.word_encoder(device)([*sources, *contexts]) if self.text_encoder else None
        return self.pad(sources, contexts, [self.slots(words) for words in sources], features).to(device)

    def read(self, text: str, what: str = "the text") -> list[str]:
        """Words, with merged ones split and each sentence closed."""
        check_text(text, what)
        return split_sentences(self.tidy(text))

    def tidy(self, text: str) -> str:
        """Split merged words, and put a full stop where only a line end separates two statements."""
        text = _UNSTOPPED_LINE.sub(lambda end: end[0] if end[1].lower() in STOP_WORDS else f"{end[1]}.", text)
        return re.sub(r"\w+", lambda word: " ".join(self.vocabulary.unmerge(word.group())), text)

    def slots(self, findings: Words, hidden: Collection[str] = ()) -> dict[str, int]:
        """A copy id for each word of the findings that the vocabulary lacks, or that training has `hidden`."""
        keys = dict.fromkeys(word.lower() for word in findings)
        unknown = [key for key in keys if key not in self.vocabulary.ids or key in hidden]
        if len(unknown) > self.copy_slots:
            raise InputError(
                f"The findings hold {len(unknown):,} different unfamiliar words, and the limit is {self.copy_slots:,}."
            )
        return {key: len(self.words) + slot for slot, key in enumerate(unknown)}

    def ids(self, texts: Sequence[Words], slots: Sequence[dict[str, int]]) -> Tensor:
        """Each text's ids and the end token, padded."""
        rows = [
            [own.get(key) or self.vocabulary.ids.get(key, UNKNOWN) for key in map(str.lower, words)] + [END]
            for words, own in zip(texts, slots, strict=True)
        ]
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=PAD)

    def pad(
        self,
        findings: Sequence[Words],
        backgrounds: Sequence[Words],
        slots: Sequence[dict[str, int]],
        features: Sequence[Tensor] | None,
    ) -> BatchFeature:
        """`features` holds the word vectors of all the findings, then of all the backgrounds."""
        batch = {"input_ids": self.ids(findings, slots), "background_ids": self.ids(backgrounds, slots)}
        if features is not None:
            parts = {"findings_features": features[: len(findings)], "background_features": features[len(findings) :]}
            for name, vectors in parts.items():  # The end token's vector is zero.
                batch[name] = torch.nn.functional.pad(pad_sequence(list(vectors), batch_first=True), (0, 0, 0, 1))
        return BatchFeature(batch)

    def sentences(self, ids: Sequence[int], findings: Words, copied: Sequence[bool] = ()) -> list[list[Word]]:
        """One generated sequence as sentences, spelt as the findings spell them and with repeats removed."""
        entries, spellings = [*self.words, *self.slots(findings)], self.vocabulary.spellings(findings)
        written = [position for position, index in enumerate(ids) if index not in (PAD, START, END)]
        words = []
        for kept in without_repeats([ids[position] for position in written], self.repeat_window):
            position = written[kept]
            entry = entries[ids[position]]
            words.append(Word(spellings.get(entry.lower(), entry), bool(copied) and copied[position]))
        return [words[start:stop] for start, stop in sentence_spans([word.text for word in words])]

    def decode(self, ids: Tensor, findings: str) -> str:
        """The text of one sequence that was generated for these findings."""
        return typeset(self.sentences(ids.tolist(), self.read(findings)))[0]

    def load_domain(self) -> Domain | None:
        return Domain(**self.domain) if self.domain else None

    def word_encoder(self, device: torch.device | str = "cpu") -> WordEncoder:
        location = self._carried_at or {"source": self.text_encoder}
        return load_word_encoder(layers=self.text_encoder_layers, device=str(device), **location)

    @property
    def encoder_name(self) -> str | None:
        """`text_encoder` as others may see it: never a local path."""
        return LOCAL_ENCODER if self.text_encoder and Path(self.text_encoder).exists() else self.text_encoder

    def export(self, folder: str | PathLike) -> None:
        """Save with a copy of the text encoder, so that the folder loads offline and names no local path."""
        settings = {name: value for name, value in self.to_dict().items() if name != "processor_class"}
        if self.text_encoder:
            self.word_encoder().save(Path(folder, ENCODER_FOLDER))
            settings |= {"text_encoder": self.encoder_name, "carries_encoder": True}
        JsonProcessor.save_pretrained(type(self)(**settings), folder)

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
