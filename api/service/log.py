"""The log of a command that runs unattended. It goes to standard error, and holds no patient data."""

from datetime import datetime
from pathlib import Path
from traceback import extract_tb

from cxr_report.clinical.errors import tell


def log(message: str) -> None:
    tell(f"{datetime.now():%Y-%m-%d %H:%M:%S} {message}")


def without_its_message(error: Exception) -> str:
    """What was raised and where. Another library's message may quote a report or a tag."""
    place = extract_tb(error.__traceback__)[-1]
    return f"Unexpected {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}."
