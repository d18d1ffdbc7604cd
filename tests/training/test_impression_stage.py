from dataclasses import replace
from random import Random

import pytest
import torch
from pydantic import ValidationError

from cxr_report.clinical.audit import audit
from cxr_report.clinical.errors import InputError
from cxr_report.modeling.impression.domain import Report, content_words
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.training.augment.reports import Augmentation, new_pairs, swap_in_unfamiliar_words
from cxr_report.training.stage import Context
from cxr_report.training.stages.glove import read_glove, train_glove
from cxr_report.training.stages.impression import StageSettings, build, paired_reports, run


def test_a_glove_file_starts_the_embeddings(toy_reports, tmp_path):
    (tmp_path / "glove.txt").write_text("zebra 9 9\nHeart 0.5 -1\n. . . 3 3\nlungs 2 4e-1\n")
    settings = StageSettings(text_encoder=None, glove=tmp_path / "glove.txt", model={"glove_size": 2, "hidden_size": 4})
    model, processor = build(toy_reports, settings)
    assert model.get_input_embeddings().weight[processor.vocabulary.ids["heart"]].tolist() == [0.5, -1]


@pytest.mark.parametrize("text", ["heart 1 2 3\n", "heart 1\n", "heart a b\n", "zebra 1 2\n"])
def test_a_wrong_glove_file_is_refused(tmp_path, text):
    (tmp_path / "glove.txt").write_text(text)
    with pytest.raises(InputError, match=r"glove\.txt"):
        read_glove(tmp_path / "glove.txt", {"heart": 0}, size=2)


def test_glove_puts_words_of_like_context_together():
    torch.manual_seed(0)
    vectors = train_glove([[0, 1, 2], [0, 3, 2], [4, 5, 6]] * 30, word_count=7, size=16, epochs=100)
    alike, unlike = torch.cosine_similarity(vectors[1], vectors[[3, 5]])
    assert alike > unlike + 0.3


def test_recombined_pairs_are_new_and_faithful(toy_reports):
    reports = paired_reports(toy_reports[:12])
    pairs = new_pairs(reports, ["cardiopulmonary"], Augmentation(pairs=30, unfamiliar_share=0), Random(0))
    assert len({pair.findings for pair in pairs} - {report.findings for report in reports}) > 15
    assert [flag for pair in pairs for flag in audit(pair.findings, pair.impression)] == []


def test_unfamiliar_words_are_the_same_in_both_sections():
    report = Report("1", "Patchy left basilar opacity. No pneumothorax.", "Patchy left basilar opacity.")
    swapped = swap_in_unfamiliar_words(report, ["pneumothorax", "basilar"], Random(0))
    assert swapped.impression != report.impression and swapped.findings.startswith(swapped.impression)
    assert "left" in content_words(swapped.impression)


def test_fine_tuning_keeps_the_vocabulary_takes_the_new_domain_and_saves_no_name(
    toy_impression_model, toy_reports, tmp_path
):
    knees = [
        replace(study, findings="Torn meniscus of the knee.", impression="Torn meniscus.") for study in toy_reports[:8]
    ]
    knees += [replace(knees[0], id=f"x{n}", patient_id="p", impression="Told Zielinski.") for n in range(6)]
    context = Context(knees, knees[:2], tmp_path, start_from=toy_impression_model.parent)
    run(StageSettings(optimisation={"epochs": 1}), context)
    tuned = ImpressionProcessor.from_pretrained(tmp_path / "impression")
    assert tuned.tokenizer.words == ImpressionProcessor.from_pretrained(toy_impression_model).tokenizer.words
    assert tuned.domain["topics"] == ["limb"]
    assert "zielinski" not in tuned.to_json_string().lower()


def test_bad_settings_and_data_are_refused(toy_reports):
    with pytest.raises(ValidationError, match="hiden_size"):
        StageSettings(model={"hiden_size": 4})
    with pytest.raises(InputError, match="both findings and an impression"):
        build([replace(study, impression="") for study in toy_reports], StageSettings())
