import pytest
import yaml

from cxr_report import annotate
from cxr_report.clinical.annotator import Annotator
from cxr_report.clinical.audit import audit
from cxr_report.clinical.errors import InputError
from cxr_report.clinical.labels import CHEXPERT_LABELS, EIGHT_FINDINGS, labels_from, positive_labels
from cxr_report.clinical.lexicon import Lexicon, default_lexicon
from cxr_report.clinical.schema import Importance, Relation, Triple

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
    assert lexicon.rules_out("heart") == ("cardiomegaly", "chamber enlargement")
    assert "pneumonia" in lexicon.supports("lung opacity")
    assert {"pleural effusion", "effusion", "effusions"} <= set(lexicon.synonyms("pleural effusion"))


def test_consolidation_counts_as_opacity():
    assert positive_labels(annotate("Possible consolidation. No edema.").labels) == {"consolidation", "lung opacity"}


def test_labels_have_the_importance_of_their_finding():
    lexicon = default_lexicon()
    acute = {"consolidation", "edema", "fracture", "lung opacity", "pleural effusion", "pneumonia", "pneumothorax"}
    assert lexicon.labels_at_least(Importance.ACUTE) == acute
    assert [lexicon.is_abnormal(name) for name in ("cardiomegaly", "support devices", "scoliosis")] == [
        True,
        False,
        False,
    ]


def test_codes_need_no_normal_statement_for_no_finding():
    incidental, grave = ([Triple(name, Relation.STATUS, "present")] for name in ("scoliosis", "pneumomediastinum"))
    assert "no finding" not in labels_from(incidental)
    assert "no finding" in labels_from(incidental, complete=True)
    assert "no finding" not in labels_from(grave, complete=True)


VERSION_1 = """
format_version: 1
pathologies: [scarring]
findings:
  cardiomegaly: {acute: true, labels: [cardiomegaly], synonyms: [big ticker]}
  scarring: {labels: [scarring]}
  fracture: {acute: true}
  pneumothorax: {acute: false}
  granuloma:
  lipoma:
modifiers: {old: [healed]}
cues: {negation: [no]}
"""


def test_a_lexicon_of_version_1_keeps_what_it_said(tmp_path):
    path = tmp_path / "own.yaml"
    path.write_text(VERSION_1)
    lexicon = Lexicon(path)
    assert {name: lexicon.importance(name).name.lower() for name in lexicon.findings} == {
        "cardiomegaly": "acute",
        "scarring": "notable",
        "fracture": "acute",
        "pneumothorax": "significant",
        "granuloma": "incidental",
        "lipoma": "significant",
    }
    assert lexicon.file.modifiers == {"old": ("healed",)}
    assert Annotator(lexicon)("Big ticker.").labels == {"cardiomegaly": "present"}
    assert Annotator(lexicon)("Healed fracture. No pneumothorax.").importance == Importance.INCIDENTAL


VERSION_2 = """
format_version: 2
spellings: {oedema: edema}
plurals: {pneumothorax: pneumothoraces}
findings:
  pneumothorax:
    importance: notable
    when: {large: critical}
    labels: [pneumothorax]
    say: a dropped lung
    synonyms: [ptx]
  pneumatocele: {importance: incidental, harmless: true, synonyms: [air cyst], supports: [pneumothorax]}
  drain: {device: {belongs_in: [gutter], distance: [10, 30]}}
anatomy:
  lung: {normal: The bellows are fine., synonyms: [bellows], rules_out: [pneumatocele]}
locations:
  left: {synonyms: [port side]}
  right:
  apex: {at: at the top, synonyms: [top]}
  base:
landmarks: {gutter: [trough]}
modifiers: {small: [wee], middling: [], large: [hefty]}
degrees: [small, middling, large]
aggravating: [large]
compounds: {big bubble: [large, pneumatocele]}
ignored: [air cyst clinic]
cues: {negation: [no, sans]}
"""


def is_within(old, new):
    """Whether every entry of `old` is in `new`, with the same value."""
    if isinstance(old, dict):
        return all(key in new and is_within(value or {}, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == (new.name.lower() if isinstance(new, Importance) else new)


def test_a_lexicon_of_version_2_keeps_every_entry(tmp_path):
    path = tmp_path / "own.yaml"
    path.write_text(VERSION_2)
    file = Lexicon(path).file
    written = yaml.safe_load(VERSION_2.replace("[no,", '["no",'))
    del written["format_version"]
    assert list(file.degrees) == written.pop("degrees")
    assert [key for key, section in written.items() if not is_within(section, file.model_dump()[key])] == []
    assert list(file.findings) == list(written["findings"])


def test_a_lexicon_of_version_2_reads_and_audits(tmp_path):
    path = tmp_path / "own.yaml"
    path.write_text(VERSION_2)
    annotator = Annotator(Lexicon(path))
    (fact,) = annotator("Hefty port side ptx.").facts
    assert (fact.name, fact.side, fact.importance) == ("pneumothorax", "left", Importance.CRITICAL)
    assert [flag.kind for flag in audit("Hefty left ptx.", "Wee left ptx.", annotator)] == ["severity"]
    assert [flag.kind for flag in audit("Left top ptx.", "Left base ptx.", annotator)] == ["location"]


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
        ("format_version: 1", "format_version: 4", "format version 4"),
        ("  lipoma:", "  lipoma: {device: {belongs_in: [moon]}}", "findings > lipoma names 'moon'"),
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
