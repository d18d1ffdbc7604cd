"""Words joined as a radiologist would type them."""

from collections.abc import Iterator, Sequence

SENTENCE_ENDS = frozenset(".!?")
_NO_SPACE_BEFORE = SENTENCE_ENDS | frozenset(",;:)]%/\u00b0")
_NO_SPACE_AFTER = frozenset("([/#")


def typed_words(words: Sequence[str]) -> Iterator[str]:
    """Each word in sentence case, after its space where it takes one."""
    for before, word in zip(["", *words], words, strict=False):
        if word.islower() and (not before or before in SENTENCE_ENDS):
            word = word[0].upper() + word[1:]
        spaced = before and before not in _NO_SPACE_AFTER and word not in _NO_SPACE_BEFORE
        yield "" if before == word == "." else f" {word}" if spaced else word


def typed(words: Sequence[str]) -> str:
    return "".join(typed_words(words))
