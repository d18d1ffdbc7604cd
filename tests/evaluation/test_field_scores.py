from importlib.util import find_spec

import nltk
import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score
from transformers import BertConfig, BertModel, BertTokenizer

from cxr_report import InputError
from cxr_report.datasets_scripts.study import Study
from cxr_report.evaluation.display import section_grids
from cxr_report.evaluation.metrics.field import radeval_scorer
from cxr_report.evaluation.scorecard import score_system
from cxr_report.evaluation.systems import System

REAL = ["The heart is enlarged.", "No pleural effusion.", "Left pleural effusion.", "No pneumothorax."]
WRITTEN = ["The heart is enlarged.", "No effusion.", "The heart is normal.", ""]


def findings(*scorers):
    studies, drafts = ([Study(str(n), findings=text) for n, text in enumerate(texts)] for texts in (REAL, WRITTEN))
    system, perfect = (System("Model", {study.id: study for study in each}) for each in (drafts, studies))
    train = [Study("train", findings="Clear.")]
    return score_system(system, studies, other=perfect, train=train, scorers=scorers).sections["findings"]


def test_a_users_score_joins_every_result():
    result = findings(lambda predictions, references: {"words": [len(text.split()) for text in predictions]})
    assert (result["words"], result["abnormal"]["words"], result["baselines"]["constant"]["words"]) == (2.5, 4, 1)
    assert result["intervals"]["words"] == [1, 4]
    assert result["comparison"]["differences"]["words"]["value"] == -0.5
    assert section_grids("findings", result)["baselines"].header[-1] == "Words"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"mine": 0.5}, "each of the 4 studies"),
        ({"mine": [1, 1, 1, float("nan")]}, "and has 3"),
        ({"rouge_l": [1] * 4}, "taken"),
        ({"studies": [1] * 4}, "taken"),
    ],
)
def test_a_wrong_score_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        findings(lambda *_: given)


@pytest.fixture
def radeval(monkeypatch):
    if not find_spec("radeval"):
        pytest.skip("RadEval is not installed.")
    monkeypatch.setattr(nltk, "download", lambda *_, **__: False)  # RadEval calls it on import, for other scores.
    return pytest.importorskip("radeval").RadEval


def test_bertscore_is_radevals(radeval):
    result = findings(radeval_scorer("bertscore"))
    assert result["bertscore"] == pytest.approx(radeval(["bertscore"])(refs=REAL, hyps=WRITTEN)["bertscore"], abs=1e-4)
    assert result["comparison"]["bertscore"] == 1


def test_chexbert_f1_is_scikit_learns_on_a_tiny_random_labeller(radeval, monkeypatch, tmp_path):
    chexbert = pytest.importorskip("radeval.metrics.f1chexbert.f1chexbert")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted(set(" ".join(REAL).lower().replace(".", "").split())),
    ]
    config = BertConfig(
        vocab_size=len(words), hidden_size=12, num_hidden_layers=1, intermediate_size=8, initializer_range=1.0
    )
    torch.manual_seed(0)
    heads = torch.nn.ModuleList(torch.nn.Linear(12, answers) for answers in [4] * 13 + [2])
    weights = torch.nn.ModuleDict({"bert": BertModel(config), "linear_heads": heads}).state_dict()
    torch.save({"model_state_dict": weights}, tmp_path / "chexbert.pth")
    tokenizer = BertTokenizer(vocab={word: number for number, word in enumerate(words)})
    monkeypatch.setattr(chexbert, "hf_hub_download", lambda **_: tmp_path / "chexbert.pth")
    monkeypatch.setattr(chexbert.AutoConfig, "from_pretrained", lambda _: config)
    monkeypatch.setattr(chexbert.BertTokenizer, "from_pretrained", lambda _: tokenizer)

    result = findings(radeval_scorer("f1chexbert"))
    labeller = chexbert.F1CheXbert(device="cpu")
    real, written = (np.array(labeller.get_labels(texts)) for texts in (REAL, WRITTEN))
    for subset, labels in {"all": slice(None), "5": labeller.top5_idx}.items():
        expected = f1_score(real[:, labels], written[:, labels], average="micro")
        assert 0 < result[f"f1chexbert_{subset}_micro_f1"] == round(expected, 4) < 1
