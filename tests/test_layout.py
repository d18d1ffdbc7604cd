import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LAYERS = [
    "clinical",
    "imaging",
    "checkpoints",
    "modeling",
    "datasets_scripts",
    "pipelines",
    "interchange",
    "evaluation",
    "training",
    "model_cards",
    "spaces",
]
NOT_EVEN = {
    "datasets_scripts": {"modeling"},
    "pipelines": {"datasets_scripts"},
}


@pytest.mark.parametrize("folder", LAYERS)
def test_imports_only_go_up_the_layers(folder):
    source = "\n".join(file.read_text(encoding="utf-8") for file in (ROOT / folder).rglob("*.py"))
    ours = set(re.findall(r"^\s*(?:from|import) cxr_report\.(\w+)", source, re.MULTILINE))
    assert ours <= set(LAYERS[: LAYERS.index(folder) + 1])
    assert not re.search(r"^\s*from cxr_report import", source, re.MULTILINE), "That is `api`, the last layer."
    assert not ours & NOT_EVEN.get(folder, set())
