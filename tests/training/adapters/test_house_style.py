from itertools import product

import pytest
from transformers import pipeline

from cxr_report import InputError, merge_adapters
from cxr_report.clinical.facts import Certainty, Change, Fact, completed, denial_of
from cxr_report.clinical.phrasing import Phrasing
from cxr_report.clinical.phrasing.style import style_with
from cxr_report.clinical.writing import write_findings
from cxr_report.datasets_scripts.study import Study
from cxr_report.datasets_scripts.tables import scan_studies
from cxr_report.pipelines.adapters.info import AdapterInfo, Stage
from cxr_report.pipelines.adapters.merging import fingerprint
from cxr_report.pipelines.writers import findings_text, impression_items
from cxr_report.training.adapters.style import findings_style, impression_style

USUAL = ("lung", "consolidation", "pleural effusion", "pneumothorax", "heart", "pulmonary vasculature")
NORMAL = list(map(denial_of, USUAL))
ILL = completed([Fact("cardiomegaly", Certainty.PROBABLE), Fact("pleural effusion", locations=("left",)), NORMAL[0]])
HEADED = (
    "LUNGS: Clear.\nPLEURA: {}\nHEART: {}",
    ("No pleural fluid. No pneumothorax.", "Small right pleural fluid."),
    ("Normal size.", "Cardiac enlargement."),
)
INLINE = (
    "Heart: {} Mediastinum: unremarkable. Lungs and pleura: the lungs are clear. {}",
    ("normal.", "cardiomegaly."),
    ("No pleural effusion.", "Right pleural effusion."),
)
PROSE = (
    "{} {}\n\nBoth lung fields are clear.",
    ("Cardiac size is normal.", "Enlargement of the cardiac silhouette is noted."),
    ("No pleural fluid collection is identified.", "A right pleural fluid collection is noted."),
)
IMPRESSIONS = ("No active disease in the chest.", "1. Right effusion. Ultrasound is advised.\n2. Cardiomegaly.")


def site(template, *slots, patients=5):
    texts = [template.format(*words) for words in product(*slots)] * patients
    return [Study(str(n), f"p{n}", findings=text, impression=IMPRESSIONS[n % 2]) for n, text in enumerate(texts)]


def written(studies, facts, decoded=""):
    return findings_text(write_findings(decoded, facts, Phrasing(style_with(findings_style(studies)))))


@pytest.mark.parametrize(
    ("house", "normal", "ill"),
    [
        (
            HEADED,
            "LUNGS: Clear.\nPLEURA: No pleural fluid or pneumothorax.\nHEART: Normal size.",
            "LUNGS: Clear.\nPLEURA: Left pleural fluid.\nHEART: Probable cardiac enlargement.",
        ),
        (
            INLINE,
            "Heart: normal. Mediastinum: not assessed. Lungs and pleura: the lungs are clear. No pleural effusion.",
            "Heart: probable cardiomegaly. Mediastinum: not assessed. Lungs and pleura: the lungs are clear. "
            "Left pleural effusion.",
        ),
        (
            PROSE,
            "Cardiac size is normal. No pleural fluid collection is identified.\n\nBoth lung fields are clear.",
            "Probable enlargement of the cardiac silhouette is noted. A left pleural fluid collection is noted.\n\n"
            "Both lung fields are clear.",
        ),
    ],
)
def test_findings_follow_the_template(house, normal, ill):
    assert (written(site(*house), NORMAL), written(site(*house), ILL)) == (normal, ill)


def test_a_decoders_sentence_stays_only_in_the_houses_words():
    decoded = (
        "Lungs: clear. There is no consolidation. There is a left pleural effusion. Cardiac enlargement is likely."
    )
    assert written(site(*HEADED), [*ILL, NORMAL[1]], decoded) == (
        "LUNGS: Clear.\nPLEURA: Left pleural fluid.\nHEART: Cardiac enlargement is likely."
    )


def test_a_bare_word_stays_straight_after_its_heading():
    facts = [*NORMAL, Fact("emphysema")]
    assert written(site(*HEADED), facts).startswith("LUNGS: Clear. Emphysema.")


