"""`python -m cxr_report.model_cards` writes the bundled model's cards beside this file."""

from pathlib import Path

from huggingface_hub import ModelCard

from cxr_report.model_cards.cards import model_card
from cxr_report.model_cards.release import RESULTS_FILE, Release
from cxr_report.modeling.common.loading import load_model


def bundled_cards() -> dict[Path, ModelCard]:
    suite = load_model(None)
    releases = [Release.of(suite, part) for part in (None, *suite.parts)]
    if not all(release.results for release in releases):
        raise SystemExit(f"The bundled {RESULTS_FILE} is missing or of other weights. Run benchmarks/accuracy.py.")
    return {Path(__file__).with_name(f"{release.kind}.md"): model_card(release) for release in releases}


if __name__ == "__main__":
    for file, card in bundled_cards().items():
        card.save(file)
        print(file)
