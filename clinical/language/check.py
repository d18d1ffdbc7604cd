"""Refuses text in another language, where "Kein Pneumothorax" would be read as a pneumothorax.

General language detectors fail on a few words of Greek and Latin: they give "Cardiomegaly" as Turkmen and "Kein
Pneumothorax" as English. So this counts the words that only one side has.
"""

import re
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from cxr_report.clinical.errors import InputError
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.lexicon.vocabulary import vocabulary

_WORDS = yaml.load(files(__package__).joinpath("words.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)
_SHARED, _ENGLISH = frozenset(_WORDS["shared"].split()), frozenset(_WORDS["english"].split())
_FOREIGN = frozenset(word for words in _WORDS["foreign"].values() for word in words.split())
_ENGLISH_ENDINGS, _FOREIGN_ENDINGS = (tuple(_WORDS[f"{side}_endings"].split()) for side in ("english", "foreign"))
_WORD = re.compile(r"[^\W\d_]+")
# So many words with almost no English among them are in a language that `words.yaml` lacks.
_MANY_UNKNOWN, _LEAST_ENGLISH = 5, 0.1


def check_english(text: str, lexicon: Lexicon | None = None) -> None:
    """Raise `InputError` for text in another language. Terse English, abbreviations and Latin names pass."""
    known = _vocabulary(lexicon or default_lexicon())
    english = foreign = unknown = 0.0
    for written in _WORD.findall(unicodedata.normalize("NFC", text)):
        word = written.lower()
        bare = _without_accents(word)
        if word in _SHARED or (len(word) == 1 and ord(word) < 0x400):
            continue
        if word in known and (word in _ENGLISH or word not in _FOREIGN):
            english += 1
        elif not bare.isascii():
            foreign += max(1, len(word) // 4)  # Some scripts have no spaces.
        elif bare in _FOREIGN:
            foreign += 1
        elif bare != word or word.endswith(_FOREIGN_ENDINGS):
            foreign += 0.5  # It may be an eponym or Latin.
        elif word.endswith(_ENGLISH_ENDINGS):
            english += 1
        else:
            unknown += len(word) > 3 and not word.endswith(("us", "um"))
    unfamiliar = unknown + foreign >= _MANY_UNKNOWN and english < _LEAST_ENGLISH * (unknown + foreign)
    if unfamiliar or (foreign > english and (foreign >= 1 or unknown >= 1)):
        raise InputError("The report is not in English, the only language that cxr-report reads. Translate it first.")


@lru_cache(maxsize=4)
def _vocabulary(lexicon: Lexicon) -> frozenset[str]:
    return _ENGLISH.union(
        lexicon.file.spellings, (word for phrase in [*lexicon.phrases, *vocabulary().kinds] for word in phrase)
    )


def _without_accents(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFD", word).translate(_accents())


@cache
def _accents() -> dict[int, str | None]:
    return dict.fromkeys(range(0x300, 0x370)) | str.maketrans({"ß": "ss", "ø": "o", "æ": "ae", "ł": "l", "\u0131": "i"})
