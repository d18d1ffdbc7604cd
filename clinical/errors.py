"""The one error that a user's input can cause."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(ValueError):
    """A refusal of a user's input. The message names the cause and never quotes patient data."""


def check_format_version(found: object, supported: int, what: str) -> None:
    """Refuse something stored in a format that this release does not know."""
    if found not in range(1, supported + 1):
        raise InputError(
            f"{what} has format version {found!r}, and this release reads up to version {supported}. "
            "If a newer release wrote it, upgrade cxr-report."
        )


def describe(error: Exception) -> str:
    """The cause of a refusal, or of a failure to read or write a file, on one line."""
    if isinstance(error, OSError) and error.errno in NO_ROOM:
        return f"The disk is full, or a quota is reached ({os.strerror(error.errno)})."
    about_file = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
    return " ".join((about_file or str(error)).split())


def isolating(
    process: Callable[[list[Item]], Iterable[Result]], items: Sequence[Item], errors: type[Exception] = InputError
) -> list[Result | Exception]:
    """Each item's result or error. If the batch fails, each is tried alone, so that one costs the others nothing."""
    try:
        return list(process(list(items))) if items else []
    except errors as error:
        if len(items) == 1:
            return [error]
    return [outcome for item in items for outcome in isolating(process, [item], errors)]


def tell(note: str) -> None:
    """Say on standard error how an input was read. A header or a sheet's name cannot send the terminal commands."""
    print("".join(letter if letter.isprintable() else " " for letter in note), file=sys.stderr)
