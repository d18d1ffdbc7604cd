"""Checks of a GPU that need no data set and no network: drafts against the CPU's, their speed, and each recipe."""

import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from random import Random
from string import printable
from tempfile import TemporaryDirectory
from typing import Any

import torch
from transformers import AutoModel, BertConfig, BertTokenizer, Dinov2Config, PreTrainedConfig, ResNetConfig, pipeline

from cxr_report.checkpoints import BUNDLED
from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError, tell
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.written import written_reports
from cxr_report.imaging.overlay import display_image
from cxr_report.imaging.read import read_film
from cxr_report.modeling.backbones.mobilenet import MobileNetV3Config
from cxr_report.modeling.common.storage import without_progress_bars
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.training import run
from cxr_report.training.augment.films import FilmAugmentation
from cxr_report.training.recipe import Recipe, load_recipe

BATCH_SIZE = 16
PROBABILITY_TOLERANCE = 0.02
STAND_INS: dict[str, Callable[[], PreTrainedConfig]] = {
    "timm/mobilenetv3_large_100.ra_in1k": MobileNetV3Config,
    "microsoft/resnet-101": partial(ResNetConfig, depths=[3, 4, 23, 3]),
    "microsoft/rad-dino": partial(Dinov2Config, image_size=518),
    "dmis-lab/biobert-base-cased-v1.2": partial(BertConfig, vocab_size=28996),
    "sentence-transformers/all-MiniLM-L6-v2": partial(
        BertConfig, hidden_size=384, num_hidden_layers=6, intermediate_size=1536
    ),
}
"""The shapes of the recipes' pretrained models. Random weights take the same time and memory, and no download."""
BRIEF = {"epochs": 1, "early_sizes": (), "loader_workers": 2, "pairs": 32, "written_reports": False}
"""What these settings become, wherever a recipe has them. Models and batches keep their sizes."""


class CheckFailedError(Exception):
    """A check ran to its end, and the result is wrong."""


class GpuCheck:
    """Each of `checks` returns a line about what it found, or raises. All files go in `folder`."""

    def __init__(self, film: Path, folder: Path, device: str, precision: str, study_count: int = 72) -> None:
        self.film, self.folder, self.device, self.precision = film, folder, device, precision
        self.study_count = study_count

    def checks(self, recipes: Sequence[str]) -> Iterator[tuple[str, Callable[[], str]]]:
        yield "drafts in single precision", partial(self.same_drafts, torch.float32)
        yield "drafts in the default precision", partial(self.same_drafts, "auto")
        yield "speed", self.speed
        for name in recipes:
            yield f"recipe {name}", partial(self.trains, name)

    def same_drafts(self, dtype: Any) -> str:
        pairs = list(zip(self.cpu_drafts, self.drafting(self.device, dtype)(self.requests[:BATCH_SIZE]), strict=True))
        equal = sum(all(cpu[key] == own[key] for key in ("findings", "impression")) for cpu, own in pairs)
        gaps = [p - own["observations"][label] for cpu, own in pairs for label, p in cpu["observations"].items()]
        gap = torch.tensor(gaps).abs().max()
        found = f"{equal} of {len(pairs)} texts equal the CPU's, and probabilities differ by up to {gap:.4f}"
        if equal < len(pairs) or not gap <= PROBABILITY_TOLERANCE:
            raise CheckFailedError(found)
        return found

    def speed(self) -> str:
        draft = self.drafting(self.device, "auto")
        draft(self.requests[:BATCH_SIZE])  # The first batch loads kernels and the text encoder.
        start = time.perf_counter()
        count = len(draft(self.requests))
        return f"{count / (time.perf_counter() - start):.1f} studies a second, in batches of {BATCH_SIZE}"

    def trains(self, name: str) -> str:
        recipe = load_recipe(name).model_dump() | {"mixed_precision": self.precision, "tracker": None}
        if recipe["start_from"] == "bundled":
            recipe["start_from"] = str(self.suite)
        held_out = len(self.studies) // 9
        with TemporaryDirectory(dir=self.folder) as output:
            run.train(Recipe(**self.brief(recipe)), self.studies[held_out:], self.studies[:held_out], Path(output))
        return f"one epoch of each stage on {len(self.studies) - held_out} studies, mixed precision {self.precision}"

    def brief(self, settings: Any) -> Any:
        """A recipe's settings, or any part of them, with `BRIEF` and the stand-ins in place."""
        if isinstance(settings, dict):
            return {key: BRIEF.get(key, self.brief(value)) for key, value in settings.items()}
        if isinstance(settings, tuple):
            return tuple(map(self.brief, settings))
        return self.stand_in(settings) if isinstance(settings, str) and settings in STAND_INS else settings

    def stand_in(self, name: str) -> str:
        """The folder of a model with the shape of the pretrained one."""
        if not (folder := self.folder / name).exists():
            tell(f"Random weights stand in for {name}.")
            with without_progress_bars():
                AutoModel.from_config(config := STAND_INS[name]()).save_pretrained(folder)
            if isinstance(config, BertConfig):
                pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *printable, *(f"##{c}" for c in printable)]
                BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)}).save_pretrained(folder)
        return str(folder)

    def drafting(self, device: str, dtype: Any) -> Any:
        return pipeline("cxr-report", model=str(self.suite), device=device, dtype=dtype, batch_size=BATCH_SIZE)

    @cached_property
    def suite(self) -> Path:
        """The bundled model, or a copy with a stand-in if its text encoder cannot be downloaded."""
        processor = ImpressionProcessor.from_pretrained(BUNDLED)
        try:
            processor("Normal chest.")
        except InputError:
            copy = shutil.copytree(BUNDLED, self.folder / "suite", dirs_exist_ok=True)
            processor.text_encoder = self.stand_in(str(processor.text_encoder))
            processor.save_pretrained(copy / processor.part)
            return copy
        return BUNDLED

    @cached_property
    def cpu_drafts(self) -> list[dict[str, Any]]:
        return self.drafting("cpu", torch.float32)(self.requests[:BATCH_SIZE])

    @cached_property
    def requests(self) -> list[dict[str, Any]]:
        """One film would give one text, so every second study is written from its own report's triples."""
        return [
            {"images": [study.images[0]], "indication": study.indication}
            | ({"triples": study.triples} if number % 2 else {})
            for number, study in enumerate(self.studies)
        ]

    @cached_property
    def studies(self) -> list[Study]:
        """Model-written reports, each with a variation of the film, which serves as its lateral too."""
        film, random, studies = read_film(self.film), Random(0), []
        vary = FilmAugmentation(rotation=2, zoom=(1, 1.05), gamma=1.2)
        reports = [report for report in written_reports()["train"] if report.findings and report.impression]
        for number, report in enumerate(random.sample(reports, self.study_count)):
            display_image(vary(film, random)).save(path := self.folder / f"{number}.jpg", quality=95)
            facts = annotate(report.findings).triples
            films: dict[str, Any] = {"images": (str(path),) * 2, "views": ("frontal", "lateral")}
            studies.append(replace(report, collection="", triples=facts, coded_triples=facts, **films))
        return studies
