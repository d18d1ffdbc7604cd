"""spaCy's English stop words. Saved domains were fitted without these words, so the list must stay the same."""

from importlib.metadata import distribution
from runpy import run_path

# The file stands alone, and importing it would first load the whole of spaCy, for a second or so.
STOP_WORDS: frozenset[str] = frozenset(
    run_path(str(distribution("spacy").locate_file("spacy/lang/en/stop_words.py")))["STOP_WORDS"]
)
