import pytest
import torch
from transformers import AutoModel, AutoTokenizer, DataCollatorForSeq2Seq

from cxr_report import BUNDLED, InputError, ReportGeneratorProcessor, TripleExtractorProcessor, annotate
from cxr_report.modeling.tokenization.vocabulary import widely_shared

PERSONAL = ["zielinski", "Brown", "young", "mr brown", "4471902", "o'neil", "<tear|STATUS|quixley>"]
ORDINARY = ["effusion", "meniscal", "pleural effusion", ".", "1.5", "<pleural effusion|STATUS|present>"]


def test_a_word_counts_once_for_each_patient():
    reports = [("a", ["clear", "smith", "smith"]), ("a", ["smith"]), ("b", ["clear", "zorbular"]), ("c", ["zorbular"])]
    assert widely_shared(reports, 2) == ["clear", "zorbular"]


@pytest.mark.parametrize("min_patients", [1, 5])
def test_with_no_patient_ids_nothing_that_could_name_someone_is_kept(min_patients):
    reports = [("", PERSONAL + ORDINARY)] * 50
    assert widely_shared(reports, min_patients) == sorted(ORDINARY)
    assert "zielinski" not in widely_shared([*reports, ("a", PERSONAL)], 2)


def test_triples_are_the_same_as_text_as_objects_and_as_a_drafts_lists():
    processor, triples = ReportGeneratorProcessor.from_pretrained(BUNDLED), annotate("Small left effusion.").triples
    text = "effusion STATUS present;  small MODIFY pleural effusion\nPleural effusion LOCATED_AT left;"
    forms = [text, [text], triples, [triples], [triple.as_list() for triple in triples]]
    assert len({str(processor(form)["input_ids"].tolist()) for form in forms}) == 1
    with pytest.raises(InputError, match="HEAD RELATION TAIL"):
        processor("Small left effusion.")


def test_a_shouted_indication_is_not_taken_for_a_triple():
    processor = TripleExtractorProcessor.from_pretrained(BUNDLED)
    assert processor("PAIN STATUS POST SURGERY")["input_ids"].equal(processor("pain status post surgery")["input_ids"])


def test_too_long_a_text_is_refused_unless_it_may_be_cut():
    model = AutoModel.from_pretrained(BUNDLED / "report")
    features = torch.zeros(1, model.config.image_width, 7, 7)
    texts = {"text": "heart STATUS normal", "text_target": "The heart is normal. " * 200}
    with pytest.raises(InputError, match="truncation=True"):
        model(**model.processor(**texts), image_features=features)
    assert model(**model.processor(**texts, truncation=True), image_features=features).loss.isfinite()


def test_a_copied_word_outside_the_vocabulary_is_decoded_with_no_help(toy_impression_model):
    model, tokenizer = (auto.from_pretrained(toy_impression_model) for auto in (AutoModel, AutoTokenizer))
    findings = ["Enlarged heart.", "The heart is normal. There is a small left pl\u00e8uralgia."]
    batch = DataCollatorForSeq2Seq(tokenizer)([tokenizer(text, text_target="Normal.") for text in findings])
    written = tokenizer.batch_decode(model.generate(**batch, num_beams=2, num_return_sequences=2), True)
    assert written[::2] == ["Cardiomegaly.", "Small left pl\u00e8uralgia."]
    # With the ids alone the word is unknown, and is not left out in silence.
    assert "<unk>" in tokenizer.decode(model.generate(batch["input_ids"])[1], skip_special_tokens=True)


def test_padding_to_a_length_pads_every_row_of_ids(toy_impression_model):
    tokenizer = AutoTokenizer.from_pretrained(toy_impression_model)
    options = {"padding": "max_length", "truncation": True, "max_length": 6, "return_tensors": "pt"}
    batch = tokenizer(["Enlarged heart.", "The heart is normal. " * 3], text_target=["Cardiomegaly."] * 2, **options)
    assert {batch[name].shape for name in ("input_ids", "attention_mask", "background_ids", "labels")} == {(2, 6)}
    assert batch["labels"][0, 3:].tolist() == [-100] * 3
