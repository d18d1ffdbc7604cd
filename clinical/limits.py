"""The limits on the length of a text."""

from cxr_report.clinical.errors import InputError

MAX_TEXT_CHARS = 100_000
MAX_FACTS = 250


def check_text(text: object, what: str) -> None:
    """Refuse anything that is not text, or is far longer than a report."""
    if not isinstance(text, str):
        raise InputError(f"Expected text for {what}, not {type(text).__name__}.")
    if len(text) > MAX_TEXT_CHARS:
        raise InputError(f"Too much text in {what}: {len(text):,} characters, and the limit is {MAX_TEXT_CHARS:,}.")
