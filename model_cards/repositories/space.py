"""One of the Gradio apps as a Hugging Face Space."""

import sys
from dataclasses import dataclass
from importlib.metadata import requires, version
from pathlib import Path
from typing import ClassVar

from huggingface_hub import SpaceCard, SpaceCardData
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from cxr_report.model_cards.cards import NON_COMMERCIAL, TAGS, render
from cxr_report.model_cards.repositories.export import save_card
from cxr_report.model_cards.repositories.wheel import build_wheel, installed


@dataclass(frozen=True)
class SpaceRepository:
    """`app` names a module of `spaces/` that has a `main`."""

    repo_type: ClassVar[str] = "space"
    app: str

    def write(self, folder: Path, repo_id: str | None = None) -> None:
        values = {"app": self.app, "wheel": build_wheel(folder).name, "pins": _requirements()}
        for name in ("app.py", "requirements.txt"):
            (folder / name).write_text(render(name, **values), encoding="utf-8")
        data = SpaceCardData(
            title=f"cxr-report: {self.app}",
            sdk="gradio",
            sdk_version=version("gradio"),
            python_version="{}.{}".format(*sys.version_info),
            app_file="app.py",
            tags=TAGS,
            **NON_COMMERCIAL,
        )
        save_card(SpaceCard(render("space.md", header=data.to_yaml(), **values)), folder)


def _requirements() -> list[str]:
    """The package's dependencies at the versions that run here, less a local suffix such as +cpu.

    A Space installs them together with `gradio[oauth,mcp]`, whose limits are tighter than plain Gradio's. So what
    Gradio needs too keeps the package's own range, and pip chooses within both.
    """
    shared = {canonicalize_name(Requirement(line).name) for line in requires("gradio") or ()}
    return [
        f"{needed.name}{needed.specifier}"
        if canonicalize_name(needed.name) in shared
        else f"{needed.name}=={Version(version(needed.name)).public}"
        for needed in map(Requirement, installed().requires or ())
        if needed.marker is None or needed.marker.evaluate({"extra": ""})
    ]
