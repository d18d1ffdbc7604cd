"""Annotate a source's studies and write them as prepared data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Protocol

import pyarrow as pa
import pyarrow.parquet as pq

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.saving import whole
from cxr_report.clinical.schema import Triple
from cxr_report.datasets_scripts.prepared import MANIFEST, SCHEMA, SPLITS, Manifest, read_manifest, to_row
from cxr_report.datasets_scripts.source import Source
from cxr_report.datasets_scripts.study import Study

IMAGES = "images"


class TripleSource(Protocol):
    def triples(self, study_id: str, text: str) -> tuple[Triple, ...]: ...


class BuiltInAnnotator:
    def triples(self, study_id: str, text: str) -> tuple[Triple, ...]:
        return annotate(text).triples


def prepare(
    source: Source, output: Path, *, annotator: TripleSource | None = None, overwrite: bool = False
) -> Manifest:
    """Write `source` to the folder `output`, which appears whole or not at all.

    Args:
        annotator: What reads triples from the reports. The built-in annotator by default.
        overwrite: Replace prepared data at `output`. A folder of anything else is never replaced.
    """
    output = output.resolve()
    _check_output(output, overwrite)
    try:
        with whole(output) as folder:
            manifest = _Preparation(source, annotator or BuiltInAnnotator(), folder, output).write()
            _check_output(output, overwrite)
    except OSError as error:
        raise InputError(f"Preparing {output} failed: {error}") from error
    return manifest


def _check_output(output: Path, overwrite: bool) -> None:
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return
    try:
        read_manifest(output)
    except InputError:
        raise InputError(f"{output} exists and is not prepared data. Choose a new folder.") from None
    if not overwrite:
        raise InputError(f"{output} already holds prepared data. Pass --overwrite to replace it.")
    ours = {MANIFEST, IMAGES, ".DS_Store", *(f"{split}.parquet" for split in SPLITS)}
    if others := sorted(path.name for path in output.iterdir() if path.name not in ours):
        raise InputError(f"Replacing {output} would also delete {others[0]}. Move that, or choose a new folder.")


@dataclass
class _Preparation:
    """One run over a source into `folder`, which later becomes `output`."""

    source: Source
    annotator: TripleSource
    folder: Path
    output: Path
    kept: Counter[str] = field(default_factory=Counter)
    incomplete: Counter[str] = field(default_factory=Counter)
    last_refusal: str = ""

    def write(self) -> Manifest:
        self.folder.mkdir()
        self.source.unpack_images(self.folder / IMAGES)
        for split in SPLITS:
            rows, path = map(to_row, self._studies(split)), self.folder / f"{split}.parquet"
            with pq.ParquetWriter(path, SCHEMA) as writer:  # A batch at a time, so that memory is flat.
                while batch := list(islice(rows, 500)):
                    writer.write_table(pa.Table.from_pylist(batch, SCHEMA))
            if not self.kept[split]:
                path.unlink()
        left_out = +self.source.left_out
        if not self.kept:
            reasons = "; ".join(f"{reason}: {count}" for reason, count in left_out.items())
            raise InputError(f"No study in {self.source.path} can be used ({reasons}). {self.last_refusal}".strip())
        manifest = Manifest(
            source=self.source.name,
            split_by=self.source.split_by,
            annotator=type(self.annotator).__name__,
            studies={split: self.kept[split] for split in SPLITS},
            left_out=left_out,
            incomplete=+self.incomplete,
        )
        (self.folder / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        return manifest

    def _studies(self, split: str) -> Iterator[Study]:
        for study in self.source.studies(split):
            text = study.findings or study.impression
            # A child's film needs neither to teach the film check.
            if not (text or study.labels or (study.images and study.is_child)):
                self.source.left_out["no findings and no impression"] += 1
                continue
            try:
                triples = self.annotator.triples(study.id, text) if text else ()
            except InputError as error:
                self.source.left_out["refused by the annotator"] += 1
                self.last_refusal = str(error)
                continue
            kept = self._with_existing_images(replace(study, triples=triples))
            self.kept[split] += 1
            self.incomplete["labels, but no report"] += bool(study.labels) and not text
            self.incomplete["no findings"] += bool(text) and not kept.findings
            self.incomplete["no impression"] += bool(text) and not kept.impression
            self.incomplete["no image"] += not kept.images
            self.incomplete["no image known to be frontal"] += bool(kept.images) and "frontal" not in kept.views
            self.incomplete["an image file is missing"] += len(kept.images) < len(study.images)
            yield kept

    def _with_existing_images(self, study: Study) -> Study:
        images, views = [], []
        for image, view in zip(study.images, study.views, strict=True):
            path = Path(image)
            if not path.is_file():
                continue
            if path.is_relative_to(self.output):
                raise InputError(f"Replacing {self.output} would delete images that are in use. Choose a new folder.")
            images.append(str(path.relative_to(self.folder)) if path.is_relative_to(self.folder) else image)
            views.append(view)
        return replace(study, images=tuple(images), views=tuple(views))
