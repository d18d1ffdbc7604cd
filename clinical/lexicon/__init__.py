"""What each concept is, and what each phrase means."""

from cxr_report.clinical.lexicon.concepts import NO_FINDING, Lexicon, Meaning, default_lexicon
from cxr_report.clinical.lexicon.file_format import BUNDLED_LEXICON
from cxr_report.clinical.lexicon.phrases import TOKEN

__all__ = ["BUNDLED_LEXICON", "NO_FINDING", "TOKEN", "Lexicon", "Meaning", "default_lexicon"]
