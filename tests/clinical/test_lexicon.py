import pytest

from cxr_report.clinical.annotator import annotate
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import CHEXPERT_LABELS, EIGHT_FINDINGS, positive_labels
from cxr_report.clinical.lexicon import Lexicon, default_lexicon

OWN = """
format_version: 1
findings:
  pneumatocele:
    labels: [pneumatocele]
    synonyms: [(thin) (walled) air|lung cyst]
  lipoma:
cues:
  negation: [no, sans]
"""


def test_every_label_is_a_finding_that_carries_it():
    lexicon = default_lexicon()
    assert {*CHEXPERT_LABELS, *EIGHT_FINDINGS} <= set(lexicon.labels)
    assert [label for label in lexicon.labels if label not in lexicon.labels_of(label)] == ["no finding"]


def test_what_the_lexicon_knows():
    lexicon = default_lexicon()
    assert [lexicon.category(name) for name in ("nodule", "heart", "left", "mild", "absent", "unicorn")] == [
        "finding",
        "anatomy",
        "location",
        "modifier",
        "status",
        None,
    ]
    assert lexicon.is_acute("pneumothorax") and not lexicon.is_acute("granuloma")
    assert lexicon.rules_out("heart") == ("cardiomegaly",)
    assert "pneumonia" in lexicon.supports("lung opacity")
    assert {"pleural effusion", "effusion", "effusions"} <= set(lexicon.synonyms("pleural effusion"))


def test_consolidation_counts_as_opacity():
    assert positive_labels(annotate("Possible consolidation. No edema.").labels) == {"consolidation", "lung opacity"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lexicon_of_ones_own(tmp_path, encoding):
    path = tmp_path / "own.yaml"
    path.write_text(OWN, encoding=encoding)
    annotation = annotate("Thin-walled lung cysts. No lipoma. Effusion.", lexicon=path)
    assert annotation.triples == (("pneumatocele", "STATUS", "present"), ("lipoma", "STATUS", "absent"))
    assert annotation.labels["pneumatocele"] == "present"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format_version: 1", "format_version: 3", "format version 3"),
        ("  lipoma:", "  lipoma: {acute: perhaps}", "findings > lipoma > acute"),
        ("synonyms:", "synonims:", "findings > pneumatocele > synonims"),
        ("  lipoma:", "  lipoma: {supports: [unicorn]}", "findings > lipoma names 'unicorn'"),
        ("  lipoma:", "  lipoma: {synonyms: [air cyst]}", "'air cyst' two meanings: pneumatocele; lipoma"),
        ("  lipoma:", "  pneumatocele:", "'pneumatocele' is defined twice .* line 7"),
        ("(thin) (walled)", "(thin walled)", "Brackets hold one word"),
        ("cues:", "anatomy:\n  lipoma:\ncues:", "'lipoma' is defined in two sections"),
        ("negation:", "denial:", "cues > denial"),
        ("[no, sans]", "[no, sans", "not valid YAML"),
        (OWN, "", "no sections"),
    ],
)
def test_a_faulty_lexicon_is_refused_in_one_line(tmp_path, old, new, cause):
    path = tmp_path / "own.yaml"
    path.write_text(OWN.replace(old, new))
    with pytest.raises(InputError, match=cause) as refusal:
        Lexicon(path)
    assert "own.yaml" in str(refusal.value) and "\n" not in str(refusal.value)


def test_a_missing_lexicon_is_named(tmp_path):
    with pytest.raises(InputError, match=r"missing\.yaml: No such file"):
        Lexicon(tmp_path / "missing.yaml")
