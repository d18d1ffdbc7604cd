"""What `prepare` needs from a collection of studies, and the finding of a download's files, packed or not."""

import tarfile
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PureWindowsPath
from typing import ClassVar

from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.prepared import MANIFEST
from cxr_report.datasets_scripts.study import Study

NOT_IN_SPLIT_FILE = "not in the split file"
NO_REPORT = "no report file"
UNREADABLE = "report file cannot be read"
MAX_MEMBER_BYTES = 100 * 2**20


class Source(ABC):
    """A collection of studies, not yet annotated.

    Attributes:
        path: Where the user said the collection is.
        split_by: What decides the splits, in words.
        left_out: The number of studies passed over so far, by reason.
        images: The files that `find_images` and `unpack_images` found, by their names without a suffix.
    """

    name: ClassVar[str]

    def __init__(self, path: Path, split_by: str) -> None:
        self.path = path.resolve()
        self.split_by = split_by
        self.left_out: Counter[str] = Counter()
        self.images: dict[str, Path] = {}
        self._image_names: set[str] = set()
        self._archives: list[Path] = []

    @abstractmethod
    def studies(self, split: str) -> Iterator[Study]:
        """A split's studies in order of id. `prepare` drops image paths that lead to no file."""

    def find_images(self, names: Iterable[str], folder: Path, archives: Iterable[Path]) -> None:
        """Look for these images under `folder`, where the first of a name counts. The rest may be in `archives`."""
        self._image_names, self._archives = set(names), sorted(archives)
        for image in files_under(folder, self._is_lacking):
            self.images[image.stem] = image

    def unpack_images(self, folder: Path) -> None:
        """Write images that are not files yet into `folder`, before `studies` is called."""
        if self._image_names <= self.images.keys():
            return
        for archive in self._archives:
            folder.mkdir(exist_ok=True)
            for name, content in archive_files(archive, self._is_lacking):
                (folder / name).write_bytes(content)
                self.images[name.stem] = folder / name

    def _is_lacking(self, path: Path) -> bool:
        is_ours = path.stem in self._image_names and path.suffix.lower() in {".png", ".jpg", ".jpeg"}
        return is_ours and path.stem not in self.images


def files_under(folder: Path, wanted: Callable[[Path], bool]) -> Iterator[Path]:
    """Passes over hidden folders and prepared data, whose copies of the images may be about to be replaced."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if wanted(path):
            yield path
        elif path.is_dir() and not path.name.startswith(".") and not (path / MANIFEST).exists():
            yield from files_under(path, wanted)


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
