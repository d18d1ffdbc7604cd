from dataclasses import replace
from random import Random

import pytest
import torch
from pydantic import ValidationError

from cxr_report.clinical.audit import audit
from cxr_report.clinical.errors import InputError
from cxr_report.datasets_scripts.written import written_reports
from cxr_report.modeling.impression.domain import PairedReport, content_words
from cxr_report.modeling.impression.processing import ImpressionProcessor
from cxr_report.training.augment.reports import Augmentation, new_pairs, swap_in_unfamiliar_words
from cxr_report.training.recipe import load_recipe, recipe_names
from cxr_report.training.stage import Context
from cxr_report.training.stages.glove import read_glove, train_glove
from cxr_report.training.stages.impression import StageSettings, build, fit_domain, paired_reports, run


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
    pairs = new_pairs(reports, Augmentation(pairs=30, unfamiliar_share=0), Random(0))
    assert len({pair.findings for pair in pairs} - {report.findings for report in reports}) > 15
    assert [flag for pair in pairs for flag in audit(pair.findings, pair.impression)] == []


def test_a_recombined_conclusion_brings_all_that_it_rests_on():
    reports = [
        PairedReport("1", "The heart is normal. The lungs are clear.", "No acute disease."),
        PairedReport("2", "There is a left lung nodule. It measures 2 cm. No effusion.", "2 cm left lung nodule."),
        PairedReport("3", "A zorbex lies in the esophagus. The lungs are clear.", "Zorbex in the esophagus."),
    ]
    pairs = new_pairs(reports, Augmentation(pairs=40, unfamiliar_share=0), Random(0))
    for word in ("2 cm", "zorbex"):
        having = [pair for pair in pairs if word in f"{pair.findings} {pair.impression}".lower()]
        assert having
        assert all(word in pair.findings and word in pair.impression.lower() for pair in having)
        assert not any("No acute" in pair.impression for pair in having)


def test_only_the_bundled_recipe_takes_the_written_reports():
    stages = {name: load_recipe(name).stages.impression for name in recipe_names()}
    taking = [name for name, stage in stages.items() if stage and stage.written_reports]
    assert taking == ["bundled", "openi", "rad-dino"]


def test_written_reports_are_learnt_and_scored_apart_and_leave_the_domain_alone(toy_reports, tmp_path, monkeypatch):
    tasks = []
    monkeypatch.setattr(Context, "fit", lambda self, name, task, settings: tasks.append(task))
    monkeypatch.setattr("cxr_report.training.stages.impression.train_glove", lambda _, *shape: torch.zeros(shape))
    written = {split: studies[:40] for split, studies in written_reports().items()}
    wrong = replace(written["train"][0], findings="Left pleural effusion.", impression="Right pleural effusion.")
    with_wrong = written | {"train": [wrong, *written["train"]]}
    monkeypatch.setattr("cxr_report.training.stages.impression.written_reports", lambda: with_wrong)
    settings = StageSettings(text_encoder=None, written_reports=True, model={"hidden_size": 4})
    run(settings, Context(toy_reports, toy_reports[:2], tmp_path))
    (task,), sound = tasks, [study for study in written["train"] if not audit(study.findings, study.impression)]
    assert len(task.real) == len(toy_reports) + len(sound) > len(toy_reports)
    assert not {study.findings for study in written["train"]} & {report.findings for report in task.validation}
    figures = task.score([study.impression for study in toy_reports[:2]] + [""] * len(written["validation"]))
    assert (figures["rouge_l"], figures["rouge_l_written"]) == (1, 0)
    assert "questionable" in task.processor.vocabulary.ids
    assert task.processor.domain == fit_domain(toy_reports)


def test_unfamiliar_words_are_the_same_in_both_sections():
    report = PairedReport("1", "Patchy left basilar opacity. No pneumothorax.", "Patchy left basilar opacity.")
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