def test_headings_are_honest_and_no_finding_is_lost():
    facts = [Fact("pneumothorax", Certainty.NOT_EXCLUDED), Fact("scoliosis")]
    assert written(site(*HEADED), facts) == (
        "LUNGS: Not assessed.\nPLEURA: Review needed.\nHEART: Not assessed.\nScoliosis."
    )


def test_a_normal_sentence_that_says_more_is_not_kept():
    studies = site("The heart and mediastinum are normal. {}", ["The lungs are well aerated and clear."])
    assert findings_style(studies)["normal"] == {"lung": "The lungs are well aerated and clear."}


def test_one_patients_wording_is_not_kept():
    own = Study("", "p", findings="Quigley: Cardiac enlargement.", impression="Effusion. Recommend CT with Dr Quigley.")
    stored = str([findings_style([own] * 30), impression_style([own] * 30)]).lower()
    assert "quigley" not in stored and "cardiac enlargement" not in stored


def test_line_breaks_come_from_a_whole_report(write_table):
    rows = [
        {"id": s.id, "patient_id": s.id, "report": f"FINDINGS:\n{s.findings}\nIMPRESSION: Ok."} for s in site(*HEADED)
    ]
    assert written(list(scan_studies(write_table(rows))), NORMAL) == written(site(*HEADED), NORMAL)


def test_advice_is_kept_where_it_is_usual_and_holds_on_either_side():
    texts = ["Nodule. CT is recommended.", "Left effusion. A left decubitus view is recommended."]
    texts += ["Cardiomegaly. Echocardiography is recommended.", "Cardiomegaly.", "Cardiomegaly."]
    studies = [Study(str(n), f"p{n}", impression=text) for n, text in enumerate(texts * 5)]
    assert impression_style(studies)["impression"]["advice"] == dict.fromkeys(
        ["nodule", "lung lesion"], "CT is recommended."
    )


def test_a_sweeping_normal_line_gives_way_to_a_chronic_finding():
    def lines(facts):
        phrasing = Phrasing(style_with({"impression": {"normal": "Normal chest."}}))
        return [line.text for item in impression_items("", facts, phrasing, "Normal chest.", ()) for line in item]

    assert lines(NORMAL) == ["Normal chest."]
    assert lines(completed([Fact("cardiomegaly", modifiers=("mild",), change=Change.STABLE), NORMAL[0]])) == [
        "Unchanged mild cardiomegaly.",
        "No acute abnormality.",
    ]


def test_adapters_carry_their_style_into_drafts_and_merged_models(drafting, tmp_path):
    folders = []
    for stage, induce in ((Stage.REPORT, findings_style), (Stage.IMPRESSION, impression_style)):
        (folder := tmp_path / stage).mkdir()
        base = fingerprint(getattr(drafting.model, stage))
        AdapterInfo(stage=stage, base=base, style=induce(site(*HEADED))).write(folder)
        folders.append(folder)
    merge_adapters(folders, tmp_path / "merged")
    merged, study = pipeline("cxr-report", str(tmp_path / "merged")), {"observations": {"pleural effusion": 0.99}}
    for draft in (pipeline("cxr-report", adapter=folders)(study), merged(study)):
        assert draft["findings"] == "LUNGS: Not assessed.\nPLEURA: Pleural fluid.\nHEART: Not assessed."
        assert draft["impression"].startswith("Pleural fluid. Ultrasound is advised.")
        assert draft["house_advice"] == ["Ultrasound is advised."]
        assert "institution's standing advice" in draft["notes"][-1]
    own, base = (each(study, style="prose") for each in (merged, drafting))
    assert (own["findings"], own["impression"]) == (base["findings"], base["impression"])
    assert "house_advice" not in own

    write = pipeline("radiology-impression", str(tmp_path / "merged"))
    assert write("The lungs are clear. The heart is normal.")["impression"] == IMPRESSIONS[0]
    assert write("There is a left pleural effusion.")["house_advice"] == ["Ultrasound is advised."]


def test_a_damaged_style_is_refused():
    with pytest.raises(InputError, match="house style is invalid"):
        style_with({"unsaid": ["nonsense"]})
