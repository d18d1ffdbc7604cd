"""The frozen BERT that gives each word a vector in context: eq. 3 to 5 of the paper."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache
from torch import Tensor
from transformers import AutoModel, AutoTokenizer
from transformers.utils import CONFIG_NAME, logging

from cxr_report.clinical.errors import InputError
from cxr_report.modeling.common.storage import without_progress_bars

WINDOWS_PER_PASS = 8
PINNED_REVISIONS = {"sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}
"""For a checkpoint that names no revision of its own."""


class WordEncoder:
    """Any BERT-like checkpoint, by Hub id or folder, optionally cut to its first `layers`."""

    def __init__(self, source: str, layers: int | None = None, **location: Any) -> None:
        # Leaving out layers or a language-model head is meant, so the loader's report of it is only noise.
        verbosity = logging.get_verbosity()
        logging.set_verbosity_error()
        try:
            try:
                self._load(str(_cached_folder(source, location)), layers, {})
            except OSError:
                self._load(source, layers, location)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(
                f"Could not load the text encoder {source}. Check the name, or download it once with a network."
            ) from error
        finally:
            logging.set_verbosity(verbosity)
        is_repository = not Path(source).is_dir() and not location.get("subfolder")
        self.revision = _cached_folder(source, location).name if is_repository else None

    def _load(self, source: str, layers: int | None, location: dict[str, Any]) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(source, **location)
        if len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise OSError("The tokenizer's files are missing.")  # `transformers` then makes an empty one.
        depth = {"num_hidden_layers": layers} if layers else {}
        with without_progress_bars():
            self.model, loaded = AutoModel.from_pretrained(
                source, dtype=torch.float32, output_loading_info=True, **depth, **location
            )
        if any("pooler" not in key for key in loaded["missing_keys"]):
            raise InputError(f"The text encoder {source} lacks weights. Does it have fewer layers than asked for?")
        # BioBERT is cased but has no tokenizer settings, and the default would lower its input.
        if getattr(self.tokenizer, "do_lower_case", False) and any(map(str.istitle, self.tokenizer.get_vocab())):
            self.tokenizer = AutoTokenizer.from_pretrained(source, do_lower_case=False, **location)
        self.model.requires_grad_(False).eval()

    @property
    def size(self) -> int:
        return self.model.config.hidden_size

    def word_pieces(self, texts: Sequence[Sequence[str]]) -> Any:
        """Eq. 3. A text longer than the encoder reads is spread over several rows, never cut."""
        return self.tokenizer(
            [list(words) for words in texts],
            is_split_into_words=True,
            truncation=True,
            max_length=min(self.tokenizer.model_max_length, self.model.config.max_position_embeddings),
            return_overflowing_tokens=True,
        )

    def piece_vectors(self, rows: Sequence[list[int]]) -> list[Tensor]:
        """Eq. 4: [pieces, size] for each row. Rows of like length share a pass."""
        order = sorted(range(len(rows)), key=lambda row: len(rows[row]))
        vectors = {}
        alike = (list(own) for _, own in groupby(order, lambda row: len(rows[row]).bit_length()))
        for group in (own[at : at + WINDOWS_PER_PASS] for own in alike for at in range(0, len(own), WINDOWS_PER_PASS)):
            batch = self.tokenizer.pad({"input_ids": [rows[row] for row in group]}, return_tensors="pt")
            states = self.model(**batch.to(self.model.device)).last_hidden_state
            vectors.update({row: state[: len(rows[row])] for row, state in zip(group, states, strict=True)})
        return [vectors[row] for row in range(len(rows))]

    @staticmethod
    def word_means(vectors: Tensor, owners: Sequence[int | None], word_count: int) -> Tensor:
        """Eq. 5: the mean of each word's pieces, [words, size]. `owners` is None for [CLS] and [SEP]."""
        index = torch.tensor([word_count if owner is None else owner for owner in owners], device=vectors.device)
        sums = vectors.new_zeros(word_count + 1, vectors.shape[1]).index_add_(0, index, vectors)
        return (sums / index.bincount(minlength=word_count + 1).clamp(min=1)[:, None])[:-1]

    @torch.no_grad()
    def __call__(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """[words, size] for each text."""
        pieces = self.word_pieces(texts)
        vectors: list[list[Tensor]] = [[] for _ in texts]
        owners: list[list[int | None]] = [[] for _ in texts]
        for row, states in enumerate(self.piece_vectors(pieces["input_ids"])):
            text = pieces["overflow_to_sample_mapping"][row]
            vectors[text].append(states)
            owners[text] += pieces.word_ids(row)
        return [self.word_means(torch.cat(vectors[i]), owners[i], len(words)) for i, words in enumerate(texts)]

    def save(self, folder: Path) -> None:
        with without_progress_bars():
            self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def _cached_folder(source: str, location: dict[str, Any]) -> Path:
    """Named for its commit. The Hub's client goes online even with `local_files_only`, but not for a folder."""
    file = PurePosixPath(location.get("subfolder", ""), CONFIG_NAME)
    place = {key: location.get(key) for key in ("cache_dir", "revision")}
    if Path(source).is_dir() or not isinstance(found := try_to_load_from_cache(source, str(file), **place), str):
        raise FileNotFoundError(source)
    return Path(found).parent


@lru_cache(maxsize=4)
def load_word_encoder(source: str, layers: int | None, device: str, **location: Any) -> WordEncoder:
    """One copy for all the processors, such as those of several adapters, that name the same encoder."""
    encoder = WordEncoder(source, layers, **location)
    encoder.model.to(device)
    return encoder
