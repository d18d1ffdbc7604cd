"""Read tar archives without trusting them."""

import tarfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath

from cxr_report.clinical.errors import InputError

MAX_MEMBER_BYTES = 100 * 2**20


def archive_files(archive: Path, wanted: Callable[[Path], bool]) -> Iterator[tuple[Path, bytes]]:
    """The bare name and content of each wanted file.

    The archive's folders, links and devices are never used, so it cannot choose where anything is written.
    """
    try:
        with tarfile.open(archive) as members:
            for member in members:
                name = Path(PureWindowsPath(member.name).name)  # Splits at both kinds of slash.
                if not (member.isfile() and wanted(name)):
                    continue
                if member.size > MAX_MEMBER_BYTES:
                    raise InputError(f"{archive} holds a file of more than {MAX_MEMBER_BYTES >> 20} MB: {name}.")
                if content := members.extractfile(member):
                    yield name, content.read()
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        raise InputError(f"{archive} is not a whole tar archive. Download it again.") from error
