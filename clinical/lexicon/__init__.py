"""What each concept is, and what each phrase means."""

from cxr_report.clinical.lexicon.concepts import BUNDLED_LEXICON, NO_FINDING, TOKEN, Lexicon, Meaning, default_lexicon

__all__ = ["BUNDLED_LEXICON", "NO_FINDING", "TOKEN", "Lexicon", "Meaning", "default_lexicon"]
