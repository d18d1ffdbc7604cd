"""The one error that a user's input can cause."""


class InputError(ValueError):
    """A refusal of a user's input. The message names the cause and never quotes patient data."""


def check_format_version(found: object, supported: int, what: str) -> None:
    """Refuse something stored in a format that this release does not know."""
    if found != supported:
        raise InputError(
            f"{what} has format version {found!r}, and this release reads version {supported}. "
            "If a newer release wrote it, upgrade cxr-report."
        )
