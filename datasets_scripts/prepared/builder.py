"""The `datasets` builder that turns any source into the one schema."""

from collections.abc import Callable, Iterator
from typing import Any

import datasets

from cxr_report.datasets_scripts.prepared.folder import SCHEMA, SPLITS, to_row
from cxr_report.datasets_scripts.study import Study


class StudyBuilder(datasets.GeneratorBasedBuilder):
    """Writes each split's studies as they come, so memory does not grow with the collection.

    `cache_dir` has no default: reports must not end up in the shared Hugging Face cache.
    """

    def __init__(self, studies: Callable[[str], Iterator[Study]], cache_dir: str) -> None:
        self._studies = studies
        super().__init__(cache_dir=cache_dir, dataset_name="studies", writer_batch_size=500)

    def _info(self) -> datasets.DatasetInfo:
        return datasets.DatasetInfo(features=datasets.Features.from_arrow_schema(SCHEMA))

    def _split_generators(self, dl_manager: datasets.DownloadManager) -> list[datasets.SplitGenerator]:
        return [datasets.SplitGenerator(split, gen_kwargs={"split": split}) for split in SPLITS]

    def _generate_examples(self, split: str) -> Iterator[tuple[str, dict[str, Any]]]:
        for study in self._studies(split):
            yield study.id, to_row(study)
