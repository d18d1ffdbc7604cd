"""Uploaded films, kept in memory for a while so that an edit need not send them again."""

import asyncio
from contextlib import suppress
from pathlib import Path

from cachetools import TTLCache

from cxr_report.imaging.sample import sample_path
from cxr_report.spaces.common.guard import UPLOAD_LIFETIME_SECONDS

MAX_KEPT_MB = 512
SAMPLE = "sample"


class Uploads:
    """Losing a film costs only time, since its page sends it again. Use this on the server's event loop only.

    Args:
        stored: The paths that the server gave out for uploads. No other file is ever read.
    """

    def __init__(self, stored: set[str]) -> None:
        self._stored = stored
        # An empty file takes room too, or there would be no limit on their number.
        self._kept: TTLCache[str, bytes] = TTLCache(
            MAX_KEPT_MB * 2**20, UPLOAD_LIFETIME_SECONDS, getsizeof=lambda content: len(content) + 2**10
        )

    def get(self, path: str) -> bytes | None:
        """An upload's content, or None if it is gone. Its first use takes it off the disk."""
        if path == SAMPLE:
            return sample_path().read_bytes()
        content = self._kept.get(path)
        if path in self._stored:
            self._stored.discard(path)
            with suppress(FileNotFoundError):
                content = Path(path).read_bytes()
                Path(path).unlink()
        if content is not None:
            self._kept[path] = content
            # Left alone, the cache would drop it only when the next film came.
            asyncio.get_running_loop().call_later(UPLOAD_LIFETIME_SECONDS + 1, self._kept.expire)
        return content
