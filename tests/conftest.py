from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the Open-i, Hannover and MTSamples data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def toy_reports():
    """Model-written studies, each of its own patient, in which the impression follows from the findings."""
    from cxr_report.datasets_scripts.study import Study

    pairs = [("The lungs are clear. No pleural effusion.", "No acute cardiopulmonary abnormality.")] * 2
    pairs += [("The heart is enlarged. No pneumothorax.", "Cardiomegaly.")]
    pairs += [
        (f"The heart is normal. There is a {size} {side} {finding}.", f"{size.title()} {side} {finding}.")
        for size in ("small", "large")
        for side in ("left", "right")
        for finding in ("pleural effusion", "pneumothorax")
    ]
    return [Study(str(n), indication="Cough", findings=f, impression=i) for n, (f, i) in enumerate(pairs * 5)]


@pytest.fixture(scope="session")
def toy_impression_model(toy_reports, tmp_path_factory):
    """The folder of an impression model without BERT, trained on `toy_reports`."""
    from cxr_report.training.stage import Context
    from cxr_report.training.stages import impression

    settings = impression.StageSettings(
        text_encoder=None,
        model={"hidden_size": 32, "glove_size": 16, "background_size": 4, "copy_slots": 64, "dropout": 0.0},
        max_impression_words=20,
        augmentation={"hidden_word_rate": 0.15, "no_background_rate": 0.5},
        optimisation={"epochs": 25, "batch_size": 14, "learning_rate": 0.02, "validate_every": 25},
    )
    output = tmp_path_factory.mktemp("toy")
    impression.run(settings, Context(toy_reports, toy_reports[:11], output))
    return output / "impression"
