import numpy as np
from PIL import Image

from cxr_report.clinical.annotator import annotate
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation import baselines

TRAIN = [
    Study("1", indication="Cough", findings="The lungs are clear and well expanded.", impression="Normal chest."),
    Study("2", indication="Fever", findings="The lungs are clear and well expanded.", impression="Normal chest."),
    Study("3", indication="Heart failure", findings="The heart is enlarged.", impression="Cardiomegaly."),
    Study("4", impression="No change."),
]
NEW = [
    Study("5", indication="Known heart failure", findings="Enlarged heart."),
    Study("6", indication="cough", findings="Clear lungs."),
]


def test_constant_baselines_suit_the_training_set():
    assert baselines.constant_findings(TRAIN, NEW).texts == [TRAIN[0].findings] * 2
    assert baselines.constant_impression(TRAIN, NEW).texts == ["Normal chest."] * 2


def test_nearest_texts():
    assert baselines.nearest_impression(TRAIN, NEW).texts == ["Cardiomegaly.", "Normal chest."]
    assert baselines.nearest_findings(TRAIN, NEW).texts == [TRAIN[2].findings, TRAIN[0].findings]
    assert baselines.nearest_findings(TRAIN, [Study("7", findings="Clear lungs.")]) is None


def test_nearest_film(tmp_path):
    ramp = np.tile(np.arange(128, dtype=np.uint8), (128, 1))

    def study(name, pixels):
        Image.fromarray(pixels).save(tmp_path / f"{name}.png")
        return Study(name, images=(str(tmp_path / f"{name}.png"),), views=("",), findings=name)

    train = [study("across", ramp), study("down", ramp.T)]
    assert baselines.nearest_findings(train, [study("a", ramp.T + 90), study("b", ramp * 2)]).texts == [
        "down",
        "across",
    ]


def test_commonest_triples_is_an_exact_set():
    texts = ["Cardiomegaly.", "No effusion. No pneumothorax.", "No pneumothorax or effusion.", "No effusion."]
    train = [Study(text, findings=text, triples=annotate(text).triples) for text in texts]
    assert baselines.commonest_triples(train) == set(train[1].triples)


def test_lexrank_takes_the_sentence_that_links_the_others():
    findings = "Old rib fracture. Effusion is small. Left effusion and basal atelectasis. Atelectasis measures 1.5 cm."
    assert baselines.lexrank(findings, sentences=1) == "Left effusion and basal atelectasis."
    assert baselines.lexrank(findings) == "Old rib fracture. Left effusion and basal atelectasis."
    assert baselines.lexrank("Clear lungs.") == "Clear lungs."
    assert baselines.lexrank("") == ""
