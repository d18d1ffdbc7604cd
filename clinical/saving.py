"""Files and folders that appear whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def whole(target: Path) -> Iterator[Path]:
    """A path at which to make a file or folder. If the block ends well, that replaces `target`.

    Its parent is scratch space beside the target, so the last step is a rename and the data stays on its disk.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as scratch:
        new = Path(scratch, f"new{target.suffix}")
        yield new
        if new.is_dir() and target.is_dir():
            target.rename(Path(scratch, "old"))
        new.replace(target)
