"""What `prepare` needs from a collection of studies."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import ClassVar

from cxr_report.datasets_scripts.study import Study

NOT_IN_SPLIT_FILE = "not in the split file"
NO_REPORT = "no report file"
UNREADABLE = "report file cannot be read"


class Source(ABC):
    """A collection of studies, not yet annotated.

    Attributes:
        path: Where the user said the collection is.
        split_by: What decides the splits, in words.
        left_out: The number of studies passed over so far, by reason.
    """

    name: ClassVar[str]

    def __init__(self, path: Path, split_by: str) -> None:
        self.path = path.resolve()
        self.split_by = split_by
        self.left_out: Counter[str] = Counter()

    @abstractmethod
    def studies(self, split: str) -> Iterator[Study]:
        """A split's studies in order of id. `prepare` drops image paths that lead to no file."""

    def unpack_images(self, folder: Path) -> None:  # noqa: B027 (only an archive has any to unpack)
        """Write images that are not files yet into `folder`, before `studies` is called."""
