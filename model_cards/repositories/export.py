"""Models and adapters to the files of a Hub repository.

Models are saved afresh and adapters copied file by file, so whatever else lies in their folders stays behind.
"""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from huggingface_hub import RepoCard
from transformers.utils import PROCESSOR_NAME

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.errors import InputError
from cxr_report.evaluation.provenance import TRAINED_ON
from cxr_report.model_cards.cards import LICENCE, adapter_card, model_card, render
from cxr_report.model_cards.release import RESULTS_FILE, SUITE, Release
from cxr_report.model_cards.repositories.wheel import build_wheel
from cxr_report.modeling.common.base import PartModel
from cxr_report.modeling.common.storage import fits_half_precision, save_weights
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.modeling.suite.modeling import PART_MODELS, CxrReportModel, save_suite_files
from cxr_report.pipelines.adapters.info import INFO_FILE, AdapterInfo
from cxr_report.pipelines.adapters.lora import CONFIG_FILE, WEIGHTS_FILE
from cxr_report.pipelines.adapters.merging import Location, adapter_folder
from cxr_report.pipelines.loading import IMPRESSION_TASK, PIPELINES, REPORT_TASK

ENTRY_MODULE = "cxr_report_entry"
CARD = "README.md"


@dataclass(frozen=True)
class ModelRepository:
    repo_type: ClassVar[str] = "model"
    release: Release

    def write(self, folder: Path, repo_id: str | None = None) -> None:
        release = self.release
        for name, model in release.parts.items():
            _save_part(model, folder / name if release.kind == SUITE else folder)
        if release.kind == SUITE:
            save_suite_files(release.parts, folder)
            if release.results:
                _write_json(release.results, folder / RESULTS_FILE)
        # With the fingerprints, whoever holds a report can tell whether it was trained on. Open-i's are public.
        if release.is_bundled:
            shutil.copyfile(BUNDLED / TRAINED_ON, folder / TRAINED_ON)
        wheel = build_wheel(folder).name
        self._add_remote_code(folder, wheel)
        save_card(model_card(release, repo_id, wheel), folder)

    def _add_remote_code(self, folder: Path, wheel: str) -> None:
        """Lets `transformers` load the folder in a process that has not imported the package."""
        config = json.loads((folder / "config.json").read_bytes())
        model = PART_MODELS.get(self.release.kind, CxrReportModel)
        loaders = ["AutoModel", *filter(None, [model.task_class])]
        config["auto_map"] = {"AutoConfig": f"{ENTRY_MODULE}.Config"} | dict.fromkeys(loaders, f"{ENTRY_MODULE}.Model")
        if model.processor_class is not None:
            config["auto_map"]["AutoProcessor"] = f"{ENTRY_MODULE}.Processor"
            _point(folder / PROCESSOR_NAME, AutoProcessor=f"{ENTRY_MODULE}.Processor")
            _point(folder / "tokenizer_config.json", AutoTokenizer=[None, f"{ENTRY_MODULE}.Tokenizer"])
        if "impression" in self.release.parts:
            # `pipeline` infers the task only where one is listed. Reading the entry file registers the other too.
            task = REPORT_TASK if self.release.drafts else IMPRESSION_TASK
            pipeline = f"{ENTRY_MODULE}.{PIPELINES[task].__name__}"
            config["custom_pipelines"] = {task: {"impl": pipeline, "pt": ["AutoModel"]}}
        _write_json(config, folder / "config.json")
        entry = render("entry.py", model=model, wheel=wheel)
        (folder / f"{ENTRY_MODULE}.py").write_text(entry, encoding="utf-8")


class AdapterRepository:
    repo_type = "model"

    def __init__(self, source: Location) -> None:
        self.source = adapter_folder(source)
        lora = [CONFIG_FILE, WEIGHTS_FILE] if AdapterInfo.read(self.source).rank else []
        self.files = [INFO_FILE, *lora]
        if missing := [name for name in self.files if not (self.source / name).is_file()]:
            raise InputError(f"The adapter {source} is damaged: it has no {missing[0]}.")

    def write(self, folder: Path, repo_id: str | None = None) -> None:
        for name in self.files:
            shutil.copyfile(self.source / name, folder / name)
        save_card(adapter_card(folder, repo_id, build_wheel(folder).name), folder)


def save_card(card: RepoCard, folder: Path) -> None:
    """Also writes the card's last section as the file that its `license_link` names."""
    card.save(folder / CARD)
    (folder / LICENCE).write_text("# Licence" + card.text.rpartition("## Licence")[2], encoding="utf-8")


def _save_part(model: PartModel, folder: Path) -> None:
    """In half precision where that loses nothing. It loads in single precision either way."""
    save_weights(model, folder, half=fits_half_precision(model))
    if isinstance(processor := model.own_processor(), ImpressionProcessor):
        processor.export(folder)
    elif processor is not None:
        processor.save_pretrained(folder)


def _point(file: Path, **auto_map: object) -> None:
    if file.is_file():
        _write_json(json.loads(file.read_bytes()) | {"auto_map": auto_map}, file)


def _write_json(content: object, file: Path) -> None:
    file.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
