"""Findings, background and impression to ids, with a copy slot for each word of the findings outside the vocabulary."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar

from torch import Tensor
from transformers import BatchEncoding
from transformers.utils import to_py_obj

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.limits import check_text
from cxr_report.modeling.impression.vocabulary import END, PAD, SPECIAL_WORDS, START, UNKNOWN, Vocabulary
from cxr_report.modeling.impression.words import (
    WrittenWord,
    sentence_spans,
    split_impression,
    split_sentences,
    typeset,
    without_repeats,
)
from cxr_report.modeling.tokenization.special_tokens import IGNORED_LABEL
from cxr_report.modeling.tokenization.stop_words import STOP_WORDS
from cxr_report.modeling.tokenization.words import WordTokenizer, stacked

_UNSTOPPED_LINE = re.compile(r"\b(\w+)(?=[ \r]*\n *[A-Z][a-z])")
_PADDING_OPTIONS = ("padding", "pad_to_multiple_of", "return_tensors", "return_attention_mask")
Words = Sequence[str]


class ImpressionTokenizer(WordTokenizer):
    """`text` is the findings, `text_pair` the background, and `text_target` the impression.

    Beside ids it returns, as UTF-8, `source_bytes` (the words, for the text encoder) and `copy_bytes` (the word of each
    slot). Its settings are `word_pairs` (see `Vocabulary`), `copy_slots`, and `repeat_window`, the paper's T.
    """

    part = "impression"
    reserved = SPECIAL_WORDS
    roles: ClassVar = {
        "pad_token": SPECIAL_WORDS[PAD],
        "unk_token": SPECIAL_WORDS[UNKNOWN],
        "eos_token": SPECIAL_WORDS[END],
        "extra_special_tokens": [SPECIAL_WORDS[START]],
    }
    frame = tuple(SPECIAL_WORDS[id_] for id_ in (PAD, START, END))
    source_template = target_template = f"$A {SPECIAL_WORDS[END]}"

    @property
    def copy_slots(self) -> int:
        return self.init_kwargs.get("copy_slots", 1024)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words, self.init_kwargs.get("word_pairs", ()))

    def tidy(self, text: str) -> str:
        """Split merged words, and put a full stop where only a line end separates two statements."""
        text = _UNSTOPPED_LINE.sub(lambda end: end[0] if end[1].lower() in STOP_WORDS else f"{end[1]}.", text)
        return re.sub(r"\w+", lambda word: " ".join(self.vocabulary.unmerge(word.group())), text)

    def read(self, text: str, what: str = "the text") -> list[str]:
        """Words, with merged ones split and each sentence closed."""
        check_text(text, what)
        return split_sentences(self.tidy(text))

    def read_impression(self, text: str) -> list[str]:
        check_text(text, "the impression")
        return split_impression(self.tidy(text))

    def source_words(self, text: str) -> list[str]:
        return self._as_listed(self.read(text))

    def target_words(self, text: str) -> list[str]:
        return self._as_listed(self.read_impression(text))

    def target_text(self, words: Words) -> str:
        return typeset(self._sentences([WrittenWord(word) for word in words]))[0]

    def __call__(self, text: Any = None, text_pair: Any = None, text_target: Any = None, **options: Any) -> Any:
        if text is None or options.get("is_split_into_words"):
            return super().__call__(text, text_pair, text_target, **options)
        if single := isinstance(text, str):
            text, text_pair, text_target = (None if part is None else [part] for part in (text, text_pair, text_target))
        encoded = self.encode_words(
            [self.read(findings, "the findings") for findings in text],
            [self.read(background, "the background") for background in text_pair or [""] * len(text)],
            None if text_target is None else list(map(self.read_impression, text_target)),
            **options,
        )
        unbatched = single and not options.get("return_tensors")
        return BatchEncoding({name: rows[0] for name, rows in encoded.items()}) if unbatched else encoded

    def encode_words(
        self,
        findings: Sequence[Words],
        backgrounds: Sequence[Words],
        impressions: Sequence[Words] | None = None,
        hidden: Sequence[Collection[str]] | None = None,
        **options: Any,
    ) -> BatchEncoding:
        """`hidden` has, for each report, known words to treat as unknown, which teaches copying."""
        padding = {name: options.pop(name) for name in _PADDING_OPTIONS if name in options}
        target_length = options.pop("max_target_length", None) or options.get("max_length")
        slots = list(map(self.slots, findings, hidden or [()] * len(findings)))
        ids, background_ids = (self._ids(part, slots, options) for part in (findings, backgrounds))
        batch: dict[str, Any] = {
            "input_ids": ids,
            "attention_mask": [[1] * len(row) for row in ids],
            "background_ids": background_ids,
            "source_bytes": [
                _bytes(" ".join(words[: len(row) - 1]) for words, row in zip(report, rows, strict=True))
                for report, rows in zip(
                    zip(findings, backgrounds, strict=True), zip(ids, background_ids, strict=True), strict=True
                )
            ],
            "copy_bytes": [
                _bytes(map(self.vocabulary.spellings(words).__getitem__, own))
                for words, own in zip(findings, slots, strict=True)
            ],
        }
        if impressions is not None:
            batch["labels"] = self._ids(impressions, slots, options | {"max_length": target_length})
        if not padding.setdefault("padding", False):
            return BatchEncoding(batch, tensor_type=padding.get("return_tensors"))
        length = options.get("max_length") if padding["padding"] == "max_length" else None
        for name, size in {"background_ids": length, "labels": length and target_length}.items():
            if size and name in batch:
                fill = PAD if name == "background_ids" else IGNORED_LABEL
                batch[name] = [row + [fill] * (size - len(row)) for row in batch[name]]
        return self.pad(batch, max_length=length, **padding)

    def slots(self, findings: Words, hidden: Collection[str] = ()) -> dict[str, int]:
        """A copy id for each word of the findings that the vocabulary lacks, or that training has `hidden`."""
        keys = dict.fromkeys(word.lower() for word in findings)
        unknown = [key for key in keys if key not in self.vocabulary.ids or key in hidden]
        if len(unknown) > self.copy_slots:
            raise InputError(
                f"The findings hold {len(unknown):,} different unfamiliar words, and the limit is {self.copy_slots:,}."
            )
        return {key: len(self.words) + slot for slot, key in enumerate(unknown)}

    @staticmethod
    def source_words_in(source_bytes: Any) -> list[list[Words]]:
        """The words of each report's findings, and of each one's background."""
        return [[line.split() for line in part] for part in zip(*map(_lines, source_bytes), strict=True)]

    def known_words_in(self, ids: Tensor) -> list[Words]:
        return [self._tokens([id_ for id_ in row if id_ not in (PAD, END)]) for row in ids.tolist()]

    def sentences(self, ids: Sequence[int], findings: Words, copied: Sequence[bool] = ()) -> list[list[WrittenWord]]:
        """One generated sequence as sentences, spelt as the findings spell them and with repeats removed."""
        entries, spellings = [*self.words, *self.slots(findings)], self.vocabulary.spellings(findings)
        return self._sentences(
            [
                WrittenWord(spellings.get(entries[id_].lower(), entries[id_]), bool(copied) and copied[position])
                for position, id_ in enumerate(ids)
                if id_ not in (PAD, START, END)
            ]
        )

    def _sentences(self, written: Sequence[WrittenWord]) -> list[list[WrittenWord]]:
        kept = without_repeats([word.text for word in written], self.init_kwargs.get("repeat_window", 20))
        words = [written[position] for position in kept]
        return [words[start:stop] for start, stop in sentence_spans([word.text for word in words])]

    def _ids(self, texts: Sequence[Words], slots: Sequence[dict[str, int]], options: dict[str, Any]) -> list[list[int]]:
        rows = self(list(map(self._as_listed, texts)), is_split_into_words=True, **options)["input_ids"]
        return [
            [id_ if id_ == END else own.get(words[at].lower(), id_) for at, id_ in enumerate(row)]
            for row, words, own in zip(rows, texts, slots, strict=True)
        ]

    def _as_listed(self, words: Words) -> list[str]:
        return [self.words[self.vocabulary.ids.get(word.lower(), UNKNOWN)] for word in words]

    def _tokens(self, ids: Sequence[int]) -> list[str]:
        """See `spelt_out`. A slot alone reads as unknown."""
        first_byte, tokens = len(self.words) + self.copy_slots, []
        for spelt, run in groupby(ids, key=lambda id_: id_ >= first_byte):
            if spelt:
                tokens += bytes(id_ - first_byte for id_ in run).decode(errors="replace").split()
            else:
                tokens += super()._tokens(list(run))
        return tokens

    def _add_tokens(self, new_tokens: Sequence[Any], special_tokens: bool = False) -> int:
        added = super()._add_tokens(new_tokens, special_tokens)
        self.__dict__.pop("vocabulary", None)
        return added


def spelt_out(sequences: Tensor, copy_bytes: Tensor, slots: range) -> Tensor:
    """Each slot replaced by a space and its word, a byte an id, counted from the end of the slots."""
    rows = []
    for row, sequence in enumerate(sequences.tolist()):
        words = _lines(copy_bytes[row * len(copy_bytes) // len(sequences)])  # A report may have several sequences.
        spelt = {
            slot: [slots.stop + byte for byte in f" {word}".encode()] for slot, word in zip(slots, words, strict=False)
        }
        rows.append([piece for id_ in sequence for piece in spelt.get(id_, [id_])])
    return stacked(rows, PAD).to(sequences.device)


def _bytes(lines: Iterable[str]) -> list[int]:
    """Never empty, so that it is always an array of integers."""
    return [*"".join(f"{line}\n" for line in lines).encode(errors="replace"), 0]


def _lines(encoded: Any) -> list[str]:
    return bytes(to_py_obj(encoded)).decode().split("\n")[:-1]
