"""The installed package as a wheel. It needs no checkout, build tool or network."""

import base64
import csv
import hashlib
import io
import zipfile
from importlib.metadata import Distribution, distributions
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from cxr_report.checkpoints import BUNDLED

PACKAGE = "cxr_report"
_SOURCE_SUFFIXES = {".py", ".typed", ".yaml", ".html", ".css", ".js", ".jinja", ".txt", ".csv", ".jsonl"}
_CHECKPOINT_SUFFIXES = {".json", ".safetensors"}
_METADATA_FILES = ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE")


def installed() -> Distribution:
    """A checkout on the import path also offers its egg-info, which has no wheel metadata."""
    return next(found for found in distributions(name=PACKAGE) if found.read_text("WHEEL"))


def package_files() -> dict[str, Path]:
    """By their names in the wheel: the source and the bundled model, and no other checkpoint that lies beside it."""
    roots = {PACKAGE: Path(str(files(PACKAGE)))}
    for marker in BUNDLED.parents[1].glob("*/__init__.py"):  # An editable install leaves these outside the package.
        if find_spec(f"{PACKAGE}.{marker.parent.name}"):
            roots[f"{PACKAGE}/{marker.parent.name}"] = marker.parent
    return {
        f"{name}/{file.relative_to(root).as_posix()}": file
        for name, root in roots.items()
        for file in sorted(root.rglob("*"))
        if _belongs(file)
    }


def build_wheel(folder: Path) -> Path:
    distribution = installed()
    stem = f"{PACKAGE}-{distribution.version}"
    contents = {name: file.read_bytes() for name, file in package_files().items()}
    for name in _METADATA_FILES:
        contents[f"{stem}.dist-info/{name}"] = (distribution.read_text(name) or "").encode()
    record_name, record = f"{stem}.dist-info/RECORD", io.StringIO()
    rows = [(name, _digest(content), len(content)) for name, content in contents.items()]
    csv.writer(record).writerows([*rows, (record_name, "", "")])
    wheel = folder / f"{stem}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in (contents | {record_name: record.getvalue().encode()}).items():
            # With no date, the same code gives the same file, which the Hub then does not upload again.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return wheel


def _belongs(file: Path) -> bool:
    if file.is_relative_to(BUNDLED):
        return file.suffix in _CHECKPOINT_SUFFIXES
    if file.is_relative_to(BUNDLED.parent):
        return file == BUNDLED.with_name("__init__.py")
    return file.suffix in _SOURCE_SUFFIXES


def _digest(content: bytes) -> str:
    return "sha256=" + base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
