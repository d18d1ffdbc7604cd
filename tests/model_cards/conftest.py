import re
from functools import cache

import pytest
import torch

from cxr_report.model_cards.cards import PLACEHOLDER
from cxr_report.model_cards.release import Release
from cxr_report.model_cards.repositories.export import ModelRepository
from cxr_report.model_cards.repositories.publishing import export
from cxr_report.modeling.common.loading import load_model


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    """The folder of the bundled suite, or of one of its parts, as published."""
    suite, root = load_model(None), tmp_path_factory.mktemp("exports")

    @cache
    def folder(kind):
        export(ModelRepository(Release.of(suite, None if kind == "suite" else kind)), root / kind / "repository")
        return root / kind / "repository"

    return folder


@pytest.fixture
def own_suite():
    """The bundled suite after a user's fine-tuning of every part, with no text encoder to copy."""
    suite = load_model(None)
    with torch.no_grad():
        for part in suite.parts.values():
            next(part.parameters()).add_(0.0123456)
    suite.impression.processor.text_encoder = None
    return suite


@pytest.fixture
def run_snippet(capsys):
    def run(folder):
        (snippet,) = re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text(encoding="utf-8"), re.DOTALL)
        capsys.readouterr()
        exec(snippet.replace(PLACEHOLDER, folder.as_posix()), {})
        return capsys.readouterr().out

    return run
